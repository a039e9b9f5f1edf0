//! Builds a subject with the `go` command, and runs it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use zhbox_frontend::SourceFile;
use zhbox_frontend::loader::Module;
use zhbox_vm::Config;

use super::behaviour::{self, Behaviour, Ending, pattern, top_level};
use super::subject::{Kind, Subject, in_turn};
use crate::harness::{self, REAL_MARK};
use crate::toolchain::Overlay;
use crate::{Error, Options, Source};

/// The test file that calls a package's functions. Only the overlay has it.
const CALLER_FILE: &str = "zhbox_calls_test.go";
/// Starts each line on which the real `AllocsPerRun` gives away its answer.
const ANSWER_MARK: &str = "\u{16}=== ANSWER";
/// Under [`VERBOSE`] it starts each line that package `testing` prints about a test.
const FRAMING_MARK: u8 = 0x16;
const LONGEST_FRAMING: u64 = 64 << 10;
/// Unlike plain `-test.v`, it names the test that goes on after a subtest.
const VERBOSE: &str = "-test.v=test2json";
const LONGEST_NAP: Duration = Duration::from_millis(20);

/// A subject's executable.
pub(crate) struct Real {
    folder: TempDir,
}

pub(crate) fn scratch() -> Result<TempDir, Error> {
    tempfile::tempdir().map_err(|error| Error::RealGo(format!("cannot make a temporary folder: {error}")))
}

/// Real Go builds for any system, but only this machine's programs run here.
pub(crate) fn check_system(options: &Options) -> Result<(), Error> {
    match &options.goos {
        goos if goos == std::env::consts::OS => Ok(()),
        goos => Err(Error::Usage(format!("real Go cannot run a program for {goos} on this machine"))),
    }
}

impl Real {
    /// `flags` are for the `go` command. With `shows_answers` a test's behaviour has those of `AllocsPerRun`.
    pub fn build(subject: &Subject, flags: &[&str], shows_answers: bool) -> Result<Real, Error> {
        let (session, real) = (subject.session, Real { folder: scratch()? });
        let (options, target) = (session.options(), subject.target);
        check_system(options)?;
        let verb: &[&str] = match subject.kind {
            Kind::Program => &["build"],
            _ => &["test", "-c", "-vet=off"],
        };
        let mut overlay = Overlay::default();
        let (dir, packages) = packages(subject, &mut overlay)?;
        if shows_answers {
            let file = session.toolchain().goroot.join("src").join("testing").join("allocs.go");
            let replaced =
                fs::read_to_string(&file).and_then(|text| overlay.replace(file.clone(), &telling(&text)));
            replaced.map_err(|error| Error::RealGo(format!("cannot copy {}: {error}", file.display())))?;
        }
        let unavailable = |why| Error::RealGo(format!("real Go cannot build {}: {why}", target.import_path));
        let mut command = session.go().build(verb, dir, &mut overlay).map_err(unavailable)?;
        command.args(["-ldflags=-s -w", "-tags", &options.tags.join(","), "-o"]).arg(real.executable());
        command.args(flags).args(packages);
        let go = PathBuf::from(command.get_program());
        let config = Config { timeout: None, ..subject.runnable.config.clone() };
        match real.finish(command, &config, None, |path| fs::read(path))? {
            (_, Ok(0)) => Ok(real),
            (output, _) => {
                let (path, output) = (&target.import_path, String::from_utf8_lossy(&output));
                Err(Error::RealGo(format!("{} cannot build {path}:\n{}", go.display(), output.trim_end())))
            }
        }
    }

    fn executable(&self) -> PathBuf {
        self.folder.path().join(format!("subject{}", std::env::consts::EXE_SUFFIX))
    }

    /// Every test that the user chose, by name, with its behaviour.
    pub(super) fn observe_tests(&self, subject: &Subject) -> Result<Vec<(String, Behaviour)>, Error> {
        let (output, ending) = self.run(subject, &[VERBOSE.into()], None)?;
        let (order, mut tests) = read_tests(&output, &ending);
        Ok(order.into_iter().filter_map(|name| tests.remove_entry(&name)).collect())
    }

    /// The behaviour of each of these items, which are in ascending order.
    pub fn observe(&self, subject: &Subject, items: &[usize]) -> Result<Vec<Behaviour>, Error> {
        in_turn(items, |items| match subject.kind {
            Kind::Program => {
                let (output, ending) = self.run(subject, &[], None)?;
                Ok(vec![(0, Behaviour::of_program(&output, ending))])
            }
            Kind::Functions(..) => {
                let (output, ending) =
                    self.run(subject, &[], Some(harness::choice(subject.names.len(), items)))?;
                Ok(items.iter().copied().zip(read_functions(&output, ending)).collect())
            }
            Kind::Tests => {
                let (output, ending) =
                    self.run(subject, &[VERBOSE.into(), subject.test_filter(items)], None)?;
                Ok(subject.tests_among(items, read_tests(&output, &ending).1, ending))
            }
        })
    }

    fn run(
        &self,
        subject: &Subject,
        flags: &[String],
        choice: Option<String>,
    ) -> Result<(Vec<u8>, Ending), Error> {
        subject.world.visit_natively(&subject.runnable.config, |config, input| {
            let mut command = Command::new(self.executable());
            zhbox_host::set_program_name(&mut command, &config.args[0]);
            let variables = config.env.iter().chain(&choice).filter_map(|entry| entry.split_once('='));
            command
                .args(&config.args[1..])
                .args(flags)
                .env_clear()
                .envs(variables)
                .current_dir(&config.directory);
            let are_tests = matches!(subject.kind, Kind::Tests);
            self.finish(command, &config, input, if are_tests { framing } else { |path| fs::read(path) })
        })
    }

    /// Runs a command to its end or its time limit, with both its streams in one file.
    fn finish(
        &self,
        mut command: Command,
        config: &Config,
        input: Option<File>,
        read: fn(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<(Vec<u8>, Ending), Error> {
        command.stdin(input.map_or_else(Stdio::null, Stdio::from));
        let path = self.folder.path().join("output");
        let mut attempt = || -> io::Result<_> {
            let file = File::create(&path)?;
            let mut child = command.stdout(file.try_clone()?).stderr(file).spawn()?;
            let start = Instant::now();
            let ending = loop {
                if let Some(status) = child.try_wait()? {
                    break status.code().ok_or_else(|| format!("real Go's program ended with {status}"));
                }
                if config.interrupt.load(Ordering::Relaxed)
                    || config.timeout.is_some_and(|it| start.elapsed() > it)
                {
                    child.kill()?;
                    child.wait()?;
                    break Err("real Go's program timed out".to_owned());
                }
                std::thread::sleep((start.elapsed() / 8).min(LONGEST_NAP));
            };
            Ok((read(&path)?, ending))
        };
        match attempt() {
            _ if config.interrupt.load(Ordering::Relaxed) => Err(Error::Interrupted),
            result => result.map_err(|error| {
                Error::RealGo(format!("cannot run {}: {error}", command.get_program().display()))
            }),
        }
    }
}

/// Where the `go` command is to run, and what it is to build. A package is named as one, since named files would
/// lose the language version of their module.
fn packages<'s>(subject: &Subject<'s>, overlay: &mut Overlay) -> Result<(&'s Path, Vec<OsString>), Error> {
    let (target, loader) = (subject.target, subject.session.loader(Source::Real));
    let name = |file: &SourceFile| file.path.file_name().unwrap_or_default().to_owned();
    let mut files: Vec<OsString> = loader.source_files(target)?.iter().map(name).collect();
    match &subject.kind {
        Kind::Program => {}
        Kind::Tests => files.extend(loader.test_files(target)?.iter().map(|file| name(&file.source))),
        Kind::Functions(package, callables) => {
            let unwritable =
                |error| Error::RealGo(format!("cannot write the caller of the functions: {error}"));
            let names =
                fs::read_dir(&target.dir).map_err(unwritable)?.flatten().map(|entry| entry.file_name());
            for test in names.filter(|name| name.as_encoded_bytes().ends_with(b"_test.go")) {
                overlay.hide(target.go_dir.join(test));
            }
            let caller = harness::real_calls(package, callables);
            overlay.replace(target.go_dir.join(CALLER_FILE), &caller).map_err(unwritable)?;
            files.push(CALLER_FILE.into());
        }
    }
    let is_from_home = target.is_listed || !target.is_std && subject.session.project().workspace.is_some();
    let dir = if is_from_home { subject.session.go().home() } else { &target.go_dir };
    let is_package = !target.is_files() && (target.is_std || Module::containing(&target.go_dir)?.is_some());
    let arguments = match is_package || target.is_listed {
        true if is_from_home => vec![target.import_path.clone().into()],
        true => vec![".".into()],
        false if is_from_home => files.iter().map(|name| target.go_dir.join(name).into()).collect(),
        false => files,
    };
    Ok((dir, arguments))
}

/// Go's own file that declares `AllocsPerRun`, changed to print each answer. They are whole numbers.
fn telling(allocs: &str) -> String {
    format!(
        "{}\nfunc AllocsPerRun(runs int, f func()) float64 {{\n\tanswer := allocsPerRun(runs, f)\n\t\
         println({}, int64(answer))\n\treturn answer\n}}\n",
        allocs.replace("func AllocsPerRun(", "func allocsPerRun("),
        crate::literal::quoted(ANSWER_MARK)
    )
}

pub(crate) fn write(path: &Path, text: &str) -> Result<(), Error> {
    fs::write(path, text).map_err(|error| Error::RealGo(format!("cannot write {}: {error}", path.display())))
}

/// The lines about tests in a file of their output. What the tests themselves print, which has no bound, is not kept.
fn framing(path: &Path) -> io::Result<Vec<u8>> {
    let (mut output, mut kept, mut line) = (BufReader::new(File::open(path)?), Vec::new(), Vec::new());
    while output.skip_until(FRAMING_MARK)? > 0 {
        line.clear();
        output.by_ref().take(LONGEST_FRAMING).read_until(b'\n', &mut line)?;
        let text = line.rsplit(|&byte| byte == FRAMING_MARK).next().unwrap_or_default();
        if text.starts_with(b"=== ") || text.starts_with(b"--- ") {
            kept.push(FRAMING_MARK);
            kept.extend(text);
        }
    }
    Ok(kept)
}

/// Marks part each function's output from its result, and that from the next one's output.
fn read_functions(mut output: &[u8], ending: Ending) -> Vec<Behaviour> {
    let mut parts = Vec::new();
    while let Some(end) = output.windows(REAL_MARK.len()).position(|bytes| bytes == REAL_MARK.as_bytes()) {
        parts.push(&output[..end]);
        output = &output[end + REAL_MARK.len()..];
    }
    let done = parts.chunks_exact(2).map(|pair| Behaviour::new(String::from_utf8_lossy(pair[1]), pair[0]));
    done.chain([Behaviour::of_last_function(output, ending)]).collect()
}

/// The top-level tests in the order in which they began, and their behaviour.
fn read_tests(output: &[u8], ending: &Ending) -> (Vec<String>, BTreeMap<String, Behaviour>) {
    let output = String::from_utf8_lossy(output);
    let (mut order, mut verdicts) = (Vec::new(), BTreeMap::new());
    let line = pattern(r"(?m)(?:=== (RUN) +|--- (PASS|FAIL|SKIP): )(\S+)(?: \(|$)");
    for found in line.captures_iter(&output) {
        let verdict = match found.get(2).map(|word| word.as_str()) {
            Some("PASS") => "pass",
            Some("SKIP") => "skip",
            Some(_) => "fail",
            None if ending.is_ok() => "fail",
            None => "unfinished",
        };
        if verdicts.insert(found[3].to_owned(), verdict).is_none() && top_level(&found[3]) == &found[3] {
            order.push(found[3].to_owned());
        }
    }
    let mut tests = behaviour::of_tests(&verdicts);
    for test in tests.values_mut().filter(|test| test.result == "unfinished") {
        test.unfinished = ending.clone().err();
    }
    let mut speaker = "";
    let line = pattern(&format!(r"(?m)=== (?:RUN|CONT|NAME) +(\S*)$|{ANSWER_MARK} (\d+)"));
    for found in line.captures_iter(&output) {
        speaker = found.get(1).map_or(speaker, |name| name.as_str());
        if let (Some(answer), Some(test)) = (found.get(2), tests.get_mut(top_level(speaker))) {
            test.answers.push((speaker.to_owned(), answer.as_str().to_owned()));
        }
    }
    (order, tests)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lines_about_tests_are_kept() {
        let (file, noise) = (tempfile::NamedTempFile::new().unwrap(), "x".repeat(1 << 20));
        let [start, end] = ["\x16=== RUN   TestLoud\n", "\x16--- PASS: TestLoud (0.00s)\n"];
        fs::write(&file, format!("{start}{noise}\x16{noise}\n--- FAIL: TestLoud (0s)\n\x16x{end}")).unwrap();
        assert_eq!(framing(file.path()).unwrap(), [start, end].concat().as_bytes());
    }
}
