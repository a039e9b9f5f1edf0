//! Finds the Go release whose standard library zhbox reads, fetching it if none is installed, and starts its
//! `go` command.
//!
//! Finding one reads `VERSION` files and starts no process, since every command pays for it.

mod command;
#[cfg(feature = "fetch")]
mod download;
#[cfg(feature = "fetch")]
mod fetch;
mod manifests;
mod overlay;
mod release;
mod settings;

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use command::Go;
pub(crate) use overlay::Overlay;
pub use release::Release;
pub use settings::{GoFlags, setting};
pub use zhbox_frontend::loader::Version;

/// A Go installation of a supported release.
#[derive(Debug, Clone)]
pub struct Toolchain {
    /// Its `GOROOT`.
    pub goroot: PathBuf,
    /// Its exact version. Under `--goroot` the patch number may differ from the release's.
    pub version: Version,
    /// The supported release that it belongs to.
    pub release: &'static Release,
}

/// How far a fetch has come.
#[derive(Debug, Clone, Copy)]
pub enum Progress {
    /// Another process is fetching the same release.
    Waiting(Version),
    /// `done` of `total` bytes have arrived.
    Downloading { version: Version, done: u64, total: u64 },
    /// The archive is verified and being unpacked.
    Unpacking(Version),
    /// The fetch has ended, well or badly.
    Finished,
}

/// Why there is no Go to use.
#[derive(Debug, thiserror::Error)]
pub enum ToolchainError {
    #[error("Go {0} is not supported; zhbox supports {all}", all = Release::names())]
    UnsupportedVersion(String),
    #[error("{} is not a Go installation: it needs a VERSION file and a src folder", .0.display())]
    NotAGoroot(PathBuf),
    #[error("{} holds Go {found}, but Go {wanted} was asked for", goroot.display())]
    WrongVersion { goroot: PathBuf, found: Version, wanted: Version },
    #[error(
        "Go {version} is not installed, and fetching it failed: {cause}\n\
         Install Go {version}, then put it on PATH, set GOROOT, or pass --goroot DIR."
    )]
    Unavailable { version: Version, cause: String },
}

impl Toolchain {
    /// The installation at `goroot`, which may be any patch of a supported release.
    pub fn at(goroot: &Path) -> Result<Self, ToolchainError> {
        let not_a_goroot = || ToolchainError::NotAGoroot(goroot.to_owned());
        let version = version_at(goroot).ok_or_else(not_a_goroot)?;
        let release = Release::of(version).ok_or(ToolchainError::UnsupportedVersion(version.to_string()))?;
        Ok(Self { goroot: dunce::canonicalize(goroot).map_err(|_| not_a_goroot())?, version, release })
    }

    /// The `go` command: this installation's own, or if it has only source that of another copy of its release.
    fn go_command(&self) -> Option<PathBuf> {
        let is_same_release =
            |goroot: &PathBuf| version_at(goroot).and_then(Release::of) == Some(self.release);
        let copies =
            std::iter::once(self.goroot.clone()).chain(candidates(self.release).filter(is_same_release));
        copies.map(|goroot| goroot.join("bin").join(go_file_name())).find(|command| command.is_file())
    }

    /// An installed or cached copy of exactly `release`; otherwise it is fetched into the cache.
    pub fn find(release: &'static Release, progress: &dyn Fn(Progress)) -> Result<Self, ToolchainError> {
        let version = release.version;
        if let Some(goroot) = candidates(release).find(|goroot| version_at(goroot) == Some(version)) {
            return Self::at(&goroot);
        }
        let fetched = cached(release).ok_or("there is no cache folder".to_owned()).and_then(|goroot| {
            install(release, &goroot, progress)?;
            Ok(goroot)
        });
        progress(Progress::Finished);
        Self::at(&fetched.map_err(|cause| ToolchainError::Unavailable { version, cause })?)
    }
}

#[cfg(feature = "fetch")]
fn install(release: &Release, goroot: &Path, progress: &dyn Fn(Progress)) -> Result<(), String> {
    fetch::install(release, goroot, progress).map_err(|error| error.to_string())
}

#[cfg(not(feature = "fetch"))]
fn install(_: &Release, _: &Path, _: &dyn Fn(Progress)) -> Result<(), String> {
    Err("this build of zhbox lacks the `fetch` feature".to_owned())
}

/// The folder that holds fetched releases: `ZHBOX_CACHE`, or `zhbox` in the user's cache folder.
pub fn cache_dir() -> Option<PathBuf> {
    let chosen = env::var_os("ZHBOX_CACHE").filter(|dir| !dir.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("zhbox")))
}

fn go_file_name() -> String {
    format!("go{}", env::consts::EXE_SUFFIX)
}

fn cached(release: &Release) -> Option<PathBuf> {
    Some(cache_dir()?.join(format!("go{}", release.version)))
}

/// Where a copy of `release` may be, best first.
fn candidates(release: &Release) -> impl Iterator<Item = PathBuf> {
    let path: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let on_path = path.into_iter().filter_map(|dir| {
        let command = dunce::canonicalize(dir.join(go_file_name())).ok()?;
        Some(command.parent()?.parent()?.to_owned())
    });
    let downloaded_by_go =
        dirs::home_dir().map(|home| home.join("sdk").join(format!("go{}", release.version)));
    env::var_os("GOROOT")
        .map(PathBuf::from)
        .into_iter()
        .chain(on_path)
        .chain(downloaded_by_go)
        .chain(cached(release))
}

fn version_at(goroot: &Path) -> Option<Version> {
    let text = fs::read_to_string(goroot.join("VERSION")).ok()?;
    let version = text.split_whitespace().next()?.parse().ok()?;
    goroot.join("src").is_dir().then_some(version)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goroot_of(version: &str) -> tempfile::TempDir {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir(dir.path().join("src")).unwrap();
        fs::write(dir.path().join("VERSION"), format!("{version}\r\ntime 2025\r\n")).unwrap();
        dir
    }

    #[test]
    fn any_patch_of_a_supported_release_is_accepted() {
        let toolchain = Toolchain::at(goroot_of("go1.24.2").path()).unwrap();
        assert_eq!(toolchain.version.to_string(), "1.24.2");
        assert_eq!(toolchain.release.version.to_string(), "1.24.13");
    }

    #[test]
    fn other_folders_are_refused() {
        let old = Toolchain::at(goroot_of("go1.19").path());
        assert!(matches!(old, Err(ToolchainError::UnsupportedVersion(_))));
        assert!(matches!(Toolchain::at(goroot_of("devel").path()), Err(ToolchainError::NotAGoroot(_))));
    }
}
