//! Writes a file so that nothing is lost. A regular file is replaced whole or not at all, and keeps its
//! permissions and the links to it. A device or a pipe is written to, and never replaced.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use crate::Error;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Makes `contents` the contents of `path`.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let contents = contents.as_ref();
    let Some(mut old) = open(path, false)? else { return replace(path, contents, None) };
    if !old.metadata()?.is_file() {
        return old.write_all(contents);
    }
    // `/dev/stdout` may be a regular file, whose other text must stay.
    let old = Handle::from_file(old)?;
    match [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|stream| *stream == old) {
        Some(stream) => stream.as_file().write_all(contents),
        None => replace(path, contents, Some(old.as_file())),
    }
}

/// Rewrites `path` as `edit` makes it from its present text, while no other zhbox can. There is no text if the
/// file is missing or is not a regular one. `edit` is called again if another zhbox makes the file first.
pub fn update(path: &Path, mut edit: impl FnMut(Option<&str>) -> Result<String, Error>) -> Result<(), Error> {
    let unwritable = |error| Error::Usage(format!("cannot write {}: {error}", path.display()));
    if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        return write(path, edit(None)?).map_err(unwritable);
    }
    loop {
        let written = match locked(path).map_err(unwritable)? {
            Some((old, text)) => replace(path, edit(Some(&text))?.as_bytes(), Some(old.as_file())),
            None => create(path, edit(None)?.as_bytes()),
        };
        if !written.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists) {
            return written.map_err(unwritable);
        }
    }
}

/// The file, if there is one. Asking to write is what makes a read-only file safe from a rename.
fn open(path: &Path, also_to_read: bool) -> io::Result<Option<File>> {
    match File::options().read(also_to_read).write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some),
    }
}

/// The file, which stays locked until it is dropped, and its text.
fn locked(path: &Path) -> io::Result<Option<(Handle, String)>> {
    while let Some(file) = open(path, true)? {
        file.lock()?;
        let file = Handle::from_file(file)?;
        // Whoever held the lock may have put another file in its place.
        if Handle::from_path(path).is_ok_and(|now| now == file) {
            let mut text = String::new();
            file.as_file().read_to_string(&mut text)?;
            return Ok(Some((file, text)));
        }
    }
    Ok(None)
}

fn replace(path: &Path, contents: &[u8], old: Option<&File>) -> io::Result<()> {
    let path = followed(path);
    let mut draft = draft(&path, contents, old)?;
    // Unlike `TempPath::persist`, this replaces a file that is open on Windows.
    fs::rename(&draft, path)?;
    draft.disable_cleanup(true);
    Ok(())
}

fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = followed(path);
    Ok(draft(&path, contents, None)?.persist_noclobber(path)?)
}

/// A complete file beside `path`, with the owner and permissions of `old`. It is deleted when dropped.
fn draft(path: &Path, contents: &[u8], old: Option<&File>) -> io::Result<TempPath> {
    let folder = path.parent().unwrap_or(path);
    let made = tempfile::Builder::new().prefix(".zhbox").make_in(folder, |path| File::create_new(path))?;
    let (mut file, draft) = made.into_parts();
    if let Some(old) = old.map(File::metadata).transpose()? {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away.
            _ = fchown(&file, Some(old.uid()), Some(old.gid()));
        }
        file.set_permissions(old.permissions())?;
    }
    file.write_all(contents)?;
    file.sync_all()?;
    Ok(draft)
}

/// The full name of what `path` leads to, which need not exist.
pub(super) fn followed(path: &Path) -> PathBuf {
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let links = std::iter::successors(Some(Path::new(".").join(path)), target);
    let end = links.take(MOST_LINKS + 1).last().unwrap_or_default();
    let in_real_folder = || Some(dunce::canonicalize(end.parent()?).ok()?.join(end.file_name()?));
    in_real_folder().unwrap_or(end)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_file_keeps_its_link_and_its_permissions() {
        let dir = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| dir.path().join(name));
        symlink("file", &link).unwrap();
        write(&link, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
        write(&link, "new").unwrap();
        update(&link, |text| Ok(format!("{}er", text.unwrap()))).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "newer");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(fs::read_dir(&dir).unwrap().count(), 2);
    }
}
