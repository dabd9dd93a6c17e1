//! Marks the terms of a finished run in any text: the known ones, the accepted ones and the best candidates.
//!
//! An [`Annotator`] reads text under the run's word rule, so a term's variants match. It gives the [`Mention`]s in some
//! strings, or streams files of records to an output in one of the [`Format`]s.
//!
//! ```
//! use medphrase_annotate::{Annotator, Choices};
//!
//! fn phrases_in(work: &std::path::Path, text: &str) -> medphrase_work::Result<Vec<String>> {
//!     let annotator = Annotator::open(work, Choices::default())?;
//!     let mentions = annotator.mentions(&[text])?.remove(0);
//!     Ok(mentions.into_iter().map(|mention| mention.phrase).collect())
//! }
//!
//! assert!(phrases_in("no/such/folder".as_ref(), "Septic shock.").is_err());
//! ```
//!
//! # How a record is marked
//!
//! | Step | File |
//! |---|---|
//! | Rule out, by a hash, nearly every series of words that is no term | `sieve.rs` |
//! | Look up the others, once each | `matching.rs`, `vocabulary.rs` |
//! | Let the abbreviations that the record defines stand for their long forms | `abbreviations.rs` |
//! | Choose among the mentions that overlap | `segmentation.rs` |
//! | Find their places in the user's text | `marker.rs`, `positions.rs` |
//!
//! # Cost
//!
//! Opening hashes every known term, at about 0.1 s and 8 MB a million. Time is then linear in the text. Each thread
//! holds a few batches of 3 MB with their output, and up to half a million terms that it has looked up.

mod abbreviations;
mod annotator;
mod formats;
mod marker;
mod matching;
mod mention;
mod positions;
mod segmentation;
mod sieve;
mod spellings;
mod stream;
mod term;
mod vocabulary;

pub use annotator::{Annotator, Choices};
pub use formats::Format;
pub use mention::{Field, Mention, Status};
