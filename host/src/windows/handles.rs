//! The one question about an open file that the standard library cannot ask.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::AsRawHandle;
use std::path::PathBuf;

use windows_sys::Win32::Storage::FileSystem::GetFinalPathNameByHandleW;

/// The longest path that Windows has, with its terminator.
const MAX_PATH: u32 = 1 << 15;

/// Where an open file is now.
pub fn final_path(file: &File) -> io::Result<PathBuf> {
    let mut buffer = vec![0; MAX_PATH as usize];
    // SAFETY: the handle is open while `file` is borrowed, and the buffer is as long as the call is told.
    let len = unsafe { GetFinalPathNameByHandleW(file.as_raw_handle(), buffer.as_mut_ptr(), MAX_PATH, 0) };
    let text = buffer.get(..len as usize).filter(|text| !text.is_empty());
    text.map(|text| OsString::from_wide(text).into()).ok_or_else(io::Error::last_os_error)
}
