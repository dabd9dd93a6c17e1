//! Merges sorted runs into one, so that their number and size follow the corpus and not its
//! history.
//!
//! The `count` stage asks which of its sorted runs are due, and replaces them with the file that is
//! written here. N-grams whose tallies cancel are left out of it.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use medphrase_store::{Advance, Budget, IoContext, Result, Scratch, Writer};
use medphrase_text::MAX_WORDS;
use rayon::prelude::*;
use tempfile::SpooledTempFile;

use crate::coverage::Coverage;
use crate::merge::Merged;
use crate::sorted_run::{self, Description, FORMAT, SortedRun};
use crate::tally::Tally;
use crate::tree::TreeWriter;

/// Up to this many sorted runs are merged as they are read.
const MAX_SORTED_RUNS: usize = 12;
/// The tree is merged in pieces of about this many bytes of input.
const PIECE_BYTES: u64 = 2 << 20;
/// A piece must find its start in each sorted run, so with many sorted runs it is larger.
const PIECE_BYTES_PER_INPUT: u64 = 24 << 10;
/// The largest sorted run is rewritten once it is at most this many times the size of all the
/// others.
const REWRITE_RATIO: u64 = 4;
/// Only this many pieces for each thread are held at once.
const PIECES_PER_THREAD: usize = 4;
/// The estimate of a word's work is capped, so that it fits in 32 bits.
const MAX_WORK: u64 = 1 << 31;
/// The maps to common ids may take one of this many parts of the budget.
const ID_MAP_PARTS: usize = 4;
/// So may the pieces that are held, whose buffers can be twice as large as their contents.
const PIECE_PARTS: usize = 4;
/// And each of the two arrays by word may take one of this many.
const WORD_ARRAY_PARTS: usize = 8;
/// A piece leaves its buffer once that has so many bytes.
const BUFFER_BYTES: usize = 16 << 10;
/// The new id of a word whose occurrences have all been subtracted.
const DROPPED: u32 = u32::MAX;

/// How many of `sorted_runs`, which are sorted by size, are due to be merged: none, all but the
/// largest, or all.
///
/// The largest is rewritten only when the rest have grown to a quarter of it, so each n-gram is
/// rewritten a bounded number of times.
pub fn due_for_compaction(sorted_runs: &[SortedRun]) -> usize {
    let Some((largest, rest)) = sorted_runs.split_last() else {
        return 0;
    };
    let has_grown =
        REWRITE_RATIO * rest.iter().map(SortedRun::bytes).sum::<u64>() >= largest.bytes();
    let has_subtracted = rest.iter().any(|input| input.words() < 0);
    match (sorted_runs.len() > MAX_SORTED_RUNS, has_grown) {
        (true, true) => sorted_runs.len(),
        (true, false) => rest.len(),
        (false, _) if has_grown && has_subtracted => sorted_runs.len(),
        (false, _) => 0,
    }
}

/// Writes the sum of `sorted_runs` to `path`, as a sorted run that replaces them. Progress is
/// reported to `advance` in bytes of input.
pub fn compact(
    sorted_runs: &[SortedRun],
    budget: Budget,
    path: &Path,
    advance: Advance,
) -> Result<()> {
    let mut coverage = Coverage::new();
    for (&segment, weights) in sorted_runs.iter().flat_map(SortedRun::coverage) {
        for (records, sign) in weights.layers() {
            coverage
                .entry(segment)
                .or_default()
                .add(records.clone(), sign);
        }
    }
    // Where nothing is subtracted, a word that is gone has no n-grams left either.
    let can_drop_words = coverage
        .values()
        .flat_map(|weights| weights.layers())
        .all(|(_, sign)| sign > 0);

    let writer = Writer::create(path, FORMAT)?;
    let most_words = sorted_runs.iter().map(SortedRun::vocabulary_size).sum();
    let mut ids = Scratch::<u32>::zeroed(most_words, budget.divided_by(WORD_ARRAY_PARTS))?;
    let mut work = Scratch::<u32>::zeroed(most_words, budget.divided_by(WORD_ARRAY_PARTS))?;
    let mut ranks = 0;
    let mut size = 0;
    let merged = writer.stream(sorted_run::VOCABULARY, |put| {
        let mut entry = Vec::new();
        Merged::new(
            sorted_runs,
            budget.divided_by(ID_MAP_PARTS),
            |word, tally| {
                let is_dropped = can_drop_words && tally.occurrences == 0;
                ids[ranks] = if is_dropped { DROPPED } else { size };
                work[ranks] = 1 + tally.followed.unsigned_abs().min(MAX_WORK) as u32;
                ranks += 1;
                size += u32::from(!is_dropped);
                entry.clear();
                sorted_run::encode_word(word, &tally, &mut entry);
                if is_dropped { Ok(()) } else { put(&entry) }
            },
        )
    })?;

    let bytes: u64 = sorted_runs.iter().map(SortedRun::bytes).sum();
    let piece_bytes = PIECE_BYTES.max(PIECE_BYTES_PER_INPUT * sorted_runs.len() as u64);
    let pieces = pieces(&work[..ranks], bytes.div_ceil(piece_bytes));
    let at_once = PIECES_PER_THREAD * rayon::current_num_threads();
    // A piece grows with the inputs and with its commonest word, so beyond this it waits on disk.
    let piece_budget = budget.divided_by(PIECE_PARTS * at_once);
    let offsets = writer.stream(sorted_run::TREE, |put| {
        let mut whole = TreeWriter::default();
        for wave in pieces.chunks(at_once) {
            let trees = wave
                .par_iter()
                .with_max_len(1)
                .map(|ranks| merge_piece(&merged, &ids, ranks.clone(), piece_budget))
                .collect::<Result<Vec<_>>>()?;
            for (tree, file) in trees {
                whole.append(tree, file, budget.folder, put)?;
                advance(bytes / pieces.len() as u64);
            }
        }
        Ok(whole.offsets)
    })?;
    let replaces = sorted_runs
        .iter()
        .filter_map(|input| Some(input.path().file_name()?.to_string_lossy().into_owned()))
        .collect();
    sorted_run::finish(
        writer,
        path,
        Description {
            coverage: &coverage,
            sign: 1,
            words: sorted_runs.iter().map(SortedRun::words).sum(),
            vocabulary: size,
            offsets,
            replaces,
        },
    )
}

/// About `count` ranges of words with equal work.
fn pieces(work: &[u32], count: u64) -> Vec<Range<u32>> {
    let target = work.iter().map(|&work| u64::from(work)).sum::<u64>() / count.max(1);
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut filled = 0;
    for (end, &more) in (1..).zip(work) {
        filled += u64::from(more);
        if filled > target || end as usize == work.len() {
            pieces.push(start..end);
            start = end;
            filled = 0;
        }
    }
    pieces
}

/// N-grams that net to zero are left out, unless a longer one needs them as its prefix.
fn merge_piece(
    merged: &Merged,
    ids: &[u32],
    ranks: Range<u32>,
    budget: Budget,
) -> Result<(TreeWriter, SpooledTempFile)> {
    let mut file = tempfile::spooled_tempfile_in(budget.bytes, budget.folder);
    let mut put = |bytes: &[u8]| file.write_all(bytes).trying_to("write in", budget.folder);
    let mut tree = TreeWriter::default();
    let mut written = [0; MAX_WORDS];
    let mut depth = 0;
    merged.for_each_ngram(ranks, |ngram, tally| {
        if *tally != Tally::default() {
            let shared = written[..depth]
                .iter()
                .zip(ngram)
                .take_while(|(written, word)| written == word)
                .count();
            for (length, &rank) in (1..).zip(ngram).skip(shared) {
                let word = ids[rank as usize];
                if length == 1 {
                    tree.push_first_word(word);
                } else if length == ngram.len() {
                    tree.push_ngram(length, word, tally);
                } else {
                    tree.push_ngram(length, word, &Tally::default());
                }
                written[length - 1] = rank;
                depth = length;
            }
        }
        tree.flush(BUFFER_BYTES, &mut put)
    })?;
    tree.flush(0, &mut put)?;
    Ok((tree, file))
}
