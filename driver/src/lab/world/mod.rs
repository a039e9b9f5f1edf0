//! Starts every run of a workload from the same world, so that runs differ only by their rules.
//!
//! - `input` records standard input, and each run reads it from the start.
//! - Each run has an empty temporary folder of its own.
//! - `journal` undoes what a run does to any other file. Such a run has the machine to itself: the first that
//!   tries is stopped before it changes anything, and started again alone.

mod input;
mod journal;

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;

use tempfile::TempDir;
use zhbox_host::surroundings::{self, Change, Source, Surroundings};
use zhbox_vm::Config;

use self::journal::{Journal, Touch};
use crate::Error;
use crate::run::set_variable;

/// The runs that change no shared file read this, and one that does writes it.
static SHARED_FILES: RwLock<()> = RwLock::new(());

/// Where all the runs of one program start.
#[derive(Debug)]
pub(crate) struct World {
    has_input: bool,
    /// Whether any run has tried to change a file outside its temporary folder.
    changes_files: AtomicBool,
    /// What the runs so far have changed there.
    touched: Mutex<BTreeSet<Touch>>,
}

/// One run's view of the world.
#[derive(Debug)]
pub(crate) struct Visit {
    scratch: TempDir,
    /// The same without links.
    real_scratch: PathBuf,
    /// How much of standard input it has read, if it has any.
    position: Option<AtomicU64>,
    /// Only a run that is alone has one.
    journal: Option<Mutex<Journal>>,
    /// Why it was stopped: for not being alone, or since a file could not be saved.
    refusal: Mutex<Option<io::Result<()>>>,
}

impl World {
    /// Without `has_input` standard input is empty, as it is for tests.
    pub fn new(has_input: bool) -> Self {
        World { has_input, changes_files: AtomicBool::new(false), touched: Mutex::default() }
    }

    /// Gives `run` the settings of a machine, which it must run on this thread. It may be called twice, and then the first result is
    /// dropped.
    pub fn visit<R>(
        &self,
        config: &Config,
        mut run: impl FnMut(Config, &Visit) -> Result<R, Error>,
    ) -> Result<R, Error> {
        loop {
            let is_alone = self.changes_files.load(Ordering::Relaxed);
            let _turn = (is_alone.then(|| SHARED_FILES.write()), (!is_alone).then(|| SHARED_FILES.read()));
            let visit = Rc::new(Visit::new(self.has_input, is_alone).map_err(unkept)?);
            let mut config = config.clone();
            set_variable(&mut config, "TMPDIR", visit.scratch.path().display().to_string());
            let result = surroundings::within(visit.clone(), || run(config, &visit));
            if let Some(journal) = &visit.journal {
                let mut journal = locked(journal);
                locked(&self.touched).extend(journal.touches());
                journal.undo().map_err(unkept)?;
            }
            let Some(refusal) = locked(&visit.refusal).take() else { return result };
            refusal.map_err(unkept)?;
            self.changes_files.store(true, Ordering::Relaxed);
        }
    }

    /// The same for a process of the host's, which is given its standard input. zhbox cannot see what that
    /// reads and changes, so it goes by what the runs so far have.
    pub fn visit_natively<R>(
        &self,
        config: &Config,
        run: impl Fn(Config, Option<File>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.visit(config, |config, visit| {
            if let Some(journal) = &visit.journal {
                locked(&self.touched).iter().try_for_each(|it| locked(journal).save(it)).map_err(unkept)?;
            }
            run(config, self.has_input.then(input::so_far).transpose().map_err(unkept)?)
        })
    }
}

impl Visit {
    fn new(has_input: bool, is_alone: bool) -> io::Result<Self> {
        let scratch = tempfile::tempdir()?;
        Ok(Visit {
            real_scratch: dunce::canonicalize(scratch.path())?,
            scratch,
            position: has_input.then(AtomicU64::default),
            journal: is_alone.then(Journal::new).transpose()?.map(Mutex::new),
            refusal: Mutex::default(),
        })
    }

    /// `text` without the name of the run's temporary folder, which is all that tells it from another's.
    pub fn anonymous(&self, text: &str) -> String {
        text.replace(&*self.scratch.path().file_name().unwrap_or_default().to_string_lossy(), "")
    }

    fn is_own(&self, path: &Path) -> bool {
        path.starts_with(&self.real_scratch)
    }
}

impl Surroundings for Visit {
    fn read_input(&self, source: Source, buffer: &mut [u8], patience: Duration) -> Option<io::Result<usize>> {
        let Some(position) = &self.position else { return Some(Ok(0)) };
        let read = input::read_at(source, position.load(Ordering::Relaxed), buffer, patience).transpose()?;
        Some(read.inspect(|&count| _ = position.fetch_add(count as u64, Ordering::Relaxed)))
    }

    fn permits(&self, change: Change) -> bool {
        let mut touches = Touch::all_of(change, |path| self.is_own(path)).into_iter().peekable();
        let refusal = match &self.journal {
            Some(journal) => touches.try_for_each(|touch| locked(journal).save(&touch)).err().map(Err),
            None => touches.peek().map(|_| Ok(())),
        };
        let mut first = locked(&self.refusal);
        *first = first.take().or(refusal);
        first.is_none()
    }
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unkept(error: io::Error) -> Error {
    Error::Usage(format!("cannot start each run from the same files: {error}"))
}
