//! All the lines on one phrase, and what they come to.
//!
//! With one opinion the lines form a stack: a verdict is pushed, an `undo` pops, and the top is in force.
//!
//! ```text
//! 09:00  accept      in force: accept
//! 09:05  malformed   in force: malformed
//! 09:06  undo        in force: accept
//! ```
//!
//! With more, each reviewer's latest line is their vote, and nothing is in force until there are enough and they agree.
//!
//! ```text
//! 09:00  Ann  accept     vote of 2   pending
//! 09:05  Bo   malformed  vote of 2   disputed
//! 09:30  Cy   accept     settlement  in force: accept
//! ```

use jiff::Timestamp;
use serde::Serialize;

use crate::{Decision, OpinionsAsked, Role, Verdict};

/// How far a phrase has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Nobody has judged it.
    #[default]
    Open,
    /// It has some of its votes.
    Pending,
    /// It has its votes, they differ, and nobody has settled that.
    Disputed,
    /// A decision is in force.
    Decided,
}

#[derive(Debug, Default)]
enum Outcome {
    #[default]
    Open,
    Pending {
        lacking: usize,
    },
    Disputed,
    /// The line at this position is in force.
    Line(usize),
    /// Several votes agree, and this has what each of them adds.
    Agreed(Box<Decision>),
}

/// All the lines on one key.
#[derive(Debug, Default)]
pub struct Ballot {
    /// Its distinct lines, in the order of their times.
    lines: Vec<Decision>,
    /// The positions among them of the lines that were not withdrawn.
    unwithdrawn: Vec<usize>,
    outcome: Outcome,
}

/// Whether two phrases differ at most in case, punctuation and the `s` of plurals.
fn is_spelt_alike(one: &str, other: &str) -> bool {
    let letters = |phrase: &str| {
        let words = phrase.split(|mark: char| !mark.is_alphanumeric());
        String::from_iter(words.map(|word| word.trim_end_matches('s').to_lowercase()))
    };
    letters(one) == letters(other)
}

/// Each reviewer's latest among some lines, oldest first.
fn latest_of_each<'a>(lines: impl DoubleEndedIterator<Item = &'a Decision>) -> Vec<&'a Decision> {
    let mut latest = Vec::<&Decision>::new();
    for line in lines.rev() {
        if !latest.iter().any(|later| later.is_by(&line.reviewer)) {
            latest.push(line);
        }
    }
    latest.reverse();
    latest
}

/// Whether no two of some votes differ.
pub(crate) fn are_unanimous(votes: &[&Decision]) -> bool {
    let differs_from_later = |(place, vote): (usize, &&Decision)| {
        votes[place + 1..]
            .iter()
            .any(|later| vote.differs_as_vote_from(later))
    };
    !votes.iter().enumerate().any(differs_from_later)
}

/// The votes that a line asks for. Someone may have asked for fewer since it was written.
fn votes_wanted(line: &Decision, asked: &[OpinionsAsked]) -> usize {
    let Role::Vote(wanted) = line.role else {
        return 1;
    };
    let later = asked.iter().filter(|asked| asked.time > line.time);
    later
        .map(|asked| asked.opinions.count)
        .fold(wanted, Ord::min)
        .get()
        .into()
}

impl Ballot {
    pub(crate) const BLANK: Self = Self {
        lines: Vec::new(),
        unwithdrawn: Vec::new(),
        outcome: Outcome::Open,
    };

    /// How far the phrase has come.
    pub fn status(&self) -> Status {
        match self.outcome {
            Outcome::Open => Status::Open,
            Outcome::Pending { .. } => Status::Pending,
            Outcome::Disputed => Status::Disputed,
            Outcome::Line(_) | Outcome::Agreed(_) => Status::Decided,
        }
    }

    /// The decision in force.
    pub fn decision(&self) -> Option<&Decision> {
        match &self.outcome {
            Outcome::Line(position) => Some(&self.lines[*position]),
            Outcome::Agreed(decision) => Some(decision),
            _ => None,
        }
    }

    /// How many more votes it needs, if it is pending.
    pub fn votes_lacking(&self) -> Option<usize> {
        match self.outcome {
            Outcome::Pending { lacking } => Some(lacking),
            _ => None,
        }
    }

    /// Every line, oldest first, with those that were withdrawn or overruled.
    pub fn lines(&self) -> &[Decision] {
        &self.lines
    }

    /// The lines that nobody has withdrawn, oldest first.
    pub fn unwithdrawn(&self) -> impl DoubleEndedIterator<Item = &Decision> {
        self.unwithdrawn
            .iter()
            .map(|&position| &self.lines[position])
    }

    /// Those of them that judge the phrase, which `unsure` does not.
    pub fn judgements(&self) -> impl DoubleEndedIterator<Item = &Decision> {
        self.unwithdrawn()
            .filter(|line| line.verdict != Verdict::Unsure)
    }

    /// Each reviewer's own latest opinion, oldest first. A settlement is none, since it was made with the votes in view.
    pub fn votes(&self) -> Vec<&Decision> {
        latest_of_each(
            self.judgements()
                .filter(|line| line.role != Role::Settlement),
        )
    }

    /// A reviewer's vote.
    pub fn vote_by(&self, reviewer: &str) -> Option<&Decision> {
        self.judgements()
            .rfind(|line| line.role != Role::Settlement && line.is_by(reviewer))
    }

    /// A reviewer's latest line that was not withdrawn, which may be an `unsure`.
    pub fn latest_by(&self, reviewer: &str) -> Option<&Decision> {
        self.unwithdrawn().rfind(|line| line.is_by(reviewer))
    }

    /// Whether a reviewer has set the phrase aside, and it still awaits a decision.
    pub fn is_set_aside_by(&self, reviewer: &str) -> bool {
        matches!(self.status(), Status::Open | Status::Pending)
            && self
                .latest_by(reviewer)
                .is_some_and(|line| line.verdict == Verdict::Unsure)
    }

    /// When the phrase got the verdict that it has now. Repeating the verdict does not move this time.
    pub(crate) fn since(&self) -> Option<Timestamp> {
        let verdict = self.decision()?.verdict;
        let newest_first = self
            .judgements()
            .rev()
            .skip_while(|line| line.verdict != verdict);
        Some(
            newest_first
                .take_while(|line| line.verdict == verdict)
                .last()?
                .time,
        )
    }

    /// Adds a line, whatever its time, unless it repeats one. [`count_votes`](Self::count_votes) must follow.
    pub(crate) fn insert(&mut self, decision: Decision) {
        let position = self
            .lines
            .partition_point(|line| line.time <= decision.time);
        let earlier = self.lines[..position].iter().rev();
        if earlier
            .take_while(|line| line.time == decision.time)
            .any(|line| *line == decision)
        {
            return;
        }
        // A line that comes late changes what each `undo` after it withdraws, so all are applied again.
        let first_to_apply = if position == self.lines.len() {
            position
        } else {
            0
        };
        if first_to_apply == 0 {
            self.unwithdrawn.clear();
        }
        // Nearly every key has only one line, so the first reserves room for one and not for the usual four.
        self.lines.reserve_exact(usize::from(self.lines.is_empty()));
        self.lines.insert(position, decision);
        for (position, line) in self.lines.iter().enumerate().skip(first_to_apply) {
            if line.verdict != Verdict::Undo {
                self.unwithdrawn.push(position);
            } else if let Some(place) = self.withdrawn_by(line) {
                self.unwithdrawn.remove(place);
            }
        }
    }

    /// The place among the unwithdrawn lines of the one that an `undo` withdraws.
    fn withdrawn_by(&self, undo: &Decision) -> Option<usize> {
        let latest = |is_meant: &dyn Fn(&Decision) -> bool| {
            self.unwithdrawn
                .iter()
                .rposition(|&position| is_meant(&self.lines[position]))
        };
        let own = latest(&|line| line.is_by(&undo.reviewer));
        let is_unsure =
            |place: usize| self.lines[self.unwithdrawn[place]].verdict == Verdict::Unsure;
        // In a team, nobody withdraws another's vote.
        if undo.role != Role::Sole && !undo.reviewer.is_empty() || own.is_some_and(is_unsure) {
            return own;
        }
        // Spellings that had keys of their own when the line was written may share one now.
        latest(&|line| {
            line.verdict != Verdict::Unsure && is_spelt_alike(&line.phrase, &undo.phrase)
        })
        .or_else(|| latest(&|line| line.verdict != Verdict::Unsure))
    }

    /// Works out what the lines come to. `asked` has every line of the file that set the number of opinions.
    pub(crate) fn count_votes(&mut self, asked: &[OpinionsAsked]) {
        self.outcome = self.outcome_under(asked);
    }

    fn outcome_under(&self, asked: &[OpinionsAsked]) -> Outcome {
        // A line that is no vote overrules all before it. Later votes may dispute it, unless it is a settlement.
        let mut counted = Vec::new();
        for &position in self.unwithdrawn.iter().rev() {
            let line = &self.lines[position];
            match line.role {
                _ if line.verdict == Verdict::Unsure => {}
                Role::Vote(_) => counted.push(line),
                Role::Sole if !counted.is_empty() => {
                    counted.push(line);
                    break;
                }
                Role::Sole | Role::Settlement => return Outcome::Line(position),
            }
        }
        // A phrase that has had its votes never lacks them again, whatever is asked for later.
        let Some(wanted) = counted.iter().map(|line| votes_wanted(line, asked)).min() else {
            return Outcome::Open;
        };
        let votes = latest_of_each(counted.into_iter().rev());
        match votes.split_last() {
            _ if votes.len() < wanted => Outcome::Pending {
                lacking: wanted - votes.len(),
            },
            Some((&last, earlier)) if are_unanimous(&votes) => {
                let mut agreed = last.clone();
                earlier
                    .iter()
                    .rev()
                    .for_each(|vote| agreed.fill_in_from(vote));
                Outcome::Agreed(Box::new(agreed))
            }
            _ => Outcome::Disputed,
        }
    }
}
