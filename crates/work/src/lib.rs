//! What a run is asked to do, and the folder in which it keeps its results.
//!
//! A [`Request`] becomes [`Settings`]. [`Start`] then locks the [`WorkFolder`] and takes a
//! [`Snapshot`] of all that the run will read. The [`Manifest`] remembers such snapshots, each with
//! the [`Recipe`] and the [`Product`] of every stage that it finished. This crate runs no stage.
//!
//! ```
//! use medphrase_work::{Request, WorkFolder};
//!
//! # let project = tempfile::tempdir()?;
//! let mut request = Request::default();
//! request.folder = project.path().into();
//! request.flags.min_count = Some(5);
//! let settings = request.settings()?;
//! assert_eq!(settings.min_count, 5);
//!
//! let work = WorkFolder::lock(&settings.work)?;
//! assert!(work.manifest()?.published.is_none());
//! assert!(WorkFolder::lock(&settings.work).is_err(), "one run writes at a time");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//!
//! A file is read for its checksum only if its size or its times have changed since an earlier run.
//! Otherwise a start costs one look at each file. The manifest takes some hundred bytes an input.

mod decisions;
mod error;
mod folder;
mod input_file;
mod inputs;
mod manifest;
mod meter;
mod numbers;
mod observer;
mod recipe;
mod settings;
mod space;
mod stage;
mod stage_status;
mod start;

pub use decisions::{decisions_in_force, digest as digest_of_decisions};
pub use error::{Error, REMEDY_FOR_DAMAGE, Result, SettingsError};
pub use folder::{Verification, WorkFolder, commit_and_sweep, names, verify, written_checksum};
pub use input_file::{InputFile, Stamp};
pub use inputs::{absolute, files_of_records, files_of_terms, note_reparsing, warn_of_records};
pub use manifest::{DecisionsDigest, Manifest, Product, Skipped, Snapshot, StageRecord};
pub use meter::{Meter, Usage};
pub use numbers::{counted, thousands};
pub use observer::{Observer, Silent, Unit, total_and_unit};
pub use recipe::{Change, Recipe};
pub use settings::{Candidates, DEFAULT_FILE, LinkRows, Options, Profile, Request, Settings};
pub use space::{DiskUse, Extent, Forecast};
pub use stage::Stage;
pub use stage_status::{StageStatus, State, status_of};
pub use start::{Start, snapshot_of_today};
