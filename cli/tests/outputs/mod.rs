//! What scripts cannot set up: outputs that are pipes or devices, a full disk, Ctrl-C, two runs at once, and a
//! terminal. Every pipe and device is the test's own.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileTypeExt;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

use crate::ZHBOX;

const SOURCE: &str = "package m\nvar kept *int\nfunc A() { x := 7; kept = &x }\nfunc B() { A() }\n";

fn module(files: &[(&str, &str)]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in [("go.mod", "module m\ngo 1.23\n"), ("m.go", SOURCE)].iter().chain(files) {
        fs::write(dir.path().join(name), text).unwrap();
    }
    dir
}

/// Runs a script in which `$0` is zhbox.
fn shell(dir: &TempDir, script: &str) -> Output {
    Command::new("sh").args(["-ec", script, ZHBOX]).current_dir(dir).output().unwrap()
}

fn text(dir: &TempDir, name: &str) -> String {
    fs::read_to_string(dir.path().join(name)).unwrap()
}

#[test]
fn pipes_and_devices_are_written_through() {
    let dir = module(&[]);
    let kind = |name| fs::symlink_metadata(dir.path().join(name)).unwrap().file_type();
    for (flags, start) in [("--html", "<!DOCTYPE"), ("--update --budget", "# Ceilings")] {
        let script = format!(
            "rm -f pipe; mkfifo pipe; timeout 60 cat pipe >read & \"$0\" cost --func A {flags} pipe; wait"
        );
        assert!(shell(&dir, &script).status.success());
        assert!(kind("pipe").is_fifo() && text(&dir, "read").starts_with(start));
    }
    // Only root can make a device, and some file systems will not open one.
    if cfg!(target_os = "linux")
        && shell(&dir, "mknod null c 1 3; mknod full c 1 7; : >null").status.success()
    {
        assert!(shell(&dir, "\"$0\" cost --func A --pprof null --budget null --update").status.success());
        assert_eq!(shell(&dir, "\"$0\" cost --func A --html full").status.code(), Some(2));
        assert!(kind("null").is_char_device() && kind("full").is_char_device());
    }
}

#[test]
fn a_page_that_does_not_fit_leaves_the_old_one() {
    let dir = module(&[("page.html", "old")]);
    let output = shell(&dir, "\"$0\" env; trap '' XFSZ; ulimit -f 2; \"$0\" cost --func A --html page.html");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write page.html"));
    assert_eq!((text(&dir, "page.html").as_str(), fs::read_dir(&dir).unwrap().count()), ("old", 3));
}

#[test]
fn an_output_that_is_standard_output_keeps_the_report() {
    let dir = module(&[]);
    assert!(shell(&dir, "\"$0\" cost --func A --html both >both").status.success());
    assert!(["A: 2 objects", "<!DOCTYPE"].iter().all(|part| text(&dir, "both").contains(part)));
}

#[test]
fn updates_at_once_lose_nothing() {
    let functions: String = (0..6).map(|index| format!("func F{index}() {{ A() }}\n")).collect();
    let dir = module(&[("more.go", &format!("package m\n{functions}"))]);
    shell(&dir, "for i in 0 1 2 3 4 5; do \"$0\" cost --func F$i --budget b.toml --update & done; wait");
    assert_eq!(text(&dir, "b.toml").matches("runs = 1").count(), 6);
}

#[test]
fn ctrl_c_leaves_the_files_as_they_were() {
    let tests = "package m\nimport \"testing\"\nfunc TestA(t *testing.T) { testing.AllocsPerRun(1, A) }\n\
                 func TestSpins(t *testing.T) { println(\"spinning\"); for {} }\n";
    let dir = module(&[("m_test.go", tests), ("page.html", "old")]);
    let mut command = Command::new(ZHBOX);
    command
        .args("test -v --timeout 60s --html page.html --budget b.toml --update".split(' '))
        .current_dir(&dir);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.map(Result::unwrap).any(|line| line == "spinning"));
    shell(&dir, &format!("kill -INT {}", child.id()));
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert!(text(&dir, "page.html") == "old" && !dir.path().join("b.toml").exists());
}

#[test]
fn no_report_passes_on_what_a_terminal_would_obey() {
    let hostile = "\x1b]0;x\x07\x1b[2J\x08\u{9b}\u{202e}";
    let source = format!(
        "package m\nfunc C() string {{ /*{hostile}*/ x := 7; kept = &x; return `{hostile}` }} // {hostile}\n\
         func D(p *int) {{ type T struct {{ f int `{hostile}` }}; var t T; _ = any(&t); A() }}\nfunc E() {{ D(nil) }}\n"
    );
    let name = format!("h{hostile}.go");
    let valid = module(&[(&name, &source), ("r.toml", &format!("format = 1 {hostile}"))]);
    let invalid = module(&[(&name, &format!("package m\nvar _ int = `{hostile}` // {hostile}\n"))]);
    let commands = [
        (&invalid, "check"),
        (&invalid, "check --json"),
        (&invalid, "test"),
        (&valid, "explain m.C"),
        (&valid, "explain m.D"),
        (&valid, "cost --func . --why --budget b.toml --update"),
        (&valid, "cost --func . --json"),
        (&valid, "whatif --func . --rules +flat-boxes"),
        (&valid, "ir"),
        (&valid, "check --rules r.toml"),
    ];
    for (dir, command) in commands {
        let printed = shell(dir, &format!("CLICOLOR_FORCE=1 \"$0\" {command} 2>&1")).stdout;
        let printed = String::from_utf8_lossy(&printed);
        assert!(
            printed.contains("u{1b}") || printed.contains("u001b") || printed.contains("x1b"),
            "{command}: {printed}"
        );
        let parts = ["\x1b]", "\x07", "\x1b[2J", "\x08", "\u{9b}", "\u{202e}"];
        assert!(!parts.iter().any(|part| printed.contains(part)), "{command}: {printed:?}");
    }
}
