//! Why a phrase scored as it did, or why it is not in the list.

mod absence;
mod explanation;
mod scorer;

pub use medphrase_reasons::{Evidence, Reason};

pub use self::absence::Absence;
pub use self::explanation::{Explanation, Scoring, ScoringModel, explain};
pub(crate) use self::scorer::Scorer;
