//! Word rules: which tokens are words, what their keys are, and where a phrase must end.
//!
//! A rule looks at one sentence and the settings, never at counts or known terms. That is what lets the
//! counts of a record be subtracted when it is revised.
//!
//! The paper's rule is fixed, and is a few lines in [`reader`]. The folding rule has these parts:
//!
//! | To change | See |
//! |---|---|
//! | Which spellings share a key, as `tumours` and `tumor` do | [`fold`] |
//! | Which plurals of Latin and Greek are known, as in `foramina` | [`classical`] |
//! | Which letters are taken for others, as `ß` is for `β` | [`look_alikes`] |
//! | Which marks belong to a word, as in `CD4+` | `joined::extend` |
//! | Which marks join several parts into one word, as in `25(OH)D` | `joined::compound` |
//! | Where a Roman numeral is a number, as in `type II` | [`numerals`] |
//! | When a stop word may stand in a phrase, as in `vitamin A` | `joined::stop_word` |
//! | Which marks a run goes on past, as in `insulin-like` | [`joined`] |
//! | What those rules can ask about a token | [`token_info`] |

mod abbreviation;
mod classical;
mod edition;
mod families;
mod fold;
mod invisible;
mod joined;
mod keys;
mod look_alikes;
mod numerals;
mod parts;
mod reader;
mod token_info;
mod word;
mod word_rule;

pub use self::abbreviation::Definition;
pub use self::edition::Edition;
pub use self::families::FamilySieve;
pub use self::invisible::is_invisible;
pub use self::keys::{ACRONYM_S, can_stand_alone, parted_key};
pub use self::parts::WordPart;
pub use self::reader::WordReader;
pub use self::word::{CONNECTORS, Role, Word, runs};
pub use self::word_rule::WordRule;
