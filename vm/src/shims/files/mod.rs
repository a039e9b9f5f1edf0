//! The host's files, under the system calls that `driver/go/syscall` emulates.
//!
//! The guest keeps its own descriptors and working directory. Here, paths are absolute, an open file
//! is a handle, and flags and errors have the numbers of Linux on amd64.

mod input;

use std::fs::{self, File, FileTimes};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use zhbox_host::files as host;
use zhbox_host::linux::{self, Errno, errno, errno_and};

use crate::memory::{Slice, Str};
use crate::shim::shims;
use crate::{Fallible, Machine};

shims! {
    pub(super) fn find;
    "syscall.hostOpen" => open,
    "syscall.hostClose" => close,
    "syscall.hostRead" => read,
    "syscall.hostWrite" => write,
    "syscall.hostSeek" => seek,
    "syscall.hostTruncate" => truncate,
    "syscall.hostStat" => stat,
    "syscall.hostList" => list,
    "syscall.hostMkdir" => make_directory,
    "syscall.hostRemove" => remove,
    "syscall.hostRename" => rename,
    "syscall.hostLink" => link,
    "syscall.hostReadlink" => read_link,
    "syscall.hostRealPath" => real_path,
    "syscall.hostChmod" => set_mode,
    "syscall.hostChown" => set_owner,
    "syscall.hostSetTime" => set_time,
    "syscall.hostDirectory" => directory,
    "syscall.hostUser" => user,
}

const STANDARD_INPUT: i64 = 0;
const STANDARD_ERROR: i64 = 2;
const NO_HANDLE: i64 = -1;

/// The files that a machine has open.
#[derive(Default)]
pub(super) struct Files {
    open: hashbrown::HashMap<i64, File>,
    opened: i64,
}

impl Files {
    fn add(&mut self, file: File) -> i64 {
        self.opened += 1;
        self.open.insert(STANDARD_ERROR + self.opened, file);
        STANDARD_ERROR + self.opened
    }

    fn get(&self, handle: i64) -> io::Result<&File> {
        self.open.get(&handle).ok_or(io::ErrorKind::InvalidInput.into())
    }

    /// Reads or writes at the file's position, or else at an offset, which leaves the position alone.
    fn transfer(
        &self,
        handle: i64,
        offset: i64,
        mut transfer: impl FnMut(&File) -> io::Result<usize>,
    ) -> io::Result<u64> {
        let mut file = self.get(handle)?;
        let Ok(offset) = u64::try_from(offset) else { return Ok(transfer(file)? as u64) };
        let position = file.stream_position()?;
        file.seek(SeekFrom::Start(offset))?;
        let moved = transfer(file);
        file.seek(SeekFrom::Start(position))?;
        Ok(moved? as u64)
    }
}

fn path_of(machine: &Machine, path: Str) -> Fallible<PathBuf> {
    Ok(host::path(machine.memory.str(path)?))
}

fn path_result(machine: &mut Machine, path: io::Result<PathBuf>) -> Fallible<(Str, Errno)> {
    let (path, errno) = errno_and(path);
    Ok((machine.new_string(&host::guest_path(&path))?, errno))
}

fn open(machine: &mut Machine, path: Str, flags: u64, mode: u32) -> Fallible<(i64, Errno)> {
    let file = host::open(&path_of(machine, path)?, flags, mode);
    Ok(errno_and(file.map(|file| machine.shims.files.add(file))))
}

fn close(machine: &mut Machine, handle: i64) -> Fallible {
    machine.shims.files.open.remove(&handle);
    Ok(())
}

fn read(machine: &mut Machine, handle: i64, buffer: Slice, offset: i64) -> Fallible<(u64, Errno)> {
    loop {
        let buffer = machine.memory.bytes_mut(buffer.data, buffer.len)?;
        if handle != STANDARD_INPUT {
            return Ok(errno_and(machine.shims.files.transfer(handle, offset, |mut file| file.read(buffer))));
        } else if let Some(read) = input::try_read(buffer) {
            return Ok(errno_and(read.map(|count| count as u64)));
        }
        machine.check_limits()?;
    }
}

fn write(machine: &mut Machine, handle: i64, data: Slice, offset: i64) -> Fallible<(u64, Errno)> {
    let data = machine.memory.str(data.into())?;
    Ok(errno_and(machine.shims.files.transfer(handle, offset, |mut file| file.write(data))))
}

fn seek(machine: &mut Machine, handle: i64, offset: i64, whence: i64) -> Fallible<(u64, Errno)> {
    let target = match whence {
        0 if offset >= 0 => SeekFrom::Start(offset as u64),
        1 => SeekFrom::Current(offset),
        2 => SeekFrom::End(offset),
        _ => return Ok((0, linux::EINVAL)),
    };
    Ok(errno_and(machine.shims.files.get(handle).and_then(|mut file| file.seek(target))))
}

fn truncate(machine: &mut Machine, handle: i64, size: u64) -> Fallible<Errno> {
    Ok(errno(machine.shims.files.get(handle).and_then(|file| file.set_len(size))))
}

fn stat(machine: &mut Machine, handle: i64, path: Str, follow: bool, out: u64) -> Fallible<Errno> {
    let (stat, errno) = errno_and(match handle {
        NO_HANDLE => host::stat_at(&path_of(machine, path)?, follow),
        _ => machine.shims.files.get(handle).and_then(host::stat),
    });
    machine.memory.write(out, stat)?;
    Ok(errno)
}

fn list(machine: &mut Machine, path: Str) -> Fallible<(Str, Errno)> {
    let entries = fs::read_dir(path_of(machine, path)?).and_then(|entries| {
        entries.map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?)))).collect()
    });
    let (mut entries, errno): (Vec<_>, _) = errno_and(entries);
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    let records = entries
        .iter()
        .map(|(name, kind)| [&[linux::entry_type(*kind)], name.as_encoded_bytes(), &[0]].concat());
    Ok((machine.new_string(&records.flatten().collect::<Vec<u8>>())?, errno))
}

fn make_directory(machine: &mut Machine, path: Str, mode: u32) -> Fallible<Errno> {
    Ok(errno(host::make_directory(&path_of(machine, path)?, mode)))
}

fn remove(machine: &mut Machine, path: Str, directory: bool) -> Fallible<Errno> {
    let path = path_of(machine, path)?;
    Ok(errno(if directory { fs::remove_dir(path) } else { fs::remove_file(path) }))
}

fn rename(machine: &mut Machine, from: Str, to: Str) -> Fallible<Errno> {
    Ok(errno(fs::rename(path_of(machine, from)?, path_of(machine, to)?)))
}

fn link(machine: &mut Machine, target: Str, path: Str, symbolic: bool) -> Fallible<Errno> {
    let (target, path) = (path_of(machine, target)?, path_of(machine, path)?);
    Ok(errno(if symbolic { host::symlink(&target, &path) } else { fs::hard_link(target, path) }))
}

fn read_link(machine: &mut Machine, path: Str) -> Fallible<(Str, Errno)> {
    path_result(machine, fs::read_link(path_of(machine, path)?))
}

fn real_path(machine: &mut Machine, path: Str) -> Fallible<(Str, Errno)> {
    path_result(machine, fs::canonicalize(path_of(machine, path)?))
}

fn set_mode(machine: &mut Machine, path: Str, mode: u32) -> Fallible<Errno> {
    Ok(errno(host::set_mode(&path_of(machine, path)?, mode)))
}

fn set_owner(machine: &mut Machine, path: Str, user: i32, group: i32, follow: bool) -> Fallible<Errno> {
    Ok(errno(host::set_owner(&path_of(machine, path)?, user.try_into().ok(), group.try_into().ok(), follow)))
}

fn set_time(machine: &mut Machine, path: Str, access: bool, seconds: i64, nanos: u64) -> Fallible<Errno> {
    let whole = Duration::from_secs(seconds.unsigned_abs());
    let time = if seconds < 0 { UNIX_EPOCH.checked_sub(whole) } else { UNIX_EPOCH.checked_add(whole) };
    let Some(time) = time.and_then(|time| time.checked_add(Duration::from_nanos(nanos))) else {
        return Ok(linux::EINVAL);
    };
    let times =
        if access { FileTimes::new().set_accessed(time) } else { FileTimes::new().set_modified(time) };
    Ok(errno(host::set_times(&path_of(machine, path)?, times)))
}

fn directory(machine: &mut Machine) -> Fallible<Str> {
    let path =
        fs::canonicalize(&machine.config.directory).unwrap_or_else(|_| machine.config.directory.clone());
    machine.new_string(&host::guest_path(&path))
}

fn user(_: &mut Machine) -> Fallible<(u64, u64)> {
    let (user, group) = host::user();
    Ok((user.into(), group.into()))
}
