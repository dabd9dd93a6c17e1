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
#[derive(Clone, Copy, Default)]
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

    /// What adds keys, on one thread. They are all in once it is dropped.
    pub fn filler(&self) -> Filler<'_> {
        Filler {
            sieve: self,
            pending: Vec::new(),
        }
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

/// Adds keys to a sieve. It gathers some hundreds of writes, so that their cache misses overlap.
pub(crate) struct Filler<'a> {
    sieve: &'a Sieve,
    pending: Vec<(&'a AtomicU64, u64)>,
}

impl Filler<'_> {
    pub fn add(&mut self, key: &str) {
        const WRITES_AT_ONCE: usize = 256;
        let mut hash = LooseHash::default();
        let mut is_after_part = false;
        for_each_byte(key, |byte| {
            if is_after_part {
                let (word, [_, beginning]) = self.sieve.slot(hash);
                self.pending.push((word, beginning));
            }
            hash = hash.with_byte(byte);
            is_after_part = byte == b' ';
        });
        let (word, [whole, _]) = self.sieve.slot(hash);
        self.pending.push((word, whole));
        if self.pending.len() >= WRITES_AT_ONCE {
            self.write();
        }
    }

    fn write(&mut self) {
        // Plain reads do not wait for each other, as atomic writes do. They also show which writes are needless.
        self.pending
            .iter_mut()
            .for_each(|(word, bits)| *bits &= !word.load(Relaxed));
        for (word, bits) in self.pending.drain(..).filter(|&(_, bits)| bits != 0) {
            word.fetch_or(bits, Relaxed);
        }
    }
}

impl Drop for Filler<'_> {
    fn drop(&mut self) {
        self.write();
    }
}
