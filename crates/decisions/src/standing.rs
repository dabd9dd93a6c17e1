use std::collections::{BTreeMap, HashSet};

use jiff::{SignedDuration, Timestamp};

use crate::{Decision, Verdict};

/// The decisions in force, by the key that a phrase shares with its variants.
///
/// Decisions apply in the order of their times, and a repeated line counts once, so files can be joined in any order.
#[derive(Debug, Default)]
pub struct Standing {
    /// For each key, the time of its last line, and its decisions that were not withdrawn.
    histories: BTreeMap<String, (Timestamp, Vec<Decision>)>,
}

impl Standing {
    /// Applies the lines of a file.
    pub fn new(decisions: &[Decision], mut key_of: impl FnMut(&str) -> String) -> Self {
        let (mut seen, mut standing) = (HashSet::new(), Self::default());
        let mut distinct: Vec<&Decision> =
            decisions.iter().filter(|&decision| seen.insert(decision)).collect();
        distinct.sort_by_key(|decision| decision.time);
        distinct.into_iter().for_each(|decision| standing.apply(key_of(&decision.phrase), decision.clone()));
        standing
    }

    fn apply(&mut self, key: String, decision: Decision) {
        let (time, history) = self.histories.entry(key).or_default();
        *time = decision.time;
        if decision.verdict == Verdict::Undo {
            history.pop();
        } else {
            history.push(decision);
        }
    }

    /// Applies a new decision, and returns it with its time: now, or just after its phrase's last line if some
    /// clock was ahead.
    pub fn add(&mut self, key: String, decision: Decision) -> Decision {
        let later = |(time, _): &(Timestamp, _)| time.checked_add(SignedDuration::from_millis(1)).ok();
        let time = self.histories.get(&key).and_then(later).unwrap_or_default().max(Timestamp::now());
        self.apply(key, Decision { time, ..decision.clone() });
        Decision { time, ..decision }
    }

    /// The decision in force for a key.
    pub fn get(&self, key: &str) -> Option<&Decision> {
        self.histories.get(key)?.1.last()
    }

    /// Since when a key has had the verdict that it has.
    pub fn since(&self, key: &str) -> Option<Timestamp> {
        Some(self.histories.get(key)?.1.chunk_by(|a, b| a.verdict == b.verdict).next_back()?[0].time)
    }

    /// Each judged key with its decision, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Decision)> {
        self.histories.iter().filter_map(|(key, (_, history))| Some((key.as_str(), history.last()?)))
    }
}
