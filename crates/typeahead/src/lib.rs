//! Suggests known concepts while someone types a name or an id, and forgives their typing errors.
//!
//! The review page uses it to let a reviewer pick a concept. A [`TypeAhead`] is built in memory from the stored
//! concepts of a lexicon. Each [`Suggestion`] has the concept's synonyms and its path to a root, and [`describe`] gives
//! the same for one id without any index.
//!
//! ```
//! use medphrase_lexicon::{Builder, Lexicon, Reading};
//! use medphrase_store::Budget;
//! use medphrase_text::{StopWords, WordRule};
//! use medphrase_typeahead::TypeAhead;
//!
//! let folder = tempfile::tempdir()?;
//! let ontology = folder.path().join("known.obo");
//! std::fs::write(
//!     &ontology,
//!     "[Term]\nid: X:1\nname: tumor\n\n[Term]\nid: X:2\nname: esophageal tumor\nis_a: X:1\n",
//! )?;
//! let rule = WordRule::folding(StopWords::function_words());
//! let builder = Builder::new(&rule, Budget { bytes: 64 << 20, folder: folder.path() })?;
//! builder.add_known_file(&ontology, &Reading::default())?;
//! let stored = folder.path().join("lexicon");
//! builder.finish(&stored)?;
//!
//! let type_ahead = TypeAhead::new(Lexicon::open(&stored)?.concepts()?, rule);
//! for typed in ["tumours oesoph", "seophageal tum", "x:2"] {
//!     let best = &type_ahead.suggest(typed, 8)[0];
//!     assert_eq!(best.label, "esophageal tumor");
//!     assert_eq!(best.path[0].label, "tumor");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # How a search goes
//!
//! | Step | File |
//! |---|---|
//! | Look the whole text up as an id or a name | `exact.rs`, `ids.rs` |
//! | Cut it into words, in each way that it may be meant | `spelling.rs`, `phrasings.rs` |
//! | Find the lexicon's words that each typed word may stand for | `meanings.rs`, `edits.rs` |
//! | Find the names that have a word for each typed one | `search.rs`, `index.rs` |
//! | Put those names in order | `penalty.rs` |
//!
//! # Cost
//!
//! Building takes one thread, and time and memory linear in the words of all names. Nothing is written to disk. A
//! search scores at most 5,000 names for each phrasing and tolerance, the likeliest first, so a single letter is as
//! quick as a whole name. These are processor times on a busy machine, with texts typed as in the example `measure`:
//!
//! | Lexicon | Names | Building | Memory, beside the mapped lexicon | 95% of searches, in the slowest way of typing |
//! |---|---|---|---|---|
//! | MONDO | 93,000 | 0.2 s | 5 MB | 5 ms |
//! | MeSH | 910,000 | 3 s | 50 MB | 14 ms |
//! | Generated, of UMLS's size | 11,700,000 | 27 s | 420 MB | 28 ms |

mod edits;
mod exact;
mod ids;
mod index;
mod meanings;
mod packed;
mod penalty;
mod phrasings;
mod search;
mod spelling;
mod suggestion;
mod type_ahead;
mod vocabulary;

pub use suggestion::{Ancestor, Suggestion, describe};
pub use type_ahead::TypeAhead;
