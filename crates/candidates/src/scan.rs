//! Reads the ingested blocks again, sentence by sentence, with the n-grams of the index marked. The
//! selection of sentences and every pass that gathers evidence are built on this scan.

use std::ops::Range;

use medphrase_index::{Finder, Index, Match, Trie};
use medphrase_ingest::{Block, LiveBlock, RecordInfo};
use medphrase_store::{Advance, Budget, Result, ranges_by_weight};
use medphrase_text::{Dictionary, Tokenized, Word, WordReader, WordRule};
use rayon::prelude::*;
use roaring::RoaringBitmap;

use crate::sampling::mix;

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
    /// Is called with the number of tokens in each block that a pass has read.
    pub advance: Advance<'a>,
}

/// A sentence of a live record, with the indexed n-grams that occur in it.
pub struct Sentence<'a> {
    /// Its number in the block.
    pub number: u32,
    /// Samples take the sentences with the highest priorities.
    pub priority: u64,
    /// The record that it belongs to.
    pub record: &'a RecordInfo,
    /// That record's position in the block.
    pub position: u32,
    /// The keys of the block's words so far.
    pub keys: &'a Dictionary,
    /// What read its words.
    pub reader: &'a WordReader,
    /// Gives each word its id in the index.
    pub finder: &'a Finder<'a>,
    /// Its words.
    pub words: &'a [Word],
    /// The indexed n-grams in it, in the order of their first words.
    pub matches: &'a [Match],
}

/// A block in a pass over the corpus.
pub struct BlockScan<'a> {
    scan: &'a Scan<'a>,
    trie: &'a Trie,
    /// Its position among the blocks of the scan.
    pub number: usize,
    /// Its tokens.
    pub text: &'a Tokenized,
    records: &'a [RecordInfo],
}

/// A corpus is cut into about this many slices, each within these bounds on its tokens.
const USUAL_SLICES: u64 = 64;
const SLICE_TOKENS: [u64; 2] = [30_000, 8_000_000];

impl Scan<'_> {
    /// How many tokens some blocks have.
    pub fn tokens(&self, blocks: Range<usize>) -> u64 {
        let blocks = self.blocks[blocks].iter();
        blocks.map(|block| u64::from(block.summary.tokens)).sum()
    }

    /// The blocks of each slice: a stretch of the corpus whose scan leaves a file, and so outlasts a kill.
    pub fn slices(&self) -> Vec<Range<usize>> {
        let [fewest, most] = SLICE_TOKENS;
        let tokens = (self.tokens(0..self.blocks.len()) / USUAL_SLICES).clamp(fewest, most);
        let sizes = self.blocks.iter().map(|block| block.summary.tokens.into());
        ranges_by_weight(sizes, tokens)
    }

    /// For each block, the number of its first record. Records are numbered through the blocks, live or not.
    pub fn first_records(&self) -> Vec<u32> {
        let first = |next: &mut u32, block: &LiveBlock| {
            Some(std::mem::replace(next, *next + block.summary.records))
        };
        self.blocks.iter().scan(0, first).collect()
    }

    /// What a pass finds the rows with. It takes a quarter of the budget.
    pub fn trie(&self, budget: Budget) -> Result<Trie> {
        Trie::new(self.index, budget.divided_by(4))
    }

    /// Calls `job` on one block.
    pub fn read_block<T>(
        &self,
        trie: &Trie,
        number: usize,
        job: impl FnOnce(&BlockScan) -> Result<T>,
    ) -> Result<T> {
        let block = &self.blocks[number];
        let Block { text, records } = &block.segment().block(block.number)?;
        let outcome = job(&BlockScan {
            scan: self,
            trie,
            number,
            text,
            records,
        });
        (self.advance)(block.summary.tokens.into());
        outcome
    }

    /// Calls `job` on each block, on all threads. It takes a quarter of the budget.
    pub fn map_blocks<T: Send>(
        &self,
        budget: Budget,
        job: impl Fn(&BlockScan) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let trie = &self.trie(budget)?;
        (0..self.blocks.len())
            .into_par_iter()
            .with_max_len(1)
            .map(|number| self.read_block(trie, number, &job))
            .collect()
    }
}

impl BlockScan<'_> {
    /// Visits its live sentences, or just those `within` a set.
    pub fn read(
        &self,
        within: Option<&RoaringBitmap>,
        mut visit: impl FnMut(&Sentence) -> Result<()>,
    ) -> Result<()> {
        let Self {
            scan,
            trie,
            number,
            text,
            records,
        } = *self;
        let mut reader = scan.rule.reader(&text.dictionary);
        let mut finder = Finder::new(scan.index, trie);
        let mut words = Vec::new();
        let mut matches = Vec::new();
        for position in scan.blocks[number].live() {
            let record = &records[position as usize];
            let seeded = mix(record.hash ^ mix(scan.seed));
            for (place, number) in (0..).zip(record.sentences()) {
                if within.is_none_or(|sentences| sentences.contains(number)) {
                    reader.read(text.sentence(number), &mut words);
                    finder.find(reader.keys(), &words, &mut matches);
                    let priority = mix(seeded.wrapping_add(place));
                    visit(&Sentence {
                        number,
                        priority,
                        record,
                        position,
                        keys: reader.keys(),
                        reader: &reader,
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
