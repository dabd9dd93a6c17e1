//! Which rows of a long table the page asks for. A row's *place* is its rank in the list or a queue, since a count
//! would shift whenever a row above is judged. In a table of decisions it is its number.

use serde::Deserialize;

/// Each row of a page costs about a millisecond, to unpack its group of the table.
pub(super) const PAGE_ROWS: usize = 30;
/// How many rows are given above the one that a page is opened at.
pub(super) const ROWS_ABOVE: usize = 5;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Paging {
    /// The place of the last row that the page has.
    pub after: u32,
    /// The place of its first row, if it wants those above.
    pub before: Option<u32>,
    /// A phrase to open the table at.
    pub at: Option<String>,
}
