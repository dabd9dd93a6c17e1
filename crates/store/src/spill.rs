//! The first half of an external sort.
//!
//! The threads of a scan push records into numbered buckets. The stage then takes one bucket at a
//! time and sorts it in memory, so it never holds all the records at once.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;

use crate::error::{IoContext, Result};
use crate::scratch::Budget;

/// What one [`SpillWriter`] buffers over all its buckets, at most.
const WRITER_BYTES: usize = 4 << 20;
/// The most that one writer buffers for one bucket.
const LARGEST_BUFFER: usize = 16 << 10;
/// A bucket is stored in pieces of about one size, so that their number follows the bytes and not
/// the writers.
const SMALLEST_PIECE: usize = 256;
const LARGEST_PIECE: usize = 256 << 10;

/// Buckets of records that many threads fill and that are then taken one at a time: the first half
/// of an external sort. Records stay in memory up to the budget, and the rest go to a temporary
/// file.
pub struct Spill {
    buckets: Vec<Mutex<Bucket>>,
    /// The size at which a piece is closed.
    piece_bytes: usize,
    /// How much of the budget is left for closed pieces.
    free_bytes: AtomicUsize,
    file: File,
    file_length: AtomicU64,
    folder: PathBuf,
}

/// Where a piece is in the file, and how long it is. A length of 0 stands for no piece.
type Place = [u64; 2];

#[derive(Default)]
struct Bucket {
    held: Vec<Vec<u8>>,
    /// Each piece in the file ends with the place of the one before it, so memory holds only that of the last.
    last_spilled: Place,
    open: Vec<u8>,
    bytes: usize,
}

impl Spill {
    /// Makes `buckets` empty buckets.
    pub fn new(buckets: usize, budget: Budget) -> Result<Self> {
        let piece_bytes = (budget.bytes / buckets.max(1)).clamp(SMALLEST_PIECE, LARGEST_PIECE);
        Ok(Self {
            piece_bytes,
            buckets: (0..buckets).map(|_| Mutex::default()).collect(),
            free_bytes: AtomicUsize::new(budget.bytes.saturating_sub(piece_bytes * buckets)),
            file: tempfile::tempfile_in(budget.folder).trying_to("write in", budget.folder)?,
            file_length: AtomicU64::new(0),
            folder: budget.folder.to_owned(),
        })
    }

    /// A buffer through which one thread adds records.
    pub fn writer(&self) -> SpillWriter<'_> {
        let capacity = (WRITER_BYTES / self.buckets.len().max(1)).min(LARGEST_BUFFER);
        let capacity = capacity.min(self.piece_bytes - size_of::<Place>());
        SpillWriter {
            spill: self,
            capacity,
            buffers: vec![Vec::new(); self.buckets.len()],
        }
    }

    fn add(&self, bucket: usize, bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let bucket = &mut *self.buckets[bucket]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let with_place = bucket.open.len() + bytes.len() + size_of::<Place>();
        if with_place > self.piece_bytes && !bucket.open.is_empty() {
            self.close_piece(bucket)?;
        }
        let open = &mut bucket.open;
        open.reserve_exact(self.piece_bytes.saturating_sub(open.len()));
        open.extend_from_slice(bytes);
        bucket.bytes += bytes.len();
        Ok(())
    }

    /// Empties a bucket's open piece into one that stays in memory while there is room.
    fn close_piece(&self, bucket: &mut Bucket) -> Result<()> {
        let open = &mut bucket.open;
        let take_room = |room: usize| room.checked_sub(open.capacity());
        if self
            .free_bytes
            .fetch_update(Relaxed, Relaxed, take_room)
            .is_ok()
        {
            bucket.held.push(std::mem::take(open));
            return Ok(());
        }
        let length = open.len() as u64;
        open.extend_from_slice(bytemuck::bytes_of(&bucket.last_spilled));
        let offset = self.file_length.fetch_add(open.len() as u64, Relaxed);
        self.file
            .write_all_at(open, offset)
            .trying_to("write in", &self.folder)?;
        open.clear();
        bucket.last_spilled = [offset, length];
        Ok(())
    }

    /// Empties a bucket. Each record is whole, but their order depends on the threads: sort them.
    pub fn take<T: Pod>(&self, bucket: usize) -> Result<Vec<T>> {
        let bucket = std::mem::take(
            &mut *self.buckets[bucket]
                .lock()
                .unwrap_or_else(PoisonError::into_inner),
        );
        let mut records = bytemuck::zeroed_vec(bucket.bytes / size_of::<T>());
        let mut rest: &mut [u8] = bytemuck::cast_slice_mut(&mut records);
        for piece in bucket.held {
            let (target, after) = rest.split_at_mut(piece.len());
            target.copy_from_slice(&piece);
            rest = after;
        }
        // The pieces in the file are met last first, so the rest is filled from its end.
        let (mut rest, end) = rest.split_at_mut(rest.len() - bucket.open.len());
        end.copy_from_slice(&bucket.open);
        let mut place = bucket.last_spilled;
        while place[1] > 0 {
            let [offset, length] = place;
            let (before, target) = rest.split_at_mut(rest.len() - length as usize);
            rest = before;
            let read = |target: &mut [u8], offset| self.file.read_exact_at(target, offset);
            read(target, offset)
                .and_then(|()| read(bytemuck::bytes_of_mut(&mut place), offset + length))
                .trying_to("read from", &self.folder)?;
            #[cfg(target_os = "linux")]
            self.release(offset, length as usize + size_of::<Place>());
        }
        Ok(records)
    }

    /// Gives a piece's space back, to make room for what is made of it. Not every file system can.
    #[cfg(target_os = "linux")]
    fn release(&self, offset: u64, length: usize) {
        use rustix::fs::{FallocateFlags, fallocate};
        let hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
        let _ = fallocate(&self.file, hole, offset, length as u64);
    }
}

/// One thread's way into a [`Spill`]. Records count once [`finish`](Self::finish) is called.
pub struct SpillWriter<'a> {
    spill: &'a Spill,
    capacity: usize,
    buffers: Vec<Vec<u8>>,
}

impl SpillWriter<'_> {
    /// Adds a record to a bucket.
    #[inline]
    pub fn push(&mut self, bucket: usize, record: &[u8]) -> Result<()> {
        let buffer = &mut self.buffers[bucket];
        if buffer.len() + record.len() > buffer.capacity() {
            self.spill.add(bucket, buffer)?;
            buffer.clear();
            buffer.reserve_exact(self.capacity);
        }
        buffer.extend_from_slice(record);
        Ok(())
    }

    /// Hands over what is still buffered.
    pub fn finish(self) -> Result<()> {
        self.buffers
            .iter()
            .enumerate()
            .try_for_each(|(bucket, buffer)| self.spill.add(bucket, buffer))
    }
}
