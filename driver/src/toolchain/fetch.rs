//! Downloads a Go release from conda-forge, checks it against its pinned checksum, and unpacks it.
//!
//! The release appears in the cache by one rename, so an interrupted fetch leaves no half of one.
//! A file lock, which the system drops when its holder dies, makes concurrent fetches take turns.

use std::error::Error;
use std::fs::{self, File, TryLockError};
use std::io::Cursor;
use std::path::Path;

use ring::digest::{SHA256, digest};

use super::download::Downloader;
use super::{Progress, Release, version_at};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Makes `goroot` a copy of `release`.
pub(super) fn install(release: &Release, goroot: &Path, progress: &dyn Fn(Progress)) -> Result<()> {
    let version = release.version;
    let archive = &release.archive;
    let cache = goroot.parent().ok_or("the cache folder has no name")?;
    fs::create_dir_all(cache)?;

    let lock = File::create(goroot.with_added_extension("lock"))?;
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        progress(Progress::Waiting(version));
        lock.lock()?;
    }
    if version_at(goroot) == Some(version) {
        return Ok(());
    }

    let report = |done| progress(Progress::Downloading { version, done: done as u64, total: archive.bytes });
    let bytes = Downloader::new().download(&address(release), archive.bytes as usize, report)?;
    verify(&bytes, archive.sha256)?;
    progress(Progress::Unpacking(version));
    unpack(&bytes, goroot)
}

fn address(Release { version, archive, .. }: &Release) -> String {
    format!("{}conda-forge/linux-64/go-{version}-{}.conda", env!("CONDA_CHANNELS"), archive.build)
}

fn verify(bytes: &[u8], pinned: &str) -> Result<()> {
    let found: String = digest(&SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    if found != pinned {
        return Err(format!("the download's SHA-256 is {found}, not {pinned}").into());
    }
    Ok(())
}

/// A `.conda` file is a zip whose `pkg-*.tar.zst` holds the files, with `GOROOT` under `go/`.
fn unpack(bytes: &[u8], goroot: &Path) -> Result<()> {
    let staging = goroot.with_added_extension("partial");
    for leftover in [staging.as_path(), goroot].into_iter().filter(|dir| dir.exists()) {
        fs::remove_dir_all(leftover)?;
    }
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes))?;
    let index = zip.file_names().position(|name| name.is_ok_and(|name| name.starts_with("pkg-")));
    let files = zip.by_index(index.ok_or("the archive holds no package")?)?;
    fs::create_dir(&staging)?;
    for entry in tar::Archive::new(zstd::Decoder::new(files)?).entries()? {
        let mut entry = entry?;
        if is_wanted(&entry.path()?) {
            entry.unpack_in(&staging)?;
        }
    }
    fs::rename(staging.join("go"), goroot)?;
    Ok(fs::remove_dir_all(staging)?)
}

/// The archive's programs run only on linux-64. Other hosts take `go` from `PATH` when they need it.
fn is_wanted(path: &Path) -> bool {
    let is_program = path.starts_with("go/bin") || path.starts_with("go/pkg/tool");
    path.starts_with("go") && (!is_program || cfg!(all(target_os = "linux", target_arch = "x86_64")))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn conda_archive(path: &str, text: &str) -> Vec<u8> {
        let mut tar = tar::Builder::new(Vec::new());
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        tar.append_data(&mut header, path, text.as_bytes()).unwrap();
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("pkg-go.tar.zst", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&zstd::encode_all(&tar.into_inner().unwrap()[..], 0).unwrap()).unwrap();
        zip.finish().unwrap().into_inner()
    }

    #[test]
    fn a_wrong_checksum_is_refused() {
        let of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert!(verify(b"abc", of_abc).is_ok());
        assert!(verify(b"abd", of_abc).is_err());
    }

    #[test]
    fn unpacking_clears_what_an_interrupted_fetch_left() {
        let cache = tempfile::tempdir().unwrap();
        let goroot = cache.path().join("go1.23.12");
        fs::create_dir_all(cache.path().join("go1.23.12.partial/go/stale")).unwrap();
        unpack(&conda_archive("go/VERSION", "go1.23.12"), &goroot).unwrap();
        assert_eq!(fs::read_to_string(goroot.join("VERSION")).unwrap(), "go1.23.12");
        assert!(!goroot.join("stale").exists());
        assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_broken_archive_leaves_no_goroot() {
        let cache = tempfile::tempdir().unwrap();
        let goroot = cache.path().join("go1.23.12");
        assert!(unpack(&conda_archive("other/VERSION", ""), &goroot).is_err());
        assert!(!goroot.exists());
    }
}
