//! A Unix host's files, which the guest sees as they are. No call here waits for another process.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rustix::fs::{self, Access, AtFlags, FileType, Gid, Mode, OFlags, Timespec, Timestamps, Uid};
use rustix::process::{self, Resource, Rlimit};

pub use super::calls::{lock_range, poll};
use crate::linux::{self, Entry, Place, Stat, Time, Volume};

/// Opens what need not be readable.
#[cfg(target_os = "linux")]
const NAME_ONLY: OFlags = OFlags::PATH.union(OFlags::CLOEXEC);
#[cfg(not(target_os = "linux"))]
const NAME_ONLY: OFlags = OFlags::NONBLOCK.union(OFlags::CLOEXEC);

/// Opens a guest's first working directory. As in a Go program, it may then open all the files that it can.
pub fn start_in(directory: &Path) -> io::Result<File> {
    let maximum = process::getrlimit(Resource::Nofile).maximum;
    _ = process::setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    Ok(fs::open(directory, NAME_ONLY | OFlags::DIRECTORY, Mode::empty())?.into())
}

/// Opens a directory to work in, which takes the right to search it.
pub fn enter(place: Place) -> io::Result<File> {
    let open =
        |base: &File, name: &[u8]| fs::openat(base, name, NAME_ONLY | OFlags::DIRECTORY, Mode::empty());
    let named = if place.name.is_empty() { None } else { Some(File::from(open(place.base, place.name)?)) };
    Ok(open(named.as_ref().unwrap_or(place.base), b".")?.into())
}

/// Where an open file is now.
pub fn path_of(file: &File) -> io::Result<Vec<u8>> {
    #[cfg(target_vendor = "apple")]
    let path = fs::getpath(file);
    #[cfg(not(target_vendor = "apple"))]
    let path = fs::readlink(format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file)), []);
    Ok(path?.into_bytes())
}

/// The host's path for a place.
pub fn locate(Place { base, name }: Place) -> io::Result<PathBuf> {
    Ok(Path::new(OsStr::from_bytes(&path_of(base)?)).join(OsStr::from_bytes(name)).components().collect())
}

pub fn open(place: Place, flags: u64, mode: u32) -> io::Result<File> {
    const SHARED: [(u64, OFlags); 8] = [
        (linux::O_WRONLY, OFlags::WRONLY),
        (0o2, OFlags::RDWR),
        (linux::O_CREAT, OFlags::CREATE),
        (linux::O_EXCL, OFlags::EXCL),
        (linux::O_TRUNC, OFlags::TRUNC),
        (linux::O_APPEND, OFlags::APPEND),
        (linux::O_DIRECTORY, OFlags::DIRECTORY),
        (0o400000, OFlags::NOFOLLOW),
    ];
    let own = if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        OFlags::from_bits_retain(flags as _)
    } else {
        SHARED.iter().filter(|(guest, _)| flags & guest != 0).map(|(_, own)| *own).collect()
    };
    let always = OFlags::NONBLOCK | OFlags::CLOEXEC | OFlags::NOCTTY;
    Ok(fs::openat(place.base, place.name, own | always, permissions(mode))?.into())
}

fn permissions(mode: u32) -> Mode {
    Mode::from_raw_mode(mode as _)
}

fn following(follow: bool) -> AtFlags {
    if follow { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW }
}

pub fn stat(Place { base, name }: Place, follow: bool) -> io::Result<Stat> {
    let own = if name.is_empty() { fs::fstat(base)? } else { fs::statat(base, name, following(follow))? };
    Ok(Stat {
        device: own.st_dev as _,
        inode: own.st_ino as _,
        links: own.st_nlink as _,
        mode: own.st_mode as _,
        user: own.st_uid,
        group: own.st_gid,
        padding: 0,
        special_device: own.st_rdev as _,
        size: own.st_size as _,
        block_size: own.st_blksize as _,
        blocks: own.st_blocks as _,
        accessed: [own.st_atime as _, own.st_atime_nsec as _],
        modified: [own.st_mtime as _, own.st_mtime_nsec as _],
        changed: [own.st_ctime as _, own.st_ctime_nsec as _],
    })
}

pub fn volume(Place { base, name }: Place) -> io::Result<Volume> {
    let own = match name {
        [] => fs::fstatfs(base)?,
        _ => fs::fstatfs(fs::openat(base, name, NAME_ONLY, Mode::empty())?)?,
    };
    Ok(Volume {
        kind: own.f_type as _,
        block_size: own.f_bsize as _,
        blocks: own.f_blocks as _,
        free_blocks: own.f_bfree as _,
        available_blocks: own.f_bavail as _,
        files: own.f_files as _,
        free_files: own.f_ffree as _,
    })
}

pub fn list(directory: &File) -> io::Result<Vec<Entry>> {
    let mut entries = fs::Dir::new(directory.try_clone()?)?;
    entries.rewind();
    let describe = |entry: fs::DirEntry| Entry {
        name: entry.file_name().to_bytes().to_vec(),
        inode: entry.ino(),
        kind: if entry.file_type() == FileType::Unknown { 0 } else { entry.file_type().as_raw_mode() as _ },
    };
    let entries = entries.map(|entry| entry.map(describe)).collect::<Result<Vec<_>, _>>()?;
    // Only a directory that has been removed lacks even `.`.
    if entries.is_empty() { Err(rustix::io::Errno::NOENT.into()) } else { Ok(entries) }
}

pub fn check_access(place: Place, wanted: u32) -> io::Result<()> {
    Ok(fs::accessat(place.base, place.name, Access::from_bits_retain(wanted as _), AtFlags::empty())?)
}

/// Makes what the mode's type says, which is no device. Nothing listens behind a socket's node.
pub fn make_node(place: Place, mode: u32) -> io::Result<()> {
    match FileType::from_raw_mode(mode as _) {
        FileType::Directory => Ok(fs::mkdirat(place.base, place.name, permissions(mode))?),
        #[cfg(not(target_vendor = "apple"))]
        kind => Ok(fs::mknodat(place.base, place.name, kind, permissions(mode), 0)?),
        #[cfg(target_vendor = "apple")]
        FileType::RegularFile | FileType::Socket => {
            open(place, linux::O_CREAT | linux::O_EXCL, mode).map(drop)
        }
        #[cfg(target_vendor = "apple")]
        _ => Err(io::ErrorKind::Unsupported.into()),
    }
}

pub fn remove(place: Place, is_directory: bool) -> io::Result<()> {
    Ok(fs::unlinkat(
        place.base,
        place.name,
        if is_directory { AtFlags::REMOVEDIR } else { AtFlags::empty() },
    )?)
}

pub fn rename(from: Place, to: Place) -> io::Result<()> {
    Ok(fs::renameat(from.base, from.name, to.base, to.name)?)
}

pub fn link(from: Place, to: Place, follow: bool) -> io::Result<()> {
    let flags = if follow { AtFlags::SYMLINK_FOLLOW } else { AtFlags::empty() };
    Ok(fs::linkat(from.base, from.name, to.base, to.name, flags)?)
}

pub fn symlink(target: &[u8], place: Place) -> io::Result<()> {
    Ok(fs::symlinkat(target, place.base, place.name)?)
}

pub fn read_link(place: Place) -> io::Result<Vec<u8>> {
    Ok(fs::readlinkat(place.base, place.name, [])?.into_bytes())
}

pub fn set_mode(Place { base, name }: Place, mode: u32) -> io::Result<()> {
    Ok(match name {
        [] => fs::fchmod(base, permissions(mode)),
        _ => fs::chmodat(base, name, permissions(mode), AtFlags::empty()),
    }?)
}

pub fn set_times(
    Place { base, name }: Place,
    accessed: Time,
    modified: Time,
    follow: bool,
) -> io::Result<()> {
    let own = |time| match time {
        Time::Keep => Timespec { tv_sec: 0, tv_nsec: fs::UTIME_OMIT },
        Time::Now => Timespec { tv_sec: 0, tv_nsec: fs::UTIME_NOW },
        Time::At { seconds, nanos } => Timespec { tv_sec: seconds, tv_nsec: nanos as _ },
    };
    let times = Timestamps { last_access: own(accessed), last_modification: own(modified) };
    Ok(match name {
        [] => fs::futimens(base, &times),
        _ => fs::utimensat(base, name, &times, following(follow)),
    }?)
}

pub fn set_owner(place: Place, user: Option<u32>, group: Option<u32>, follow: bool) -> io::Result<()> {
    let (user, group) = (user.map(Uid::from_raw), group.map(Gid::from_raw));
    Ok(match place.name {
        [] => fs::fchown(place.base, user, group),
        name => fs::chownat(place.base, name, user, group, following(follow)),
    }?)
}

/// The mask that zhbox started with. Only setting it tells, so for that moment it is the strictest.
pub fn umask() -> u32 {
    static MASK: LazyLock<Mode> = LazyLock::new(|| {
        let mask = process::umask(Mode::RWXG | Mode::RWXO);
        process::umask(mask);
        mask
    });
    MASK.as_raw_mode() as _
}

pub fn user() -> (u32, u32) {
    (process::geteuid().as_raw(), process::getegid().as_raw())
}

pub fn groups() -> Vec<u32> {
    process::getgroups().into_iter().flatten().map(Gid::as_raw).collect()
}
