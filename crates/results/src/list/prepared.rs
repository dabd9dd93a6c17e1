//! What the filters work out once for an open list, when they first need it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use medphrase_catalogue::{Aliases, RowSet, TermYears};
use medphrase_work::Result;

#[derive(Default)]
pub(super) struct Prepared {
    pub aliases: OnceLock<Aliases>,
    /// Only for a catalogue that does not store them.
    pub records_by_year: OnceLock<BTreeMap<u16, u64>>,
    pub amendments: OnceLock<Amendments>,
}

/// How the terms differ from those that the digest stores.
pub(super) struct Amendments {
    /// The rows that reviewers have judged, for which the digest does not count.
    pub judged: RowSet,
    /// Those of them that are terms or, if there is no digest, all terms.
    pub terms: TermYears,
}

/// The value of a cell, which is made if it has none. A failure is not kept, so the next question tries again.
pub(super) fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = make()?;
    Ok(cell.get_or_init(|| value))
}
