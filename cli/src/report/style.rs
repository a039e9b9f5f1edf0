//! The colours of terminal reports. `anstream` drops them for pipes and under `NO_COLOR`.

use anstyle::{AnsiColor, Style};

pub const TITLE: Style = Style::new().bold();
pub const HEADING: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTE: Style = AnsiColor::Cyan.on_default().bold();
