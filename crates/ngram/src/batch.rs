//! The words of a batch of records, laid out for counting.

use medphrase_ingest::Block;
use medphrase_text::{Dictionary, Interner, MAX_WORDS, Role, WordRule};

use crate::repeats::Repeats;

/// One word of a run, with what its document holds of the n-grams that start there.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    /// The word's id, under three flags.
    bits: u32,
    /// For each length: how often the n-gram occurs in this document, and whether this is the occurrence
    /// that speaks for the document.
    local: [u8; MAX_WORDS],
}

const PRECEDED: u32 = 1 << 31;
const FOLLOWED: u32 = 1 << 30;
const CONNECTOR: u32 = 1 << 29;
const SPEAKS: u8 = 0x80;
/// A local count that is too large for its seven bits, and is in `Batch::large_counts`.
const LARGE: u8 = 0x7f;

impl Position {
    #[inline]
    pub fn word(self) -> u32 {
        self.bits & (CONNECTOR - 1)
    }

    #[inline]
    pub fn is_preceded(self) -> bool {
        self.bits & PRECEDED != 0
    }

    #[inline]
    pub fn is_followed(self) -> bool {
        self.bits & FOLLOWED != 0
    }

    #[inline]
    pub fn is_connector(self) -> bool {
        self.bits & CONNECTOR != 0
    }
}

pub(crate) struct Batch {
    pub max_words: usize,
    pub positions: Vec<Position>,
    /// All words, stop words included.
    pub words: u64,
    /// By length, places with their counts, in the order of the places.
    large_counts: [Vec<(u32, u32)>; MAX_WORDS],
    vocabulary: Interner,
}

impl Batch {
    pub fn new(max_words: usize, tokens: usize) -> Self {
        // Capacity that is never touched costs no memory, and spares a copy.
        let positions = Vec::with_capacity(tokens);
        Self {
            max_words,
            positions,
            words: 0,
            large_counts: Default::default(),
            vocabulary: Interner::default(),
        }
    }

    /// Adds the records at these positions in the block.
    pub fn add(&mut self, block: &Block, records: impl Iterator<Item = u32>, rule: &WordRule) {
        const UNSEEN: u32 = u32::MAX;
        let mut reader = rule.reader(&block.text.dictionary);
        let (mut words, mut ids, mut repeats) = (Vec::new(), Vec::new(), Repeats::default());
        for record in records {
            let start = self.positions.len();
            for sentence in block.records[record as usize].sentences() {
                reader.read(block.text.sentence(sentence), &mut words);
                ids.resize(reader.keys().len(), UNSEEN);
                self.words += words.len() as u64;
                for (index, word) in words.iter().enumerate().filter(|(_, word)| word.role != Role::Stop) {
                    let id = &mut ids[word.key as usize];
                    if *id == UNSEEN {
                        *id = self.vocabulary.intern(reader.keys().get(word.key));
                    }
                    let flags = (u32::from(word.continues) * PRECEDED)
                        | (u32::from(words.get(index + 1).is_some_and(|next| next.continues)) * FOLLOWED)
                        | (u32::from(word.role == Role::Connector) * CONNECTOR);
                    self.positions.push(Position { bits: *id | flags, local: [SPEAKS | 1; MAX_WORDS] });
                }
            }
            let earlier = self.large_counts.each_ref().map(Vec::len);
            repeats.mark(self, start);
            self.large_counts
                .iter_mut()
                .zip(earlier)
                .for_each(|(large, earlier)| large[earlier..].sort_unstable());
        }
    }

    /// How often the n-gram of `length` words at `at` occurs in its document.
    #[inline]
    pub fn local_count(&self, at: u32, length: usize) -> u32 {
        match self.positions[at as usize].local[length - 1] & !SPEAKS {
            LARGE => {
                let large = &self.large_counts[length - 1];
                large[large.partition_point(|&(place, _)| place < at)].1
            }
            count => count.into(),
        }
    }

    /// Whether it occurs there more than once.
    #[inline]
    pub fn recurs(&self, at: u32, length: usize) -> bool {
        self.positions[at as usize].local[length - 1] & !SPEAKS > 1
    }

    /// Whether this occurrence is the one that counts its document.
    #[inline]
    pub fn speaks(&self, at: u32, length: usize) -> bool {
        self.positions[at as usize].local[length - 1] & SPEAKS != 0
    }

    /// Whether the words at `at` make a phrase, or one word. No phrase has a connector at either end.
    #[inline]
    pub fn counts(&self, at: u32, length: usize) -> bool {
        let ends = self.positions[at as usize].bits | self.positions[at as usize + length - 1].bits;
        length == 1 || ends & CONNECTOR == 0
    }

    #[inline]
    pub fn set_local(&mut self, at: u32, length: usize, count: u32, speaks: bool) {
        if count >= LARGE.into() {
            self.large_counts[length - 1].push((at, count));
        }
        self.positions[at as usize].local[length - 1] =
            count.min(LARGE.into()) as u8 | (u8::from(speaks) * SPEAKS);
    }

    /// Gives the words new ids, in the order of their bytes, and returns them in that order.
    pub fn sort_vocabulary(&mut self) -> Dictionary {
        let unsorted = std::mem::take(&mut self.vocabulary).into_dictionary();
        let mut order: Vec<(&str, u32)> = unsorted.iter().zip(0..).collect();
        order.sort_unstable();
        let (mut sorted, mut new_ids) = (Dictionary::default(), vec![0; order.len()]);
        for (word, old_id) in order {
            new_ids[old_id as usize] = sorted.push(word);
        }
        for position in &mut self.positions {
            position.bits ^= position.word() ^ new_ids[position.word() as usize];
        }
        sorted
    }
}
