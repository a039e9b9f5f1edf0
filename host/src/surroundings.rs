//! Lets whoever runs a program many times decide what it reads, and undo what it changes.
//!
//! Surroundings belong to a thread, as a machine does: its guest has the host as it is unless it runs [`within`] some.

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

/// Reads what has come of the process's standard input, or gives up after so long.
pub type Source = fn(&mut [u8], Duration) -> Option<io::Result<usize>>;

/// Stands between one run and the host's input and files.
pub trait Surroundings {
    /// Reads the run's standard input. It is `None` if the read cannot be completed within `patience`.
    fn read_input(&self, source: Source, buffer: &mut [u8], patience: Duration) -> Option<io::Result<usize>>;

    /// Whether the program may go on to make this change. If not, the run ends as interrupted.
    fn permits(&self, change: Change) -> bool;
}

/// What a program is about to do to the host's files. Paths are absolute.
#[derive(Clone, Copy, Debug)]
pub enum Change<'a> {
    /// It may create what the path leads to, or change its contents or attributes.
    Contents(&'a Path),
    /// It may make or remove the name itself.
    Name(&'a Path),
    /// It may give a file, or a folder with all in it, another name.
    Rename { from: &'a Path, to: &'a Path },
}

thread_local! {
    static CURRENT: RefCell<Option<Rc<dyn Surroundings>>> = const { RefCell::new(None) };
}

/// Does `run` in these surroundings.
pub fn within<R>(surroundings: Rc<dyn Surroundings>, run: impl FnOnce() -> R) -> R {
    let outer = CURRENT.replace(Some(surroundings));
    let result = run();
    CURRENT.set(outer);
    result
}

/// This thread's, if it has any.
pub fn current() -> Option<Rc<dyn Surroundings>> {
    CURRENT.with_borrow(Clone::clone)
}
