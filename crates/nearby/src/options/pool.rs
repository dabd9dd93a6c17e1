//! Collects the concepts that the searches find for a phrase, and has each vote for its parents.
//!
//! A new concept seldom resembles its parent, but it does resemble its siblings. So whatever is like the phrase, in any
//! [`Channel`], is both an option itself and a vote for the concepts above it.

use hashbrown::HashMap;

use super::query::Overlap;
use crate::lists::{NONE, pair};
use crate::usage::CUES;
use crate::vocabulary::View;

/// So many of the concepts with the most votes are options, and so many of those pass their votes further up.
const MOST_VOTED: usize = 24;
const PASSING_UP: usize = 10;
const MOST_GRANDPARENTS: usize = 5;

/// A way in which a known name can be like the phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channel {
    /// It has the same words, or their kin.
    Wording,
    /// It has the same head.
    Head,
    /// It holds all of the phrase's words, and more.
    Longer,
    /// Its head ends in the same letters.
    Suffix,
    /// Its vector is near.
    Vector,
    /// Its records are about the same.
    Profile,
    /// It is in the same records.
    Together,
    /// Indexers gave its concept to those records.
    Heading,
    /// It stands beside the phrase in lists.
    Listed,
    /// The phrase holds it, or the text ties them by some other cue.
    Tied,
}

pub(super) const CHANNELS: usize = Channel::Tied as usize + 1;

impl Channel {
    /// How many of its best concepts are options, how many vote, and what their votes count for among all.
    fn terms(self) -> (usize, usize, f32) {
        match self {
            Self::Wording => (14, 30, 1.5),
            Self::Head => (2, 24, 1.0),
            Self::Longer => (4, 30, 1.5),
            Self::Suffix => (2, 16, 0.7),
            Self::Vector => (4, 16, 1.0),
            Self::Profile => (5, 20, 1.0),
            Self::Together => (6, 16, 0.7),
            Self::Heading => (9, 12, 0.5),
            Self::Listed => (2, 12, 0.7),
            Self::Tied => (14, 8, 0.5),
        }
    }
}

/// A concept, with all that the searches found of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Nominee {
    pub concept: u32,
    /// Its name that is most like the phrase, or [`NONE`] until that is known.
    pub name: u32,
    pub overlap: Overlap,
    /// By channel, its own likeness to the phrase.
    pub(super) likeness: [f32; CHANNELS],
    /// By channel, the part of the votes that its children gave it, and the likeness of the most alike.
    pub(super) votes: [f32; CHANNELS],
    pub(super) best_child: [f32; CHANNELS],
    pub(super) all_votes: f32,
    pub(super) voters: u32,
    /// The votes of its grandchildren.
    pub(super) passed_up: f32,
    /// The child that gave it the most, with that amount.
    pub(super) example: Option<(f32, u32)>,
    /// By cue, the records that tie it to the phrase.
    pub(super) cues: [u32; CUES.len()],
    /// The phrase's sampled records that mention it, and that are indexed with it.
    pub(super) shared_records: u32,
    pub(super) headed_records: u32,
    is_option: bool,
}

pub(super) struct Pool<'a> {
    view: View<'a>,
    nominees: Vec<Nominee>,
    places: HashMap<u32, usize>,
    type_votes: Vec<(u32, f32)>,
}

impl<'a> Pool<'a> {
    pub fn new(view: View<'a>) -> Self {
        const USUAL_SIZE: usize = 384;
        Self {
            view,
            nominees: Vec::with_capacity(USUAL_SIZE),
            places: HashMap::with_capacity(USUAL_SIZE),
            type_votes: Vec::new(),
        }
    }

    /// The entry of a concept that the view shows.
    pub fn entry(&mut self, concept: u32) -> &mut Nominee {
        let place = *self.places.entry(concept).or_insert_with(|| {
            self.nominees.push(Nominee {
                concept,
                name: NONE,
                ..Nominee::default()
            });
            self.nominees.len() - 1
        });
        &mut self.nominees[place]
    }

    /// Takes the best of some concepts, each after its likeness from 0 to 1. A concept may be among them twice.
    pub fn add(&mut self, channel: Channel, mut found: Vec<(f32, u32)>) {
        let (options, voters, worth) = channel.terms();
        keep_best(&mut found, 2 * options.max(voters));
        let mut distinct = Vec::<(f32, u32)>::with_capacity(found.len());
        for (likeness, concept) in found {
            if distinct.iter().all(|&(_, other)| other != concept) {
                distinct.push((likeness, concept));
            }
        }
        // Cubes let the most alike have most of the say, and the constant keeps a few poor matches from having all.
        let say = |likeness: f32| likeness * likeness * likeness;
        let total = 0.01
            + distinct
                .iter()
                .take(voters)
                .map(|&(likeness, _)| say(likeness))
                .sum::<f32>();
        let view = self.view;
        for (rank, &(likeness, concept)) in distinct.iter().enumerate().take(options.max(voters)) {
            let nominee = self.entry(concept);
            nominee.likeness[channel as usize] = likeness;
            nominee.is_option |= rank < options;
            if rank >= voters {
                continue;
            }
            let vote = say(likeness) / total;
            for parent in view.parents(concept) {
                let parent = self.entry(parent);
                parent.votes[channel as usize] += vote;
                parent.best_child[channel as usize] =
                    likeness.max(parent.best_child[channel as usize]);
                parent.all_votes += worth * vote;
                parent.voters += 1;
                if parent
                    .example
                    .is_none_or(|(most, _)| worth * vote * likeness > most)
                {
                    parent.example = Some((worth * vote * likeness, concept));
                }
            }
            for &kind in view.types(concept) {
                match self.type_votes.iter_mut().find(|(own, _)| *own == kind) {
                    Some((_, votes)) => *votes += worth * vote,
                    None => self.type_votes.push((kind, worth * vote)),
                }
            }
        }
    }

    /// The options, and each type's part of the votes.
    pub fn finish(mut self) -> (Vec<Nominee>, Vec<(u32, f32)>) {
        let view = self.view;
        let voted = self.best_by(|nominee| nominee.all_votes, MOST_VOTED);
        for (rank, &(votes, concept)) in voted.iter().enumerate() {
            self.entry(concept).is_option = true;
            for parent in view.parents(concept).filter(|_| rank < PASSING_UP) {
                self.entry(parent).passed_up += votes;
            }
        }
        for (_, concept) in self.best_by(|nominee| nominee.passed_up, MOST_GRANDPARENTS) {
            self.entry(concept).is_option = true;
        }
        self.nominees.retain(|nominee| nominee.is_option);
        let total: f32 = self.type_votes.iter().map(|(_, votes)| votes).sum();
        self.type_votes
            .iter_mut()
            .for_each(|(_, votes)| *votes /= total.max(f32::MIN_POSITIVE));
        (self.nominees, self.type_votes)
    }

    fn best_by(&self, value: impl Fn(&Nominee) -> f32, count: usize) -> Vec<(f32, u32)> {
        let valued = self
            .nominees
            .iter()
            .map(|nominee| (value(nominee), nominee.concept));
        let mut best = Vec::from_iter(valued.filter(|&(value, _)| value > 0.0));
        keep_best(&mut best, count);
        best
    }
}

/// Leaves the `count` pairs with the highest values, best first. Ties go to the lower number.
pub(super) fn keep_best(pairs: &mut Vec<(f32, u32)>, count: usize) {
    // No value is negative, so their bits sort as they do, and plain numbers sort fastest.
    let order = |&(value, number): &(f32, u32)| pair(!value.to_bits(), number);
    if pairs.len() > count {
        pairs.select_nth_unstable_by_key(count, order);
        pairs.truncate(count);
    }
    pairs.sort_unstable_by_key(order);
}
