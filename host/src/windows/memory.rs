//! Address space on Windows, which charges a process for each page that it has committed, touched or not.

use std::io;
use std::ptr::{NonNull, null};

use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc, VirtualFree,
};

/// Zeroed addresses, which must be committed before use. Nothing else uses or frees them.
pub struct Reservation(NonNull<u8>);

impl Reservation {
    pub fn new(len: usize) -> io::Result<Reservation> {
        // SAFETY: the system chooses an address that is free.
        let start = unsafe { VirtualAlloc(null(), len, MEM_RESERVE, PAGE_READWRITE) };
        NonNull::new(start.cast()).map(Reservation).ok_or_else(io::Error::last_os_error)
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        self.0.as_ptr()
    }

    /// Makes the first bytes usable.
    pub fn commit(&mut self, len: usize) -> io::Result<()> {
        // SAFETY: pages that are committed already keep their contents, and a range past the region fails.
        let start = unsafe { VirtualAlloc(self.start().cast(), len, MEM_COMMIT, PAGE_READWRITE) };
        if start.is_null() { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        // SAFETY: the region is this value's own.
        unsafe { VirtualFree(self.start().cast(), 0, MEM_RELEASE) };
    }
}

/// Windows gives huge pages only on request.
pub fn put_off_huge_pages() {}
