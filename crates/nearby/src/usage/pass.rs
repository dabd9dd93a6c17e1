//! The pass over the corpus. It samples each usage's records, and notes the cues in them.
//!
//! Each record draws one lot from its content, and a usage takes the records whose lots are low enough to give it about
//! the number wanted. So the samples do not depend on threads or files, and frequent usages share their records.

use std::ops::Range;
use std::path::Path;

use hashbrown::HashMap;
use medphrase_candidates::{Scan, mix};
use medphrase_ingest::{Annotation, Annotations, LiveBlock};
use medphrase_lexicon::Concepts;
use medphrase_store::{Result, Writer};
use rayon::prelude::*;

use super::Usages;
use super::block_reader::BlockReader;
use super::mentions::Trie;
use super::records::{Findings, Record, SLICE_FORMAT};
use crate::lists::halves;

/// About this many of a usage's records are kept, and this many are searched for cues.
const RECORDS_KEPT: u64 = 32;
pub(super) const RECORDS_FOR_CUES: u64 = 256;
/// A record's known names beyond this many, the commonest, are not kept.
const USAGES_KEPT: usize = 48;
const INDEXING: [Annotation; 3] = [
    Annotation::Heading,
    Annotation::Chemical,
    Annotation::SupplementaryName,
];

#[derive(Clone, Copy)]
pub(crate) struct PassInputs<'a> {
    pub scan: Scan<'a>,
    pub records: u64,
    pub usages: &'a Usages,
    pub concepts: &'a Concepts,
}

pub(crate) struct Pass<'a> {
    inputs: PassInputs<'a>,
    trie: Trie,
    /// By usage, how many records hold it.
    documents: Vec<u32>,
}

impl<'a> Pass<'a> {
    pub fn new(inputs: PassInputs<'a>) -> Self {
        let index = inputs.scan.index;
        Self {
            inputs,
            trie: Trie::new(inputs.usages, index),
            documents: inputs.usages.documents(index),
        }
    }

    /// Stores what it finds in some blocks.
    pub fn scan(&self, blocks: Range<usize>, path: &Path) -> Result<()> {
        let scan = self.inputs.scan;
        let writer = Writer::create(path, SLICE_FORMAT)?;
        blocks.into_par_iter().try_for_each(|number| {
            let block = &scan.blocks[number];
            let (findings, records) = self.read(block)?;
            (scan.advance)(block.summary.tokens.into());
            findings.write(&records, number, &writer)
        })?;
        writer.finish(&())
    }

    /// Beside the findings come the records that some sample takes.
    fn read(&self, live: &LiveBlock) -> Result<(Findings, Vec<u32>)> {
        let mut findings = Findings::default();
        let scan = self.inputs.scan;
        let block = &live.segment().block(live.number)?;
        let annotations = live.segment().annotations(live.number)?;
        let concept_of = self.concepts_of_headings(live, &annotations);
        let mut reader = BlockReader::new(
            block,
            scan,
            &self.trie,
            self.inputs.records,
            self.inputs.usages.known(),
        );
        let mut kept = Vec::new();
        for position in live.live() {
            let record = &block.records[position as usize];
            let lot = mix(record.hash ^ mix(!scan.seed)) >> u32::BITS;
            let takes = |usage: u32, wanted: u64| {
                lot * u64::from(self.documents[usage as usize]) < wanted << u32::BITS
            };
            reader.read(record, |usage| takes(usage, RECORDS_FOR_CUES));
            findings
                .cues
                .extend(reader.ties.iter().map(|&(usage, tie)| {
                    let (partner, cue) = halves(tie);
                    [usage, partner, cue]
                }));

            let names = INDEXING
                .iter()
                .flat_map(|&kind| annotations.of(position, kind));
            let mut headings =
                Vec::from_iter(names.filter_map(|name| concept_of.get(name).copied()));
            headings.sort_unstable();
            headings.dedup();
            let any = (!headings.is_empty()).then_some(self.inputs.concepts.len());
            findings
                .headings
                .extend(headings.iter().copied().chain(any));

            let takers = Vec::from_iter(
                reader
                    .usages
                    .iter()
                    .copied()
                    .filter(|&usage| takes(usage, RECORDS_KEPT)),
            );
            if !takers.is_empty() {
                let words = &reader.telling_words();
                let known = &reader.usages[..reader
                    .usages
                    .partition_point(|&usage| usage < self.inputs.usages.known())];
                let usages = &known[known.len().saturating_sub(USAGES_KEPT)..];
                let start = Record {
                    words,
                    usages,
                    headings: &headings,
                }
                .append_to(&mut kept);
                findings
                    .samples
                    .extend(takers.into_iter().map(|usage| [usage, start]));
            }
        }
        Ok((findings, kept))
    }

    /// The concept that each heading of a block names, where there is one.
    fn concepts_of_headings<'text>(
        &self,
        block: &LiveBlock,
        annotations: &'text Annotations,
    ) -> HashMap<&'text str, u32> {
        let of_record = |record| {
            INDEXING
                .iter()
                .flat_map(move |&kind| annotations.of(record, kind))
        };
        let headings = Vec::from_iter(hashbrown::HashSet::<&str>::from_iter(
            block.live().flat_map(of_record),
        ));
        let keys = self.inputs.scan.rule.families_of(headings.iter().copied());
        let named = |(heading, key): (&'text str, String)| {
            Some((heading, *self.inputs.concepts.with_key(&key).first()?))
        };
        headings.into_iter().zip(keys).filter_map(named).collect()
    }
}
