//! The numbers and layouts of Linux on amd64, which is what the guest sees on any host.

use std::fs::FileType;
use std::io::{self, ErrorKind};

use bytemuck::{Pod, Zeroable};

pub const O_RDONLY: u64 = 0;
pub const O_WRONLY: u64 = 1;
pub const O_ACCMODE: u64 = 3;
pub const O_CREAT: u64 = 0o100;
pub const O_EXCL: u64 = 0o200;
pub const O_TRUNC: u64 = 0o1000;
pub const O_APPEND: u64 = 0o2000;
pub const O_DIRECTORY: u64 = 0o200000;

/// The number of an error, or 0.
pub type Errno = u64;

pub const EINVAL: Errno = 22;

/// A `syscall.Stat_t`, up to the array that ends it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Stat {
    pub device: u64,
    pub inode: u64,
    pub links: u64,
    pub mode: u32,
    pub user: u32,
    pub group: u32,
    pub padding: u32,
    pub special_device: u64,
    pub size: u64,
    pub block_size: u64,
    pub blocks: u64,
    /// Seconds and nanoseconds.
    pub accessed: [i64; 2],
    pub modified: [i64; 2],
    pub changed: [i64; 2],
}

/// The `DT_` number of a directory entry. One that is unknown makes Go ask for the file's status.
pub fn entry_type(kind: FileType) -> u8 {
    const UNKNOWN: u8 = 0xff;
    [(kind.is_dir(), 4), (kind.is_file(), 8), (kind.is_symlink(), 10)]
        .into_iter()
        .find_map(|(is, number)| is.then_some(number))
        .unwrap_or(UNKNOWN)
}

pub fn errno(result: io::Result<()>) -> Errno {
    errno_and(result).1
}

/// A result in Go's form.
pub fn errno_and<T: Default>(result: io::Result<T>) -> (T, Errno) {
    result.map_or_else(|error| (T::default(), number(&error)), |value| (value, 0))
}

fn number(error: &io::Error) -> Errno {
    if let Some(own) = error.raw_os_error().filter(|_| cfg!(target_os = "linux")) {
        return own as Errno;
    }
    match error.kind() {
        ErrorKind::NotFound => 2,
        ErrorKind::PermissionDenied => 13,
        ErrorKind::AlreadyExists => 17,
        ErrorKind::CrossesDevices => 18,
        ErrorKind::NotADirectory => 20,
        ErrorKind::IsADirectory => 21,
        ErrorKind::InvalidInput => EINVAL,
        ErrorKind::StorageFull => 28,
        ErrorKind::NotSeekable => 29,
        ErrorKind::ReadOnlyFilesystem => 30,
        ErrorKind::InvalidFilename => 36,
        ErrorKind::DirectoryNotEmpty => 39,
        ErrorKind::Unsupported => 95,
        _ => 5,
    }
}
