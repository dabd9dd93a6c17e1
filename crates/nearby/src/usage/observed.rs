//! Joins what the pass found in each slice of the corpus, for the searches to read.

use std::sync::atomic::Ordering::Relaxed;

use medphrase_store::{Array, Budget, Parts, Result, Scratch, Stored};
use rayon::prelude::*;

use super::cues::{CUES, Cue};
use super::pass::{PassInputs, RECORDS_FOR_CUES};
use super::records::{Findings, Record, SLICE_FORMAT};
use crate::lists::{Lists, ListsBuilder, NONE, halves, pair};
use crate::vocabulary::rarity;

/// What the pass found.
pub(crate) struct Observed {
    /// By block, the records that some sample takes.
    records: Vec<Array<u32>>,
    /// By usage, the block and the start of each record of its sample.
    samples: Lists,
    /// By usage, a partner and a cue for each record that ties them so.
    cues: Lists,
    /// By usage, how many records hold it.
    documents: Vec<u32>,
    initials: Vec<u32>,
    /// By concept, how many records are indexed with it. The last counts those that are indexed with any.
    headed: Scratch<u64>,
    /// By word of the index, how many records hold it, and its [`rarity`].
    pub words: Scratch<[f32; 2]>,
    pub record_count: u64,
}

impl Observed {
    pub fn gather(inputs: PassInputs, slices: &Parts, budget: Budget) -> Result<Self> {
        let PassInputs { scan, usages, .. } = inputs;
        let samples = ListsBuilder::new(usages.len() as usize, budget)?;
        let cues = ListsBuilder::new(usages.len() as usize, budget)?;
        let mut headed = Scratch::<u64>::zeroed(inputs.concepts.len() as usize + 1, budget)?;
        let totals = headed.atomics();
        let of_block = |slice: &Stored, block: usize| {
            let (found, records) = Findings::read(slice, block)?;
            samples.write(|writer| {
                let mut all = found.samples.iter();
                all.try_for_each(|&[usage, start]| writer.push(usage, pair(block as u32, start)))
            })?;
            cues.write(|writer| {
                let mut all = found.cues.iter();
                all.try_for_each(|&[usage, partner, cue]| writer.push(usage, pair(partner, cue)))
            })?;
            for concept in found.headings {
                totals[concept as usize].fetch_add(1, Relaxed);
            }
            Ok(records)
        };
        let of_slice = |(number, blocks): (usize, std::ops::Range<usize>)| {
            let slice = Stored::open(&slices.path(number), SLICE_FORMAT)?;
            blocks
                .map(|block| of_block(&slice, block))
                .collect::<Result<Vec<_>>>()
        };
        let records = scan.slices().into_par_iter().enumerate().map(of_slice);
        let records = records.collect::<Result<Vec<_>>>()?.concat();
        let mut words = Scratch::<[f32; 2]>::zeroed(scan.index.vocabulary(), budget)?;
        words.par_iter_mut().enumerate().for_each(|(word, slot)| {
            let documents = scan.index.word_counts(word as u32).tally.documents as f32;
            *slot = [documents, rarity(documents, inputs.records as f32)];
        });
        let mut observed = Self {
            words,
            initials: Vec::new(),
            records,
            samples: samples.finish()?,
            cues: cues.finish()?,
            documents: usages.documents(scan.index),
            headed,
            record_count: inputs.records,
        };
        let commonest = |usage| {
            let initials = observed
                .cues(usage)
                .filter(|&(_, cue, _)| cue == Cue::HasInitials);
            initials
                .max_by_key(|&(.., records)| records)
                .map_or(NONE, |(hash, ..)| hash)
        };
        observed.initials = (0..usages.len()).into_par_iter().map(commonest).collect();
        Ok(observed)
    }

    /// The sample of a usage's records. Their order depends on the files, so only count in them.
    pub fn records(&self, usage: u32) -> impl ExactSizeIterator<Item = Record<'_>> + Clone {
        self.samples
            .get(usage)
            .iter()
            .map(|&item| Record::at(&self.records[halves(item).0 as usize], halves(item).1))
    }

    /// Each partner and cue of a usage, with the number of records that tie them so.
    pub fn cues(&self, usage: u32) -> impl Iterator<Item = (u32, Cue, u32)> + Clone {
        self.cues.get(usage).chunk_by(|a, b| a == b).map(|same| {
            let (partner, cue) = halves(same[0]);
            (partner, CUES[cue as usize], same.len() as u32)
        })
    }

    /// The hash of the abbreviation that a usage is most often given.
    pub fn initials(&self, usage: u32) -> Option<u32> {
        Some(self.initials[usage as usize]).filter(|&hash| hash != NONE)
    }

    /// About how many of its records were searched for cues.
    pub fn searched(&self, usage: u32) -> u32 {
        self.documents(usage).min(RECORDS_FOR_CUES as u32)
    }

    #[inline]
    pub fn documents(&self, usage: u32) -> u32 {
        self.documents[usage as usize]
    }

    /// The share of the indexed records that have a concept.
    pub fn heading_rate(&self, concept: u32) -> f32 {
        self.headed[concept as usize] as f32 / self.headed[self.headed.len() - 1].max(1) as f32
    }
}
