//! Builds the index from the sorted runs of the `count` stage.
//!
//! The vocabularies are merged first, and the words below the minimum count are dropped. The
//! n-grams are then split by first word into partitions, each of which one thread merges and
//! writes. `index.rs` reads the result.
//!
//! A word's rank is its place among all words of the sorted runs. Its id is its place among those
//! that are kept.

use std::cmp::Ordering;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicU64;

use medphrase_ngram::{Merged, SortedRun, Tally};
use medphrase_store::{Advance, Budget, Error, IoContext, Result, Scratch, Writer};
use medphrase_text::can_stand_alone;
use rayon::prelude::*;

use crate::counter::Counter;
use crate::index::{FORMAT, Meta, Summary, key_bytes, key_width};
use crate::long_names::LongName;
use crate::tallies::TallyWriter;
use crate::word_ids;

/// The maps to common ids may take one of this many parts of the budget.
const ID_MAP_PARTS: usize = 4;
/// So may each of the two arrays of totals by word.
const TOTALS_PARTS: usize = 8;
/// The work of a partition is about this many times the square root of all the work.
const PARTITION_SCALE: u64 = 64;

/// The id of a word below the minimum count. No n-gram that holds one can reach that count.
const RARE: u32 = u32::MAX;

/// The stored list keeps a flag in the top bit of each row's rank.
const MOST_ROWS: u32 = i32::MAX as u32;

/// Which rows an index has.
#[derive(Clone, Copy)]
pub struct WantedRows<'a> {
    /// How often a row must occur.
    pub min_count: u64,
    /// Whether each word that could be a term is a row.
    pub words: bool,
    /// Those of these that reach the minimum count are rows.
    pub long_names: &'a [LongName],
    /// More rows than this are an error.
    pub most: u32,
}

impl WantedRows<'_> {
    /// The n-grams of two words or more that occur `min_count` times.
    pub fn ngrams(min_count: u64) -> Self {
        Self {
            min_count,
            words: false,
            long_names: &[],
            most: MOST_ROWS,
        }
    }
}

/// Adds up `sorted_runs` and writes the wanted rows to `path`. Progress is reported to `advance` in words of the corpus.
pub fn build(
    sorted_runs: &[SortedRun],
    wanted: WantedRows,
    budget: Budget,
    path: &Path,
    advance: Advance,
) -> Result<Summary> {
    let writer = Writer::create(path, FORMAT)?;
    let min_count = i64::try_from(wanted.min_count).unwrap_or(i64::MAX).max(1);
    let mut vocabulary = Vocabulary::default();
    let mut word_tallies = Vec::new();
    let merged = writer.stream("word tallies", |put| {
        let keep = |word: &[u8], tally: Tally| {
            let is_kept = vocabulary.add(word, &tally, min_count);
            if is_kept {
                word_tallies.extend(wanted.words.then_some(tally));
                put(bytemuck::bytes_of(&tally))
            } else {
                Ok(())
            }
        };
        Merged::new(sorted_runs, budget.divided_by(ID_MAP_PARTS), keep)
    })?;

    let mut begins = Scratch::<u64>::zeroed(vocabulary.size(), budget.divided_by(TOTALS_PARTS))?;
    let mut ends = Scratch::<u64>::zeroed(vocabulary.size(), budget.divided_by(TOTALS_PARTS))?;
    let words = sorted_runs.iter().map(SortedRun::words).sum::<i64>() as u64;
    let ranges = vocabulary.partitions();
    let partition_writer = PartitionWriter {
        long_names: vocabulary.in_ids(wanted.long_names, min_count),
        word_tallies,
        writer: &writer,
        path,
        merged,
        vocabulary,
        min_count,
        begins: begins.atomics(),
        ends: ends.atomics(),
    };
    let write_partition = |(number, ranks): (usize, &Range<u32>)| {
        let counts = partition_writer.write_partition(number, ranks.clone());
        advance(words / ranges.len() as u64);
        counts
    };
    let (written, counts) = rayon::join(
        || partition_writer.write_vocabulary(),
        || {
            ranges
                .par_iter()
                .with_max_len(1)
                .enumerate()
                .map(write_partition)
                .collect::<Result<Vec<_>>>()
        },
    );
    let counts = written.and(counts)?;
    let found = counts.iter().map(|written| u64::from(written.rows)).sum();
    let most = wanted.most;
    if found > most.into() {
        return Err(Error::TooManyRows { found, most });
    }

    let first_word = |ranks: &Range<u32>| {
        if ranks.start == 0 {
            0
        } else {
            partition_writer.vocabulary.ids[ranks.start as usize]
        }
    };
    let partitions = ranges
        .iter()
        .zip(&counts)
        .map(|(ranks, written)| (first_word(ranks), written.rows))
        .collect();
    let mut long_names = Vec::new();
    let mut rows = 0;
    for written in &counts {
        long_names.extend(written.long_names.iter().map(|row| rows + row));
        rows += written.rows;
    }
    let distinct = counts.iter().map(|written| written.distinct).sum();
    let summary = Summary {
        words,
        distinct,
        rows,
    };
    writer.put("begins", &begins)?;
    writer.put("ends", &ends)?;
    if !long_names.is_empty() {
        writer.put("long names", &long_names)?;
    }
    writer.finish(&Meta {
        has_word_rows: wanted.words,
        has_long_names: !long_names.is_empty(),
        summary,
        partitions,
    })?;
    Ok(summary)
}

/// The words that reach the minimum count.
#[derive(Default)]
struct Vocabulary {
    /// By rank among all words of the sorted runs, the id among those kept, or [`RARE`].
    ids: Vec<u32>,
    bytes: Vec<u8>,
    ends: Vec<u64>,
    /// For each word kept, how often another follows it: a measure of the work of merging its
    /// n-grams.
    work: Vec<u32>,
}

impl Vocabulary {
    /// Returns whether the word is kept.
    fn add(&mut self, word: &[u8], tally: &Tally, min_count: i64) -> bool {
        let is_kept = tally.occurrences >= min_count;
        self.ids
            .push(if is_kept { self.size() as u32 } else { RARE });
        if is_kept {
            self.bytes.extend_from_slice(word);
            self.ends.push(self.bytes.len() as u64);
            self.work
                .push(tally.followed.try_into().unwrap_or(u32::MAX));
        }
        is_kept
    }

    fn size(&self) -> usize {
        self.ends.len()
    }

    fn word(&self, id: usize) -> &[u8] {
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start as usize..self.ends[id] as usize]
    }

    fn id_of(&self, key: &str) -> Option<u32> {
        let mut ids = 0..self.size();
        while !ids.is_empty() {
            let middle = ids.start.midpoint(ids.end);
            match self.word(middle).cmp(key.as_bytes()) {
                Ordering::Less => ids.start = middle + 1,
                Ordering::Equal => return Some(middle as u32),
                Ordering::Greater => ids.end = middle,
            }
        }
        None
    }

    /// The names that reach the minimum count, in the order of their words' ids.
    fn in_ids(&self, names: &[LongName], min_count: i64) -> Vec<ExtraRow> {
        let in_ids = |name: &LongName| {
            let words = name
                .key
                .split(' ')
                .map(|word| self.id_of(word))
                .collect::<Option<_>>()?;
            Some(ExtraRow {
                words,
                tally: name.tally,
            })
        };
        let frequent = names
            .iter()
            .filter(|name| name.tally.occurrences >= min_count);
        let mut rows = Vec::from_iter(frequent.filter_map(in_ids));
        rows.sort_unstable_by(|a, b| a.words.cmp(&b.words));
        rows
    }

    /// Ranges of ranks with about equal work. Each but the first starts at a word that is kept.
    fn partitions(&self) -> Vec<Range<u32>> {
        let total: u64 = self.work.iter().map(|&work| u64::from(work)).sum();
        // Both their number and their size grow as the square root of the corpus.
        let target = total.isqrt() * PARTITION_SCALE;
        let mut ranges = Vec::new();
        let mut start = 0;
        let mut work = 0;
        for (rank, &id) in (0..).zip(&self.ids).filter(|(_, id)| **id != RARE) {
            if work > target {
                ranges.push(start..rank);
                start = rank;
                work = 0;
            }
            work += u64::from(self.work[id as usize]);
        }
        ranges.push(start..self.ids.len() as u32);
        ranges
    }
}

/// A single word or a long name.
#[derive(Clone)]
struct ExtraRow {
    words: Vec<u32>,
    tally: Tally,
}

/// What one partition came to.
struct Written {
    /// Its distinct n-grams of any frequency, and its other rows.
    distinct: u64,
    rows: u32,
    /// The rows that are long names, counted from the partition's first.
    long_names: Vec<u32>,
}

/// What the threads that write the partitions have in common.
struct PartitionWriter<'a> {
    writer: &'a Writer,
    path: &'a Path,
    merged: Merged,
    vocabulary: Vocabulary,
    /// By id, if words are rows.
    word_tallies: Vec<Tally>,
    long_names: Vec<ExtraRow>,
    min_count: i64,
    begins: &'a [AtomicU64],
    ends: &'a [AtomicU64],
}

impl PartitionWriter<'_> {
    fn write_vocabulary(&self) -> Result<()> {
        let Vocabulary { bytes, ends, .. } = &self.vocabulary;
        let starts: Vec<u64> = std::iter::once(0).chain(ends.iter().copied()).collect();
        let words = starts
            .windows(2)
            .map(|span| &bytes[span[0] as usize..span[1] as usize]);
        self.writer
            .put("word ids", &word_ids::table(words, ends.len()))?;
        self.writer.put("words", bytes)?;
        self.writer.put("word starts", &starts)
    }

    /// The single words and the long names that begin with the words of these ranks, in order.
    fn extra_rows(&self, ranks: Range<u32>) -> Vec<ExtraRow> {
        let ids = self.vocabulary.ids[ranks.start as usize..ranks.end as usize].iter();
        let mut rows = Vec::new();
        for &id in ids.filter(|&&id| id != RARE) {
            let key = str::from_utf8(self.vocabulary.word(id as usize)).unwrap_or_default();
            let tally = self
                .word_tallies
                .get(id as usize)
                .filter(|_| can_stand_alone(key));
            rows.extend(tally.map(|&tally| ExtraRow {
                words: vec![id],
                tally,
            }));
            let later =
                &self.long_names[self.long_names.partition_point(|name| name.words[0] < id)..];
            rows.extend(later.iter().take_while(|name| name.words[0] == id).cloned());
        }
        rows
    }

    fn write_partition(&self, number: usize, ranks: Range<u32>) -> Result<Written> {
        let ids = &self.vocabulary.ids;
        let width = key_width(self.vocabulary.size());
        let mut words = Vec::new();
        let mut word_starts = vec![0u32];
        let mut tallies = TallyWriter::default();
        let mut rows = fst::raw::Builder::memory();
        let mut key = Vec::new();
        let mut long_names = Vec::new();
        let mut push = |row_words: &[u32], tally: &Tally, is_extra: bool| {
            let row = word_starts.len() as u32 - 1;
            key.clear();
            key.extend(key_bytes(row_words, width));
            words.extend_from_slice(row_words);
            word_starts.push(words.len() as u32);
            tallies.push(tally);
            long_names.extend((is_extra && row_words.len() > 1).then_some(row));
            self.checked(rows.insert(&key, row.into()))
        };

        let extra_rows = self.extra_rows(ranks.clone());
        let mut distinct = extra_rows.len() as u64;
        let mut extra_rows = extra_rows.into_iter().peekable();
        let mut own = Vec::new();
        let mut begins = Counter::new(ids, self.begins);
        let mut ends = Counter::new(ids, self.ends);
        self.merged.for_each_ngram(ranks, |ngram, tally| {
            if tally.occurrences <= 0 {
                return Ok(());
            }
            distinct += 1;
            begins.add(ngram[0]);
            ends.add(ngram[ngram.len() - 1]);
            if tally.occurrences < self.min_count {
                return Ok(());
            }
            own.clear();
            own.extend(ngram.iter().map(|&rank| ids[rank as usize]));
            while let Some(extra) = extra_rows.next_if(|extra| extra.words <= own) {
                push(&extra.words, &extra.tally, true)?;
                // A name that is also written without its comma has all those occurrences in its own tally.
                if extra.words == own {
                    return Ok(());
                }
            }
            push(&own, tally, false)
        })?;
        extra_rows.try_for_each(|extra| push(&extra.words, &extra.tally, true))?;
        self.writer
            .put(&format!("{number}/rows"), &self.checked(rows.into_inner())?)?;
        self.writer.put(&format!("{number}/words"), &words)?;
        self.writer
            .put(&format!("{number}/word starts"), &word_starts)?;
        tallies.finish(self.writer, number)?;
        Ok(Written {
            distinct,
            rows: word_starts.len() as u32 - 1,
            long_names,
        })
    }

    fn checked<T>(&self, built: fst::Result<T>) -> Result<T> {
        built
            .map_err(io::Error::other)
            .trying_to("write", self.path)
    }
}
