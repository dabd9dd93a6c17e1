//! Mines biomedical text for the terms that a vocabulary lacks, and puts the results to work.
//!
//! | To | Call |
//! |---|---|
//! | Rank the phrases of some records | [`run`], which gives a [`Project`] |
//! | Read an earlier run | [`open`] |
//! | Mark its terms in new text | [`annotate`], or [`Project::annotator`] for more than one call |
//! | List the terms of a topic, with no run | [`terms`] |
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let work = folder.path().join("work");
//! let project = medphrase::run(["sample/records.xml"]).work(&work).set("link_rows", 0).start()?;
//! let best = &project.candidates(Some(1))?[0];
//!
//! let text = format!("We saw {}.", best.phrase);
//! let mentions = medphrase::annotate(&medphrase::open(&work)?, &[&text])?.remove(0);
//! assert_eq!(text[mentions[0].bytes.clone()], best.phrase);
//!
//! let scored = project.score(&[&best.phrase, "velvet lagoon fever"])?;
//! assert_eq!(scored[0].score, Some(best.score));
//! assert_eq!(scored[1].status, medphrase::ScoreStatus::Absent);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Options are set through builders, and results are `#[non_exhaustive]`, so that later versions can add to both.
//!
//! # Cost
//!
//! A run keeps to its setting `memory`, and uses all cores. A project is read in place, through memory maps.

pub use medphrase_api::*;
