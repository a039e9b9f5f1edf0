//! Address space on Unix, where a page costs nothing until it is touched.

use std::io;

use memmap2::{MmapOptions, MmapRaw};

/// Zeroed addresses, which must be committed before use.
pub struct Reservation(MmapRaw);

impl Reservation {
    pub fn new(len: usize) -> io::Result<Reservation> {
        let mapping = MmapOptions::new().len(len).no_reserve_swap().map_anon()?;
        // Only a hint: a growing heap then takes far fewer page faults.
        #[cfg(target_os = "linux")]
        mapping.advise(memmap2::Advice::HugePage).ok();
        Ok(Reservation(mapping.into()))
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        self.0.as_mut_ptr()
    }

    /// Makes the first bytes usable.
    pub fn commit(&mut self, _: usize) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps a short run small. Huge pages speed up a long one, and would more than double the memory of hello
/// world, so they are held back for a moment. Where that is refused, the run is only larger.
pub fn put_off_huge_pages() {
    #[cfg(target_os = "linux")]
    if rustix::thread::disable_transparent_huge_pages(true).is_ok() {
        std::thread::spawn(|| {
            std::thread::sleep(std::time::Duration::from_millis(80));
            _ = rustix::thread::disable_transparent_huge_pages(false);
        });
    }
}
