//! What is counted of each word and n-gram, and its encoding in a sorted run. `sort.rs` makes
//! tallies, a merge adds them up, and the index keeps them for the statistics.

use std::ops::AddAssign;

use bytemuck::{Pod, Zeroable};
use medphrase_store::varint;

/// What is counted of a word or an n-gram. Each field is a sum over documents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Tally {
    /// How often it occurs.
    pub occurrences: i64,
    /// Its document frequency: how many documents hold it.
    pub documents: i64,
    /// Occurrences right after another word, with no stop word or punctuation between.
    pub preceded: i64,
    /// Occurrences right before another word, with no stop word or punctuation between.
    pub followed: i64,
    /// Occurrences of all its words but the first, in the documents that hold it.
    pub suffixes: i64,
    /// Occurrences of all its words but the last, in the documents that hold it.
    pub prefixes: i64,
}

impl AddAssign for Tally {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.occurrences += other.occurrences;
        self.documents += other.documents;
        self.preceded += other.preceded;
        self.followed += other.followed;
        self.suffixes += other.suffixes;
        self.prefixes += other.prefixes;
    }
}

/// Four flags that open a stored tally. Most n-grams occur once, and then need little else.
const ONCE: u8 = 1;
const PRECEDED: u8 = 2;
const FOLLOWED: u8 = 4;
const PARTS_RECUR: u8 = 8;
const FLAG_BITS: u32 = 4;
/// Without [`ONCE`], [`PARTS_RECUR`] stands for an n-gram that occurs once and whose parts' counts share a byte. The
/// other flags then say how many bytes hold the six fields: a varint each, none since all are 0, or half a byte each.
const VARINTS: u8 = 0;
const ZEROS: u8 = 2;
const NIBBLES: u8 = 4;
const NIBBLE: i64 = 0xf;

#[inline(always)]
fn two_nibbles(high: i64, low: i64) -> u8 {
    (high << 4 | low) as u8
}

#[inline(always)]
fn take_nibbles(bytes: &mut &[u8]) -> [i64; 2] {
    let byte = i64::from(bytes.split_off_first().copied().unwrap_or(0));
    [byte >> 4, byte & NIBBLE]
}

/// Maps 0, -1, 1, -2 to 0, 1, 2, 3, so that a small number of either sign makes a short varint.
#[inline(always)]
fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63) as u64
}

#[inline(always)]
fn unzigzag(code: u64) -> i64 {
    (code >> 1) as i64 ^ -((code & 1) as i64)
}

impl Tally {
    #[inline]
    pub(crate) fn times(self, sign: i64) -> Self {
        bytemuck::cast(bytemuck::cast::<Self, [i64; 6]>(self).map(|field| field * sign))
    }

    /// Appends the tally, with `mark` in the four spare bits of its first byte.
    #[inline(always)]
    pub(crate) fn encode(&self, mark: u8, bytes: &mut Vec<u8>) {
        let neighbours_fit_flags = (self.preceded | self.followed) & !1 == 0;
        let is_once = self.occurrences == 1 && self.documents == 1 && neighbours_fit_flags;
        let fields: &[i64; 6] = bytemuck::cast_ref(self);
        let all_bits = fields.iter().fold(0, |bits, field| bits | field);
        let is_small = all_bits & !NIBBLE == 0;
        let first = mark << FLAG_BITS;
        let put_varints = |bytes: &mut Vec<u8>, flags: u8, fields: &[i64]| {
            bytes.push(first | flags);
            fields
                .iter()
                .for_each(|&field| varint::put(bytes, zigzag(field)));
        };
        let neighbours = (self.preceded as u8).wrapping_mul(PRECEDED)
            | (self.followed as u8).wrapping_mul(FOLLOWED);
        let parts = two_nibbles(self.suffixes & NIBBLE, self.prefixes & NIBBLE);
        match (is_once, is_small) {
            (true, _) if (self.suffixes, self.prefixes) == (1, 1) => {
                bytes.push(first | ONCE | neighbours)
            }
            (true, true) => bytes.extend_from_slice(&[first | PARTS_RECUR | neighbours, parts]),
            (true, false) => put_varints(bytes, ONCE | PARTS_RECUR | neighbours, &fields[4..]),
            (false, true) if all_bits == 0 => bytes.push(first | ZEROS),
            (false, true) => bytes.extend_from_slice(&[
                first | NIBBLES,
                two_nibbles(self.occurrences, self.documents),
                two_nibbles(self.preceded, self.followed),
                parts,
            ]),
            (false, false) => put_varints(bytes, VARINTS, fields),
        }
    }

    /// Takes a mark and a tally from the front, or nothing at the end.
    #[inline(always)]
    pub(crate) fn decode(bytes: &mut &[u8]) -> Option<(u8, Self)> {
        let first = *bytes.split_off_first()?;
        let field = |bytes: &mut &[u8]| unzigzag(varint::take(bytes));
        let has = |flag| first & flag != 0;
        let tally = if has(ONCE | PARTS_RECUR) {
            let [suffixes, prefixes] = match (has(ONCE), has(PARTS_RECUR)) {
                (true, false) => [1, 1],
                (true, true) => [field(bytes), field(bytes)],
                (false, _) => take_nibbles(bytes),
            };
            Self {
                occurrences: 1,
                documents: 1,
                preceded: has(PRECEDED).into(),
                followed: has(FOLLOWED).into(),
                suffixes,
                prefixes,
            }
        } else if has(ZEROS) {
            Self::default()
        } else if has(NIBBLES) {
            bytemuck::cast(std::array::from_fn::<_, 3, _>(|_| take_nibbles(bytes)))
        } else {
            bytemuck::cast(std::array::from_fn::<_, 6, _>(|_| field(bytes)))
        };
        Some((first >> FLAG_BITS, tally))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_tally_reads_back() {
        const VALUES: [i64; 6] = [0, 1, 2, 15, 16, -1];
        for code in 0..VALUES.len().pow(6) {
            let value = |field: usize| VALUES[code / VALUES.len().pow(field as u32) % VALUES.len()];
            let tally: Tally = bytemuck::cast(std::array::from_fn::<_, 6, _>(value));
            let mut bytes = Vec::new();
            tally.encode(9, &mut bytes);
            let mut rest = &bytes[..];
            assert_eq!(Tally::decode(&mut rest), Some((9, tally)));
            assert!(rest.is_empty());
        }
    }
}
