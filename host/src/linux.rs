//! The numbers and layouts of Linux on amd64, which is what the guest sees on any host.

use std::fs::File;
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

pub const EAGAIN: Errno = 11;
pub const EINVAL: Errno = 22;

/// The bits of a mode that give a file's type, and some of their values.
pub const S_IFMT: u32 = 0o170000;
pub const S_IFSOCK: u32 = 0o140000;
pub const S_IFLNK: u32 = 0o120000;
pub const S_IFREG: u32 = 0o100000;
pub const S_IFDIR: u32 = 0o40000;

/// A name in an open directory, as the `*at` calls take it. An empty name is the open file itself.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub base: &'a File,
    pub name: &'a [u8],
}

impl<'a> From<&'a File> for Place<'a> {
    fn from(base: &'a File) -> Self {
        Place { base, name: b"" }
    }
}

/// What becomes of one of a file's times.
#[derive(Clone, Copy)]
pub enum Time {
    Keep,
    Now,
    At { seconds: i64, nanos: i64 },
}

impl Time {
    /// Reads a `timespec`, in which two values of `nanos` are special.
    pub fn new(seconds: i64, nanos: i64) -> Time {
        const UTIME_NOW: i64 = (1 << 30) - 1;
        const UTIME_OMIT: i64 = (1 << 30) - 2;
        match nanos {
            UTIME_NOW => Time::Now,
            UTIME_OMIT => Time::Keep,
            _ => Time::At { seconds, nanos },
        }
    }
}

/// A `struct flock`, without its padding.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct RangeLock {
    pub kind: i64,
    pub whence: i64,
    pub start: i64,
    pub len: i64,
    pub process: i64,
}

/// The numbers of a `struct statfs`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Volume {
    pub kind: u64,
    pub block_size: u64,
    pub blocks: u64,
    pub free_blocks: u64,
    pub available_blocks: u64,
    pub files: u64,
    pub free_files: u64,
}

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

/// An entry of a directory.
pub struct Entry {
    pub name: Vec<u8>,
    pub inode: u64,
    /// The type's bits of its mode. If they are 0, Go asks for the file's status.
    pub kind: u32,
}

impl Entry {
    /// The entry as a `linux_dirent64`, with the position of the one that follows.
    pub fn record(&self, next: u64) -> Vec<u8> {
        const HEADER: usize = 19;
        const TYPE_SHIFT: u32 = 12;
        let size = (HEADER + self.name.len() + 1).next_multiple_of(8);
        let (length, kind) = ((size as u16).to_le_bytes(), [((self.kind & S_IFMT) >> TYPE_SHIFT) as u8]);
        let mut record =
            [&self.inode.to_le_bytes()[..], &next.to_le_bytes(), &length, &kind, &self.name].concat();
        record.resize(size, 0);
        record
    }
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
        ErrorKind::WouldBlock => EAGAIN,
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
