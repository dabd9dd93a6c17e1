//! Patterns: the ways in which a phrase can resemble a known term, each as a hash that both would
//! share. Known terms are filed under their patterns, and a candidate looks up its own.
//!
//! For example, `acute renal failure` is filed under `Ends` of `renal failure`, so the candidate
//! `renal failure` finds that a longer known term ends with it.

use medphrase_candidates::{FOLDS, mix};
use medphrase_text::{ACRONYM_S, CONNECTORS, parted_key};
use xxhash_rust::xxh3::xxh3_64;

/// A word's ending is this many of its last bytes.
const ENDING_BYTES: usize = 4;
/// Its stem is this many of its first bytes.
const STEM_BYTES: usize = 5;

// Odd multipliers that spread the bits of a hash.
const KIND_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
const WORD_MULTIPLIER: u64 = 0x2545_f491_4f6c_dd1d;
const LETTER_MULTIPLIER: u64 = 0x100_0000_01b3;

/// A kind of resemblance. Its position in this list is part of its hashes.
#[derive(Clone, Copy)]
pub enum Pattern {
    /// The term is of this family.
    Family,
    /// It is just these words.
    Whole,
    /// It is longer, and begins with these words.
    Begins,
    /// It is longer, and ends with them.
    Ends,
    /// It holds them with other words on both sides.
    Holds,
    /// It is these words after one other.
    OtherFirst,
    /// It is these words before one other.
    OtherLast,
    /// It has this first and this last word.
    FirstAndLast,
    /// It holds these two words, anywhere.
    Pair,
    /// It is these words, in any order, and one more.
    OneMore,
    /// Its words begin with the same letters as these, in any order.
    Stems,
    /// Its first word ends in these letters.
    FirstEnding,
    /// Its last word does.
    LastEnding,
    /// Its first word has this ending, and it has this last word.
    EndingAndLast,
    /// It has this first word, and its last word has this ending.
    FirstAndEnding,
    /// Its letters, without the spaces, are these.
    Letters,
}

/// The hashes of one word.
#[derive(Clone, Copy)]
pub struct WordHashes {
    pub(crate) word: u64,
    /// What it adds to the hash of a family. A name such as `PI3K/Akt` adds what its parts would.
    family: u64,
    stem: u64,
    ending: u64,
    /// Whether it is a word such as `of`, which a family ignores.
    pub is_connector: bool,
}

impl WordHashes {
    /// Hashes a word, given as its key.
    pub fn of(key: &str) -> Self {
        // A lexicon in small letters writes `SARS` as it would the plural of `SAR`, so the two count as one here.
        let key = key.strip_suffix(ACRONYM_S).unwrap_or(key);
        let bytes = key.as_bytes();
        let word = xxh3_64(bytes);
        let of_parts = |parts: String| {
            let hashes = parts
                .split(' ')
                .map(|part| xxh3_64(part.trim_end_matches(ACRONYM_S).as_bytes()));
            hashes.fold(0, u64::wrapping_add)
        };
        // All numbers end alike, so that `type 7` learns from `type 2`.
        let ending = if bytes.last().is_some_and(u8::is_ascii_digit) {
            b"0"
        } else {
            &bytes[bytes.len().saturating_sub(ENDING_BYTES)..]
        };
        let stem = xxh3_64(&bytes[..bytes.len().min(STEM_BYTES)]);
        let is_connector = CONNECTORS.contains(&key);
        Self {
            word,
            family: parted_key(key).map_or(word, of_parts),
            stem,
            ending: xxh3_64(ending),
            is_connector,
        }
    }
}

impl Pattern {
    #[inline]
    fn of_hash(self, hash: u64) -> u64 {
        mix(hash ^ (self as u64).wrapping_mul(KIND_MULTIPLIER))
    }

    /// The pattern with these words in this order.
    #[inline]
    pub fn of(self, words: &[WordHashes]) -> u64 {
        self.of_hash(words.iter().fold(0, |hash: u64, word| {
            hash.rotate_left(23).wrapping_mul(WORD_MULTIPLIER) ^ word.word
        }))
    }
}

/// A phrase or a term of at least one word.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a [WordHashes]);

impl Words<'_> {
    fn content(self) -> impl Iterator<Item = WordHashes> + Clone {
        self.0.iter().copied().filter(|word| !word.is_connector)
    }

    /// A hash that ignores order and connectors, and so is shared by a term's inversions and
    /// rewordings.
    #[inline]
    pub fn family(self) -> u64 {
        self.content()
            .fold(0, |sum: u64, word| sum.wrapping_add(word.family))
    }

    /// The same hash, cut to the size that entries store.
    pub fn family_id(self) -> u32 {
        mix(self.family()) as u32
    }

    /// Its fold. A family is never split among folds.
    pub fn fold(self, seed: u64) -> usize {
        (mix(self.family() ^ mix(!seed)) % FOLDS as u64) as usize
    }

    /// Its first word.
    #[inline]
    pub fn first(self) -> WordHashes {
        self.0[0]
    }

    /// Its last word.
    #[inline]
    pub fn last(self) -> WordHashes {
        self.0[self.0.len() - 1]
    }

    /// Its [`Pattern::FirstAndLast`].
    #[inline]
    pub fn first_and_last(self) -> u64 {
        Pattern::FirstAndLast.of(&[self.first(), self.last()])
    }

    /// Its [`Pattern::Family`].
    pub fn of_family(self) -> u64 {
        Pattern::Family.of_hash(self.family())
    }

    /// Its [`Pattern::OneMore`].
    #[inline]
    pub fn one_more(self) -> u64 {
        Pattern::OneMore.of_hash(self.family())
    }

    /// For each word that is no connector: its place, and its frame, which is the pattern that the
    /// other words make in any order.
    #[inline]
    pub fn frames(self) -> impl Iterator<Item = (usize, u64)> {
        let family = self.family();
        let content = self
            .0
            .iter()
            .enumerate()
            .filter(|(_, word)| !word.is_connector);
        content.map(move |(place, word)| {
            (
                place,
                Pattern::OneMore.of_hash(family.wrapping_sub(word.family)),
            )
        })
    }

    /// Its [`Pattern::Stems`].
    #[inline]
    pub fn stems(self) -> u64 {
        Pattern::Stems.of_hash(
            self.content()
                .fold(0, |sum: u64, word| sum.wrapping_add(word.stem)),
        )
    }

    /// The patterns of the endings of its first word and of its last, and of each with the other
    /// word whole.
    #[inline]
    pub fn endings(self) -> [u64; 4] {
        let first = self.first();
        let last = self.last();
        [
            Pattern::FirstEnding.of_hash(first.ending),
            Pattern::LastEnding.of_hash(last.ending),
            Pattern::EndingAndLast.of_hash(first.ending ^ last.word.rotate_left(1)),
            Pattern::FirstAndEnding.of_hash(first.word ^ last.ending.rotate_left(1)),
        ]
    }

    /// The patterns of its end words for which the share of candidates that are known is evidence.
    #[inline]
    pub fn rated_by_end_word(self) -> [u64; 2] {
        [
            Pattern::Begins.of(&[self.first()]),
            Pattern::Ends.of(&[self.last()]),
        ]
    }

    /// The patterns of all but one end word for which that share is evidence.
    #[inline]
    pub fn rated_by_sibling(self) -> [u64; 2] {
        [
            Pattern::OtherFirst.of(&self.0[1..]),
            Pattern::OtherLast.of(&self.0[..self.0.len() - 1]),
        ]
    }

    /// The rated patterns that it is counted under. A single word looks them up, but the rates are those of phrases.
    pub fn rated(self) -> impl Iterator<Item = u64> + Clone {
        let patterns = self
            .rated_by_end_word()
            .into_iter()
            .chain(self.endings())
            .chain(self.rated_by_sibling());
        patterns.filter(move |_| self.0.len() > 1)
    }

    /// A [`Pattern::Pair`] for each two of its words that are no connectors.
    #[inline]
    pub fn pairs(self) -> impl Iterator<Item = u64> {
        let with_later = move |(place, one): (usize, WordHashes)| {
            self.content()
                .skip(place + 1)
                .map(move |other| pair(one, other))
        };
        self.content().enumerate().flat_map(with_later)
    }

    /// Calls `emit` with the patterns of a known term of two words or more, each with the place of
    /// the word that it leaves open, if any. A pattern that needs a word that is not `in_corpus`
    /// can match nothing, and is skipped.
    pub fn for_each_pattern(
        self,
        in_corpus: impl Fn(usize) -> bool,
        mut emit: impl FnMut(u64, Option<usize>),
    ) {
        let words = self.0;
        let length = self.0.len();
        for start in 0..length {
            for end in
                (start + 1..=length).take_while(|end| in_corpus(end - 1) && end - start < length)
            {
                let pattern = if start == 0 {
                    Pattern::Begins
                } else if end == length {
                    Pattern::Ends
                } else {
                    Pattern::Holds
                };
                emit(pattern.of(&words[start..end]), None);
            }
        }
        self.endings()
            .into_iter()
            .chain([self.first_and_last(), self.stems()])
            .for_each(|pattern| emit(pattern, None));
        if (1..length).all(&in_corpus) {
            emit(Pattern::OtherFirst.of(&words[1..]), Some(0));
        }
        if (0..length - 1).all(&in_corpus) {
            emit(
                Pattern::OtherLast.of(&words[..length - 1]),
                Some(length - 1),
            );
        }
        let present: Vec<WordHashes> = (0..length)
            .filter(|&place| in_corpus(place))
            .map(|place| words[place])
            .collect();
        Words(&present)
            .pairs()
            .for_each(|pattern| emit(pattern, None));
    }
}

/// The [`Pattern::Pair`] of two words.
#[inline]
pub fn pair(one: WordHashes, other: WordHashes) -> u64 {
    Pattern::Pair.of_hash(one.word.wrapping_add(other.word))
}

pub(crate) fn letters<'a>(words: impl Iterator<Item = &'a [u8]>) -> u64 {
    let is_letter =
        |byte: &u8| !matches!(byte, b'/' | b'(' | b')') && char::from(*byte) != ACRONYM_S;
    Pattern::Letters.of_hash(
        words
            .flatten()
            .copied()
            .filter(is_letter)
            .fold(0, |hash: u64, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(LETTER_MULTIPLIER)
            }),
    )
}
