//! The usual spellings of the rows that may be marked. A group of the table is unpacked only when one of its rows is
//! first met, so that a short text starts at once.

use std::sync::OnceLock;

use hashbrown::HashMap;
use medphrase_features::{Candidate, Table};
use medphrase_work::Result;

pub(crate) struct Spellings(Vec<OnceLock<HashMap<u32, Box<str>>>>);

impl Spellings {
    pub fn of(table: &Table) -> Self {
        Self((0..table.row_groups()).map(|_| OnceLock::new()).collect())
    }

    /// The spelling of a row of a group, if it `is_wanted`. That test must be the same in every call.
    pub fn get(
        &self,
        table: &Table,
        group: usize,
        row: u32,
        is_wanted: impl Fn(&Candidate) -> bool,
    ) -> Result<Option<&str>> {
        if self.0[group].get().is_none() {
            let descriptions = table.descriptions(group)?;
            let candidates = table.candidates(group)?;
            let wanted = candidates
                .iter()
                .zip(descriptions.iter())
                .filter(|(candidate, _)| is_wanted(candidate));
            let phrases = wanted.map(|(candidate, line)| {
                (
                    candidate.row,
                    line.split('\t').next().unwrap_or(line).into(),
                )
            });
            // Another thread may have been quicker, with the same result.
            let _ = self.0[group].set(phrases.collect());
        }
        Ok(self.0[group]
            .get()
            .and_then(|phrases| phrases.get(&row))
            .map(|phrase| &**phrase))
    }
}
