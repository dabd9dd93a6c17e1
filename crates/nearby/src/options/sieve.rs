//! A set of words that answers "surely not" in one step. Most words that a phrase is compared with are not its own.

const BITS: u32 = 2048;

pub(super) struct Sieve([u64; (BITS / u64::BITS) as usize]);

impl Sieve {
    pub fn of(words: impl Iterator<Item = u32>) -> Self {
        let mut bits = [0; _];
        words.for_each(|word| bits[(word % BITS / u64::BITS) as usize] |= 1 << (word % u64::BITS));
        Self(bits)
    }

    #[inline]
    pub fn may_hold(&self, word: u32) -> bool {
        self.0[(word % BITS / u64::BITS) as usize] >> (word % u64::BITS) & 1 == 1
    }
}
