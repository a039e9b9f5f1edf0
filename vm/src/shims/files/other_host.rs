//! Stand-ins for what `std::fs` offers only on Unix. Files have no owners, and no links can be made.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::linux::{self, Stat};

pub fn path(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub fn configure(options: &mut OpenOptions, flags: u64, _mode: u32) {
    let has = |flag| flags & flag == flag;
    options.create(has(linux::O_CREAT)).create_new(has(linux::O_CREAT | linux::O_EXCL));
    options.truncate(has(linux::O_TRUNC)).append(has(linux::O_APPEND));
}

pub fn stat(metadata: &Metadata) -> Stat {
    let since =
        metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    let time = [since.as_secs() as i64, since.subsec_nanos().into()];
    let permissions = if metadata.permissions().readonly() { 0o555 } else { 0o755 };
    let mode = u32::from(linux::entry_type(metadata.file_type())) << 12 | permissions;
    Stat {
        links: 1,
        mode,
        size: metadata.len(),
        accessed: time,
        modified: time,
        changed: time,
        ..Stat::default()
    }
}

pub fn make_directory(path: &Path, _mode: u32) -> io::Result<()> {
    fs::create_dir(path)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

pub fn symlink(_target: &Path, _path: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

pub fn set_owner(_path: &Path, _user: Option<u32>, _group: Option<u32>, _follow: bool) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

pub fn user() -> (u32, u32) {
    (1000, 1000)
}
