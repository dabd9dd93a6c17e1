//! Remembers the descriptions of the rows that were lately on a page.
//!
//! One description costs a whole group of the table to unpack, and the rows of a page lie in as many groups. The best
//! rows come back under filter after filter, so they are unpacked only once.

use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;
use medphrase_features::{Candidate, Description, Table};
use medphrase_work::Result;

/// That is a few megabytes. Beyond it, all are forgotten.
const MOST_LINES: usize = 20_000;
/// A request for more rows of one group is an export, which reads each row once.
const MOST_FROM_ONE_GROUP: usize = 8;

#[derive(Default)]
pub(super) struct RecentLines(Mutex<HashMap<u32, Description>>);

impl RecentLines {
    /// The descriptions at some positions of a group, whose candidates are given.
    pub fn descriptions(
        &self,
        table: &Table,
        group: usize,
        candidates: &[Candidate],
        positions: &[usize],
    ) -> Result<Vec<Description>> {
        let recent = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let rows = positions.iter().map(|&position| candidates[position].row);
        let remembered: Option<Vec<_>> = rows
            .clone()
            .map(|row| recent().get(&row).cloned())
            .collect();
        if let Some(remembered) = remembered {
            return Ok(remembered);
        }
        let lines = table.descriptions(group)?;
        let found = Vec::from_iter(
            positions
                .iter()
                .map(|&position| Description::from_line(lines.get(position as u32))),
        );
        if found.len() <= MOST_FROM_ONE_GROUP {
            let mut recent = recent();
            if recent.len() > MOST_LINES {
                recent.clear();
            }
            recent.extend(rows.zip(found.iter().cloned()));
        }
        Ok(found)
    }
}
