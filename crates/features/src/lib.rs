//! The table of evidence: a row for each candidate phrase, and a column for each thing that is
//! known about it.
//!
//! [`build_table`] takes the [`EvidenceGroup`]s that are wanted, makes the passes over the corpus
//! that they need, and writes a [`Table`]. A profile only chooses the groups. [`discretize`] then
//! fits bins to the table's columns, for the ranker.
//!
//! ```
//! use std::path::Path;
//! use medphrase_features::{EvidenceGroup, Table, TableInputs, build_table, progress_total};
//!
//! fn count_columns(inputs: TableInputs, path: &Path) -> medphrase_store::Result<usize> {
//!     build_table(&EvidenceGroup::DEFAULT, inputs, path)?;
//!     Ok(Table::open(path)?.columns().len())
//! }
//!
//! // On a corpus of 1,000 tokens, the default groups are about twice the work of the paper's.
//! assert_eq!(progress_total(&EvidenceGroup::DEFAULT, 1_000), 2_000);
//! assert_eq!(progress_total(&EvidenceGroup::PAPER, 1_000), 1_000);
//! ```
//!
//! # Layout
//!
//! | Module | Its job |
//! |---|---|
//! | `builder` | Runs the passes, and then makes the rows |
//! | `groups` | The columns: a file for each group of evidence, and the registry of groups |
//! | `context` | The pass that samples each candidate's occurrences |
//! | `sentences` | The pass that finds one tagged sentence for each candidate |
//! | `table` | The stored format |
//! | `quotes` | Spells out the example sentences of a stored table |
//!
//! The counts of known terms, and the guards that keep labels from leaking into them, are in
//! [`medphrase_patterns`].
//!
//! # Cost
//!
//! A pass takes time linear in the corpus. What it keeps for each row goes to disk beyond the
//! memory budget, and tables are written and read [`ROW_GROUP_SIZE`] rows at a time. The word
//! vectors take up to 250 MB more while they are made.

mod binning;
mod builder;
mod candidate;
mod column;
mod context;
mod description;
mod groups;
mod postings;
mod quotes;
mod recorder;
mod row;
mod row_group;
mod sentences;
mod table;
mod tag_files;

pub use binning::discretize;
pub use builder::{TableInputs, build_table, progress_total};
pub use candidate::Candidate;
pub use column::Column;
pub use context::is_sampled_whole;
pub use description::{Description, Form};
pub use groups::EvidenceGroup;
pub use medphrase_candidates::FOLDS;
pub use medphrase_discretize::Kind;
pub use postings::Postings;
pub use quotes::{Quote, QuoteSources, Quoter};
pub use row_group::ROW_GROUP_SIZE;
pub use table::{Example, TABLE_FORMAT, Table};
pub use tag_files::TagFiles;

// Released names of what has since moved or been renamed.
#[doc(hidden)]
pub use {
    groups::EvidenceGroup as Source,
    medphrase_candidates::{SELECTION_FORMAT, Scan, Selection},
    medphrase_discretize::{BINS_FORMAT, Binning, Bins, Rule, Values},
    postings::Postings as Holders,
    row_group::ROW_GROUP_SIZE as GROUP,
};
