//! Each record's year and MeSH headings, under the numbers by which the table of evidence knows records.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;
use medphrase_ingest::{Annotation, LiveBlock};
use medphrase_store::{Array, Bits, Budget, Result, Stored, Writer, varint};
use medphrase_text::{Dictionary, heading_key, nearest};
use medphrase_work::Error;
use memchr::memmem::Finder;
use rayon::prelude::*;

use crate::record_table::RecordTable;

/// The stored years and headings of all records, live or not.
pub struct Records {
    blocks: Vec<Block>,
    /// The headings, commonest first.
    pub headings: Dictionary,
    /// For each heading, how many live records have it.
    pub counts: Array<u32>,
}

struct Block {
    first: u32,
    /// For each record, its year or 0, and where its headings start.
    years: Array<u16>,
    starts: Array<u32>,
    headings: Array<u8>,
}

/// The headings of the live records with how often each is used, commonest first.
fn count_headings(blocks: &[LiveBlock]) -> Result<Vec<(String, u32)>> {
    let of_block = |block: &LiveBlock| {
        let annotations = block.segment().annotations(block.number)?;
        let mut counts = HashMap::<String, u32>::new();
        let headings = block
            .live()
            .flat_map(|record| annotations.of(record, Annotation::Heading));
        headings.for_each(|heading| *counts.entry_ref(heading).or_default() += 1);
        Ok(counts)
    };
    let counts = blocks
        .par_iter()
        .map(of_block)
        .try_reduce(HashMap::new, |mut all, more| {
            more.into_iter()
                .for_each(|(heading, count)| *all.entry(heading).or_default() += count);
            Ok(all)
        })?;
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    Ok(counts)
}

/// How many live records each year has. Those without a year are under 0.
pub fn records_by_year(blocks: &[LiveBlock]) -> Result<BTreeMap<u16, u64>> {
    let mut counts = BTreeMap::new();
    for block in blocks {
        let infos = block.segment().record_infos(block.number)?;
        for record in block.live() {
            *counts.entry(infos[record as usize].year).or_default() += 1;
        }
    }
    Ok(counts)
}

/// Stores the records of some blocks. Returns the same facts in the form that the digest is made from.
pub fn write_records(writer: &Writer, blocks: &[LiveBlock], budget: Budget) -> Result<RecordTable> {
    let (names, counts): (Vec<String>, Vec<u32>) = count_headings(blocks)?.into_iter().unzip();
    writer.pack(
        "headings",
        String::from_iter(names.iter().flat_map(|name| [name, "\n"])).as_bytes(),
    )?;
    writer.put("heading counts", &counts)?;
    let ids: HashMap<&str, u64> = names.iter().map(String::as_str).zip(0..).collect();
    let mut records = 0;
    let firsts = Vec::from_iter(blocks.iter().map(|block| {
        records += block.summary.records;
        records - block.summary.records
    }));
    let table = Mutex::new(RecordTable::new(records, &counts, budget)?);
    let write_block = |(number, block): (usize, &LiveBlock)| {
        let infos = block.segment().record_infos(block.number)?;
        let annotations = block.segment().annotations(block.number)?;
        let years = Vec::from_iter(infos.iter().map(|info| info.year));
        let mut starts = vec![0];
        let mut headings = Vec::new();
        for record in 0..infos.len() as u32 {
            let known = annotations
                .of(record, Annotation::Heading)
                .filter_map(|heading| ids.get(heading));
            known.for_each(|&id| varint::put(&mut headings, id));
            starts.push(headings.len() as u32);
        }
        writer.put(&format!("{number}/years"), &years)?;
        writer.put(&format!("{number}/starts"), &starts)?;
        writer.put(&format!("{number}/headings"), &headings)?;
        let mut table = table.lock().unwrap_or_else(PoisonError::into_inner);
        for position in block.live() {
            let at = position as usize;
            let record = Record {
                year: years[at],
                headings: &headings[starts[at] as usize..starts[at + 1] as usize],
            };
            table.add(firsts[number] + position, record.year, record.headings());
        }
        Ok(())
    };
    blocks.par_iter().enumerate().try_for_each(write_block)?;
    Ok(table.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// What is known of one record.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    /// Zero if it has none.
    pub year: u16,
    headings: &'a [u8],
}

impl Record<'_> {
    /// Whether it has headings.
    pub fn is_indexed(&self) -> bool {
        !self.headings.is_empty()
    }

    /// The ids of its headings.
    pub fn headings(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            self.is_indexed()
                .then(|| varint::take(&mut self.headings) as u32)
        })
    }
}

impl Block {
    fn record(&self, position: usize) -> Record<'_> {
        let span = self.starts[position] as usize..self.starts[position + 1] as usize;
        Record {
            year: self.years[position],
            headings: &self.headings[span],
        }
    }
}

impl Records {
    /// Opens the records of a catalogue that has `count` blocks.
    pub fn open(stored: &Stored, count: usize) -> Result<Self> {
        let mut blocks = Vec::new();
        let mut next = 0;
        for number in 0..count {
            let years: Array<u16> = stored.array(&format!("{number}/years"))?;
            let starts = stored.array(&format!("{number}/starts"))?;
            let headings = stored.array(&format!("{number}/headings"))?;
            let first = next;
            next += years.len() as u32;
            blocks.push(Block {
                first,
                years,
                starts,
                headings,
            });
        }
        let headings = Dictionary::from_lines(stored.unpack_text("headings")?);
        Ok(Self {
            blocks,
            headings,
            counts: stored.array("heading counts")?,
        })
    }

    /// The record with this number.
    pub fn get(&self, number: u32) -> Record<'_> {
        let block = &self.blocks[self.blocks.partition_point(|block| block.first <= number) - 1];
        block.record((number - block.first) as usize)
    }

    /// The id of a heading as someone typed it.
    pub fn heading_id(&self, wanted: &str) -> medphrase_work::Result<u32> {
        let names = &self.headings;
        let key = heading_key(wanted);
        let exact = names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(wanted.trim()));
        let id = exact.or_else(|| names.iter().position(|name| heading_key(name) == key));
        id.map(|id| id as u32).ok_or_else(|| Error::NoSuchHeading {
            heading: wanted.into(),
            nearest: nearest(wanted, names.iter()).map(String::from),
        })
    }

    /// The numbers of the records that have a heading. Searching for its bytes is much faster than decoding them all.
    pub fn with_heading(&self, id: u32) -> Bits {
        let mut wanted = Vec::new();
        varint::put(&mut wanted, id.into());
        let finder = Finder::new(&wanted);
        let of_block = |block: &Block| {
            let headings: &[u8] = &block.headings;
            let starts: &[u32] = &block.starts;
            let mut position = 0;
            // The same bytes may end a longer id. An id begins only after the last byte of another, which is below 128.
            let whole = finder
                .find_iter(headings)
                .filter(|&at| at == 0 || headings[at - 1].is_ascii());
            Vec::from_iter(whole.map(|at| {
                while starts[position + 1] as usize <= at {
                    position += 1;
                }
                block.first + position as u32
            }))
        };
        let found: Vec<_> = self.blocks.par_iter().map(of_block).collect();
        found.into_iter().flatten().collect()
    }

    /// The numbers of the records that pass a test.
    pub(crate) fn those(&self, passes: impl Fn(Record) -> bool + Sync) -> Bits {
        let of_block = |block: &Block| {
            let positions =
                (0..block.years.len()).filter(|&position| passes(block.record(position)));
            Vec::from_iter(positions.map(|position| block.first + position as u32))
        };
        self.blocks
            .par_iter()
            .map(of_block)
            .collect::<Vec<_>>()
            .into_iter()
            .flatten()
            .collect()
    }
}
