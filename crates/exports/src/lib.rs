//! Writes sheets for reviewers, reads their decisions back, and exports the accepted terms and the synonyms.
//!
//! Everything starts at a [`Desk`], which joins a work folder's ranked list to its file of decisions and follows both
//! as they change. The review page is served from the same desk.
//!
//! ```
//! use medphrase_exports::{Desk, Export, Format};
//! # use medphrase_pipeline::{Observer, Request, Stage, Unit};
//! # struct Silent;
//! # impl Observer for Silent {
//! #     fn started(&self, _: &'static str, _: u64, _: Unit) {}
//! #     fn advanced(&self, _: u64) {}
//! #     fn finished(&self, _: Stage, _: &str, _: Option<f64>) {}
//! #     fn note(&self, _: &str) {}
//! #     fn warn(&self, _: &str) {}
//! # }
//! # let folder = tempfile::tempdir()?;
//! # let work = folder.path().join("work");
//! # let mut request = Request::default();
//! # request.flags.inputs = Some(vec![concat!(env!("CARGO_MANIFEST_DIR"), "/../../sample").into()]);
//! # request.flags.work = Some(work.clone());
//! # medphrase_pipeline::run(&request, Stage::Export, &Silent)?;
//!
//! // `work` is the folder of a finished run.
//! let desk = Desk::open(&work)?;
//!
//! let sheet = folder.path().join("sheet.tsv");
//! std::fs::write(&sheet, "phrase\tdecision\nseptic shock\taccept\n")?;
//! assert_eq!(desk.import(&sheet, "curator1", false)?.added, 1);
//!
//! let terms = folder.path().join("terms.txt");
//! desk.export(&Export::new(Format::Lexicon, terms.clone()))?;
//! assert_eq!(std::fs::read_to_string(terms)?, "septic shock\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//!
//! The list is read in place, and the decisions are held in memory. A new filter takes one pass over the index. A
//! sheet's evidence is gathered 20,000 rows at a time, so only that much of it is in memory at once. An import reads
//! the file of decisions once, and keeps only the lines that concern the sheet's phrases.

mod desk;
mod error;
mod export;
mod first_id;
mod import;
mod judged_ranks;
mod list_decisions;
mod loss;
mod minted_ids;
mod placing;
mod rows;
mod unresolved;

pub use desk::{Desk, OpenList};
pub use error::Error;
pub use export::{Export, Format, Written};
pub use first_id::FirstId;
pub use import::Imported;
pub use list_decisions::ListDecisions;
pub use loss::Loss;
pub use medphrase_results::Queue;
pub use unresolved::Unresolved;
