//! Decisions by their depth in the list, and the part of the list that they can speak for.
//!
//! A row that a reviewer searched for, or accepted in bulk as a variant, says little about its neighbours. So only the
//! part in which a good share of the rows is judged counts as worked through.

/// A depth is reached if at least one row in this many is judged in the lower half of the rows down to it. One sheet
/// of three that were dealt in turn passes that test.
const ONE_IN: u64 = 4;
/// So few decisions would pass it by chance.
const FEWEST_NEAR_REACH: usize = 10;

/// A row that has a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Judged {
    /// Its place, from 1, in the list as it would be if no judged row had left it.
    pub depth: u64,
    /// Whether it was accepted, as a term or as a synonym.
    pub is_accepted: bool,
}

/// Those of some decisions, which are in the order of depth, that lie in the part that has been worked through.
pub(crate) fn worked_through(judged: &[Judged]) -> &[Judged] {
    let is_reached = |last: &usize| {
        let depth = judged[*last].depth;
        let near = last + 1 - judged.partition_point(|row| row.depth <= depth / 2);
        near >= FEWEST_NEAR_REACH && near as u64 * ONE_IN >= depth - depth / 2
    };
    let last = (0..judged.len()).rfind(is_reached);
    &judged[..last.map_or(0, |last| last + 1)]
}
