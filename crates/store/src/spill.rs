use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;

use crate::{Budget, IoContext, Result};

/// What one [`SpillWriter`] buffers over all its buckets, at most.
const WRITER_BYTES: usize = 4 << 20;
const LARGEST_PIECE: usize = 64 << 10;

/// Buckets of records that many threads fill and that are then taken one at a time: the first half of an
/// external sort. Records stay in memory up to the budget, and the rest go to a temporary file.
pub struct Spill {
    buckets: Vec<Mutex<Vec<Piece>>>,
    room: AtomicUsize,
    file: File,
    file_length: AtomicU64,
    folder: PathBuf,
}

enum Piece {
    Held(Box<[u8]>),
    Spilled { offset: u64, length: usize },
}

impl Piece {
    fn length(&self) -> usize {
        match self {
            Self::Held(bytes) => bytes.len(),
            Self::Spilled { length, .. } => *length,
        }
    }
}

impl Spill {
    /// Makes `buckets` empty buckets.
    pub fn new(buckets: usize, budget: Budget) -> Result<Self> {
        Ok(Self {
            buckets: (0..buckets).map(|_| Mutex::default()).collect(),
            room: AtomicUsize::new(budget.bytes),
            file: tempfile::tempfile_in(budget.folder).trying_to("write in", budget.folder)?,
            file_length: AtomicU64::new(0),
            folder: budget.folder.to_owned(),
        })
    }

    /// A buffer through which one thread adds records.
    pub fn writer(&self) -> SpillWriter<'_> {
        let piece = (WRITER_BYTES / self.buckets.len().max(1)).min(LARGEST_PIECE);
        SpillWriter { spill: self, piece, buffers: vec![Vec::new(); self.buckets.len()] }
    }

    fn add(&self, bucket: usize, bytes: &[u8]) -> Result<()> {
        let length = bytes.len();
        let piece = if self.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(length)).is_ok() {
            Piece::Held(bytes.into())
        } else {
            let offset = self.file_length.fetch_add(length as u64, Relaxed);
            self.file.write_all_at(bytes, offset).trying_to("write in", &self.folder)?;
            Piece::Spilled { offset, length }
        };
        self.buckets[bucket].lock().unwrap_or_else(PoisonError::into_inner).push(piece);
        Ok(())
    }

    /// Empties a bucket. Each record is whole, but their order depends on the threads: sort them.
    pub fn take<T: Pod>(&self, bucket: usize) -> Result<Vec<T>> {
        let pieces =
            std::mem::take(&mut *self.buckets[bucket].lock().unwrap_or_else(PoisonError::into_inner));
        let mut records =
            bytemuck::zeroed_vec(pieces.iter().map(Piece::length).sum::<usize>() / size_of::<T>());
        let mut rest: &mut [u8] = bytemuck::cast_slice_mut(&mut records);
        for piece in pieces {
            let place;
            (place, rest) = rest.split_at_mut(piece.length());
            match piece {
                Piece::Held(bytes) => place.copy_from_slice(&bytes),
                Piece::Spilled { offset, .. } => {
                    self.file.read_exact_at(place, offset).trying_to("read from", &self.folder)?;
                }
            }
        }
        Ok(records)
    }
}

/// One thread's way into a [`Spill`]. Records count once [`finish`](Self::finish) is called.
pub struct SpillWriter<'a> {
    spill: &'a Spill,
    piece: usize,
    buffers: Vec<Vec<u8>>,
}

impl SpillWriter<'_> {
    /// Adds a record to a bucket.
    #[inline]
    pub fn push(&mut self, bucket: usize, record: &[u8]) -> Result<()> {
        let buffer = &mut self.buffers[bucket];
        if buffer.len() + record.len() > self.piece && !buffer.is_empty() {
            self.spill.add(bucket, buffer)?;
            buffer.clear();
        }
        buffer.extend_from_slice(record);
        Ok(())
    }

    /// Hands over what is still buffered.
    pub fn finish(self) -> Result<()> {
        let mut filled = self.buffers.iter().enumerate().filter(|(_, buffer)| !buffer.is_empty());
        filled.try_for_each(|(bucket, buffer)| self.spill.add(bucket, buffer))
    }
}
