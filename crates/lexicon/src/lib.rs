//! Reads the known terms from lists, tables, ontologies, MeSH and UMLS, and stores them as keys under a word rule.
//!
//! [`read_terms`] recognises a file's format and streams its [`Term`]s. A [`Builder`] gives each its keys and writes
//! the stored file, and a [`Lexicon`] answers questions from that. The file also holds the known [`Concepts`]. Their
//! parents and types are read only by [`Builder::add_known_file`], since they are no terms.
//!
//! ```
//! use medphrase_lexicon::{Builder, Lexicon, Reading, read_terms};
//! use medphrase_store::Budget;
//! use medphrase_text::{StopWords, WordRule};
//!
//! let folder = tempfile::tempdir()?;
//! let list = folder.path().join("terms.txt");
//! std::fs::write(&list, "Failure, Heart\nbrain tumours\n")?;
//!
//! let rule = WordRule::folding(StopWords::function_words());
//! let builder = Builder::new(&rule, Budget { bytes: 64 << 20, folder: folder.path() })?;
//! for batch in read_terms(&list, &Reading::default())? {
//!     builder.add(&batch?)?;
//! }
//! let stored = folder.path().join("lexicon");
//! builder.finish(&stored)?;
//!
//! let lexicon = Lexicon::open(&stored)?;
//! assert!(lexicon.contains(&rule.key_of_phrase("Brain tumor")));
//! assert_eq!(lexicon.term("heart failure")?.unwrap().text, "Failure, Heart");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//!
//! Each thread makes keys for about a million terms a second, and keys spill to disk beyond the memory budget. The
//! stored file takes about 200 bytes a term, of which the concepts are 150, and is read through a memory map. A look-up is a binary search.

mod batch;
mod build;
mod error;
mod files;
mod formats;
mod inversion;
mod keying;
mod layout;
mod lines;
mod listing;
mod lookup;
mod qualifiers;
mod respelt;
mod same_letters;
mod shard;
mod spellings;
mod term;
mod umls_files;

pub use build::Builder;
pub use error::Error;
pub use files::FileSummary;
pub use formats::{Reading, Suppressed, UmlsFilter, UnreadSyntax, read_terms};
pub use inversion::natural_order;
pub use layout::{FORMAT, Summary};
pub use listing::Listing;
pub use lookup::{Lexicon, Terms};
pub use medphrase_concepts::{Concepts, MOST_TYPES, NameRank};
pub use term::Term;
pub use umls_files::{
    UmlsReleases, is_later_part, is_named_as_umls, parts_of, relations_beside,
    semantic_types_beside,
};
