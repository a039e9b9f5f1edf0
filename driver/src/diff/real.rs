//! Builds a subject with the `go` command, and runs it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use zhbox_vm::Config;

use super::behaviour::{self, Behaviour, Ending, pattern, top_level};
use super::subject::{Kind, Subject, in_turn};
use crate::harness::{self, REAL_MARK};
use crate::{Error, Source};

/// The test file that calls a package's functions. Only the overlay has it.
const CALLER_FILE: &str = "zhbox_calls_test.go";
const LONGEST_NAP: Duration = Duration::from_millis(20);

/// A subject's executable.
pub(crate) struct Real {
    folder: TempDir,
}

pub(crate) fn scratch() -> Result<TempDir, Error> {
    tempfile::tempdir().map_err(|error| Error::RealGo(format!("cannot make a temporary folder: {error}")))
}

impl Real {
    /// `flags` are for the `go` command.
    pub fn build(subject: &Subject, flags: &[&str]) -> Result<Real, Error> {
        let (session, real) = (subject.session, Real { folder: scratch()? });
        let (options, go) = (session.options(), session.toolchain().go_command());
        if options.goos != std::env::consts::OS {
            return Err(Error::Usage(format!(
                "real Go cannot run a program for {} on this machine",
                options.goos
            )));
        }
        let tags = &options.tags;
        let mut command = Command::new(&go);
        match subject.kind {
            Kind::Program => command.args(["build", "-buildvcs=false"]),
            _ => command.args(["test", "-c", "-vet=off"]),
        };
        command.args(["-ldflags=-s -w", "-tags", &tags.join(","), "-o"]).arg(real.executable());
        command.args(flags).args(real.packages(subject)?).current_dir(&subject.target.dir);
        command.env("GOTOOLCHAIN", "local").env("CGO_ENABLED", "0");
        for name in ["GOROOT", "GOOS", "GOARCH"] {
            command.env_remove(name);
        }
        let config = Config { timeout: None, ..subject.runnable.config.clone() };
        match real.finish(command, &config)? {
            (_, Ok(0)) => Ok(real),
            (output, _) => {
                let (path, output) = (&subject.target.import_path, String::from_utf8_lossy(&output));
                Err(Error::RealGo(format!("{} cannot build {path}:\n{}", go.display(), output.trim_end())))
            }
        }
    }

    fn executable(&self) -> PathBuf {
        self.folder.path().join(format!("subject{}", std::env::consts::EXE_SUFFIX))
    }

    /// What the `go` command is to build. Named files need no module, and leave a package's own tests out.
    fn packages(&self, subject: &Subject) -> Result<Vec<OsString>, Error> {
        let (target, loader) = (subject.target, subject.session.loader(Source::Real));
        let is_package = !target.is_files() && (target.is_std || subject.session.main_module().is_some());
        if is_package && !matches!(subject.kind, Kind::Functions(..)) {
            return Ok(vec![".".into()]);
        }
        let mut files = loader.source_files(target)?;
        if matches!(subject.kind, Kind::Tests) {
            files.extend(loader.test_files(target)?.into_iter().map(|file| file.source));
        }
        let mut arguments: Vec<OsString> =
            files.iter().filter_map(|file| Some(file.path.file_name()?.into())).collect();
        if let Kind::Functions(package, callables) = &subject.kind {
            let [source, overlay] = [CALLER_FILE, "overlay.json"].map(|name| self.folder.path().join(name));
            let [from, to] =
                [&target.dir.join(CALLER_FILE), &source].map(|path| harness::quoted(&path.to_string_lossy()));
            write(&source, &harness::real_calls(package, callables))?;
            write(&overlay, &format!("{{\"Replace\":{{{from}:{to}}}}}"))?;
            arguments.splice(..0, ["-overlay".into(), overlay.into(), CALLER_FILE.into()]);
        }
        Ok(arguments)
    }

    /// Every item by name, with its behaviour.
    pub(super) fn observe_all(&self, subject: &Subject) -> Result<Vec<(String, Behaviour)>, Error> {
        if !matches!(subject.kind, Kind::Tests) {
            return Ok(subject.names.iter().cloned().zip(self.observe(subject, &subject.items())?).collect());
        }
        let (output, ending) = self.run(subject, &["-test.v".into()], None)?;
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
                    self.run(subject, &["-test.v".into(), subject.test_filter(items)], None)?;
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
        let config = &subject.runnable.config;
        let mut command = Command::new(self.executable());
        zhbox_host::set_program_name(&mut command, &config.args[0]);
        let variables = config.env.iter().chain(&choice).filter_map(|entry| entry.split_once('='));
        command
            .args(&config.args[1..])
            .args(flags)
            .env_clear()
            .envs(variables)
            .current_dir(&config.directory);
        self.finish(command, config)
    }

    /// Runs a command to its end or its time limit, with both its streams in one file.
    fn finish(&self, mut command: Command, config: &Config) -> Result<(Vec<u8>, Ending), Error> {
        let path = self.folder.path().join("output");
        let mut attempt = || -> io::Result<_> {
            let file = File::create(&path)?;
            let mut child = command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).spawn()?;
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
            Ok((fs::read(&path)?, ending))
        };
        match attempt() {
            _ if config.interrupt.load(Ordering::Relaxed) => Err(Error::Interrupted),
            result => result.map_err(|error| {
                Error::RealGo(format!("cannot run {}: {error}", command.get_program().display()))
            }),
        }
    }
}

pub(crate) fn write(path: &Path, text: &str) -> Result<(), Error> {
    fs::write(path, text).map_err(|error| Error::RealGo(format!("cannot write {}: {error}", path.display())))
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
    (order, tests)
}
