//! Runs a checked program on the VM.

use std::path::Path;

use zhbox_costmodel::Bill;
use zhbox_costmodel::bill::Doubt;
use zhbox_frontend::PackageId;
use zhbox_frontend::loader::Request;
use zhbox_ir::plan::Planner;
use zhbox_vm::{Config, Event, Host, Measurement, Outcome, Stream, World};

use crate::doubts::doubt_of;
use crate::execute::{Company, execute};
use crate::harness::RESULT_EVENT;
use crate::{Checked, Error, Session, Source, godebug, lower};

/// Receives what a program prints.
pub type Output<'a> = &'a mut dyn FnMut(Stream, &[u8]);

/// A checked program with its main package and its settings, which can be run many times.
pub(crate) struct Runnable {
    pub program: Checked,
    pub main: PackageId,
    pub config: Config,
}

/// The host of a program that is not a test. It passes output on, and keeps the bills that were asked for.
pub(crate) struct Collector<'a> {
    output: Output<'a>,
    /// The latest bill. Any before it came from the program's own use of `AllocsPerRun`.
    pub latest: Option<Bill>,
    /// The result and the bill of each call that generated code has measured.
    pub calls: Vec<(String, Bill)>,
    /// The doubts about results so far.
    pub doubts: Vec<Doubt>,
}

impl<'a> Collector<'a> {
    pub fn new(output: Output<'a>) -> Self {
        Collector { output, latest: None, calls: Vec::new(), doubts: Vec::new() }
    }
}

impl Host for Collector<'_> {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        (self.output)(stream, bytes);
    }

    fn event(&mut self, event: Event) {
        match event.kind.as_str() {
            "output" => self.write(Stream::Stdout, event.text.as_bytes()),
            RESULT_EVENT => self.calls.push((event.text, self.latest.take().unwrap_or_default())),
            _ => self.doubts.extend(doubt_of(&event)),
        }
    }

    fn measured(&mut self, measurement: Measurement) {
        self.latest = Some(measurement.bill);
    }
}

impl Session {
    /// Runs the one target, which must be a main package. `config.args` are its arguments after its name.
    pub fn run(&self, config: &Config, output: Output) -> Result<Outcome, Error> {
        let runnable = self.runnable_main(config)?;
        runnable.start(&self.planner(&runnable.program), &mut Collector::new(output))
    }

    /// [`Self::run`] for a [`Self::main_program`], which can be run many times.
    pub fn run_checked(&self, program: &Checked, config: &Config, output: Output) -> Result<Outcome, Error> {
        let (main, config) = self.main_of(program, config)?;
        let planner = self.planner(program);
        verify_forced(&planner)?;
        execute(&planner, Company::None, main, config, &mut Collector::new(output))
    }

    /// The program whose main package is the one target.
    pub fn main_program(&self) -> Result<Checked, Error> {
        match self.targets().len() {
            1 => self.whole_program(Source::Replaced, false),
            many => Err(Error::Usage(format!("name one main package to run, not {many} packages"))),
        }
    }

    /// The one target, which must be a main package.
    pub(crate) fn runnable_main(&self, config: &Config) -> Result<Runnable, Error> {
        let program = self.main_program()?;
        let (main, config) = self.main_of(&program, config)?;
        Ok(Runnable { program, main, config })
    }

    fn main_of(&self, program: &Checked, config: &Config) -> Result<(PackageId, Config), Error> {
        let path = &self.targets()[0].import_path;
        let main = program.roots().find(|&root| program.package_name(root).as_str() == "main");
        let hint = if config.bill_main { "; choose the functions to bill with --func" } else { "" };
        let main = main.ok_or_else(|| Error::Usage(format!("{path} is not a main package{hint}")))?;
        if program.lookup(main, "main").is_none() {
            return Err(Error::Usage(format!("function main is undeclared in the main package {path}")));
        }
        Ok((main, self.configured(program, config, path, &self.options().dir)))
    }

    /// The main package that `request` brings, which is called after `name` and starts in `dir`.
    pub(crate) fn runnable_generated(
        &self,
        request: &Request,
        config: &Config,
        name: &str,
        dir: &Path,
    ) -> Result<Runnable, Error> {
        let program = self.program(Source::Replaced, request)?;
        let main = request.main.and_then(|(path, _)| program.package_by_path(path));
        let mut config = self.configured(&program, config, name, dir);
        if request.with_tests {
            config.world = World::of(name);
        }
        Ok(Runnable { program, main: main.expect("the request has a main package"), config })
    }

    /// `config` for a program that is called after `import_path` and starts in `dir`.
    fn configured(&self, program: &Checked, config: &Config, import_path: &str, dir: &Path) -> Config {
        let mut config = config.clone();
        // No such file exists. With a directory, starting it is refused as unsupported and not looked up in PATH.
        config.args.insert(0, format!("/zhbox/{}", import_path.rsplit('/').next().unwrap_or(import_path)));
        config.directory = dunce::canonicalize(dir).unwrap_or_else(|_| dir.to_owned());
        config.goroot = self.toolchain().goroot.clone();
        config.go_version = format!("go{}", self.toolchain().version);
        let directory = config.directory.display().to_string();
        set_variable(&mut config, "PWD", directory);
        let defaults = godebug::defaults(self, program);
        if !defaults.is_empty() {
            // Of two settings of one name the later wins, so the user's own go last.
            let own = config.env.iter().find_map(|entry| entry.strip_prefix("GODEBUG="));
            let value = own.map_or(defaults.clone(), |own| format!("{defaults},{own}"));
            set_variable(&mut config, "GODEBUG", value);
        }
        config
    }
}

impl Runnable {
    /// Runs the program, of which `planner` is the plan.
    pub fn start(&self, planner: &Planner, host: &mut dyn Host) -> Result<Outcome, Error> {
        verify_forced(planner)?;
        execute(planner, Company::Scout, self.main, self.config.clone(), host)
    }
}

/// Only the verifier can say whether a forced verdict means anything.
fn verify_forced(planner: &Planner) -> Result<(), Error> {
    let problems = planner.rules().forced().next().map(|_| lower::refusals_before_running(planner));
    problems.filter(|problems| !problems.is_empty()).map_or(Ok(()), |problems| Err(Error::Refused(problems)))
}

pub(crate) fn set_variable(config: &mut Config, name: &str, value: String) {
    config.env.retain(|entry| entry.split('=').next() != Some(name));
    config.env.push(format!("{name}={value}"));
}
