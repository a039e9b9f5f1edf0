//! The process's standard input, recorded as far as any run has wanted it.
//!
//! A run reads it as it would a file: a read is short only at the end. So how the bytes arrived changes no bill.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use zhbox_host::surroundings::Source;

use super::locked;

const CHUNK_BYTES: usize = 64 << 10;

struct Recording {
    /// It has no name, so nothing is left of it however zhbox ends.
    file: Option<File>,
    length: u64,
    has_ended: bool,
}

static RECORDING: Mutex<Recording> = Mutex::new(Recording { file: None, length: 0, has_ended: false });

/// Fills `buffer` from `position`, unless that takes longer than `patience`.
pub(super) fn read_at(
    source: Source,
    position: u64,
    buffer: &mut [u8],
    patience: Duration,
) -> io::Result<Option<usize>> {
    let (mut recording, deadline) = (locked(&RECORDING), Instant::now() + patience);
    while !recording.has_ended && recording.length < position + buffer.len() as u64 {
        let (mut chunk, left) = (vec![0; CHUNK_BYTES], deadline.saturating_duration_since(Instant::now()));
        let Some(count) = source(&mut chunk, left).transpose()? else { return Ok(None) };
        recording.at(SeekFrom::End(0))?.write_all(&chunk[..count])?;
        (recording.length, recording.has_ended) = (recording.length + count as u64, count == 0);
    }
    let count = buffer.len().min((recording.length - position) as usize);
    recording.at(SeekFrom::Start(position))?.read_exact(&mut buffer[..count])?;
    Ok(Some(count))
}

/// A copy of all that has been recorded, to be read from its start.
pub(super) fn so_far() -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(locked(&RECORDING).at(SeekFrom::Start(0))?, &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}

impl Recording {
    fn at(&mut self, position: SeekFrom) -> io::Result<&mut File> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let file = self.file.insert(file);
        file.seek(position)?;
        Ok(file)
    }
}
