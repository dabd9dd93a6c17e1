//! The table of evidence: a row for each candidate phrase, and a column for each thing that is known about it.
//!
//! A [`TableBuilder`] joins the stored [contexts](medphrase_context) with what the lexicon says, and reads no text.
//! Every row gets the cheap columns, from which a [`Screen`] rules out the phrases that are plainly no terms. Only the
//! others get the dear columns. [`discretize`] then fits bins to the columns of the [`Table`], for the ranker.
//!
//! ```
//! use std::path::Path;
//! use medphrase_features::{EvidenceGroup, Table, TableBuilder, TableInputs};
//!
//! fn count_ruled_out(inputs: TableInputs, path: &Path) -> medphrase_store::Result<u64> {
//!     TableBuilder::new(inputs, &EvidenceGroup::DEFAULT, path, &|_| {}).finish()?;
//!     Ok(Table::open(path)?.ruled_out())
//! }
//! ```
//!
//! # Layout
//!
//! | Module | Its job |
//! |---|---|
//! | `builder` | Trains the screen, and then makes the rows |
//! | `evidence`, `overlaps` | What the columns are made from |
//! | `groups` | The columns: a file for each group of evidence, and the registry of groups |
//! | `screen` | The cheap model |
//! | `from_sentences`, `sentences` | The table of the paper's profile |
//! | `table` | The stored format |
//! | `quotes` | Spells out the example sentences of a stored table |
//!
//! The counts of known terms, and the guards that keep labels from leaking into them, are in
//! [`medphrase_patterns`].
//!
//! # Cost
//!
//! Reading the lexicon takes some seconds. A row then takes about a microsecond, and a shortlisted one ten more. Tables
//! are written and read [`ROW_GROUP_SIZE`] rows at a time.

mod binning;
mod builder;
mod candidate;
mod column;
mod evidence;
mod from_sentences;
mod groups;
mod location;
mod overlaps;
mod quotes;
mod recorder;
mod row;
mod screen;
mod sentences;
mod table;

pub use binning::discretize;
pub use builder::TableBuilder;
pub use candidate::Candidate;
pub use column::Column;
pub use evidence::TableInputs;
pub use from_sentences::build_from_sentences;
pub use groups::EvidenceGroup;
pub use medphrase_candidates::FOLDS;
pub use medphrase_context::{
    Description, Form, Postings, ROW_GROUP_SIZE, RowGroups, is_sampled_whole,
};
pub use quotes::{Quote, QuoteSources, Quoter};
pub use screen::Screen;
pub use table::{TABLE_FORMAT, Table};
