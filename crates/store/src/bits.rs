//! Uncompressed sets of ids.
//!
//! A caller collects the ids of some words or rows into [`Bits`], and a scan then tests each id
//! that it meets. [`Numbering`] also gives each member a dense number: in the set {3, 8, 70}, 70 is
//! number 2.

/// How many numbers one `u64` of a set stands for.
const WORD_BITS: u32 = u64::BITS;

/// A set of small numbers with a bit for each, which a scan tests several times faster than a
/// compressed one.
#[derive(Clone, Debug, Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    /// Whether it holds a number.
    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.0
            .get(number as usize / WORD_BITS as usize)
            .is_some_and(|bits| bits >> (number % WORD_BITS) & 1 == 1)
    }
}

impl FromIterator<u32> for Bits {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut bits = Self::default();
        bits.extend(numbers);
        bits
    }
}

impl Extend<u32> for Bits {
    fn extend<I: IntoIterator<Item = u32>>(&mut self, numbers: I) {
        let bits = &mut self.0;
        for number in numbers {
            if bits.len() <= number as usize / WORD_BITS as usize {
                bits.resize(number as usize / WORD_BITS as usize + 1, 0);
            }
            bits[number as usize / WORD_BITS as usize] |= 1 << (number % WORD_BITS);
        }
    }
}

/// A set that also numbers its members from 0, in rising order, with two bits for each number.
pub struct Numbering(Vec<(u64, u32)>);

impl Numbering {
    /// Says that a number will soon be asked for.
    #[inline]
    pub fn prefetch(&self, number: u32) {
        let place = number as usize / WORD_BITS as usize;
        crate::cache::prefetch(self.0.as_ptr().wrapping_add(place));
    }

    /// How many members are below a number, if it is one.
    #[inline]
    pub fn get(&self, number: u32) -> Option<u32> {
        let (bits, before) = *self.0.get(number as usize / WORD_BITS as usize)?;
        let own = 1 << (number % WORD_BITS);
        (bits & own != 0).then(|| before + (bits & (own - 1)).count_ones())
    }
}

impl From<Bits> for Numbering {
    fn from(Bits(words): Bits) -> Self {
        let with_count = |total: &mut u32, bits: u64| {
            let before = *total;
            *total += bits.count_ones();
            Some((bits, before))
        };
        Self(words.into_iter().scan(0, with_count).collect())
    }
}
