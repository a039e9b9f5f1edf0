//! Go's escape verdicts: asks the real compiler, as go2cs does, and keeps its answers in the cache.

mod ask;
mod parts;
mod reasons;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use zhbox_frontend::{FileId, Program};
use zhbox_ir::plan::{Compiler, Remarks};

pub(crate) use self::ask::Asker;
use self::parts::Part;
pub use self::reasons::Judged;
use crate::files;
use crate::toolchain::cache_dir;

/// The compiler of a session.
pub(crate) struct Escapes {
    pub asker: Asker,
    /// What Go has been asked in this run, by fingerprint. Its lock is held while Go runs, so none is asked twice.
    asked: Mutex<HashMap<u64, Option<Arc<Remarks>>>>,
}

impl Escapes {
    pub fn new(asker: Asker) -> Self {
        Escapes { asker, asked: Mutex::default() }
    }

    fn asked(&self) -> MutexGuard<'_, HashMap<u64, Option<Arc<Remarks>>>> {
        self.asked.lock().expect("no holder panics")
    }

    /// A part has one file, which a change to its source replaces. The first line is its fingerprint.
    fn file(&self, part: &Part) -> Option<PathBuf> {
        Some(cache_dir()?.join("escapes").join(format!("{:016x}", part.identity(&self.asker))))
    }

    /// The rest of a part's file, if that is up to date.
    fn stored(&self, part: &Part) -> Option<impl BufRead> {
        let (mut file, mut heading) = (BufReader::new(File::open(self.file(part)?).ok()?), String::new());
        file.read_line(&mut heading).ok()?;
        (heading == Self::heading(part)).then_some(file)
    }

    fn heading(part: &Part) -> String {
        format!("{:016x} {}\n", part.fingerprint, part.path)
    }

    /// A cache that cannot be written only costs time.
    fn store(&self, part: &Part, remarks: &str) -> Option<()> {
        let file = self.file(part)?;
        fs::create_dir_all(file.parent()?).ok()?;
        files::write(&file, Self::heading(part) + remarks).ok()
    }
}

impl Compiler for Escapes {
    fn prepare(&self, program: &Program) {
        let (mut parts, mut asked) = (Part::all(program), self.asked());
        parts.retain(|part| !asked.contains_key(&part.fingerprint) && self.stored(part).is_none());
        for (part, remarks) in parts.iter().zip(self.asker.verdicts(&parts)) {
            remarks.iter().for_each(|remarks| _ = self.store(part, remarks));
            asked.insert(part.fingerprint, remarks.map(|it| Arc::new(Remarks::parse(&it))));
        }
    }

    fn remarks(&self, program: &Program, file: FileId) -> Option<Arc<Remarks>> {
        let part = Part::of(program, file);
        let known = || {
            let read = || Some(Arc::new(Remarks::parse(&std::io::read_to_string(self.stored(&part)?).ok()?)));
            let asked = self.asked().get(&part.fingerprint).cloned();
            asked.or_else(|| read().map(Some))
        };
        let remarks = known().or_else(|| {
            self.prepare(program);
            known()
        })?;
        self.asked().insert(part.fingerprint, remarks.clone());
        remarks
    }

    fn buffers_appends(&self) -> bool {
        self.asker.has_buffers()
    }
}
