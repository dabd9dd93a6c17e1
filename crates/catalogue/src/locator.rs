//! Which row groups hold each word, so that a question about some words reads only those groups of the index.
//!
//! The groups are taken in *bands* of 32. A band stores its distinct words in order, each with a bit for each group.

use hashbrown::HashMap;
use medphrase_features::RowGroups;
use medphrase_index::Index;
use medphrase_store::{Result, Stored, Writer};
use rayon::prelude::*;

use crate::row_set::rows_of_group;

const BAND: usize = u32::BITS as usize;

fn section(band: usize) -> String {
    format!("{band}/groups of words")
}

/// Adds the locator of an index to a catalogue.
pub fn write_locator(writer: &Writer, index: &Index) -> Result<()> {
    let bands = RowGroups::of(index.rows()).count().div_ceil(BAND);
    (0..bands).into_par_iter().try_for_each(|band| {
        let mut groups_of = HashMap::<u32, u32>::new();
        for bit in 0..BAND {
            for slice in index.slices(rows_of_group(band * BAND + bit)) {
                for &word in slice.own_words() {
                    *groups_of.entry(word).or_default() |= 1 << bit;
                }
            }
        }
        let mut entries = Vec::from_iter(groups_of.into_iter().map(<[u32; 2]>::from));
        entries.sort_unstable();
        writer.put(&section(band), &entries)
    })
}

/// Finds the row groups of an index that may hold some words.
#[derive(Clone, Copy)]
pub struct Locator<'a> {
    /// Without one, as in a catalogue of the first release, any group may.
    pub stored: Option<&'a Stored>,
    /// How many row groups the index has.
    pub groups: usize,
}

impl Locator<'_> {
    /// For each row group, whether it has all the words of any of some `phrases`.
    pub fn groups_with(&self, phrases: &[&[u32]]) -> Result<Vec<bool>> {
        let of_band = |band| {
            let Some(stored) = self.stored else {
                return Ok(u32::MAX);
            };
            let entries = stored.array::<[u32; 2]>(&section(band))?;
            let entries: &[[u32; 2]] = &entries;
            let of_word = |word: &u32| {
                let found = entries.binary_search_by_key(word, |&[word, _]| word);
                found.map_or(0, |at| entries[at][1])
            };
            let of_phrase = |words: &&[u32]| words.iter().map(of_word).fold(u32::MAX, |a, b| a & b);
            Ok(phrases.iter().map(of_phrase).fold(0, |a, b| a | b))
        };
        let bands = (0..self.groups.div_ceil(BAND)).into_par_iter().map(of_band);
        let bands: Vec<u32> = bands.collect::<Result<_>>()?;
        let has = |group: usize| bands[group / BAND] >> (group % BAND) & 1 == 1;
        Ok((0..self.groups).map(has).collect())
    }
}
