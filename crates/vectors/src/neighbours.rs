//! Samples the neighbours of the commonest words from the sentences of a scan, and counts them for
//! the decomposition. The pass that gathers contexts feeds it, so the vectors need no pass of their
//! own.

use medphrase_candidates::{Sentence, mix};
use medphrase_index::Index;
use medphrase_store::{Array, Result, Stored, Writer};
use medphrase_text::{Role, Word};
use rayon::prelude::*;

use crate::decomposition::{CONTEXTS, Sparse, vectors_from_counts};
use crate::vector::{NUMBERS, WordVectors};

/// Only this many of the commonest words get vectors.
const MOST_WORDS: usize = 150_000;
/// About this many occurrences are sampled in all, spread as evenly as the words' counts allow.
const MOST_OCCURRENCES: u64 = 4_000_000;
/// The most occurrences that one word gives is a power of two, with an exponent in this range.
const CAP_EXPONENTS: std::ops::RangeInclusive<u32> = 4..=12;
/// A content word counts as near if it is at most this many words away.
const WINDOW: usize = 5;
/// The same neighbour is a different context on the left, on the right and further away.
const LEFT: u64 = 1;
const RIGHT: u64 = 2;
const NEAR: u64 = 3;
/// Pairs are kept in buckets of this many words, so that a word and a context fit 32 bits.
const WORDS_PER_BUCKET: u32 = 4096;
const BUCKETS: usize = MOST_WORDS.div_ceil(WORDS_PER_BUCKET as usize);
const NO_VECTOR: u32 = u32::MAX;
const COUNTS: &str = "neighbour counts";
const STARTS: &str = "neighbour starts";

/// How the neighbours of one word are sampled.
#[derive(Clone, Copy)]
pub struct WordSampling {
    /// Its number among the words with vectors.
    number: u32,
    /// The chance, out of 2³², that an occurrence is sampled.
    chance: u32,
}

const NOT_SAMPLED: WordSampling = WordSampling {
    number: NO_VECTOR,
    chance: 0,
};

/// Says which words get vectors, and how densely each is sampled.
pub struct NeighbourSampler {
    /// By word id.
    words: Vec<WordSampling>,
    chosen: u32,
}

/// The sampled pairs of a word and a context in a part of the corpus, by bucket.
pub struct NeighbourPairs([Vec<u32>; BUCKETS]);

impl NeighbourSampler {
    /// Chooses the commonest words of an index.
    pub fn new(index: &Index) -> Self {
        let count = |word: u32| index.word_counts(word).tally.occurrences as u64;
        let mut commonest: Vec<u32> = (0..index.vocabulary() as u32).collect();
        commonest.sort_by_cached_key(|&word| std::cmp::Reverse(count(word)));
        commonest.truncate(MOST_WORDS);
        let fits = |cap: &u64| {
            commonest
                .iter()
                .map(|&word| count(word).min(*cap))
                .sum::<u64>()
                <= MOST_OCCURRENCES
        };
        let cap = CAP_EXPONENTS
            .map(|power| 1 << power)
            .take_while(fits)
            .last()
            .unwrap_or(1 << CAP_EXPONENTS.start());
        let mut words = vec![NOT_SAMPLED; index.vocabulary()];
        for (number, &word) in (0..).zip(&commonest) {
            let chance = (u64::from(u32::MAX) * cap / count(word).max(cap)) as u32;
            words[word as usize] = WordSampling { number, chance };
        }
        Self {
            words,
            chosen: commonest.len() as u32,
        }
    }

    /// That of the word with this id in the index, or of one that the index lacks.
    #[inline]
    pub fn sampling(&self, id: Option<u32>) -> WordSampling {
        id.map_or(NOT_SAMPLED, |id| self.words[id as usize])
    }

    /// Adds up the pairs that `pairs_of` finds for each bucket, and adds the counts to a stored file.
    pub fn write_counts(
        self,
        pairs_of: impl Fn(usize) -> Result<Vec<Array<u32>>> + Sync,
        writer: &Writer,
    ) -> Result<NeighbourMatrix> {
        let bucket = |bucket: u32| {
            let mut pairs = Vec::new();
            for some in pairs_of(bucket as usize)? {
                pairs.extend_from_slice(&some);
            }
            pairs.sort_unstable();
            let words = WORDS_PER_BUCKET.min(self.chosen - bucket * WORDS_PER_BUCKET);
            let mut rows = vec![Vec::new(); words as usize];
            for same in pairs.chunk_by(|a, b| a == b) {
                rows[same[0] as usize / CONTEXTS]
                    .push((same[0] % CONTEXTS as u32, same.len() as f32));
            }
            rows.iter_mut().for_each(Vec::shrink_to_fit);
            Ok(rows)
        };
        let buckets: Vec<_> = (0..self.chosen.div_ceil(WORDS_PER_BUCKET))
            .into_par_iter()
            .map(bucket)
            .collect::<Result<_>>()?;
        let rows: Vec<Sparse> = buckets.into_iter().flatten().collect();

        let mut counts = Vec::new();
        let mut starts = vec![0];
        for row in &rows {
            counts.extend(
                row.iter()
                    .map(|&(context, count)| [context as u16, count as u16]),
            );
            starts.push(counts.len() as u32);
        }
        writer.put(COUNTS, &counts)?;
        writer.put(STARTS, &starts)?;
        Ok(NeighbourMatrix {
            numbers: self.words.iter().map(|word| word.number).collect(),
            rows,
        })
    }
}

/// The counts of neighbours, in the form from which the vectors are made.
pub struct NeighbourMatrix {
    numbers: Vec<u32>,
    rows: Vec<Sparse>,
}

impl NeighbourMatrix {
    /// Reduces each word's counts to a vector.
    pub fn into_vectors(self) -> WordVectors {
        WordVectors {
            numbers: self.numbers,
            vectors: vectors_from_counts(self.rows),
        }
    }
}

/// How often each of the commonest words was seen with each context.
pub struct NeighbourCounts {
    /// By word id, the position of its row, or a number beyond the last.
    numbers: Array<u32>,
    starts: Array<u32>,
    counts: Array<[u16; 2]>,
}

impl NeighbourCounts {
    /// Reads them from a file that has both the counts and the vectors.
    pub fn read(stored: &Stored) -> Result<Self> {
        Ok(Self {
            numbers: stored.array(NUMBERS)?,
            starts: stored.array(STARTS)?,
            counts: stored.array(COUNTS)?,
        })
    }

    /// The contexts of a word, each below [`CONTEXTS`] and with its count.
    pub fn of(&self, word: u32) -> &[[u16; 2]] {
        match self.starts.get(self.numbers[word as usize] as usize..) {
            Some(&[start, end, ..]) => &self.counts[start as usize..end as usize],
            _ => &[],
        }
    }
}

impl Default for NeighbourPairs {
    fn default() -> Self {
        Self([const { Vec::new() }; BUCKETS])
    }
}

impl NeighbourPairs {
    /// Samples the word at `place`: the word on each side of it, and the nearest other content
    /// words.
    #[inline]
    pub fn offer(
        &mut self,
        WordSampling { number, chance }: WordSampling,
        sentence: &Sentence,
        place: usize,
        hash: impl Fn(&Word) -> u32,
    ) {
        let words = sentence.words;
        if number == NO_VECTOR || mix(sentence.priority ^ place as u64) as u32 > chance {
            return;
        }
        let before = words[..place].iter().rev();
        let after = words[place + 1..].iter();
        let left = before
            .clone()
            .next()
            .filter(|word| words[place].continues || word.end == words[place].start);
        let right = after
            .clone()
            .next()
            .filter(|word| word.continues || word.start == words[place].end);
        let is_content = |word: &&Word| word.role == Role::Content;
        let near = before
            .take(WINDOW)
            .skip(1)
            .filter(is_content)
            .take(1)
            .chain(after.take(WINDOW).skip(1).filter(is_content).take(1));
        let contexts = [
            (left.map_or(0, &hash), LEFT),
            (right.map_or(0, &hash), RIGHT),
        ]
        .into_iter()
        .chain(near.map(|word| (hash(word), NEAR)));
        for (neighbour, side) in contexts {
            let context = mix(u64::from(neighbour) << 2 | side) as u32 % CONTEXTS as u32;
            let pair = number % WORDS_PER_BUCKET * CONTEXTS as u32 + context;
            self.0[(number / WORDS_PER_BUCKET) as usize].push(pair);
        }
    }

    /// Adds them to a stored file.
    pub fn write(&self, writer: &Writer) -> Result<()> {
        let mut buckets = self.0.iter().enumerate();
        buckets.try_for_each(|(bucket, pairs)| writer.put(&format!("{bucket}/neighbours"), pairs))
    }

    /// Reads one bucket of what [`write`](Self::write) added.
    pub fn read(stored: &Stored, bucket: usize) -> Result<Array<u32>> {
        stored.array(&format!("{bucket}/neighbours"))
    }
}
