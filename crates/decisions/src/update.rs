//! The lines that one reading of the file gives, sorted by their kind.

use crate::{Decision, MintedId, OpinionsAsked};

/// What one line of the file says.
pub(crate) enum Line {
    Decision(Decision),
    Minted(MintedId),
    Asked(OpinionsAsked),
}

/// What the file has gained since it was last read.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Update {
    /// Whether the lines that were read before no longer count, because the file was edited or replaced.
    pub starts_over: bool,
    /// The decisions, in the file's order.
    pub decisions: Vec<Decision>,
    /// The ids that exports gave, in the file's order.
    pub minted: Vec<MintedId>,
    /// The lines that set the number of opinions, in the file's order.
    pub asked: Vec<OpinionsAsked>,
}

impl Update {
    /// Adds a line, unless it is on a phrase that is not wanted.
    pub(crate) fn add(&mut self, line: Line, is_wanted: &dyn Fn(&str) -> bool) {
        match line {
            Line::Decision(line) if is_wanted(&line.phrase) => self.decisions.push(line),
            Line::Minted(line) if is_wanted(&line.phrase) => self.minted.push(line),
            Line::Asked(line) => self.asked.push(line),
            _ => {}
        }
    }
}
