//! A candidate's label and fold, and whether it is sampled. The builder stores these with each row,
//! and the ranker divides and samples the rows by them.

use bytemuck::{Pod, Zeroable};
use medphrase_candidates::{FOLDS, Scan, Selection};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::row::ContextRow;

/// It is no example of what to look for, even if it is known.
const UNFIT: u8 = 1;
const RULED_OUT: u8 = 2;
const RESPELLS_KNOWN: u8 = 4;

/// What the table says of a row apart from its evidence.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Candidate {
    /// It means something only if the row was ruled out.
    shortfall: f32,
    /// A hash of its key, by which it is sampled.
    lot: u32,
    /// Its row in the index.
    pub row: u32,
    known: u8,
    flags: u8,
    fold: u8,
    /// Whether it is one word. In the first release's tables this byte is always 0.
    single_word: u8,
}

impl Candidate {
    pub(crate) fn new(row: u32, scan: Scan, selection: &Selection) -> Self {
        let hash = xxh3_64_with_seed(scan.index.key(row).as_bytes(), scan.seed);
        Self {
            shortfall: 0.0,
            lot: (hash >> u32::BITS) as u32,
            row,
            known: selection.known.contains(row).into(),
            flags: 0,
            fold: (hash as u32 % FOLDS as u32) as u8,
            single_word: (scan.index.row(row).words.len() == 1).into(),
        }
    }

    /// Takes the fold of its family, and what its contexts and the lexicon show, in place of the defaults.
    pub(crate) fn refined(self, row: &ContextRow) -> Self {
        let respells_known = row.phrase.respells_known();
        let is_unfit =
            row.summary.extensions.is_fragment() || respells_known && self.is_single_word();
        Self {
            fold: row.phrase.fold as u8,
            flags: UNFIT * u8::from(is_unfit) + RESPELLS_KNOWN * u8::from(respells_known),
            ..self
        }
    }

    pub(crate) fn rule_out(&mut self, shortfall: f32) {
        self.flags |= RULED_OUT;
        self.shortfall = shortfall;
    }

    /// Whether it has the dear columns.
    pub fn is_shortlisted(&self) -> bool {
        self.flags & RULED_OUT == 0
    }

    /// If it is not shortlisted, by how much its log odds fell short of the screen's threshold.
    pub fn shortfall(&self) -> Option<f32> {
        (!self.is_shortlisted()).then_some(self.shortfall)
    }

    pub(crate) fn respells_known(&self) -> bool {
        self.flags & RESPELLS_KNOWN != 0
    }

    /// Whether it is an example of what to look for: a known term that is neither merely a
    /// piece of one longer phrase, nor another known term with its spaces closed up.
    pub fn is_positive(&self) -> bool {
        self.is_known() && self.flags & UNFIT == 0
    }

    /// Whether it is a known term.
    pub fn is_known(&self) -> bool {
        self.known != 0
    }

    /// Whether it is one word.
    pub fn is_single_word(&self) -> bool {
        self.single_word != 0
    }

    /// Its fold, below [`FOLDS`].
    pub fn fold(&self) -> usize {
        self.fold.into()
    }

    /// Whether it is in a sample that takes about `wanted` of `among` candidates.
    pub fn is_sampled(&self, wanted: u64, among: u64) -> bool {
        u128::from(self.lot) * u128::from(among) < u128::from(wanted) << 32
    }
}
