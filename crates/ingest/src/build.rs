//! One file's way from bytes to a segment.

use std::collections::VecDeque;
use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::{self, Scope, ScopedJoinHandle};

use medphrase_store::{Advance, Fingerprint, Writer};
use medphrase_text::{LONGEST_WORD, SourceError, has_word_longer_than};

use crate::Error;
use crate::formats::InputFormat;
use crate::read_ahead::ReadAhead;
use crate::record::{Entry, Key, Record};
use crate::segment::{self, BlockSummary, Change, FORMAT, Meta};

/// The bytes of records that fill a block: about 800,000 tokens.
const BLOCK_BYTES: usize = 6 << 20;

/// Reads `input` and writes its segment, named `id`, to `output`.
///
/// With `helpers` above zero, one more thread inflates the file and up to that many tokenise it, at about
/// 15 MB each. `advance` hears of the input's bytes as they are read.
pub fn ingest(
    input: &Path,
    output: &Path,
    id: Fingerprint,
    helpers: usize,
    advance: Advance,
) -> Result<(), Error> {
    let consumed = Arc::new(AtomicU64::new(0));
    let mut source = medphrase_text::open(input, Arc::clone(&consumed))?;
    let format = match medphrase_table::is_workbook(input) {
        true => InputFormat::Table,
        false => {
            InputFormat::of(input, source.fill_buf().map_err(|cause| SourceError::reading(input, cause))?)?
        }
    };
    let writer = Writer::create(output, FORMAT)?;
    let (blocks, changes) = thread::scope(|scope| {
        let mut builder = Builder::new(scope, &writer, helpers);
        let mut emit = |entry| {
            check_words(&entry, input)?;
            let was_sealed = builder.add(entry)?;
            if was_sealed {
                advance(consumed.swap(0, Relaxed));
            }
            Ok(())
        };
        match (helpers, format) {
            (0, _) | (_, InputFormat::Table) => format.read(source, input, &mut emit)?,
            _ => format.read(ReadAhead::spawn(scope, source), input, &mut emit)?,
        }
        builder.finish()
    })?;
    advance(consumed.swap(0, Relaxed));
    Ok(segment::finish(writer, &changes, &Meta { id, blocks })?)
}

fn check_words(entry: &Entry, path: &Path) -> Result<(), Error> {
    let Entry::Record(Record { id, version, title, sections, .. }) = entry else { return Ok(()) };
    if sections.iter().chain([title]).any(|text| has_word_longer_than(LONGEST_WORD, text)) {
        let place = format!("{} {id}", if *version > 0 { "PMID" } else { "line" });
        return Err(Error::WordTooLong { path: path.to_owned(), place });
    }
    Ok(())
}

/// Gathers records into blocks, and has each tokenised and written.
struct Builder<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    writer: &'env Writer,
    helpers: usize,
    records: Vec<Record>,
    bytes: usize,
    blocks: Vec<BlockSummary>,
    changes: Vec<Change>,
    in_flight: VecDeque<(usize, ScopedJoinHandle<'scope, medphrase_store::Result<u32>>)>,
}

impl<'scope, 'env> Builder<'scope, 'env> {
    fn new(scope: &'scope Scope<'scope, 'env>, writer: &'env Writer, helpers: usize) -> Self {
        let (records, blocks, changes, in_flight) = Default::default();
        Self { scope, writer, helpers, records, bytes: 0, blocks, changes, in_flight }
    }

    /// Returns whether the entry filled a block.
    fn add(&mut self, entry: Entry) -> Result<bool, Error> {
        match entry {
            Entry::Deletion(key) => self.changes.push(Change::new(key, true)),
            Entry::Record(record) => {
                self.changes
                    .push(Change::new(Key::new(record.id, record.version).unwrap_or(Key::NONE), false));
                self.bytes += record.size();
                self.records.push(record);
            }
        }
        let is_full = self.bytes >= BLOCK_BYTES;
        if is_full {
            self.seal()?;
        }
        Ok(is_full)
    }

    fn seal(&mut self) -> Result<(), Error> {
        let (records, number, writer) = (std::mem::take(&mut self.records), self.blocks.len(), self.writer);
        let first_record = self.blocks.last().map_or(0, |last| last.first_record + last.records);
        self.blocks.push(BlockSummary { first_record, records: records.len() as u32, tokens: 0 });
        self.bytes = 0;
        let write = move || segment::write_block(writer, number, records);
        if self.helpers == 0 {
            self.blocks[number].tokens = write()?;
        } else {
            self.wait_until_in_flight(self.helpers - 1)?;
            self.in_flight.push_back((number, self.scope.spawn(write)));
        }
        Ok(())
    }

    fn wait_until_in_flight(&mut self, at_most: usize) -> Result<(), Error> {
        let excess = self.in_flight.len().saturating_sub(at_most);
        for (number, helper) in self.in_flight.drain(..excess) {
            self.blocks[number].tokens =
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(Vec<BlockSummary>, Vec<Change>), Error> {
        if !self.records.is_empty() {
            self.seal()?;
        }
        self.wait_until_in_flight(0)?;
        Ok((self.blocks, self.changes))
    }
}
