//! Sorts the file's lines by phrase, and tells the ranker, the list and the review page which decisions are in force.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use crate::{Ballot, Decision, Opinions, OpinionsAsked, Role, Status, Update, Verdict};

/// The [`Ballot`] on each phrase, by the key that a phrase shares with its variants.
///
/// Lines apply in the order of their times, and a repeated line counts once, so files can be joined in any order.
/// A phrase that lacks votes or is disputed has no decision in force, so nothing is trained on it or exported.
#[derive(Debug, Default)]
pub struct CurrentDecisions {
    ballots: BTreeMap<String, Ballot>,
    /// Each time that the number of opinions was set, oldest first.
    asked: Vec<OpinionsAsked>,
    counts: Counts,
}

/// How many keys have each verdict in force, and each status.
#[derive(Debug, Default)]
struct Counts {
    by_verdict: [usize; Verdict::ALL.len()],
    by_status: [usize; Status::Decided as usize + 1],
}

impl Counts {
    fn change(&mut self, ballot: &Ballot, change: fn(&mut usize)) {
        if ballot.status() != Status::Open {
            change(&mut self.by_status[ballot.status() as usize]);
        }
        if let Some(decision) = ballot.decision() {
            change(&mut self.by_verdict[decision.verdict as usize]);
        }
    }

    /// Counts a ballot's votes again, after `alter` has changed it.
    fn recount(
        &mut self,
        ballot: &mut Ballot,
        asked: &[OpinionsAsked],
        alter: impl FnOnce(&mut Ballot),
    ) {
        self.change(ballot, |count| *count -= 1);
        alter(ballot);
        ballot.count_votes(asked);
        self.change(ballot, |count| *count += 1);
    }
}

/// Now, or just after `last` if some clock was ahead.
fn time_after(last: Option<Timestamp>) -> Timestamp {
    last.and_then(|last| last.checked_add(SignedDuration::from_millis(1)).ok())
        .unwrap_or_default()
        .max(Timestamp::now())
}

impl CurrentDecisions {
    /// Applies some decisions. `key_of` gives the key that a phrase shares with its variants.
    pub fn new(decisions: &[Decision], key_of: impl FnMut(&str) -> String) -> Self {
        Self::of_file(
            Update {
                decisions: decisions.to_vec(),
                ..Update::default()
            },
            key_of,
        )
    }

    /// Applies all the lines of a file.
    pub fn of_file(lines: Update, mut key_of: impl FnMut(&str) -> String) -> Self {
        let mut current = Self::default();
        current.ask(lines.asked);
        for decision in lines.decisions {
            current.insert(key_of(&decision.phrase), decision);
        }
        current
    }

    /// Applies one more decision, whatever its time.
    pub fn insert(&mut self, key: String, decision: Decision) {
        let ballot = self.ballots.entry(key).or_default();
        self.counts
            .recount(ballot, &self.asked, |ballot| ballot.insert(decision));
    }

    /// Applies lines that set the number of opinions, whatever their times.
    pub fn ask(&mut self, asked: Vec<OpinionsAsked>) {
        if asked.is_empty() {
            return;
        }
        self.asked.extend(asked);
        self.asked.sort_by_key(|asked| asked.time);
        for ballot in self.ballots.values_mut() {
            self.counts.recount(ballot, &self.asked, |_| ());
        }
    }

    /// The opinions that were last asked for, if any ever were.
    pub fn opinions_asked(&self) -> Option<Opinions> {
        self.asked.last().map(|asked| asked.opinions)
    }

    /// The opinions that new decisions are made under.
    pub fn opinions(&self) -> Opinions {
        self.opinions_asked().unwrap_or_default()
    }

    /// The line that asks for other opinions. It is dated after every line that was read.
    pub fn asking_for(&self, opinions: Opinions, reviewer: &str) -> OpinionsAsked {
        let times = self.all_lines().map(|line| line.time);
        let last = times.chain(self.asked.last().map(|asked| asked.time)).max();
        OpinionsAsked {
            opinions,
            reviewer: reviewer.into(),
            time: time_after(last),
        }
    }

    /// The role of a reviewer's own opinion on a key. A dispute outlasts a return to one opinion, so it takes votes.
    pub fn role_for(&self, key: &str) -> Role {
        let opinions = self.opinions();
        match self.ballot(key).status() {
            Status::Disputed => Role::Vote(opinions.wanted_for(key)),
            _ => opinions.role_for(key),
        }
    }

    /// How many more reviewers should judge a key.
    pub fn votes_lacking(&self, key: &str) -> usize {
        let ballot = self.ballot(key);
        match ballot.status() {
            Status::Open => self.opinions().wanted_for(key).get().into(),
            _ => ballot.votes_lacking().unwrap_or(0),
        }
    }

    /// The time to give a new decision on a key, which is after the lines that it builds on.
    pub fn next_time(&self, key: &str) -> Timestamp {
        let last = self.lines(key).last().map(|line| line.time);
        time_after(last.max(self.asked.last().map(|asked| asked.time)))
    }

    /// The lines on a key, of which there may be none.
    pub fn ballot(&self, key: &str) -> &Ballot {
        static BLANK: Ballot = Ballot::BLANK;
        self.ballots.get(key).unwrap_or(&BLANK)
    }

    /// Each key that has lines, with them, in alphabetical order.
    pub fn ballots(&self) -> impl Iterator<Item = (&str, &Ballot)> {
        self.ballots
            .iter()
            .map(|(key, ballot)| (key.as_str(), ballot))
    }

    /// The decision in force for a key.
    pub fn get(&self, key: &str) -> Option<&Decision> {
        self.ballot(key).decision()
    }

    /// Every line on a key, oldest first, with those that were withdrawn or overruled.
    pub fn lines(&self, key: &str) -> &[Decision] {
        self.ballot(key).lines()
    }

    /// Every line on every key.
    pub fn all_lines(&self) -> impl Iterator<Item = &Decision> {
        self.ballots.values().flat_map(Ballot::lines)
    }

    /// When a key got the verdict that it has now. Repeating the verdict does not move this time.
    pub fn since(&self, key: &str) -> Option<Timestamp> {
        self.ballot(key).since()
    }

    /// Each decision that a later one has overruled for no other reason than being later, with that one.
    pub fn overruled(&self) -> impl Iterator<Item = (&Decision, &Decision)> {
        self.ballots.values().flat_map(|ballot| {
            let in_force = ballot
                .decision()
                .filter(|decision| decision.role == Role::Sole);
            let earlier = ballot.judgements().rev().skip(1);
            earlier.filter_map(move |line| Some((line, in_force?)))
        })
    }

    /// How many keys have a verdict in force.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.counts.by_verdict[verdict as usize]
    }

    /// How many keys are pending, disputed or decided. Open ones are not counted.
    pub fn count_with(&self, status: Status) -> usize {
        self.counts.by_status[status as usize]
    }

    /// Each key that has a decision in force with that decision, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Decision)> {
        self.ballots()
            .filter_map(|(key, ballot)| Some((key, ballot.decision()?)))
    }
}
