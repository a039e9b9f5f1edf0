//! Says what a test program's death left undone, and how to find its cause.

use zhbox_driver::{Death, Session, is_benchmark};
use zhbox_frontend::loader::Target;
use zhbox_ir::RuleSet;
use zhbox_vm::Stop;

use crate::args::TestArgs;
use crate::report::words::{counted, shell_word};
use crate::report::{self, guest};

/// Each death comes with the number of subtests that ran after it. Those in one test are told of together.
pub fn note_all(deaths: &[(Death, usize)], session: &Session, target: &Target, args: &TestArgs) {
    for alike in deaths.chunk_by(|(one, _), (next, _)| one.resumes && one.test == next.test) {
        let (last, subtests) = (&alike[alike.len() - 1].0, alike.iter().map(|it| it.1).sum::<usize>());
        let test = last.test.as_deref().unwrap_or_default();
        let of_subtests = [
            (subtests > 0).then(|| format!("{} of {test} went on too", counted(subtests, "later subtest"))),
            (alike.len() > 1).then(|| format!("{test} died {} times", alike.len())),
            (last.is_in_subtest && !last.resumes)
                .then(|| format!("any further subtests of {test} never ran")),
        ];
        note(last, &Vec::from_iter(of_subtests.into_iter().flatten()).join("; "), session, target, args);
    }
}

fn note(death: &Death, of_subtests: &str, session: &Session, target: &Target, args: &TestArgs) {
    let is_its_own_doing = matches!(death.outcome.stop, Stop::Exit(_));
    if !is_its_own_doing {
        report::error(guest::explanation(&death.outcome));
    }
    let is_suspect = is_its_own_doing && !session.options().rules.is_go();
    let what = if is_suspect { "converted code died" } else { "the program ended" };
    let place = death.test.as_ref().map_or("between tests".to_owned(), |test| format!("in {test}"));
    let undone = counted(death.undone, "test");
    match (death.undone, death.goes_on) {
        (0, _) if !is_suspect => {}
        (0, _) => report::note(format_args!("{what} {place}")),
        (_, true) => report::note(format_args!(
            "{what} {place}; the {undone} that never ran went on in a fresh program"
        )),
        (_, false) => report::note(format_args!("{what} {place}, so {undone} never ran")),
    }
    if !of_subtests.is_empty() {
        report::note(of_subtests);
    }
    if is_suspect && !death.test.as_deref().is_some_and(is_benchmark) {
        let command = diff_command(death.test.as_deref(), session, target, args);
        report::note(format_args!("to find the cause: {command}"));
    }
}

fn diff_command(test: Option<&str>, session: &Session, target: &Target, args: &TestArgs) -> String {
    let (build, options) = (&args.build, session.options());
    let is_default = options.rules == RuleSet::new(session.toolchain().release.preset);
    let flags = [
        ("-run", test.map(|test| format!("^{test}$"))),
        ("--rules", build.rules.first().cloned().or((!is_default).then(|| options.rules.to_string()))),
        ("--go", build.go.clone()),
        ("--goroot", build.goroot.as_ref().map(|path| path.display().to_string())),
        ("--goos", Some(build.goos.clone()).filter(|goos| goos != "linux")),
        ("--tags", Some(build.tags.join(",")).filter(|tags| !tags.is_empty())),
        ("--seed", args.machine.seed.map(|seed| seed.to_string())),
    ];
    let mut words = if target.is_files() { args.packages.clone() } else { vec![target.import_path.clone()] };
    words.extend(flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten());
    words.extend(args.go_test.choice.short.then(|| "-short".to_owned()));
    words.extend((!args.args.is_empty()).then(|| "--".to_owned()).into_iter().chain(args.args.clone()));
    format!("zhbox diff {}", Vec::from_iter(words.iter().map(|word| shell_word(word))).join(" "))
}
