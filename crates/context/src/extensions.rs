//! The longer phrases that a row's sampled occurrences are part of. They give the table of
//! evidence some columns, and tell whether a known term is a mere fragment.
//!
//! In `congestive heart failure`, a word extends `heart failure` directly on the left. In
//! `signs of heart failure`, a connector and a word extend it.

use bytemuck::{Pod, Zeroable};

use crate::occurrence::Occurrence;

/// A phrase with less [`freedom`](Extensions::freedom) than this is a fragment.
const LEAST_FREEDOM: f32 = 0.06;
/// With this many free occurrences imagined, three that agree prove little and thirty prove much.
const IMAGINED_FREE: f32 = 2.0;

/// How many occurrences are extended in each way on one side.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Side {
    /// By any word, with no connector between.
    pub direct: u8,
    /// By the commonest such word.
    pub commonest_direct: u8,
    /// By the commonest pair of a connector and a word.
    pub commonest_connected: u8,
    /// By something that no earlier occurrence had, or by nothing.
    pub new_or_none: u8,
}

/// How the sampled occurrences of a row are extended.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Extensions {
    /// The left side and the right.
    pub sides: [Side; 2],
    sampled: u8,
}

impl Extensions {
    /// `scaled` fits a count into a byte, and `hashes` is a buffer.
    pub(crate) fn of(
        sample: &[Occurrence],
        scaled: impl Fn(u32) -> u8,
        hashes: &mut Vec<(bool, u32)>,
    ) -> Self {
        let side = |side: usize| {
            hashes.clear();
            hashes.extend(sample.iter().filter_map(|one| one.extension(side)));
            hashes.sort_unstable_by_key(|&(_, hash)| hash);
            let mut new_or_none = (sample.len() - hashes.len()) as u32;
            let mut direct = 0;
            let mut commonest = [0; 2];
            for same in hashes.chunk_by(|a, b| a.1 == b.1) {
                let is_connected = same.iter().all(|&(is_connected, _)| is_connected);
                let most = &mut commonest[usize::from(is_connected)];
                *most = same.len().max(*most);
                new_or_none += 1;
                direct += if is_connected { 0 } else { same.len() as u32 };
            }
            Side {
                direct: scaled(direct),
                commonest_direct: scaled(commonest[0] as u32),
                commonest_connected: scaled(commonest[1] as u32),
                new_or_none: scaled(new_or_none),
            }
        };
        Self {
            sides: [0, 1].map(side),
            sampled: scaled(sample.len() as u32),
        }
    }

    /// How many occurrences were sampled, but at least one.
    #[inline]
    pub fn sampled(&self) -> f32 {
        self.sampled.max(1).into()
    }

    /// How many occurrences are part of the commonest longer phrase.
    fn most_bound(&self) -> f32 {
        let commonest = |side: &Side| side.commonest_direct.max(side.commonest_connected);
        commonest(&self.sides[0])
            .max(commonest(&self.sides[1]))
            .into()
    }

    /// How surely it is only a piece of one longer phrase, from 0 to 1.
    pub fn boundness(&self) -> f32 {
        self.most_bound() / (self.sampled() + IMAGINED_FREE)
    }

    /// The share of occurrences outside the commonest longer phrase, with one more imagined that is
    /// half free.
    pub fn freedom(&self) -> f32 {
        (self.sampled() - self.most_bound() + 0.5) / (self.sampled() + 1.0)
    }

    /// Whether it is nearly always a piece of one longer phrase.
    pub fn is_fragment(&self) -> bool {
        self.freedom() < LEAST_FREEDOM
    }
}
