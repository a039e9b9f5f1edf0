//! All that zhbox does differently on Unix and on Windows. Each has the same modules and items.

pub mod linux;
pub mod surroundings;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

pub use system::*;
