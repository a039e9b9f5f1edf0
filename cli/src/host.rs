//! What only some hosts can do.

/// Keeps a short run small. Huge pages speed up a long one, and would more than double the memory of hello
/// world, so they are held back for a moment.
#[cfg(target_os = "linux")]
pub fn put_off_huge_pages() {
    use rustix::thread::disable_transparent_huge_pages;

    // Where this is refused, the run is only larger.
    if disable_transparent_huge_pages(true).is_ok() {
        std::thread::spawn(|| {
            std::thread::sleep(std::time::Duration::from_millis(80));
            _ = disable_transparent_huge_pages(false);
        });
    }
}

#[cfg(not(target_os = "linux"))]
pub fn put_off_huge_pages() {}
