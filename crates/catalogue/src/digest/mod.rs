//! What the filters need to know of each row group, worked out once by `export`.
//!
//! Whether a row has a year or a heading follows from its postings, but a large corpus has too many of those to read
//! for each question. So the digest holds the answers, in the form that is smallest for each kind of row:
//!
//! | Question | Stored as | See |
//! |---|---|---|
//! | Which rows occur in a year? | A set of rows for each year | `keyed_sets` |
//! | Which frequent rows go with a heading? | A set of rows for each heading. Such a row goes with few | `keyed_sets` |
//! | Which rare rows do? | Their records. Such a row goes with every heading of those, which would be far more | `rare_rows` |
//! | How has a term's use changed? | Its count of records in each year | `term_years` |

mod keyed_sets;
mod rare_rows;
mod reading;
mod term_years;
mod writing;

pub use self::reading::Digest;
pub use self::term_years::TermYears;
pub use self::writing::{DigestInputs, HEADING_ONE_IN, write_digest};
