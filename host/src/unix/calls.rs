//! The calls that need the C library. Any descriptor that one is given is open, and any struct outlives it.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;

use crate::linux::RangeLock;

/// Which of these `POLL` events hold now. Their numbers are the same on every Unix.
pub fn poll(file: &File, events: i16) -> i16 {
    let mut request = libc::pollfd { fd: file.as_raw_fd(), events, revents: 0 };
    // SAFETY: there is one request.
    unsafe { libc::poll(&mut request, 1, 0) };
    request.revents
}

/// Sets or tests a lock on part of a file, without waiting.
pub fn lock_range(file: &File, command: i32, lock: &mut RangeLock) -> io::Result<()> {
    const COMMANDS: [i32; 4] = [5, 6, 36, 37]; // F_GETLK, F_SETLK and their twins for open files
    if !cfg!(target_os = "linux") || !COMMANDS.contains(&command) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    // SAFETY: the struct holds only integers.
    let mut own: libc::flock = unsafe { std::mem::zeroed() };
    (own.l_type, own.l_whence) = (lock.kind as _, lock.whence as _);
    (own.l_start, own.l_len, own.l_pid) = (lock.start as _, lock.len as _, lock.process as _);
    // SAFETY: each of the commands takes this struct.
    if unsafe { libc::fcntl(file.as_raw_fd(), command, &mut own) } < 0 {
        return Err(io::Error::last_os_error());
    }
    (lock.kind, lock.whence) = (own.l_type as _, own.l_whence as _);
    (lock.start, lock.len, lock.process) = (own.l_start as _, own.l_len as _, own.l_pid as _);
    Ok(())
}

/// Ends the process without its exit handlers. The allocator's would first hand its memory back, page by page.
pub fn exit(status: i32) -> ! {
    _ = io::Write::flush(&mut io::stdout());
    // SAFETY: it takes a number, and does not return.
    unsafe { libc::_exit(status) }
}
