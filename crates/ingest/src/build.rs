//! Turns one input file into one segment.
//!
//! The reader of the file's format emits records. They are gathered into blocks, and each full block is tokenised and
//! written, on a thread of its own if the caller allows any.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::{self, Scope, ScopedJoinHandle};

use medphrase_io::{LONGEST_WORD, TextFile};
use medphrase_store::{Advance, Fingerprint, Writer};
use medphrase_text::has_word_longer_than;

use crate::block::Block;
use crate::error::{Error, LONGEST_SENTENCE};
use crate::formats::{self, InputFormat};
use crate::read_ahead::ReadAhead;
use crate::record::{Entry, Key, Record};
use crate::remark::Remark;
use crate::segment::{self, BlockSummary, Change, FORMAT, Meta};

/// Raise this whenever the same file would give other records. Work folders then parse their inputs again.
pub const READER_VERSION: u32 = 2;

/// The bytes of records that fill a block: about 800,000 tokens.
const BLOCK_BYTES: usize = 6 << 20;
/// Each record costs memory in every stage, however short it is. So a file with more records than this is refused
/// unless they hold [`LEAST_BYTES_A_RECORD`] of text on average.
const MANY_RECORDS: usize = 1_000_000;
const LEAST_BYTES_A_RECORD: usize = 10;

/// Reads `input` and writes its segment, named `id`, to `output`.
///
/// With `extra_threads` above zero, up to that many threads tokenise the file, at about 15 MB each, and one more
/// inflates it. `advance` is called with the number of the input's bytes that were read since its last call.
pub fn ingest<'a>(
    input: impl Into<TextFile<'a>>,
    output: &Path,
    id: Fingerprint,
    extra_threads: usize,
    advance: Advance,
) -> Result<(), Error> {
    ingest_file(input.into(), output, id, extra_threads, advance)
}

/// It is not generic, so that the readers are compiled and optimised here, and not again in each crate that calls them.
fn ingest_file(
    input: TextFile,
    output: &Path,
    id: Fingerprint,
    extra_threads: usize,
    advance: Advance,
) -> Result<(), Error> {
    let consumed = Arc::new(AtomicU64::new(0));
    let (format, source) = formats::open(input, Arc::clone(&consumed))?;
    let writer = Writer::create(output, FORMAT)?;
    let (meta, changes) = thread::scope(|scope| {
        let mut builder = Builder::new(scope, input.path, &writer, extra_threads);
        let mut emit = |entry| {
            let was_sealed = builder.add(entry)?;
            if was_sealed {
                advance(consumed.swap(0, Relaxed));
            }
            Ok(())
        };
        if extra_threads == 0 || format == InputFormat::Table {
            formats::read(format, source, input, &mut emit)?;
        } else {
            formats::read(format, ReadAhead::spawn(scope, source), input, &mut emit)?;
        }
        builder.finish(id)
    })?;
    advance(consumed.swap(0, Relaxed));
    Ok(segment::finish(writer, &changes, &meta)?)
}

/// Writes a segment of some texts, each of which is a record and is taken as it is. Errors call them `name`.
pub fn ingest_texts(
    texts: &[String],
    name: &Path,
    output: &Path,
    id: Fingerprint,
) -> Result<(), Error> {
    let writer = Writer::create(output, FORMAT)?;
    let (meta, changes) = thread::scope(|scope| {
        let mut builder = Builder::new(scope, name, &writer, 1);
        for (id, text) in (1..).zip(texts).filter(|(_, text)| !text.trim().is_empty()) {
            builder.add(Entry::Record(Record {
                id,
                sections: vec![text.clone()],
                ..Record::default()
            }))?;
        }
        builder.finish(id)
    })?;
    Ok(segment::finish(writer, &changes, &meta)?)
}

/// How an error names a record.
fn place_of(record: &Record) -> String {
    format!(
        "{} {}",
        if record.version > 0 { "PMID" } else { "line" },
        record.id
    )
}

/// Tokenises and writes a block of the file at `path`, and returns how many tokens it holds.
fn write_block(
    path: &Path,
    writer: &Writer,
    number: usize,
    records: Vec<Record>,
) -> Result<u32, Error> {
    let block = Block::tokenize(&records);
    for (record, info) in records.iter().zip(&block.records) {
        let mut texts = record.sections.iter().chain([&record.title]);
        if texts.any(|text| has_word_longer_than(LONGEST_WORD, text)) {
            return Err(Error::WordTooLong {
                path: path.to_owned(),
                place: place_of(record),
            });
        }
        if info
            .sentences()
            .any(|sentence| block.text.sentence(sentence).len() > LONGEST_SENTENCE)
        {
            return Err(Error::SentenceTooLong {
                path: path.to_owned(),
                place: place_of(record),
            });
        }
    }
    segment::write_block(writer, number, records, &block)?;
    Ok(block.text.tokens.len() as u32)
}

/// Gathers records into blocks, and has each tokenised and written.
struct Builder<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    input: &'env Path,
    writer: &'env Writer,
    extra_threads: usize,
    records: Vec<Record>,
    /// The memory that the records of the open block take.
    bytes: usize,
    blocks: Vec<BlockSummary>,
    changes: Vec<Change>,
    remarks: Vec<Remark>,
    /// The bytes of text in all records so far.
    text_bytes: usize,
    /// The threads that are writing blocks, oldest first, each with the number of its block.
    in_flight: VecDeque<(usize, ScopedJoinHandle<'scope, Result<u32, Error>>)>,
}

impl<'scope, 'env> Builder<'scope, 'env> {
    fn new(
        scope: &'scope Scope<'scope, 'env>,
        input: &'env Path,
        writer: &'env Writer,
        extra_threads: usize,
    ) -> Self {
        Self {
            scope,
            input,
            writer,
            extra_threads,
            records: Vec::new(),
            bytes: 0,
            blocks: Vec::new(),
            changes: Vec::new(),
            remarks: Vec::new(),
            text_bytes: 0,
            in_flight: VecDeque::new(),
        }
    }

    /// Returns whether the entry filled a block.
    fn add(&mut self, entry: Entry) -> Result<bool, Error> {
        match entry {
            Entry::Deletion(key) => self.changes.push(Change::new(key, true)),
            Entry::Name(_) => {}
            Entry::Remark(remark) => self.remarks.push(remark),
            Entry::Record(record) => {
                self.text_bytes += record.text_size();
                self.changes.push(Change::new(
                    Key::new(record.id, record.version).unwrap_or(Key::NONE),
                    false,
                ));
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

    /// Ends the open block, and has it written.
    fn seal(&mut self) -> Result<(), Error> {
        let records = std::mem::take(&mut self.records);
        let number = self.blocks.len();
        let first_record = self
            .blocks
            .last()
            .map_or(0, |last| last.first_record + last.records);
        let records_read = first_record as usize + records.len();
        if records_read > MANY_RECORDS && self.text_bytes < LEAST_BYTES_A_RECORD * records_read {
            return Err(Error::TinyRecords {
                path: self.input.to_owned(),
            });
        }
        self.blocks.push(BlockSummary {
            first_record,
            records: records.len() as u32,
            tokens: 0,
        });
        self.bytes = 0;
        let Self { input, writer, .. } = *self;
        let write = move || write_block(input, writer, number, records);
        if self.extra_threads == 0 {
            self.blocks[number].tokens = write()?;
        } else {
            self.wait_until_in_flight(self.extra_threads - 1)?;
            self.in_flight.push_back((number, self.scope.spawn(write)));
        }
        Ok(())
    }

    fn wait_until_in_flight(&mut self, at_most: usize) -> Result<(), Error> {
        let excess = self.in_flight.len().saturating_sub(at_most);
        for (number, thread) in self.in_flight.drain(..excess) {
            self.blocks[number].tokens = thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(())
    }

    fn finish(mut self, id: Fingerprint) -> Result<(Meta, Vec<Change>), Error> {
        if !self.records.is_empty() {
            self.seal()?;
        }
        self.wait_until_in_flight(0)?;
        Ok((
            Meta {
                id,
                blocks: self.blocks,
                remarks: self.remarks,
                has_text_hashes: true,
            },
            self.changes,
        ))
    }
}
