//! The candidates, the evidence about each, and that evidence in bins.
//!
//! A [`Scan`] finds the indexed n-grams in the corpus again, in time linear in the corpus. It feeds the
//! [`Selection`] of candidates and sentences, and then the [`Table`] of evidence, for which [`discretize`] finds
//! [`Bins`]. What is kept for each row goes to disk beyond the memory budget, and tables are written
//! and read [`GROUP`] rows at a time. The default profile's word vectors take up to 250 MB more while they
//! are made.

mod bins;
mod candidate;
mod column;
mod context;
mod description;
mod discretize;
mod full;
mod holders;
mod knowledge;
mod paper;
mod priority;
mod scan;
mod selection;
mod table;
mod tagged;
mod values;
mod vectors;

pub use bins::{BINS_FORMAT, Bins};
pub use candidate::{Candidate, FOLDS};
pub use column::{Column, Kind, Source};
pub use description::{Description, Form};
pub use discretize::{Binning, Rule, discretize};
pub use full::full_features;
pub use holders::Holders;
pub use paper::paper_features;
pub use scan::Scan;
pub use selection::{SELECTION_FORMAT, Selection};
pub use table::{Example, GROUP, TABLE_FORMAT, Table};
pub use tagged::TagFiles;
pub use values::Values;
