//! How the corpus uses the known names and the linked phrases, from one pass over it.
//!
//! Each such row of the index is a *usage*, and the known ones are numbered first. For each, the pass keeps a sample of
//! its records and the [`Cue`]s that tie it to other usages. Nothing here depends on whether the usage itself is known,
//! so a hidden name looks just as a new phrase does.

mod block_reader;
mod cues;
mod mentions;
mod observed;
mod pass;
mod profile;
mod records;

use hashbrown::HashMap;
use medphrase_index::Index;

pub(crate) use self::cues::{CUES, Cue};
pub(crate) use self::observed::Observed;
pub(crate) use self::pass::{Pass, PassInputs};
pub(crate) use self::profile::{Profile, Profiles};
use crate::lists::NONE;
use crate::vocabulary::Names;

/// Only this many known names, the commonest, are followed through the corpus.
const MOST_KNOWN: usize = 300_000;

pub(crate) struct Usages {
    rows: Vec<u32>,
    by_row: HashMap<u32, u32>,
    /// Each known usage with each name that it is, in order.
    names: Vec<(u32, u32)>,
    /// Where each known usage starts in `names`, and where the next one would.
    name_starts: Vec<u32>,
}

impl Usages {
    /// Numbers the rows of the names, and then the `linked` rows. Each name is told its number.
    pub fn new(names: &mut Names, linked: impl Iterator<Item = u32>, index: &Index) -> Self {
        let mut rows = Vec::from_iter(
            names
                .all()
                .iter()
                .map(|name| name.row)
                .filter(|&row| row != NONE),
        );
        rows.sort_unstable();
        rows.dedup();
        rows.sort_by_cached_key(|&row| -index.row(row).tally.documents);
        rows.truncate(MOST_KNOWN);
        let mut by_row = HashMap::<u32, u32>::from_iter(rows.iter().copied().zip(0..));
        names.set_usages(|row| by_row.get(&row).copied());

        let used = names
            .all()
            .iter()
            .zip(0..)
            .filter(|(name, _)| name.usage != NONE);
        let mut names = Vec::from_iter(used.map(|(name, number)| (name.usage, number)));
        names.sort_unstable();
        let start_of = |usage| names.partition_point(|&(own, _)| own < usage) as u32;
        let name_starts = (0..=rows.len() as u32).map(start_of).collect();
        for row in linked {
            by_row.entry(row).or_insert_with(|| {
                rows.push(row);
                rows.len() as u32 - 1
            });
        }
        Self {
            rows,
            by_row,
            names,
            name_starts,
        }
    }

    pub fn len(&self) -> u32 {
        self.rows.len() as u32
    }

    /// How many are known names.
    pub fn known(&self) -> u32 {
        self.name_starts.len() as u32 - 1
    }

    /// By usage, how many records hold it.
    pub fn documents(&self, index: &Index) -> Vec<u32> {
        let documents = |&row: &u32| index.row(row).tally.documents as u32;
        self.rows.iter().map(documents).collect()
    }

    pub fn row(&self, usage: u32) -> u32 {
        self.rows[usage as usize]
    }

    pub fn of_row(&self, row: u32) -> Option<u32> {
        self.by_row.get(&row).copied()
    }

    /// The names that a usage is, if it is known.
    pub fn names(&self, usage: u32) -> impl Iterator<Item = u32> {
        let span = match self.name_starts.get(usage as usize..usage as usize + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        };
        self.names[span].iter().map(|&(_, name)| name)
    }
}
