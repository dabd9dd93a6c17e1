//! The counts that sum up a row's sampled occurrences. They are stored for every row, in about 20 bytes once
//! compressed, and the table of evidence makes its columns of context from them.

use bytemuck::{Pod, Zeroable};
use medphrase_discretize::Precision;
use medphrase_tagger::Coarse::{self, *};

use crate::extensions::Extensions;
use crate::marks::Mark;
use crate::occurrence::Occurrence;

/// Years are stored as their distance from this one, which rounding changes less.
const BASE_YEAR: f32 = 2000.0;
/// The lowest such distance, which rows without any year get.
const EARLIEST_YEAR: f32 = -200.0;

/// A word in or beside a phrase, whose tags are counted.
pub struct TagPlace {
    /// Its name in the names of columns.
    pub name: &'static str,
    /// The same in plain words.
    pub meaning: &'static str,
    /// The tags that are counted there.
    pub tags: &'static [Coarse],
}

const INSIDE: [Coarse; 6] = [Noun, Adjective, Participle, Verb, Adverb, Number];
#[rustfmt::skip]
const OUTSIDE: [Coarse; 9] =
    [Noun, Adjective, Participle, Verb, Determiner, Preposition, Conjunction, Number, Punctuation];
const COUNTED_TAGS: usize = 2 * (INSIDE.len() + OUTSIDE.len());

/// The places whose tags are counted, in the order of the text.
#[rustfmt::skip]
pub const TAG_PLACES: [TagPlace; 4] = [
    TagPlace { name: "before", meaning: "the word before it", tags: &OUTSIDE },
    TagPlace { name: "first", meaning: "its first word", tags: &INSIDE },
    TagPlace { name: "last", meaning: "its last word", tags: &INSIDE },
    TagPlace { name: "after", meaning: "the word after it", tags: &OUTSIDE },
];

/// What the sampled occurrences of one row come to.
///
/// Each count is a byte. A sample can be larger only where texts are repeated, and its counts are then scaled down.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Summary {
    marks: [u8; Mark::ALL.len()],
    tags: [u8; COUNTED_TAGS],
    /// The longer phrases that it is part of, and the size of the sample.
    pub extensions: Extensions,
    /// The records in which it is a whole noun phrase, and those in which it is tagged at all.
    whole_records: u8,
    tagged_records: u8,
    keywords: u32,
    year: f32,
}

impl Summary {
    /// `sample` is in the order of its records. `hashes` is a buffer.
    pub(crate) fn of(sample: &[Occurrence], keywords: u32, hashes: &mut Vec<(bool, u32)>) -> Self {
        let mut marks = [0u32; Mark::ALL.len()];
        let mut tags = [[0u32; Coarse::COUNT + 1]; TAG_PLACES.len()];
        let mut years = 0;
        let mut dated = 0;
        for occurrence in sample {
            let mut bits = occurrence.marks();
            while bits != 0 {
                marks[bits.trailing_zeros() as usize] += 1;
                bits &= bits - 1;
            }
            // An untagged occurrence has the edge at every place, which is not counted.
            for (counts, tag) in tags.iter_mut().zip(occurrence.tags()) {
                counts[tag] += 1;
            }
            years += u64::from(occurrence.year);
            dated += u32::from(occurrence.year > 0);
        }
        let records_with = |mark| {
            let records = sample.chunk_by(|a, b| a.record == b.record);
            let having = records.filter(|same| same.iter().any(|one| one.has(mark)));
            having.count() as u32
        };
        let scaled = |count: u32| match u8::try_from(sample.len()) {
            Ok(_) => count as u8,
            Err(_) => (u64::from(count) * u64::from(u8::MAX)).div_ceil(sample.len() as u64) as u8,
        };

        let mut year = [(years as f32 / dated.max(1) as f32 - BASE_YEAR).max(EARLIEST_YEAR)];
        Precision::Half.round(&mut year);
        let mut summary = Self {
            marks: marks.map(scaled),
            tags: [0; COUNTED_TAGS],
            extensions: Extensions::of(sample, scaled, hashes),
            whole_records: scaled(records_with(Mark::Whole)),
            tagged_records: scaled(records_with(Mark::Tagged)),
            keywords,
            year: year[0],
        };
        let mut slots = summary.tags.iter_mut();
        for (place, counts) in TAG_PLACES.iter().zip(&tags) {
            for (&tag, slot) in place.tags.iter().zip(&mut slots) {
                *slot = scaled(counts[tag as usize]);
            }
        }
        summary
    }

    fn tagged(&self) -> f32 {
        self.marks[Mark::Tagged as usize].max(1).into()
    }

    /// The share of the occurrences that have a mark, among those that could show it.
    #[inline]
    pub fn share(&self, mark: Mark) -> f32 {
        let among = if mark.needs_tags() {
            self.tagged()
        } else {
            self.extensions.sampled()
        };
        f32::from(self.marks[mark as usize]) / among
    }

    /// The share of one tag at one place. They are numbered through the tags of the [`TAG_PLACES`].
    #[inline]
    pub fn tag_share(&self, number: usize) -> f32 {
        f32::from(self.tags[number]) / self.tagged()
    }

    /// In how many of its `documents` it is a whole noun phrase, to judge by the sample.
    pub fn whole_among(&self, documents: f32) -> f32 {
        documents * f32::from(self.whole_records) / f32::from(self.tagged_records.max(1))
    }

    /// How often authors gave it as a keyword.
    pub fn keywords(&self) -> u32 {
        self.keywords
    }

    /// Its mean year, less 2000.
    pub fn year(&self) -> f32 {
        self.year
    }
}
