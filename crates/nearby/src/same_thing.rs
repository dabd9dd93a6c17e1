//! Finds the new phrases that name one thing, so that they make one row of the queue.
//!
//! A phrase joins a better one that it reorders or respells, that it differs from by a swap which many synonyms show,
//! or that the text gives as its other name. An abbreviation joins its long form, whichever is better. Two phrases are
//! never joined for sharing an abbreviation, and none joins a phrase that has itself joined another.

use hashbrown::HashMap;
use rayon::prelude::*;

use crate::knowledge::Knowledge;
use crate::long_form::LongForm;
use crate::usage::{Cue, Profile};
use crate::variant::Variation;

/// A swap needs this many concepts that show it, and this many times as many as those that it tells apart.
const FEWEST_FOR_SWAP: u32 = 12;
const SWAP_ODDS: u32 = 4;
/// Brackets or `also known as` must tie the two in this many records, and in one in so many of each phrase's.
const FEWEST_TIES: u32 = 2;
const TIED_ONE_IN: u32 = 10;
/// The records of two phrases that a swap joins must be at least this alike.
const LEAST_COSINE: f32 = 0.03;
const LEAST_SURENESS: f32 = 0.6;

/// For each of some usages, which come best first, the place of the one that stands for it. Most stand for themselves.
pub fn leaders(usages: &[u32], knowledge: &Knowledge) -> Vec<usize> {
    let mut search = Search {
        knowledge,
        usages,
        by_usage: HashMap::new(),
        by_bag: HashMap::new(),
        by_letters: HashMap::new(),
    };
    for (place, &usage) in usages.iter().enumerate().rev() {
        search.by_usage.insert(usage, place);
        search.by_bag.insert(knowledge.wording(usage).bag, place);
        search
            .by_letters
            .insert(knowledge.wording(usage).letters, place);
    }
    let long_form = |&usage: &u32| {
        let long = LongForm::of(usage, knowledge).filter(|long| long.sureness >= LEAST_SURENESS)?;
        search.by_usage.get(&long.usage).copied()
    };
    let long_forms: Vec<Option<usize>> = usages.par_iter().map(long_form).collect();
    let twins: Vec<Vec<usize>> = (0..usages.len())
        .into_par_iter()
        .map(|place| search.better_twins(place))
        .collect();

    let mut leaders = Vec::from_iter(0..usages.len());
    for place in (0..usages.len()).filter(|&place| long_forms[place].is_none()) {
        let leads = |&twin: &usize| leaders[twin] == twin && long_forms[twin].is_none();
        leaders[place] = twins[place]
            .iter()
            .copied()
            .filter(leads)
            .min()
            .unwrap_or(place);
    }
    for (place, long) in long_forms.iter().enumerate() {
        if let Some(long) = long.filter(|&long| long_forms[long].is_none()) {
            leaders[place] = leaders[long];
        }
    }
    leaders
}

/// Each map gives the place of the best phrase with some property.
struct Search<'a> {
    knowledge: &'a Knowledge<'a>,
    usages: &'a [u32],
    by_usage: HashMap<u32, usize>,
    by_bag: HashMap<u32, usize>,
    by_letters: HashMap<u32, usize>,
}

impl Search<'_> {
    fn better_twins(&self, place: usize) -> Vec<usize> {
        let knowledge = self.knowledge;
        let vocabulary = &knowledge.vocabulary;
        let words = &vocabulary.words;
        let usage = self.usages[place];
        let own = knowledge.wording(usage);
        let better = |found: Option<&usize>| found.copied().filter(|&other| other < place);
        let profile = |usage| {
            Profile::of(
                usage,
                &knowledge.usages,
                &knowledge.observed,
                knowledge.index,
            )
        };

        let alike = [self.by_bag.get(&own.bag), self.by_letters.get(&own.letters)]
            .into_iter()
            .filter_map(better);
        let mut twins = Vec::from_iter(alike.filter(|&other| {
            Variation::between(own, knowledge.wording(self.usages[other]), words).is_some()
        }));
        for &word in own.words().iter().filter(|_| own.words().len() > 1) {
            for swap in vocabulary.differences.swaps(word) {
                let bags = [words.hash(word), words.hash(swap)];
                let Some(other) = better(
                    self.by_bag
                        .get(&own.bag.wrapping_sub(bags[0]).wrapping_add(bags[1])),
                ) else {
                    continue;
                };
                let support = vocabulary.differences.support(bags, &[]);
                let is_safe = support.synonyms
                    >= FEWEST_FOR_SWAP.max(SWAP_ODDS * (support.others + support.children));
                if is_safe
                    && profile(usage).cosine_among(&profile(self.usages[other]), |_| true)
                        >= LEAST_COSINE
                {
                    twins.push(other);
                }
            }
        }
        for (partner, cue, records) in knowledge.observed.cues(usage) {
            let Some(other) = better(self.by_usage.get(&partner))
                .filter(|_| matches!(cue, Cue::Brackets | Cue::Alias))
            else {
                continue;
            };
            let searched = knowledge
                .observed
                .searched(usage)
                .max(knowledge.observed.searched(partner));
            let is_mutual = knowledge
                .observed
                .cues(partner)
                .any(|(back, same, _)| back == usage && same == cue);
            if is_mutual && records >= FEWEST_TIES && TIED_ONE_IN * records >= searched {
                twins.push(other);
            }
        }
        twins
    }
}
