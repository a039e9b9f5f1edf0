//! Standard input. A thread of its own waits for it, so that a run can still be timed out or interrupted.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

struct Input {
    /// An empty chunk is the end of the input.
    chunks: Receiver<io::Result<Vec<u8>>>,
    unread: VecDeque<u8>,
}

/// All machines share it, as they share the process's.
static INPUT: LazyLock<Mutex<Input>> = LazyLock::new(|| {
    let (sender, chunks) = sync_channel(0);
    std::thread::spawn(move || while sender.send(next_chunk()).is_ok() {});
    Mutex::new(Input { chunks, unread: VecDeque::new() })
});

fn next_chunk() -> io::Result<Vec<u8>> {
    let mut input = io::stdin().lock();
    let chunk = input.fill_buf()?.to_vec();
    input.consume(chunk.len());
    Ok(chunk)
}

/// Reads what has come, or gives up after this long.
pub fn try_read(buffer: &mut [u8], patience: Duration) -> Option<io::Result<usize>> {
    let mut input = INPUT.lock().unwrap_or_else(PoisonError::into_inner);
    if input.unread.is_empty() && !buffer.is_empty() {
        match input.chunks.recv_timeout(patience).ok()? {
            Ok(chunk) => input.unread = chunk.into(),
            Err(error) => return Some(Err(error)),
        }
    }
    Some(input.unread.read(buffer))
}
