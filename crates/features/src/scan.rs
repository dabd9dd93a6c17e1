//! Reads the corpus again, sentence by sentence, with the indexed n-grams marked.

use medphrase_index::{Finder, Index, Match};
use medphrase_ingest::{Block, LiveBlock, RecordInfo};
use medphrase_store::{Advance, Result};
use medphrase_text::{Dictionary, Word, WordRule};
use rayon::prelude::*;
use roaring::RoaringBitmap;

use crate::priority::mix;

/// A corpus, with what it takes to find its n-grams.
#[derive(Clone, Copy)]
pub struct Scan<'a> {
    /// The blocks of the corpus.
    pub blocks: &'a [LiveBlock<'a>],
    /// The rule under which it was counted.
    pub rule: &'a WordRule,
    /// Its index.
    pub index: &'a Index,
    /// Decides which sentences are sampled and which fold a phrase is in.
    pub seed: u64,
    /// Hears of the tokens that each pass reads.
    pub advance: Advance<'a>,
}

pub(crate) struct Sentence<'a> {
    /// Its number in the block.
    pub number: u32,
    /// Samples take the sentences with the highest priorities.
    pub priority: u64,
    pub record: &'a RecordInfo,
    pub keys: &'a Dictionary,
    pub finder: &'a Finder<'a>,
    pub words: &'a [Word],
    pub matches: &'a [Match],
}

impl Scan<'_> {
    /// Runs `job` on each block, on all threads.
    pub(crate) fn map_blocks<T: Send>(
        &self,
        job: impl Fn(usize, &Block) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let run = |(number, block): (usize, &LiveBlock)| {
            let outcome = job(number, &block.segment().block(block.number)?);
            (self.advance)(block.summary.tokens.into());
            outcome
        };
        self.blocks.par_iter().with_max_len(1).enumerate().map(run).collect()
    }

    /// Visits the live sentences of block `number`, or just those `within` a set.
    pub(crate) fn read(
        &self,
        number: usize,
        block: &Block,
        within: Option<&RoaringBitmap>,
        mut visit: impl FnMut(&Sentence) -> Result<()>,
    ) -> Result<()> {
        let (mut reader, mut finder) = (self.rule.reader(&block.text.dictionary), Finder::new(self.index));
        let (mut words, mut matches) = (Vec::new(), Vec::new());
        for record in self.blocks[number].live().map(|record| &block.records[record as usize]) {
            let seeded = mix(record.hash ^ mix(self.seed));
            for (place, number) in (0..).zip(record.sentences()) {
                if within.is_none_or(|sentences| sentences.contains(number)) {
                    reader.read(block.text.sentence(number), &mut words);
                    finder.find(reader.keys(), &words, &mut matches);
                    let priority = mix(seeded.wrapping_add(place));
                    visit(&Sentence {
                        number,
                        priority,
                        record,
                        keys: reader.keys(),
                        finder: &finder,
                        words: &words,
                        matches: &matches,
                    })?;
                }
            }
        }
        Ok(())
    }
}
