//! Which `go` command the binary builds with, among installations that the test makes.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

const ZHBOX: &str = env!("CARGO_BIN_EXE_zhbox");

#[test]
fn diff_never_builds_with_a_go_of_another_release() {
    let goroot = Command::new(ZHBOX).args(["env", "GOROOT"]).output().unwrap().stdout;
    let goroot = Path::new(std::str::from_utf8(&goroot).unwrap().trim());
    let dir = tempfile::tempdir().unwrap();
    let [source, other] = ["source", "other"].map(|name| dir.path().join(name));
    fs::create_dir(&source).unwrap();
    ["src", "VERSION"].into_iter().for_each(|name| symlink(goroot.join(name), source.join(name)).unwrap());
    fs::create_dir(&other).unwrap();
    fs::write(other.join("go"), "#!/bin/sh\necho go1.19.8\n").unwrap();
    fs::set_permissions(other.join("go"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(dir.path().join("main.go"), "package main\nfunc main() {}\n").unwrap();

    let diff = |installed: &Path| {
        let mut command = Command::new(ZHBOX);
        command.args(["diff", "main.go", "--goroot", "source"]).current_dir(&dir);
        command.env("PATH", &other).env("GOROOT", installed).env("ZHBOX_CACHE", &other);
        // Without Go elsewhere, the home folder must not have one either.
        command.envs((installed == other).then_some(("HOME", &other)));
        let output = command.output().unwrap();
        (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    };
    assert_eq!(
        diff(goroot),
        (Some(0), "1 same\nPreset 2026-08 was measured on .NET. The latest is 2026-11.\n".to_owned())
    );
    let (status, text) = diff(&other);
    assert!(status == Some(125) && text.contains("none of Go 1.23 is on PATH"), "{text}");
}
