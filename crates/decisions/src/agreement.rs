//! How well reviewers agree, on the phrases that two or more of them have voted on.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::ballot::are_unanimous;
use crate::{CurrentDecisions, Status, Verdict, reviewer_key};

/// For one phrase, how many votes each of the four decisions got.
type Tally = [u32; Verdict::JUDGEMENTS.len()];

/// Whose definition of chance a kappa uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum KappaMethod {
    /// Each of two reviewers has their own habits.
    Cohen,
    /// All reviewers share theirs.
    Fleiss,
}

/// What `medphrase agreement` prints.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// How many phrases have two votes or more.
    pub phrases: usize,
    /// On how many of those the votes agree, in the decision and in any concept, parents or label that they name.
    pub agreed: usize,
    /// Agreement on the four decisions beyond chance, where 1 is perfect. There is none while all votes are the same.
    pub kappa: Option<f64>,
    /// The phrases whose dispute nobody has settled.
    pub disputed: Vec<String>,
    /// On how many the votes differ, and a settlement or a later decision holds.
    pub settled: usize,
    /// How many phrases have some of their votes, but not all.
    pub pending: usize,
    /// Which kappa it is.
    pub method: KappaMethod,
    /// Who voted on those phrases.
    pub reviewers: Vec<String>,
}

impl Agreement {
    /// Compares the votes on every phrase.
    pub fn of(decisions: &CurrentDecisions) -> Self {
        let mut tallies = Vec::new();
        let mut reviewers = BTreeMap::<String, (&str, Tally)>::new();
        let mut disputed = Vec::new();
        let mut agreed = 0;
        let mut settled = 0;
        for (_, ballot) in decisions
            .ballots()
            .filter(|(_, ballot)| ballot.lines().len() > 1)
        {
            let votes = ballot.votes();
            if votes.len() < 2 {
                continue;
            }
            let mut tally = Tally::default();
            for vote in &votes {
                let own = reviewers.entry(reviewer_key(&vote.reviewer));
                own.or_insert((&vote.reviewer, Tally::default())).1[vote.verdict as usize] += 1;
                tally[vote.verdict as usize] += 1;
            }
            tallies.push(tally);
            match ballot.status() {
                Status::Disputed => disputed.push(votes[0].phrase.clone()),
                _ if are_unanimous(&votes) => agreed += 1,
                Status::Decided => settled += 1,
                Status::Open | Status::Pending => {}
            }
        }
        let habits = Vec::from_iter(reviewers.values().map(|&(_, habits)| habits));
        let (method, chance) = match habits[..] {
            [] => (KappaMethod::Cohen, 1.0),
            [one, other] => (KappaMethod::Cohen, chance_of_agreeing(one, other)),
            _ => {
                let pooled =
                    std::array::from_fn(|verdict| habits.iter().map(|own| own[verdict]).sum());
                (KappaMethod::Fleiss, chance_of_agreeing(pooled, pooled))
            }
        };
        let observed =
            tallies.iter().map(share_of_agreeing_pairs).sum::<f64>() / tallies.len() as f64;
        Self {
            phrases: tallies.len(),
            agreed,
            kappa: (chance < 1.0).then(|| (observed - chance) / (1.0 - chance)),
            disputed,
            settled,
            pending: decisions.count_with(Status::Pending),
            method,
            reviewers: reviewers
                .into_values()
                .map(|(name, _)| name.into())
                .collect(),
        }
    }
}

/// Of all the pairs of votes on a phrase, the share that agree. Phrases may have different numbers of votes.
fn share_of_agreeing_pairs(tally: &Tally) -> f64 {
    let pairs = |votes: u32| f64::from(votes) * (f64::from(votes) - 1.0);
    tally.map(pairs).iter().sum::<f64>() / pairs(tally.iter().sum())
}

/// The chance that two votes agree, if they are drawn at random from two tallies.
fn chance_of_agreeing(one: Tally, other: Tally) -> f64 {
    let total = |tally: Tally| f64::from(tally.iter().sum::<u32>());
    let matching = one
        .into_iter()
        .zip(other)
        .map(|(a, b)| f64::from(a) * f64::from(b));
    matching.sum::<f64>() / (total(one) * total(other))
}
