//! Saves each file before a run first changes it, and puts them all back afterwards.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zhbox_host::surroundings::Change;

/// What is written there is no file's contents, even where it seems so.
const STREAMS: [&str; 5] = ["/proc", "/sys", "/dev/fd", "/dev/stdout", "/dev/stderr"];
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A name that is about to change. No folder on the way to it is a link.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Touch {
    path: PathBuf,
    /// Whether the name may come to mean another file, as opposed to its file changing.
    is_rebound: bool,
}

/// What a name meant before the run.
#[derive(Debug)]
enum Saved {
    Missing,
    Folder(Metadata),
    File { copy: PathBuf, metadata: Metadata },
    Link(PathBuf),
}

/// All that one run has changed.
#[derive(Debug)]
pub(super) struct Journal {
    copies: TempDir,
    /// In this order a folder comes before what is in it. The flag is [`Touch::is_rebound`].
    saved: BTreeMap<PathBuf, (Saved, bool)>,
}

impl Touch {
    /// The names that `change` bears on, but for those that are the run's own, devices and pipes.
    pub fn all_of(change: Change, is_own: impl Fn(&Path) -> bool) -> Vec<Touch> {
        let (paths, is_rebound) = match change {
            Change::Contents(path) => (Vec::from_iter(followed(path)), false),
            Change::Name(path) => (Vec::from_iter(in_real_folder(path)), true),
            Change::Rename { from, to } => match [from, to].map(in_real_folder) {
                [Some(from), Some(to)] if !is_own(&from) || !is_own(&to) => (renamed(from, to), true),
                _ => return Vec::new(),
            },
        };
        let is_special = |it: Metadata| !it.is_file() && !it.is_dir() && !it.is_symlink();
        let matters = |path: &PathBuf| !is_own(path) && !fs::symlink_metadata(path).is_ok_and(is_special);
        paths.into_iter().filter(matters).map(|path| Touch { path, is_rebound }).collect()
    }
}

fn in_real_folder(path: &Path) -> Option<PathBuf> {
    let real = || Some(dunce::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    let is_stream = STREAMS.iter().any(|stream| path.starts_with(stream));
    if is_stream { None } else { real().or_else(|| dunce::canonicalize(path).ok()) }
}

/// What `path` leads to, which need not exist.
fn followed(path: &Path) -> Option<PathBuf> {
    let mut path = in_real_folder(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = in_real_folder(&path.parent()?.join(target))?;
    }
    Some(path)
}

/// The old and the new name of `from` and of all in it, each after its folder's.
fn renamed(from: PathBuf, to: PathBuf) -> Vec<PathBuf> {
    let (mut pairs, mut next) = (vec![[from, to]], 0);
    while let Some([from, to]) = pairs.get(next).cloned() {
        if fs::symlink_metadata(&from).is_ok_and(|it| it.is_dir()) {
            let entries = fs::read_dir(&from).into_iter().flatten().flatten();
            pairs.extend(entries.map(|entry| [entry.path(), to.join(entry.file_name())]));
        }
        next += 1;
    }
    pairs.concat()
}

impl Journal {
    pub fn new() -> io::Result<Self> {
        Ok(Journal { copies: tempfile::tempdir()?, saved: BTreeMap::new() })
    }

    pub fn touches(&self) -> impl Iterator<Item = Touch> {
        self.saved.iter().map(|(path, &(_, is_rebound))| Touch { path: path.clone(), is_rebound })
    }

    /// Keeps what a name means now, unless the run has changed that already.
    pub fn save(&mut self, Touch { path, is_rebound }: &Touch) -> io::Result<()> {
        if let Some((_, was_rebound)) = self.saved.get_mut(path) {
            *was_rebound |= is_rebound;
            return Ok(());
        }
        // What lies in a folder that the run made goes with it.
        let was_no_folder =
            |folder| self.saved.get(folder).is_some_and(|it| !matches!(it.0, Saved::Folder(_)));
        if !path.ancestors().any(was_no_folder) {
            let saved = self.copy(path).map_err(|error| blamed(path, error))?;
            self.saved.insert(path.clone(), (saved, *is_rebound));
        }
        Ok(())
    }

    fn copy(&self, path: &Path) -> io::Result<Saved> {
        // A name that cannot be looked up cannot be changed either.
        let Ok(metadata) = fs::symlink_metadata(path) else { return Ok(Saved::Missing) };
        Ok(if metadata.is_dir() {
            Saved::Folder(metadata)
        } else if metadata.is_symlink() {
            Saved::Link(fs::read_link(path)?)
        } else {
            let copy = self.copies.path().join(self.saved.len().to_string());
            io::copy(&mut File::open(path)?, &mut File::create(&copy)?)?;
            Saved::File { copy, metadata }
        })
    }

    /// Puts everything back. If anything cannot be, the rest still is, and the copies are left on disk.
    pub fn undo(&mut self) -> io::Result<()> {
        let mut faults = Vec::new();
        for (path, (saved, is_rebound)) in &self.saved {
            let Err(error) = saved.restore(path, *is_rebound) else { continue };
            let mut message = blamed(path, error).to_string();
            if let Saved::File { copy, .. } = saved {
                self.copies.disable_cleanup(true);
                message += &format!("; what it held is in {}", copy.display());
            }
            faults.push(message);
        }
        for (path, (saved, _)) in self.saved.iter().rev() {
            if let Saved::Folder(metadata) = saved {
                faults.extend(permit(path, metadata).err().map(|error| blamed(path, error).to_string()));
            }
        }
        if faults.is_empty() { Ok(()) } else { Err(io::Error::other(faults.join("\n"))) }
    }
}

impl Saved {
    /// Leaves alone what is as it was, since the run may have had no right to change it.
    fn restore(&self, path: &Path, is_rebound: bool) -> io::Result<()> {
        let now = fs::symlink_metadata(path).ok();
        let clear = || match &now {
            Some(now) if now.is_dir() => fs::remove_dir_all(path),
            Some(_) => fs::remove_file(path),
            None => Ok(()),
        };
        match self {
            Saved::Missing => clear(),
            Saved::Folder(metadata) if now.as_ref().is_some_and(Metadata::is_dir) => permit(path, metadata),
            Saved::Folder(_) => clear().and_then(|()| fs::create_dir(path)),
            Saved::Link(target) if fs::read_link(path).is_ok_and(|now| now == *target) => Ok(()),
            Saved::Link(target) => clear().and_then(|()| symlink(target, path)),
            Saved::File { copy, metadata } => {
                let stamp = |it: &Metadata| (it.is_file(), it.len(), it.modified().ok());
                if now.as_ref().is_none_or(|now| stamp(now) != stamp(metadata)) || !are_alike(path, copy) {
                    // Otherwise it is written in place, for the sake of its other names.
                    if is_rebound {
                        clear()?
                    } else {
                        permit(path, metadata)?
                    }
                    let mut file = File::create(path)?;
                    io::copy(&mut File::open(copy)?, &mut file)?;
                    // Only its owner may set a file's time.
                    _ = file.set_modified(metadata.modified()?);
                }
                permit(path, metadata)
            }
        }
    }
}

/// A file's time is too coarse to show every write.
fn are_alike(path: &Path, copy: &Path) -> bool {
    fs::read(path).is_ok_and(|now| fs::read(copy).is_ok_and(|before| now == before))
}

fn permit(path: &Path, before: &Metadata) -> io::Result<()> {
    match fs::metadata(path)?.permissions() == before.permissions() {
        true => Ok(()),
        false => fs::set_permissions(path, before.permissions()),
    }
}

fn blamed(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
