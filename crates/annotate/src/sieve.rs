//! A Bloom filter of the terms' keys and of their beginnings, which rules out most series of words with one read.
//!
//! It is built afresh for each command, so it is made to be quick to build. It hashes a key loosely, without the marks
//! that join its parts and without that of an acronym. So `pi3k/akt` passes where the lexicon has `pi3k akt`, and the
//! other way round, and `vocabulary` decides.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use medphrase_text::ACRONYM_S;

/// 2⁶⁴ divided by the golden ratio, which spreads the hashes over their high bits.
const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// The hash of the beginning of a key. It is a polynomial in the bytes, so a whole word can be added in one step.
#[derive(Clone, Copy, Default)]
pub(crate) struct LooseHash(u64);

/// What one word does to a [`LooseHash`].
#[derive(Clone, Copy)]
pub(crate) struct WordStep {
    factor: u64,
    addend: u64,
}

/// Calls `visit` with each byte that counts, and with a space after each part of the key.
#[inline]
fn for_each_byte(key: &str, mut visit: impl FnMut(u8)) {
    let mut is_in_part = false;
    for byte in key.bytes() {
        match byte {
            b' ' | b'/' | b'(' | b')' | b':' | b';' | b'*' if is_in_part => {
                visit(b' ');
                is_in_part = false;
            }
            b' ' | b'/' | b'(' | b')' | b':' | b';' | b'*' | b'.' => {}
            _ if byte == ACRONYM_S as u8 => {}
            _ => {
                visit(byte);
                is_in_part = true;
            }
        }
    }
    if is_in_part {
        visit(b' ');
    }
}

impl LooseHash {
    fn with_byte(self, byte: u8) -> Self {
        Self(self.0.wrapping_add(byte.into()).wrapping_mul(FACTOR))
    }

    #[inline]
    pub fn with_word(self, word: WordStep) -> Self {
        Self(self.0.wrapping_mul(word.factor).wrapping_add(word.addend))
    }
}

impl WordStep {
    pub fn of(key: &str) -> Self {
        let mut factor = 1u64;
        let mut hash = LooseHash::default();
        for_each_byte(key, |byte| {
            factor = factor.wrapping_mul(FACTOR);
            hash = hash.with_byte(byte);
        });
        Self {
            factor,
            addend: hash.0,
        }
    }
}

/// What the sieve says of some words. It may err only towards `true`.
#[derive(Clone, Copy)]
pub(crate) struct Chances {
    pub is_term: bool,
    pub begins_term: bool,
}

pub(crate) struct Sieve(Vec<AtomicU64>);

impl Sieve {
    /// With a word of 64 bits for each term, about one test in a hundred errs.
    pub fn for_terms(count: u64) -> Self {
        Self((0..count.max(1024)).map(|_| AtomicU64::new(0)).collect())
    }

    /// A hash's word, with the bits that stand for a whole key and those that stand for a beginning.
    #[inline]
    fn slot(&self, hash: LooseHash) -> (&AtomicU64, [u64; 2]) {
        let mixed = (hash.0 ^ hash.0 >> 32).wrapping_mul(FACTOR);
        let place = ((u128::from(mixed) * self.0.len() as u128) >> 64) as usize;
        let bit = |shift: u32| 1u64 << (hash.0 >> shift & 63);
        (
            &self.0[place],
            [bit(58) | bit(52) | bit(46), bit(40) | bit(34) | bit(28)],
        )
    }

    pub fn add(&self, key: &str) {
        let set = |hash, kind: usize| {
            let (word, bits) = self.slot(hash);
            // Sorted keys share their beginnings, and reading is much cheaper than an atomic write.
            if word.load(Relaxed) & bits[kind] != bits[kind] {
                word.fetch_or(bits[kind], Relaxed);
            }
        };
        let mut hash = LooseHash::default();
        let mut is_after_part = false;
        for_each_byte(key, |byte| {
            if is_after_part {
                set(hash, 1);
            }
            hash = hash.with_byte(byte);
            is_after_part = byte == b' ';
        });
        set(hash, 0);
    }

    #[inline]
    pub fn test(&self, hash: LooseHash) -> Chances {
        let (word, bits) = self.slot(hash);
        let word = word.load(Relaxed);
        let [is_term, begins_term] = bits.map(|bits| word & bits == bits);
        Chances {
            is_term,
            begins_term,
        }
    }
}
