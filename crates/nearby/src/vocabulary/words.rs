//! What the linker knows of each word of the names and of the linked phrases.

use bytemuck::{Pod, Zeroable};
use medphrase_candidates::mix;
use medphrase_index::Index;
use medphrase_store::{Budget, Result, Scratch};
use medphrase_text::Dictionary;
use medphrase_vectors::{DIMENSIONS, WordVectors};
use rayon::prelude::*;

use super::wording::hash_of_word;
use crate::lists::NONE;

/// The runs of three letters in some words, as a set of 256 hashes.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Trigrams([u64; 4]);

impl Trigrams {
    fn of(word: &str) -> Self {
        let mut set = Self::default();
        let mut latest = u64::from(b' ');
        for letter in word.bytes().chain([b' ']) {
            latest = (latest << u8::BITS | u64::from(letter)) & 0xff_ffff;
            let bit = mix(latest) as u8;
            set.0[usize::from(bit / 64)] |= 1 << (bit % 64);
        }
        set
    }

    /// Dice's coefficient: from 0 for nothing in common to 1 for the same.
    pub fn likeness(self, other: Self) -> f32 {
        let pairs = self.0.into_iter().zip(other.0);
        let shared: u32 = pairs.clone().map(|(a, b)| (a & b).count_ones()).sum();
        let total: u32 = pairs.map(|(a, b)| a.count_ones() + b.count_ones()).sum();
        2.0 * shared as f32 / total.max(1) as f32
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Facts {
    hash: u32,
    /// Its id in the index, or [`NONE`].
    in_corpus: u32,
    weight: f32,
    is_code: u16,
    /// The bytes of its spelling.
    length: u16,
}

pub(crate) struct Words<'a> {
    spellings: Dictionary,
    /// This many words, from the first, are in some name.
    in_names: u32,
    facts: Scratch<Facts>,
    trigrams: Scratch<Trigrams>,
    vectors: &'a WordVectors,
}

impl<'a> Words<'a> {
    pub fn new(
        spellings: Dictionary,
        in_names: u32,
        corpus: (&Index, u64),
        vectors: &'a WordVectors,
        budget: Budget,
    ) -> Result<Self> {
        let (index, records) = corpus;
        let mut facts = Scratch::<Facts>::zeroed(spellings.len(), budget)?;
        let mut trigrams = Scratch::<Trigrams>::zeroed(spellings.len(), budget)?;
        let slots = facts.par_iter_mut().zip(trigrams.par_iter_mut());
        slots.enumerate().for_each(|(word, (facts, trigrams))| {
            let spelling = spellings.get(word as u32);
            let in_corpus = index.word_id(spelling);
            let documents = in_corpus.map_or(0, |id| index.word_counts(id).tally.documents);
            *trigrams = Trigrams::of(spelling);
            *facts = Facts {
                hash: hash_of_word(spelling),
                in_corpus: in_corpus.unwrap_or(NONE),
                weight: rarity(documents as f32, records as f32),
                is_code: u16::from(spelling.len() <= 2 || spelling.contains(char::is_numeric)),
                length: spelling.len().try_into().unwrap_or(u16::MAX),
            };
        });
        Ok(Self {
            spellings,
            in_names,
            facts,
            trigrams,
            vectors,
        })
    }

    pub fn in_names(&self) -> u32 {
        self.in_names
    }

    pub fn spelling(&self, word: u32) -> &str {
        self.spellings.get(word)
    }

    /// The length of its spelling, which is found here without a second cache miss.
    pub fn length(&self, word: u32) -> usize {
        self.facts[word as usize].length.into()
    }

    /// Some words, with a space between them.
    pub fn spell(&self, words: impl Iterator<Item = u32>) -> String {
        Vec::from_iter(words.map(|word| self.spelling(word))).join(" ")
    }

    #[inline]
    pub fn hash(&self, word: u32) -> u32 {
        self.facts[word as usize].hash
    }

    /// The bag of some words, as a [`Wording`](super::Wording) has it.
    #[inline]
    pub fn bag(&self, words: impl Iterator<Item = u32>) -> u32 {
        words.fold(0, |bag, word| bag.wrapping_add(self.hash(word)))
    }

    /// How much it tells, up to 1. This goes by the corpus, since counts in the lexicon would give a hidden name away.
    #[inline]
    pub fn weight(&self, word: u32) -> f32 {
        self.facts[word as usize].weight
    }

    /// Whether it is a number, a symbol or a letter or two. Such words tell siblings apart.
    pub fn is_code(&self, word: u32) -> bool {
        self.facts[word as usize].is_code != 0
    }

    /// Its id in the index.
    #[inline]
    pub fn in_corpus(&self, word: u32) -> Option<u32> {
        Some(self.facts[word as usize].in_corpus).filter(|&id| id != NONE)
    }

    pub fn trigrams(&self, words: impl Iterator<Item = u32>) -> Trigrams {
        words.fold(Trigrams::default(), |set, word| {
            Trigrams(std::array::from_fn(|at| {
                set.0[at] | self.trigrams[word as usize].0[at]
            }))
        })
    }

    pub fn vector(&self, word: u32) -> Option<&'a medphrase_vectors::Vector> {
        self.vectors.get(self.in_corpus(word)?)
    }

    /// The direction of the weighted sum of some words' vectors, unless none of them has one.
    pub fn meaning(&self, words: impl Iterator<Item = u32>) -> Option<Meaning> {
        let mut sum = [0.0; DIMENSIONS];
        let mut has_any = false;
        for word in words {
            let Some(vector) = self.vector(word) else {
                continue;
            };
            let weight = self.weight(word);
            sum.iter_mut()
                .zip(vector)
                .for_each(|(sum, &value)| *sum += weight * f32::from(value));
            has_any = true;
        }
        has_any.then(|| Meaning {
            length: dot(&sum, &sum).sqrt(),
            sum,
        })
    }
}

/// The vector of some words together.
pub(crate) struct Meaning {
    sum: [f32; DIMENSIONS],
    length: f32,
}

impl Meaning {
    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.sum, &other.sum) / (self.length * other.length).max(f32::MIN_POSITIVE)
    }
}

/// Eight running sums let the compiler use vector instructions, and keep the order of additions fixed.
fn dot(one: &[f32; DIMENSIONS], other: &[f32; DIMENSIONS]) -> f32 {
    let mut sums = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        (0..8).for_each(|lane| sums[lane] += one[lane] * other[lane]);
    }
    sums.iter().sum()
}

/// The inverse document frequency, scaled to reach 1 for what is all but absent, whatever the size of the corpus.
pub(crate) fn rarity(documents: f32, records: f32) -> f32 {
    const LEAST: f32 = 0.05;
    /// Anything rarer than one record in this many tells as much as can be told.
    const RAREST_ONE_IN: f32 = 50_000.0;
    let one_in = (records + 1.0) / (documents + 1.0);
    (one_in.ln() / RAREST_ONE_IN.min(records + 2.0).ln()).clamp(LEAST, 1.0)
}
