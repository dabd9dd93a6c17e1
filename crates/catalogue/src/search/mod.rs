//! Finds the rows that hold what someone typed, or is still typing.
//!
//! Each typed word is a *piece*, and a row must account for all pieces, in any order. It can do so in several ways:
//!
//! | Typed | Row | Way |
//! |---|---|---|
//! | `paed` | `orthopaedic ward` | A word holds the piece, in its key or in another of its spellings |
//! | `IL 13` | `IL13 level` | A word begins with adjacent pieces, joined |
//! | `IL13` | `IL-13 level` | Adjacent words, joined, begin with the piece |
//! | `HFpEF` | `heart failure with preserved ejection fraction` | The row's abbreviation begins with the piece |
//!
//! `pieces` reads the text, `words` looks a piece up in the vocabulary, and `rows` makes the pass over the index.

mod pieces;
mod rows;
mod words;

pub use self::rows::Search;
