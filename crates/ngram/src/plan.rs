//! Plans and carries out the counting tasks.
//!
//! What is left to count is the difference between the live records of the corpus and those that
//! the sorted runs cover; `coverage.rs` has an example. It is split into batches that fit in
//! memory, and the `count` stage starts a task for each, which writes one sorted run.

use std::path::Path;

use medphrase_ingest::{Corpus, Segment};
use medphrase_store::{Advance, Result, Writer};
use medphrase_text::WordRule;
use roaring::RoaringBitmap;

use crate::batch::Batch;
use crate::coverage::Coverage;
use crate::load::add_records;
use crate::sort;
use crate::sorted_run::{self, Description, SortedRun};
use crate::tree::TreeWriter;

/// The memory of a batch for each token: its position, its place in the sort and its part of the
/// vocabulary.
const BYTES_PER_TOKEN: usize = 20;
/// The memory of a task beside its batch: one block, and the word rule's tables for it.
const FIXED_BYTES: usize = 20 << 20;
/// Larger batches fall out of the cache, and gain less in merging than they lose in sorting.
const MAX_BATCH_TOKENS: usize = 4 << 20;
/// A small corpus is split into this many tasks for each thread, so that no thread is idle.
const TASKS_PER_THREAD: usize = 2;
/// The tree is passed to the file in pieces of about this size.
const FLUSH_BYTES: usize = 64 << 10;

/// Records of one block.
struct BlockRecords<'a> {
    segment: &'a Segment,
    block: usize,
    records: RoaringBitmap,
    tokens: usize,
}

/// A batch of records to add to the counts, or to subtract from them.
pub struct Task<'a> {
    slices: Vec<BlockRecords<'a>>,
    sign: i64,
}

/// The tasks whose sorted runs, added to `sorted_runs`, give the counts of `corpus`.
///
/// `departed` must hold the segments that the sorted runs cover and the corpus lacks. Each task
/// fits in `bytes_per_task`, and there are enough of them for all threads.
pub fn plan<'a>(
    corpus: &'a Corpus,
    departed: &'a [Segment],
    sorted_runs: &[SortedRun],
    bytes_per_task: usize,
) -> Vec<Task<'a>> {
    let mut missing = Coverage::new();
    for member in corpus.members() {
        missing
            .entry(member.segment.id())
            .or_default()
            .add(member.live.clone(), 1);
    }
    for (&segment, weights) in sorted_runs.iter().flat_map(SortedRun::coverage) {
        for (records, sign) in weights.layers() {
            missing
                .entry(segment)
                .or_default()
                .add(records.clone(), -sign);
        }
    }

    let mut added = Vec::new();
    let mut subtracted = Vec::new();
    let present = corpus.members().iter().map(|member| &member.segment);
    for segment in present.chain(departed) {
        let Some(weights) = missing.get(&segment.id()) else {
            continue;
        };
        for (records, sign) in weights.layers() {
            let list = if sign > 0 {
                &mut added
            } else {
                &mut subtracted
            };
            list.extend(slices(segment, records));
        }
    }
    let max_tokens =
        (bytes_per_task.saturating_sub(FIXED_BYTES) / BYTES_PER_TOKEN).min(MAX_BATCH_TOKENS);
    let mut tasks = batches(added, 1, max_tokens);
    tasks.extend(batches(subtracted, -1, max_tokens));
    tasks
}

/// Splits some records of a segment by block, with an estimate of the tokens of each part.
fn slices<'a>(
    segment: &'a Segment,
    records: &RoaringBitmap,
) -> impl Iterator<Item = BlockRecords<'a>> {
    segment
        .blocks()
        .iter()
        .enumerate()
        .filter_map(move |(block, summary)| {
            let records: RoaringBitmap = records
                .range(summary.first_record..summary.first_record + summary.records)
                .collect();
            let tokens =
                (u64::from(summary.tokens) * records.len() / u64::from(summary.records)) as usize;
            (!records.is_empty()).then_some(BlockRecords {
                segment,
                block,
                records,
                tokens,
            })
        })
}

/// Packs the slices, in order, into tasks of up to `max_tokens`. No slice is split.
fn batches(slices: Vec<BlockRecords>, sign: i64, max_tokens: usize) -> Vec<Task> {
    let total: usize = slices.iter().map(|slice| slice.tokens).sum();
    let max_tokens = max_tokens.min(total / (TASKS_PER_THREAD * rayon::current_num_threads()));
    let mut tasks: Vec<Task> = Vec::new();
    for slice in slices {
        match tasks.last_mut() {
            Some(task) if task.tokens() as usize + slice.tokens <= max_tokens => {
                task.slices.push(slice)
            }
            _ => tasks.push(Task {
                slices: vec![slice],
                sign,
            }),
        }
    }
    tasks
}

impl Task<'_> {
    /// About how many tokens it counts.
    pub fn tokens(&self) -> u64 {
        self.slices.iter().map(|slice| slice.tokens as u64).sum()
    }

    /// Counts the n-grams of up to `max_words` words, and writes their sorted run to `path`.
    pub fn count(
        &self,
        rule: &WordRule,
        max_words: usize,
        path: &Path,
        advance: Advance,
    ) -> Result<()> {
        let mut batch = Batch::new(max_words, self.tokens() as usize);
        let mut coverage = Coverage::new();
        for BlockRecords {
            segment,
            block,
            records,
            ..
        } in &self.slices
        {
            let first_record = segment.blocks()[*block].first_record;
            add_records(
                &mut batch,
                &segment.block(*block)?,
                records.iter().map(|record| record - first_record),
                rule,
            );
            coverage
                .entry(segment.id())
                .or_default()
                .add(records.clone(), self.sign);
        }
        let vocabulary = batch.sort_vocabulary();
        let writer = Writer::create(path, sorted_run::FORMAT)?;
        let mut words = Vec::new();
        let offsets = writer.stream(sorted_run::TREE, |put| {
            let mut tree = TreeWriter::default();
            sort::for_each_ngram(&batch, vocabulary.len(), |length, word, tally| {
                if length == 1 {
                    sorted_run::encode_word(vocabulary.get(word).as_bytes(), tally, &mut words);
                    tree.push_first_word(word);
                } else {
                    tree.push_ngram(length, word, tally);
                }
                tree.flush(FLUSH_BYTES, put)
            })?;
            tree.flush(0, put).map(|()| tree.offsets)
        })?;
        writer.put(sorted_run::VOCABULARY, &words)?;
        let words = batch.words as i64;
        let vocabulary = vocabulary.len() as u32;
        sorted_run::finish(
            writer,
            path,
            Description {
                coverage: &coverage,
                sign: self.sign,
                words,
                vocabulary,
                offsets,
                replaces: Vec::new(),
            },
        )?;
        advance(self.tokens());
        Ok(())
    }
}
