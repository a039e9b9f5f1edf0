//! A Unix host's files, which the guest sees as they are.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, FileTimes, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, chown, lchown};
use std::path::{Path, PathBuf};

use rustix::fs::OFlags;

use crate::linux::{self, Stat};

pub use std::os::unix::fs::symlink;

pub fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

pub fn guest_path(path: &Path) -> Vec<u8> {
    path.as_os_str().as_bytes().to_vec()
}

pub fn open(path: &Path, flags: u64, mode: u32) -> io::Result<File> {
    const FLAGS: [(u64, OFlags); 7] = [
        (linux::O_CREAT, OFlags::CREATE),
        (linux::O_EXCL, OFlags::EXCL),
        (linux::O_TRUNC, OFlags::TRUNC),
        (linux::O_APPEND, OFlags::APPEND),
        (0o4000, OFlags::NONBLOCK),
        (linux::O_DIRECTORY, OFlags::DIRECTORY),
        (0o400000, OFlags::NOFOLLOW),
    ];
    let own: OFlags = FLAGS.iter().filter(|(guest, _)| flags & guest != 0).map(|(_, own)| *own).collect();
    let (access, mut options) = (flags & linux::O_ACCMODE, OpenOptions::new());
    options.read(access != linux::O_WRONLY).write(access != linux::O_RDONLY);
    options.custom_flags(own.bits() as i32).mode(mode).open(path)
}

pub fn stat_at(path: &Path, follow: bool) -> io::Result<Stat> {
    Ok(stat_of(&if follow { fs::metadata(path)? } else { fs::symlink_metadata(path)? }))
}

pub fn stat(file: &File) -> io::Result<Stat> {
    Ok(stat_of(&file.metadata()?))
}

fn stat_of(metadata: &Metadata) -> Stat {
    Stat {
        device: metadata.dev(),
        inode: metadata.ino(),
        links: metadata.nlink(),
        mode: metadata.mode(),
        user: metadata.uid(),
        group: metadata.gid(),
        padding: 0,
        special_device: metadata.rdev(),
        size: metadata.size(),
        block_size: metadata.blksize(),
        blocks: metadata.blocks(),
        accessed: [metadata.atime(), metadata.atime_nsec()],
        modified: [metadata.mtime(), metadata.mtime_nsec()],
        changed: [metadata.ctime(), metadata.ctime_nsec()],
    }
}

pub fn make_directory(path: &Path, mode: u32) -> io::Result<()> {
    DirBuilder::new().mode(mode).create(path)
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub fn set_times(path: &Path, times: FileTimes) -> io::Result<()> {
    File::open(path)?.set_times(times)
}

pub fn set_owner(path: &Path, user: Option<u32>, group: Option<u32>, follow: bool) -> io::Result<()> {
    if follow { chown(path, user, group) } else { lchown(path, user, group) }
}

pub fn user() -> (u32, u32) {
    (rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw())
}
