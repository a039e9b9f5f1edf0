//! A session: one toolchain, one rule set, and the packages that the user named.

use std::ops::Deref;
use std::sync::Arc;

use zhbox_frontend::loader::{Config, LoadError, Loader, Project, Request, Target, has_assembly};
use zhbox_frontend::{PackageId, PackageSource, Program};

use crate::error::Places;
use crate::escapes::{Asker, Escapes};
use crate::toolchain::{Go, GoFlags, Progress, Toolchain};
use crate::{Error, Options, did_you_mean, in_parallel, replacements, suggest};

/// The packages that some patterns name, ready to be checked, run or billed.
pub struct Session {
    options: Options,
    toolchain: Toolchain,
    project: Project,
    go: Arc<Go>,
    pub(crate) escapes: Arc<Escapes>,
    targets: Vec<Target>,
    real: Loader,
    replaced: Loader,
}

/// Which source a program is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The files on disk and no others. Such a program can be checked and planned.
    Real,
    /// The same with zhbox's replacements. Such a program can also be lowered and run.
    Replaced,
}

/// A program in which no error was found. It is freed in the background, so that no report waits for that.
pub struct Checked(Option<Box<Program>>);

impl Session {
    /// Finds the toolchain and expands `patterns`, which are what `go` accepts. None means `.`.
    pub fn open(options: Options, patterns: &[String], progress: &dyn Fn(Progress)) -> Result<Self, Error> {
        if let Some(file) = patterns.iter().find(|it| is_other_file(&options, it)) {
            return Err(Error::Usage(format!("{file} is not a Go file: its name must end in .go")));
        }
        if let Some(message) = patterns.iter().find_map(|it| suggest::misspelt_path(&options.dir, it)) {
            return Err(Error::Usage(message));
        }
        let project = options.project(patterns)?;
        let toolchain = options.toolchain(Some(&project), progress)?;
        for flag in GoFlags::current().unfollowed() {
            (options.notes)(&format!("GOFLAGS has -{flag}, which zhbox builds without"));
        }
        let go = Arc::new(Go::new(toolchain.clone(), project.clone(), options.module_mode.clone()));
        let experiments = toolchain.release.experiments.iter().map(|name| format!("goexperiment.{name}"));
        let config = Config {
            goos: options.goos.clone(),
            tags: experiments.chain(options.tags.iter().cloned()).collect(),
            dir: options.dir.clone(),
            ..Config::new(toolchain.goroot.clone(), toolchain.version)
        };
        let escapes = Arc::new(Escapes::new(Asker {
            go: go.clone(),
            version: toolchain.version,
            goos: options.goos.clone(),
            tags: config
                .portable_tags
                .iter()
                .map(|&tag| tag.to_owned())
                .chain(options.tags.clone())
                .collect(),
            notes: options.notes,
            compiled: options.compiled,
        }));
        let loader = |config| Loader::new(config, project.clone(), go.clone());
        let (replaced, real) =
            (loader(Config { replacements: replacements::all(), ..config.clone() }), loader(config));
        let mut session =
            Session { options, toolchain, project, go, escapes, targets: Vec::new(), real, replaced };
        session.targets = session.real.targets(patterns).map_err(|error| session.with_suggestion(error))?;
        Ok(session)
    }

    /// What the session was opened with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The Go whose standard library is read.
    pub fn toolchain(&self) -> &Toolchain {
        &self.toolchain
    }

    /// The module and the workspace that hold the targets or the current folder.
    pub fn project(&self) -> &Project {
        &self.project
    }

    pub(crate) fn go(&self) -> &Go {
        &self.go
    }

    /// The packages that the patterns name, in order.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// What finds and reads packages, with or without the replacements.
    pub fn loader(&self, source: Source) -> &Loader {
        match source {
            Source::Real => &self.real,
            Source::Replaced => &self.replaced,
        }
    }

    /// Loads `request`, and checks its roots and all outside the standard library in full.
    /// The rest of the standard library is checked function by function, on first need.
    pub fn program(&self, source: Source, request: &Request) -> Result<Checked, Error> {
        self.checked(source, request, |package| package.is_root || !package.is_std)
    }

    /// Loads `request`, and checks in full the packages that `is_eager` chooses.
    fn checked(
        &self,
        source: Source,
        request: &Request,
        is_eager: fn(&PackageSource) -> bool,
    ) -> Result<Checked, Error> {
        let graph = self.loader(source).load(request).map_err(|error| self.with_suggestion(error))?;
        for (package, tags) in self.loader(source).twins() {
            let tags = tags.join(",");
            (self.options.notes)(&format!(
                "{package} has assembly, so its Go for -tags {tags} is used instead"
            ));
        }
        let options = zhbox_frontend::Options { require_bodies: !has_assembly(&graph) };
        let program = Checked(Some(Box::new(Program::new(graph, options))));
        let is_eager = |&id: &PackageId| is_eager(program.package(id));
        let eager: Vec<PackageId> = program.packages().iter().copied().filter(is_eager).collect();
        let mut diagnostics = program.check_packages(&eager);
        diagnostics.extend(program.diagnostics());
        diagnostics.sort();
        diagnostics.dedup();
        if diagnostics.is_empty() {
            return self.check_names(&program, &self.options.rules).map(|()| program);
        }
        let mut places = Places::new(&program);
        Err(Error::Invalid(diagnostics.iter().map(|diagnostic| places.problem(diagnostic)).collect()))
    }

    /// [`Self::program`] for all the targets together.
    pub fn whole_program(&self, source: Source, with_tests: bool) -> Result<Checked, Error> {
        self.program(source, &Request { roots: &self.targets, with_tests, ..Request::default() })
    }

    /// What `job` makes of the targets. With their tests each is a program of its own, as under `go vet`: no
    /// package sees another's test files, so two may each import the other in them.
    pub fn each_program<R: Send>(
        &self,
        source: Source,
        with_tests: bool,
        job: impl Fn(&Checked) -> R + Sync,
    ) -> Result<Vec<R>, Error> {
        if !with_tests || self.targets.len() == 1 {
            return Ok(vec![job(&self.whole_program(source, with_tests)?)]);
        }
        // What the targets import is checked once, and not again for each.
        self.whole_program(source, false)?;
        let outcomes = in_parallel(&self.targets, None, |target| {
            let request = Request { roots: std::slice::from_ref(target), with_tests, ..Request::default() };
            self.checked(source, &request, |package| package.is_root).map(|program| job(&program))
        });
        let (mut results, mut problems) = (Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Ok(result) => results.push(result),
                Err(Error::Invalid(found)) => problems.extend(found),
                Err(error) => return Err(error),
            }
        }
        if problems.is_empty() { Ok(results) } else { Err(Error::Invalid(problems)) }
    }

    fn with_suggestion(&self, mut error: LoadError) -> Error {
        if let Some(path) = &error.unknown_package {
            let own = self.project.module.iter().map(|module| format!("{}/...", module.path));
            let known =
                own.chain(["std".to_owned()]).flat_map(|pattern| self.real.targets(&[pattern])).flatten();
            let is_folder = error.blame.is_none() && self.options.dir.join(path).is_dir();
            error.message += &match is_folder {
                true => format!("; for the folder, write ./{path}"),
                false => did_you_mean(path, known.map(|target| target.import_path)),
            };
        }
        error.into()
    }
}

/// Whether `pattern` names a file that is not Go. A bare name may be an import path, beside a binary of that name.
fn is_other_file(options: &Options, pattern: &str) -> bool {
    let path = options.dir.join(pattern);
    path.is_file() && path.extension().is_some_and(|extension| extension != "go")
}

impl Checked {
    /// The packages that the user named, and their external tests.
    pub fn roots(&self) -> impl Iterator<Item = PackageId> {
        self.packages().iter().copied().filter(|&id| self.package(id).is_root)
    }
}

impl Deref for Checked {
    type Target = Program;

    fn deref(&self) -> &Program {
        self.0.as_ref().expect("only `drop` takes the program")
    }
}

impl Drop for Checked {
    fn drop(&mut self) {
        let program = self.0.take();
        rayon::spawn(move || drop(program));
    }
}
