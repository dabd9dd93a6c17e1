//! The longer and shorter phrases around a phrase.

use std::cmp::Reverse;

use hashbrown::HashMap;
use medphrase_features::RowGroups;
use medphrase_store::Bits;
use medphrase_work::Result;
use serde::Serialize;

use super::open::List;

const SHOWN: usize = 5;

/// A phrase that holds another, or is held by it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its usual spelling.
    pub phrase: String,
    /// How often it occurs.
    pub occurrences: i64,
    /// Whether it is a known term.
    pub known: bool,
}

/// The shorter parts of a phrase that have at least `shortest` words, longest first.
pub(super) fn parts<T>(words: &[T], shortest: usize) -> impl Iterator<Item = &[T]> {
    (shortest..words.len())
        .rev()
        .flat_map(|length| words.windows(length))
}

impl List {
    /// For each row, its longer and its shorter neighbours.
    pub(super) fn neighbours(&self, rows: &[u32]) -> Result<Vec<[Vec<Neighbour>; 2]>> {
        let longer = self.longer(rows)?;
        let around = |&row: &u32| {
            let shorter =
                parts(self.index.row(row).words, 2).filter_map(|part| self.index.find(part));
            let shown = |rows: &mut dyn Iterator<Item = u32>| {
                Vec::from_iter(rows.filter(|&row| self.is_candidate(row)).take(SHOWN))
            };
            [
                shown(&mut longer.get(&row).into_iter().flatten().copied()),
                shown(&mut { shorter }),
            ]
        };
        let around: Vec<[Vec<u32>; 2]> = rows.iter().map(around).collect();
        let entries = self
            .entries_without_proposals(&around.as_flattened().concat())?
            .into_iter();
        let mut neighbours = entries.map(|entry| Neighbour {
            phrase: entry.phrase,
            occurrences: entry.occurrences,
            known: entry.known,
        });
        Ok(around
            .into_iter()
            .map(|sides| sides.map(|rows| neighbours.by_ref().take(rows.len()).collect()))
            .collect())
    }

    /// For each of some rows, those that hold it, commonest first.
    fn longer(&self, rows: &[u32]) -> Result<HashMap<u32, Vec<u32>>> {
        let wanted: HashMap<&[u32], u32> = rows
            .iter()
            .map(|&row| (self.index.row(row).words, row))
            .collect();
        let firsts = Bits::from_iter(wanted.keys().map(|words| words[0]));
        let seconds = Bits::from_iter(wanted.keys().filter_map(|words| words.get(1).copied()));
        let shortest = wanted
            .keys()
            .map(|words| words.len())
            .min()
            .unwrap_or(2)
            .min(2);
        let rarest = |words: &&[u32]| {
            words
                .iter()
                .copied()
                .min_by_key(|&word| self.index.word_counts(word).tally.occurrences)
        };
        let located = self
            .catalogue
            .locator()
            .groups_with(&Vec::from_iter(wanted.keys().copied()))?;
        let row_groups = RowGroups::of(self.index.rows());
        let groups = (0..row_groups.count()).filter(|&group| located[group]);
        let mut found = self.index.scan_containing(
            &Vec::from_iter(groups.map(|group| row_groups.rows(group))),
            &wanted.keys().filter_map(rarest).collect(),
            |row, longer, found| {
                let may_open =
                    |words: &[u32]| firsts.contains(words[0]) && seconds.contains(words[1]);
                if shortest == 1 || longer.words.len() > 2 && longer.words.windows(2).any(may_open)
                {
                    let held = parts(longer.words, shortest).filter_map(|part| wanted.get(part));
                    found.extend(held.map(|&held| {
                        (
                            held,
                            Reverse(longer.tally.occurrences),
                            longer.words.len(),
                            row,
                        )
                    }));
                }
            },
        );
        found.sort_unstable();
        found.dedup();
        Ok(found
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|longer| longer.3).collect()))
            .collect())
    }
}
