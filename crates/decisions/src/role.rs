//! What a decision counts as beside other reviewers' decisions on the same phrase. The file has it under `opinions`.

use std::num::NonZeroU8;

const SETTLED: &str = "settled";

/// What a decision counts as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    /// One opinion is enough, so it overrules whatever came before.
    #[default]
    Sole,
    /// It is a vote on a phrase that needed so many when it was given.
    Vote(NonZeroU8),
    /// It was made with the votes in view, and holds whatever they say.
    Settlement,
}

impl Role {
    pub(crate) fn to_cell(self) -> String {
        match self {
            Self::Sole => String::new(),
            Self::Vote(wanted) => wanted.to_string(),
            Self::Settlement => SETTLED.into(),
        }
    }

    /// Reads a cell that is not empty.
    pub(crate) fn from_cell(cell: &str) -> Option<Self> {
        let is_settled = cell.eq_ignore_ascii_case(SETTLED);
        is_settled
            .then_some(Self::Settlement)
            .or_else(|| cell.parse().ok().map(Self::Vote))
    }
}
