//! A segment: everything that later stages need of one input file.

use std::path::Path;

use medphrase_store::{Fingerprint, Format, Result, Stored, Writer};
use serde::{Deserialize, Serialize};

use crate::record::{Key, Record};
use crate::{Annotation, Block, RecordInfo};

/// The format of segments.
pub const FORMAT: Format = Format { kind: *b"segment ", version: 1 };

/// The size of a block.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BlockSummary {
    /// The number in the segment of its first record.
    pub first_record: u32,
    /// How many records it holds.
    pub records: u32,
    /// How many tokens it holds.
    pub tokens: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Meta {
    pub id: Fingerprint,
    pub blocks: Vec<BlockSummary>,
}

/// A record's key or a deletion, as it came in the file.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Change(u64);

impl Change {
    pub fn new(key: Key, deletes: bool) -> Self {
        Self(key.0 << 1 | u64::from(deletes))
    }

    pub fn key(self) -> Key {
        Key(self.0 >> 1)
    }

    pub fn deletes(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Writes `records` as block `number`, and returns how many tokens they hold.
pub(crate) fn write_block(writer: &Writer, number: usize, records: Vec<Record>) -> Result<u32> {
    let lines: String = records.iter().flat_map(|record| [record.annotations.as_str(), "\n"]).collect();
    writer.pack(&format!("{number}/annotations"), lines.as_bytes())?;
    let block = Block::tokenize(&records);
    drop(records);
    block.write(writer, number)?;
    Ok(block.text.tokens.len() as u32)
}

pub(crate) fn finish(writer: Writer, changes: &[Change], meta: &Meta) -> Result<()> {
    writer.pack("changes", changes)?;
    writer.finish(meta)
}

/// The records of one input file, live or not.
pub struct Segment {
    stored: Stored,
    meta: Meta,
}

impl Segment {
    /// Opens what [`ingest`](crate::ingest) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let stored = Stored::open(path, FORMAT)?;
        Ok(Self { meta: stored.meta()?, stored })
    }

    /// The name that it was given.
    pub fn id(&self) -> Fingerprint {
        self.meta.id
    }

    /// The sizes of its blocks.
    pub fn blocks(&self) -> &[BlockSummary] {
        &self.meta.blocks
    }

    /// How many records it holds.
    pub fn records(&self) -> u32 {
        self.meta.blocks.last().map_or(0, |last| last.first_record + last.records)
    }

    /// Reads a block.
    pub fn block(&self, number: usize) -> Result<Block> {
        Block::read(&self.stored, number)
    }

    /// Reads a block's records without their text.
    pub fn record_infos(&self, number: usize) -> Result<Vec<RecordInfo>> {
        self.stored.unpack(&format!("{number}/records"))
    }

    /// Reads the annotations of a block's records.
    pub fn annotations(&self, number: usize) -> Result<Annotations> {
        let lines = self.stored.unpack_text(&format!("{number}/annotations"))?;
        Ok(Annotations(medphrase_text::Dictionary::from_lines(lines)))
    }

    pub(crate) fn changes(&self) -> Result<Vec<Change>> {
        self.stored.unpack("changes")
    }
}

/// The annotations of the records of a block.
pub struct Annotations(medphrase_text::Dictionary);

impl Annotations {
    /// Those of one kind, for the record at this position in the block.
    pub fn of(&self, record: u32, kind: Annotation) -> impl Iterator<Item = &str> {
        self.0.get(record).split('\t').filter_map(move |item| item.strip_prefix(kind as u8 as char))
    }
}
