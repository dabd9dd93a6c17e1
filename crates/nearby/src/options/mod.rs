//! The options for one phrase: some tens of concepts that it may name or belong under, each with its evidence.
//!
//! | Module | Its job |
//! |---|---|
//! | `query` | The phrase, and the words of the lexicon that are like its own |
//! | `search` | Asks each index for concepts |
//! | `pool` | Collects those, has them vote for their parents, and keeps the likeliest |
//! | `concept_names` | Finds each one's best name |
//! | `columns` | Describes each as a row of bins, which name no word or concept |
//! | `traits` | Describes the phrase itself |
//! | `clues` | Says in plain words what speaks for one |

mod bins;
mod clues;
mod columns;
mod concept_names;
mod pool;
mod query;
mod search;
mod sieve;
mod traits;

pub use self::bins::fraction;
use self::clues::Claim;
pub use self::clues::Clue;
pub use self::columns::COLUMNS;
use self::pool::{Nominee, Pool};
pub use self::query::Query;
pub use self::traits::PhraseTraits;

/// The concepts that a phrase may be linked to. An option is known by its place among them.
pub struct Options {
    nominees: Vec<Nominee>,
    /// [`COLUMNS`] for each nominee.
    bins: Vec<u8>,
    /// The types of the concepts that are like the phrase, each with its part of the votes.
    pub type_votes: Vec<(u32, f32)>,
    /// What they show of the phrase itself.
    pub traits: PhraseTraits,
}

impl Options {
    /// Searches for the options of a phrase, and describes them.
    pub fn of(query: &Query) -> Self {
        let mut pool = Pool::new(query.view);
        search::by_wording(query, &mut pool);
        search::by_usage(query, &mut pool);
        let (mut nominees, type_votes) = pool.finish();
        let bins = columns::describe(query, &mut nominees, &type_votes);
        Self {
            traits: PhraseTraits::of(query, &nominees),
            nominees,
            bins,
            type_votes,
        }
    }

    /// The concept of each option.
    pub fn concepts(&self) -> impl ExactSizeIterator<Item = u32> {
        self.nominees.iter().map(|nominee| nominee.concept)
    }

    /// That of one.
    pub fn concept(&self, option: usize) -> u32 {
        self.nominees[option].concept
    }

    /// The bins of each option.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.bins.chunks(COLUMNS)
    }

    /// Those of one.
    pub fn row(&self, option: usize) -> &[u8] {
        &self.bins[option * COLUMNS..][..COLUMNS]
    }

    /// The strongest reasons to think that the phrase names an option's concept.
    pub fn clues_to_synonym(&self, option: usize, query: &Query) -> Vec<Clue> {
        self.nominees[option].clues(query, Claim::Synonym)
    }

    /// The strongest reasons to think that it belongs below that concept.
    pub fn clues_to_parent(&self, option: usize, query: &Query) -> Vec<Clue> {
        self.nominees[option].clues(query, Claim::Parent)
    }
}
