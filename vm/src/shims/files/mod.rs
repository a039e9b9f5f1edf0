//! The host's files, under the system calls that `driver/go/syscall` emulates.
//!
//! The guest keeps its own descriptors, working directory and umask. Here, an open file is a handle, every
//! name is relative to one, and flags and errors have the numbers of Linux on amd64. Nothing here waits but
//! for standard input, and that only for a moment.

mod input;
mod mappings;
mod names;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::Duration;

use zhbox_host::files as host;
use zhbox_host::linux::{self, Errno, RangeLock, errno, errno_and};

use crate::memory::{Slice, Str};
use crate::shim::{Shim, shims};
use crate::{Fallible, Machine};

pub(super) fn find(name: &str) -> Option<Shim> {
    let name = name.strip_prefix("syscall.host")?;
    [on_open_files, mappings::find, names::find].iter().find_map(|find| find(name))
}

shims! {
    fn on_open_files;
    "Close" => close,
    "Input" => read_input,
    "Read" => read,
    "Write" => write,
    "Seek" => seek,
    "Truncate" => truncate,
    "Sync" => sync,
    "List" => list,
    "Path" => path,
    "Poll" => poll,
    "Lock" => lock,
    "LockRange" => lock_range,
}

/// The files that a machine has open.
#[derive(Default)]
pub(super) struct Files {
    open: hashbrown::HashMap<i64, File>,
    opened: i64,
    mappings: Vec<mappings::Mapping>,
}

impl Files {
    fn add(&mut self, file: io::Result<File>) -> (i64, Errno) {
        errno_and(file.map(|file| {
            self.opened += 1;
            self.open.insert(self.opened, file);
            self.opened
        }))
    }

    fn get(&self, handle: i64) -> io::Result<&File> {
        self.open.get(&handle).ok_or(io::ErrorKind::InvalidInput.into())
    }
}

/// Reads or writes at the file's position, or else at an offset, which leaves the position alone.
fn transfer<T>(mut file: &File, offset: i64, transfer: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
    let Ok(offset) = u64::try_from(offset) else { return transfer(file) };
    let position = file.stream_position()?;
    file.seek(SeekFrom::Start(offset))?;
    let moved = transfer(file);
    file.seek(SeekFrom::Start(position))?;
    moved
}

fn count(moved: io::Result<usize>) -> (u64, Errno) {
    errno_and(moved.map(|count| count as u64))
}

fn text_result(machine: &mut Machine, text: io::Result<Vec<u8>>) -> Fallible<(Str, Errno)> {
    let (text, errno) = errno_and(text);
    Ok((machine.new_string(&text)?, errno))
}

fn close(machine: &mut Machine, handle: i64) -> Fallible {
    machine.shims.files.open.remove(&handle);
    Ok(())
}

fn read_input(machine: &mut Machine, buffer: Slice, patience: u64) -> Fallible<(u64, Errno)> {
    // Input that is replayed must never seem late, or the first run would differ from the rest.
    let replay = zhbox_host::surroundings::current();
    let patience = if replay.is_some() { Duration::MAX } else { Duration::from_nanos(patience) };
    let read = machine.wait_for(patience, |machine, moment| {
        let buffer = machine.memory.bytes_mut(buffer.data, buffer.len)?;
        Ok(match &replay {
            Some(replay) => replay.read_input(input::try_read, buffer, moment),
            None => input::try_read(buffer, moment),
        })
    })?;
    Ok(read.map_or((0, linux::EAGAIN), count))
}

fn read(machine: &mut Machine, handle: i64, buffer: Slice, offset: i64) -> Fallible<(u64, Errno)> {
    mappings::before_read(machine, handle, offset, buffer.len)?;
    let (buffer, file) =
        (machine.memory.bytes_mut(buffer.data, buffer.len)?, machine.shims.files.get(handle));
    Ok(count(file.and_then(|file| transfer(file, offset, |mut file| file.read(buffer)))))
}

fn write(machine: &mut Machine, handle: i64, data: Slice, offset: i64) -> Fallible<(u64, Errno)> {
    let (data, file) = (machine.memory.str(data.into())?, machine.shims.files.get(handle));
    let (written, errno) = count(file.and_then(|file| transfer(file, offset, |mut file| file.write(data))));
    mappings::after_write(machine, handle, offset, written)?;
    Ok((written, errno))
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
    let resize = |file: &File| file.metadata().and_then(|before| file.set_len(size).map(|()| before.len()));
    let (size_before, errno) = errno_and(machine.shims.files.get(handle).and_then(resize));
    mappings::after_cut(machine, handle, size..size_before)?;
    Ok(errno)
}

fn sync(machine: &mut Machine, handle: i64) -> Fallible<Errno> {
    mappings::before_read(machine, handle, 0, u64::MAX)?;
    Ok(errno(machine.shims.files.get(handle).and_then(File::sync_all)))
}

fn list(machine: &mut Machine, handle: i64) -> Fallible<(Str, Errno)> {
    let records = machine.shims.files.get(handle).and_then(host::list).map(|mut entries| {
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.iter().zip(1..).flat_map(|(entry, next)| entry.record(next)).collect()
    });
    text_result(machine, records)
}

fn path(machine: &mut Machine, handle: i64) -> Fallible<(Str, Errno)> {
    text_result(machine, machine.shims.files.get(handle).and_then(host::path_of))
}

fn poll(machine: &mut Machine, handle: i64, events: i64) -> Fallible<i64> {
    Ok(machine.shims.files.get(handle).map_or(0, |file| host::poll(file, events as i16).into()))
}

fn lock(machine: &mut Machine, handle: i64, operation: i64) -> Fallible<Errno> {
    const LOCK_SH: i64 = 1;
    const LOCK_EX: i64 = 2;
    const LOCK_UN: i64 = 8;
    Ok(errno(machine.shims.files.get(handle).and_then(|file| match operation {
        LOCK_SH => Ok(file.try_lock_shared()?),
        LOCK_EX => Ok(file.try_lock()?),
        LOCK_UN => file.unlock(),
        _ => Err(io::ErrorKind::InvalidInput.into()),
    })))
}

fn lock_range(machine: &mut Machine, handle: i64, command: i64, at: u64) -> Fallible<Errno> {
    let (mut lock, file): (RangeLock, _) = (machine.memory.read(at)?, machine.shims.files.get(handle));
    let errno = errno(file.and_then(|file| host::lock_range(file, command as i32, &mut lock)));
    machine.memory.write(at, lock)?;
    Ok(errno)
}
