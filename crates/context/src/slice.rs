//! What the scan found in one slice of the corpus. It is a file that lasts until the rows are summed up.
//!
//! Each row group has a piece of it, which is a list of events in the order of their records. An event is two bytes,
//! with the row's position in its group, the event's kind, and whether a step to a later record follows.

use std::path::Path;

use medphrase_store::{Array, Format, Result, Stored, Writer, prefetch, varint};
use medphrase_vectors::NeighbourPairs;

use crate::frequent::Draw;
use crate::occurrence::Occurrence;
use crate::row_groups::{ROW_GROUP_SIZE, RowGroups};
use crate::usage::SliceUsage;

/// Slices and contexts share a recipe, and so a version.
pub(crate) const VERSION: u32 = 1;

const FORMAT: Format = Format {
    kind: *b"slice   ",
    version: VERSION,
};

const KIND: u32 = ROW_GROUP_SIZE.ilog2();
const STEPS: u16 = 1 << 15;
const _: () = assert!(KIND + 2 < u16::BITS);

const KEYWORD: u16 = 0;
const POSTING: u16 = 1;
const SAMPLED: u16 = 2;
const RESERVE: u16 = 3;

/// Something that the scan saw of a row.
pub(crate) enum Event<'a> {
    /// An author gave it as a keyword.
    Keyword,
    /// This record holds it.
    Posting(u32),
    Sampled(Occurrence<'a>),
    /// See [`Draw::Reserve`]. The number is its priority.
    Reserve(Occurrence<'a>, u32),
}

#[derive(Clone, Default)]
struct Piece {
    bytes: Vec<u8>,
    last_record: u32,
}

/// A slice while it is scanned.
pub(crate) struct SliceWriter {
    row_groups: RowGroups,
    pieces: Vec<Piece>,
    pub usage: SliceUsage,
    pub neighbours: NeighbourPairs,
}

impl SliceWriter {
    pub fn new(row_groups: RowGroups) -> Self {
        Self {
            row_groups,
            pieces: vec![Piece::default(); row_groups.count()],
            usage: SliceUsage::default(),
            neighbours: NeighbourPairs::default(),
        }
    }

    /// Says that an event of a row will soon be pushed.
    #[inline]
    pub fn prefetch(&self, row: u32) {
        const USUAL_EVENT: usize = 16;
        let end = self.pieces[(row / ROW_GROUP_SIZE) as usize]
            .bytes
            .as_ptr_range()
            .end;
        prefetch(end.wrapping_add(USUAL_EVENT));
    }

    pub fn push_keyword(&mut self, row: u32) {
        let head = (row % ROW_GROUP_SIZE) as u16 | KEYWORD << KIND;
        let piece = &mut self.pieces[(row / ROW_GROUP_SIZE) as usize];
        piece.bytes.extend_from_slice(&head.to_le_bytes());
    }

    /// Notes that a record holds a row. Unless the occurrence is left out, the caller appends it to the result.
    #[inline]
    pub fn push(&mut self, row: u32, record: u32, draw: Draw, priority: u32) -> &mut Vec<u8> {
        let kind = match draw {
            Draw::LeftOut => POSTING,
            Draw::Sampled => SAMPLED,
            Draw::Reserve => RESERVE,
        };
        let Piece { bytes, last_record } = &mut self.pieces[(row / ROW_GROUP_SIZE) as usize];
        let step = record - std::mem::replace(last_record, record);
        let head = (row % ROW_GROUP_SIZE) as u16 | kind << KIND | if step > 0 { STEPS } else { 0 };
        bytes.extend_from_slice(&head.to_le_bytes());
        if step > 0 {
            varint::put(bytes, step.into());
        }
        if draw == Draw::Reserve {
            varint::put(bytes, priority.into());
        }
        bytes
    }

    pub fn write(self, path: &Path) -> Result<()> {
        let writer = Writer::create(path, FORMAT)?;
        // A job that sums up one part then reads no more of the file than it needs.
        for part in 0..self.row_groups.parts() {
            let pieces = self.pieces[self.row_groups.in_part(part)].iter();
            writer.pack_each(&part.to_string(), pieces.map(|piece| &piece.bytes[..]))?;
        }
        writer.pack("usage", &self.usage.encode())?;
        self.neighbours.write(&writer)?;
        writer.finish(&())
    }
}

/// A slice that was scanned.
pub(crate) struct Slice(Stored);

impl Slice {
    pub fn open(path: &Path) -> Result<Self> {
        Stored::open(path, FORMAT).map(Self)
    }

    pub fn usage(&self) -> Result<Vec<u8>> {
        self.0.unpack("usage")
    }

    pub fn neighbours(&self, bucket: usize) -> Result<Array<u32>> {
        NeighbourPairs::read(&self.0, bucket)
    }

    /// The piece of one row group.
    pub fn piece(&self, row_groups: RowGroups, group: usize) -> Result<Vec<u8>> {
        let part = row_groups.part_of(group);
        self.0
            .unpack_one(&part.to_string(), group - row_groups.in_part(part).start)
    }
}

/// The events of a piece, each after its row's position. `plural_of` gives the key at a position, with an `s` after it.
#[inline]
pub(crate) fn events<'a>(
    mut bytes: &'a [u8],
    plural_of: impl Fn(usize) -> &'a [u8],
) -> impl Iterator<Item = (usize, Event<'a>)> {
    let mut record = 0;
    std::iter::from_fn(move || {
        let head = u16::from_le_bytes(*bytes.split_off(..size_of::<u16>())?.first_chunk()?);
        let position = usize::from(head) % ROW_GROUP_SIZE as usize;
        if head & STEPS != 0 {
            record += varint::take(&mut bytes) as u32;
        }
        let event = match (head & !STEPS) >> KIND {
            KEYWORD => Event::Keyword,
            POSTING => Event::Posting(record),
            SAMPLED => Event::Sampled(Occurrence::take(&mut bytes, record, plural_of(position))?),
            _ => {
                let priority = varint::take(&mut bytes) as u32;
                let occurrence = Occurrence::take(&mut bytes, record, plural_of(position))?;
                Event::Reserve(occurrence, priority)
            }
        };
        Some((position, event))
    })
}
