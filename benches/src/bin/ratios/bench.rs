//! Starts the tools that are compared, and measures what their processes use.

use std::fs::{self, File};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use tempfile::TempDir;
use wait4::Wait4;

pub type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// The tools, and a folder that they run in.
pub struct Bench {
    zhbox: PathBuf,
    pub goroot: PathBuf,
    scratch: TempDir,
    runs: NonZero<u32>,
}

/// What a process did. Times are in seconds.
pub struct Usage {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
    pub status: Option<i32>,
    pub stdout: String,
    stderr: String,
}

impl Bench {
    pub fn new(zhbox: PathBuf, runs: NonZero<u32>) -> Fallible<Bench> {
        let (zhbox, scratch) = (std::path::absolute(zhbox)?, TempDir::new()?);
        let bench = Bench { zhbox, goroot: PathBuf::new(), scratch, runs };
        let goroot = bench.best(&mut bench.zhbox("env GOROOT"), &[0])?.stdout.trim().into();
        Ok(Bench { goroot, ..bench })
    }

    /// zhbox with arguments that are separated by spaces.
    pub fn zhbox(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.zhbox);
        command.args(arguments.split(' '));
        command
    }

    /// The same for the `go` whose library zhbox reads.
    pub fn go(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.goroot.join("bin/go"));
        command.args(arguments.split(' ')).env("GOTOOLCHAIN", "local").env("CGO_ENABLED", "0");
        command
    }

    /// The binary that `go` makes of `target`, with `verb` as `build` or `test -c`.
    pub fn compiled(&self, verb: &str, target: &Path) -> Fallible<Command> {
        let mut go = self.go(&format!("{verb} -tags purego,math_big_pure_go -o compiled"));
        self.once(go.arg(target))?.ending_with(&[0], &go)?;
        Ok(Command::new(self.file("compiled")))
    }

    /// A path in the folder that commands run in.
    pub fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The least time that `command` takes, which must exit with one of `statuses`.
    pub fn best(&self, command: &mut Command, statuses: &[i32]) -> Fallible<Usage> {
        let mut best = self.once(command)?.ending_with(statuses, command)?;
        for _ in 1..self.runs.get() {
            let next = self.once(command)?.ending_with(statuses, command)?;
            best = Usage { wall: best.wall.min(next.wall), cpu: best.cpu.min(next.cpu), ..next };
        }
        Ok(best)
    }

    pub fn once(&self, command: &mut Command) -> Fallible<Usage> {
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.file(name));
        if command.get_current_dir().is_none() {
            command.current_dir(&self.scratch);
        }
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let start = Instant::now();
        let used = command.spawn().and_then(|mut child| child.wait4());
        let wall = start.elapsed().as_secs_f64();
        let used = used.map_err(|error| format!("{command:?}: {error}"))?;
        Ok(Usage {
            wall,
            cpu: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
            megabytes: used.rusage.maxrss as f64 / 1e6,
            status: used.status.code(),
            stdout: fs::read_to_string(stdout)?,
            stderr: fs::read_to_string(stderr)?,
        })
    }
}

impl Usage {
    fn ending_with(self, statuses: &[i32], command: &Command) -> Fallible<Usage> {
        match self.status {
            Some(status) if statuses.contains(&status) => Ok(self),
            status => Err(format!("{command:?} ended with status {status:?}\n{}", self.stderr).into()),
        }
    }
}
