//! What can be seen of one run of a program, a function or a test, whoever ran it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;
use zhbox_costmodel::bill::Doubt;

use super::locate::Step;
use crate::cost::PANIC_STATUS;

/// The status with which zhbox's runtime ends a program that would hang on .NET.
const HANG_STATUS: i32 = 124;

/// Two behaviours are equal if their results and outputs are.
#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    /// A function's result as `fmt.Sprint` shows it, or `panic`; a program's exit status; a test's verdict.
    pub result: String,
    /// Standard output and error together, without tracebacks. For a test, the verdicts of its subtests.
    pub output: String,
    /// The limit or the unsupported feature that ended the run.
    pub unfinished: Option<String>,
    /// Where converted code could no longer be trusted to give this result, in this item or an earlier one.
    pub doubts: Vec<Doubt>,
    /// What real Go's `AllocsPerRun` answered in a test, call by call, each with the name of its subtest.
    pub(super) answers: Vec<(String, String)>,
    pub(super) trace: Vec<Step>,
}

impl PartialEq for Behaviour {
    fn eq(&self, other: &Self) -> bool {
        self.result == other.result && self.output == other.output
    }
}

/// How a process ended: with a status, or for a reason that is not its own.
pub(super) type Ending = Result<i32, String>;

impl Behaviour {
    pub(crate) fn new(result: impl Into<String>, output: &[u8]) -> Self {
        // Bytes that are not UTF-8 must still tell two outputs apart.
        let chunks =
            output.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()));
        Behaviour { result: result.into(), output: chunks.collect(), ..Behaviour::default() }
    }

    pub(super) fn unfinished(why: String) -> Self {
        Behaviour { unfinished: Some(why), ..Behaviour::new("unfinished", &[]) }
    }

    pub(super) fn of_program(output: &[u8], ending: Ending) -> Self {
        static TRACEBACK: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?s)(\[signal [^\n]*\n)?\n(goroutine \d+ [^\n]*:\n|runtime stack:\n).*")
        });
        match ending {
            Ok(status) => {
                let mut behaviour = Behaviour::new(format!("exit status {status}"), output);
                if matches!(status, PANIC_STATUS | HANG_STATUS) {
                    behaviour.output = TRACEBACK.replace(&behaviour.output, "").into_owned();
                }
                behaviour
            }
            Err(why) => Behaviour::unfinished(why),
        }
    }

    /// A function during which the program ended.
    pub(super) fn of_last_function(output: &[u8], ending: Ending) -> Self {
        let result = match ending {
            Ok(PANIC_STATUS) => Some("panic"),
            Ok(HANG_STATUS) => Some("hang"),
            _ => None,
        };
        let behaviour = Behaviour::of_program(output, ending);
        Behaviour { result: result.map_or(behaviour.result.clone(), str::to_owned), ..behaviour }
    }

    /// The first line of output that differs from `other`'s: its number, and its text in each.
    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<(usize, [Option<&'a str>; 2])> {
        let (mut own, mut others) = (self.output.split_inclusive('\n'), other.output.split_inclusive('\n'));
        let pairs =
            std::iter::repeat_with(|| [own.next(), others.next()]).take_while(|pair| *pair != [None, None]);
        (1..).zip(pairs).find(|(_, [own, other])| own != other)
    }
}

/// Each top-level test's behaviour, from the verdicts of all tests and subtests.
pub(super) fn of_tests(verdicts: &BTreeMap<String, &str>) -> BTreeMap<String, Behaviour> {
    let mut tests: BTreeMap<String, Behaviour> = BTreeMap::new();
    for (name, verdict) in verdicts {
        let test = tests.entry(top_level(name).to_owned()).or_default();
        match name.contains('/') {
            true => test.output += &format!("{name}: {verdict}\n"),
            false => test.result = (*verdict).to_owned(),
        }
    }
    tests
}

pub(super) fn top_level(test: &str) -> &str {
    test.split('/').next().unwrap_or(test)
}

pub(crate) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
