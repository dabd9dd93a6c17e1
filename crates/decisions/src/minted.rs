//! The line by which an export records the id that it gave to an accepted term.
//!
//! Such a line shares the file with the decisions, but is none: it has its own type, so no `undo` can withdraw it,
//! and nothing that learns from decisions sees it.

use jiff::Timestamp;

/// What stands in the column `decision` of such a line. No start of it may be short for a verdict, as `m` is, or a
/// torn line would judge its phrase.
pub(crate) const MINTED: &str = "id";

/// An id that an export gave to a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MintedId {
    /// The accepted phrase, as its decision spells it.
    pub phrase: String,
    /// The id, such as `MONDO:0700001`.
    pub id: String,
    /// The term's label in that export, for people who read the file.
    pub label: String,
    /// When it was given.
    pub time: Timestamp,
}
