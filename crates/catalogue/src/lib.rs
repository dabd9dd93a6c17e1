//! Finds the rows that meet a condition, among millions, while a reviewer waits.
//!
//! A filter starts with a [`RowSet`] of all rows, and each condition clears the bits of those that fail it. A [`Sieve`]
//! has the conditions on years, headings and sizes, and a [`Search`] that on words. They read what the `export` stage
//! put into its catalogue: the [`Records`] with their years and headings, and a [`Digest`] of the table of evidence.
//! A catalogue of an earlier version has no digest, and the same answers then come from the table itself.
//!
//! # Cost
//!
//! A set takes a bit a row. A condition is one pass over mapped arrays, on all threads, which skips the row groups that
//! are empty already. Only the [`Aliases`] are held in memory: some of the vocabulary, and the abbreviations.

mod aliases;
mod digest;
mod locator;
mod record_table;
mod records;
mod row_set;
mod search;
mod sieve;

pub use aliases::Aliases;
pub use digest::{Digest, DigestInputs, HEADING_ONE_IN, TermYears, write_digest};
pub use locator::{Locator, write_locator};
pub use record_table::RecordTable;
pub use records::{Record, Records, records_by_year, write_records};
pub use row_set::RowSet;
pub use search::Search;
pub use sieve::Sieve;
