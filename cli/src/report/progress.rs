//! Draws the progress of long work on standard error.

use std::cell::OnceCell;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use zhbox_driver::toolchain::Progress;

const SPINNER_TICK: Duration = Duration::from_millis(200);

/// Shows the fetch of a Go release. It draws nothing unless a fetch starts, and no bar unless on a terminal.
pub fn fetch_bar() -> impl Fn(Progress) {
    let bar = OnceCell::new();
    move |progress| match progress {
        Progress::Waiting(version) => {
            super::note(format_args!("waiting for another zhbox to fetch Go {version}"))
        }
        Progress::Downloading { version, done, total } => {
            let start = || {
                super::note(format_args!("fetching Go {version} from conda-forge; this happens once"));
                let style = ProgressStyle::with_template("{bar:40} {bytes} of {total_bytes} {msg}");
                ProgressBar::new(total).with_style(style.expect("the template is valid"))
            };
            bar.get_or_init(start).set_position(done);
        }
        Progress::Unpacking(_) => bar.get().into_iter().for_each(|bar| bar.set_message("unpacking")),
        Progress::Finished => bar.get().into_iter().for_each(ProgressBar::finish_and_clear),
    }
}

/// Shows how many packages Go has compiled for its escape verdicts, until that is all.
pub fn compiled(done: usize, total: usize) {
    static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);
    let Ok(mut shown) = SHOWN.lock() else { return };
    let start = || bar(total as u64, "packages compiled by Go for its escape verdicts, which are kept");
    shown.get_or_insert_with(start).set_position(done as u64);
    shown.take_if(|_| done == total);
}

/// Says what is running, if standard error is a terminal. It clears itself when dropped.
pub fn spinner(what: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix} {elapsed} {wide_msg}")
        .expect("the template is valid");
    let spinner = ProgressBar::new_spinner().with_style(style).with_prefix(what.to_owned());
    spinner.enable_steady_tick(SPINNER_TICK);
    spinner
}

/// Does `work`, which prints nothing, under a spinner.
pub fn during<R>(what: &str, work: impl FnOnce() -> R) -> R {
    let spinner = spinner(what);
    let result = work();
    spinner.finish_and_clear();
    result
}

/// Counts up to `total`, if standard error is a terminal.
pub fn bar(total: u64, noun: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:40} {human_pos} of {human_len} {prefix} {elapsed} {wide_msg}")
            .expect("the template is valid");
    let bar = ProgressBar::new(total).with_style(style).with_prefix(noun.to_owned());
    bar.enable_steady_tick(SPINNER_TICK);
    bar.with_finish(indicatif::ProgressFinish::AndClear)
}
