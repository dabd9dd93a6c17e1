/// A set of small numbers with a bit for each, which a scan tests several times faster than a compressed one.
#[derive(Clone, Debug, Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    /// Whether it holds a number.
    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.0.get(number as usize / 64).is_some_and(|bits| bits >> (number % 64) & 1 == 1)
    }
}

impl FromIterator<u32> for Bits {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut bits = Vec::new();
        for number in numbers {
            if bits.len() <= number as usize / 64 {
                bits.resize(number as usize / 64 + 1, 0);
            }
            bits[number as usize / 64] |= 1 << (number % 64);
        }
        Self(bits)
    }
}
