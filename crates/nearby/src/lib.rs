//! Finds the known concepts that are near a phrase, and the evidence on how it stands to each. It serves the `link` stage.
//!
//! [`Knowledge`] indexes the lexicon's concepts and reads the corpus once. A [`Query`] then gets its [`Options`]: some tens of
//! concepts, each as a row of bins for a model to choose among. A [`Lesson`] is a query whose answer is known, because it was
//! made by hiding a part of the lexicon. This crate learns nothing itself.
//!
//! ```
//! use medphrase_nearby::{Knowledge, Options};
//!
//! fn labels_near(row: u32, knowledge: &Knowledge) -> Option<Vec<String>> {
//!     let options = Options::of(&knowledge.query(knowledge.usage_of(row)?));
//!     Some(options.concepts().map(|concept| knowledge.concepts().label(concept).into()).collect())
//! }
//! ```
//!
//! # Layout
//!
//! | Module | Its job |
//! |---|---|
//! | `vocabulary` | The concepts' names as words, their indexes, and a view with a part hidden |
//! | `usage` | One pass over the corpus, for each name's records and for cues such as `also known as` |
//! | `options` | The concepts that one phrase may be linked to, with their evidence |
//! | `lessons` | Which names and concepts are hidden |
//! | `variant`, `long_form`, `same_thing` | The rules that need no model |
//!
//! # Cost
//!
//! The indexes take time linear in the lexicon, and the pass in the corpus. Both go to disk beyond the memory budget. A query
//! then takes some hundreds of microseconds, whatever the size of either.

mod knowledge;
mod lessons;
mod lists;
mod long_form;
mod options;
mod same_thing;
mod subjects;
mod usage;
mod variant;
mod vocabulary;

pub use knowledge::Knowledge;
pub use lessons::{Lesson, NewConcept, Purpose};
pub use long_form::LongForm;
pub use options::{COLUMNS, Clue, Options, PhraseTraits, Query, fraction};
pub use same_thing::leaders;
pub use subjects::{Sources, Subjects};
pub use vocabulary::AddedName;
