//! Cuts text into tokens and sentences, and says which tokens make a word.
//!
//! There are two steps. A [`Tokenizer`] makes [`Tokenized`] text, which depends on no setting and can spell its source
//! again. A [`WordRule`] then reads each sentence as [`Word`]s. The corpus, the lexicon and queries all pass through
//! the same rule, which is why their phrases can be compared.
//!
//! - A **token** is a string of letters and digits, or one other character, which is called a **mark**.
//! - A **word** is one token or a few, such as `2,4` or `Crohn's`. Its **key** is the form that its spellings share.
//! - A **run** is a series of words that no punctuation or stop word interrupts. Phrases are sought within runs.
//!
//! ```
//! use medphrase_text::{StopWords, Tokenizer, WordRule, runs};
//!
//! let mut tokenizer = Tokenizer::default();
//! tokenizer.push_passage("Oesophageal tumours, but not Crohn's disease.");
//! let text = tokenizer.finish();
//!
//! let rule = WordRule::folding(StopWords::function_words());
//! let mut reader = rule.reader(&text.dictionary);
//! let mut words = Vec::new();
//! reader.read(text.sentence(0), &mut words);
//!
//! let keys: Vec<Vec<&str>> = runs(&words)
//!     .map(|run| run.iter().map(|word| reader.keys().get(word.key)).collect())
//!     .collect();
//! assert_eq!(keys, [["esophageal", "tumor"], ["crohn", "disease"]]);
//! ```
//!
//! # Cost
//!
//! Time is linear in the text. Memory is four bytes a token, and each distinct token is stored and examined once.

mod dictionary;
mod display;
mod rule;
mod scan;
mod sentences;
mod stopwords;
mod token;
mod tokenized;

pub use dictionary::{Dictionary, Interner};
pub use display::{heading_key, nearest, printable};
pub use rule::{
    ACRONYM_S, CONNECTORS, Definition, Edition, FamilySieve, Role, Word, WordPart, WordReader,
    WordRule, can_stand_alone, is_invisible, parted_key, runs,
};
pub use scan::has_word_longer_than;
pub use stopwords::StopWords;
pub use token::Token;
pub use tokenized::{BOUNDARY, Tokenized, Tokenizer};

// These belong to `medphrase_io`. Programs that were written against 0.1 import them from here.
#[doc(hidden)]
pub use medphrase_io::{
    Assemble, Encoding, LARGEST_RECORD, LONGEST_WORD, Lines, OPENING, SourceError, Tag, TextFile,
    UnknownEncoding, XmlFault, XmlRecords, extension_of, inert_cell, most_inflated, open,
    plain_name, revived_cell,
};

/// The most words that a phrase can be set to have.
pub const MAX_WORDS: usize = 12;
