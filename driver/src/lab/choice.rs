//! Which packages are worth loading for their tests, judged from the names in their test files.

use zhbox_frontend::loader::{Target, TestFile};
use zhbox_vm::Regexp;

use crate::{Session, Source, harness};

/// What the name of a test must match to run. It errs on the side of running.
pub(super) struct Choice(Option<Regexp>);

impl Choice {
    /// The choice that a test binary's arguments make.
    pub fn of(args: &[String]) -> Choice {
        let is_plain = |arg: &String| {
            ["run=", "skip=", "short="].iter().any(|it| arg.starts_with(&format!("-test.{it}")))
        };
        let pattern = args.iter().rev().find_map(|arg| arg.strip_prefix("-test.run="));
        let pattern =
            pattern.filter(|it| args.iter().all(is_plain) && it.bytes().all(|it| it.is_ascii_graphic()));
        // A slash in brackets or after a backslash parts no levels, and what comes before it does not compile.
        let top_level = pattern.and_then(|pattern| match pattern.split_once('/') {
            Some((first, rest)) => (!rest.contains('|')).then_some(first),
            None => Some(pattern),
        });
        Choice(top_level.and_then(|pattern| Regexp::new(pattern).ok()))
    }

    /// Whether the target's tests may measure anything. A package that cannot be read is left for loading to refuse.
    pub fn admits(&self, session: &Session, target: &Target) -> bool {
        let Some(pattern) = &self.0 else { return true };
        let may_measure = |file: &TestFile| {
            let measures_in_main =
                |name: &str| name == "TestMain" && file.source.text.contains("AllocsPerRun");
            harness::test_names(file).iter().any(|name| pattern.is_match(name) || measures_in_main(name))
        };
        session
            .loader(Source::Replaced)
            .test_files(target)
            .map_or(true, |files| files.iter().any(may_measure))
    }
}
