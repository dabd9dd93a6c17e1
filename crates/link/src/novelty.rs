//! Orders the queue of new concepts: by the chance that a row is a term, is new, and is no free composition.
//!
//! The ranker has said how like a term each row is, and a renaming is as like one as can be. So some trees correct its
//! margin. Their positives are the lessons that hid a whole concept, which show what a name that deserves a concept of
//! its own looks like to the linker. Their negatives are the list's first rows, among which such names are few.
//!
//! Hidden concepts stand for the gaps of a lexicon that has many. A thorough one has few, and a common phrase that is
//! near one of its names is then far more often a renaming that the linker missed. [`Traits::doubt`] sinks those.

use bytemuck::{Pod, Zeroable};
use medphrase_candidates::{FOLDS, mix};
use medphrase_learn::binned::choice::{ChoiceTrees, Growth, Questions};
use medphrase_nearby::{PhraseTraits, fraction};
use rayon::prelude::*;

use crate::inputs::RankedRow;
use crate::model::{Calibration, Chance, chance_of_renaming};

const OF_PHRASE: usize = PhraseTraits::WIDTH;
const WIDTH: usize = OF_PHRASE + 3;
/// So many of the first rows are negatives. With fewer examples of either kind than the least, no trees are grown.
const MOST_NEGATIVES: usize = 50_000;
const FEWEST_EXAMPLES: usize = 300;
const GROWTH: Growth = Growth {
    trees: 60,
    leaves: 12,
    rate: 0.1,
    column_fraction: 0.6,
    seed: 0,
};
/// The log odds of being a term rise by about this much for each unit of margin. It serves where none can be fitted.
const USUAL_SLOPE: f32 = 2.0;
/// There, the chance of a renaming counts this many times over, since no trees have learned how common those are.
const WEIGHT_OF_RENAMING: f32 = 4.0;

/// A lexicon is in no way thorough up to the first share of the corpus's surest terms, and wholly so from the second.
const THOROUGH_SHARES: [f32; 2] = [0.7, 0.8];

/// A phrase's own traits, with what the choosers made of it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Traits {
    phrase: PhraseTraits,
    renames: f32,
    has_parent: f32,
}

impl Traits {
    pub const OF_VARIANT: Self = Self {
        phrase: PhraseTraits([0; OF_PHRASE]),
        renames: 0.99,
        has_parent: 0.0,
    };

    pub fn new(phrase: PhraseTraits, synonyms: &[Chance], parents: &[Chance]) -> Self {
        let has_parent = parents.first().map_or(0.0, |best| best.chance);
        Self {
            phrase,
            renames: chance_of_renaming(synonyms),
            has_parent,
        }
    }

    pub fn with_renaming_of(self, other: Self) -> Self {
        Self {
            phrase: self.phrase,
            ..other
        }
    }

    /// How far the phrase sinks under a thorough lexicon, in log odds. The weights were chosen on 860 model-labelled
    /// rows of a run with MeSH and fifteen other vocabularies.
    pub fn doubt(&self) -> f32 {
        const LEAST_CHANCE: f32 = 0.001;
        // Each of these is for one bin.
        const WEIGHT_OF_NEARNESS: f32 = 0.07;
        const WEIGHT_OF_SYNONYMS_ALIKE: f32 = 0.2;
        const WEIGHT_OF_DOCUMENTS: f32 = 0.2;
        let odds_of_renaming = (self.renames + LEAST_CHANCE) / (1.0 - self.renames);
        odds_of_renaming.ln()
            + WEIGHT_OF_NEARNESS * f32::from(self.phrase.nearest())
            + WEIGHT_OF_SYNONYMS_ALIKE * f32::from(self.phrase.synonyms_alike())
            + WEIGHT_OF_DOCUMENTS * f32::from(self.phrase.documents())
    }

    fn bins(&self, margin: f32) -> [u8; WIDTH] {
        let mut bins = [0; WIDTH];
        bins[..OF_PHRASE].copy_from_slice(&self.phrase.0);
        bins[OF_PHRASE..].copy_from_slice(&[
            fraction(self.renames),
            fraction(self.has_parent),
            (margin * 8.0).clamp(0.0, 63.0) as u8,
        ]);
        bins
    }
}

/// A hidden concept, by a name that the corpus holds, with that name's margin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Example {
    pub margin: f32,
    pub traits: Traits,
}

/// How thorough a lexicon is, from 0 to 1, if it has this share of the rows that outrank half of the known terms.
pub(crate) fn thoroughness(share_known: f32) -> f32 {
    let [none, whole] = THOROUGH_SHARES;
    ((share_known - none) / (whole - none)).clamp(0.0, 1.0)
}

/// The log odds that each of the linked rows names a new concept, up to a constant.
pub(crate) fn novelty(
    rows: &[RankedRow],
    traits: &[Traits],
    lessons: &[Example],
    seed: u64,
) -> Vec<f32> {
    let linked = || {
        rows.iter()
            .zip(traits)
            .map(|(ranked, traits)| (ranked.margin, traits))
    };
    let negatives = rows.len().min(MOST_NEGATIVES);
    let lowest = rows[..negatives]
        .last()
        .map_or(f32::MAX, |last| last.margin);
    let lessons = Vec::from_iter(lessons.iter().filter(|lesson| lesson.margin >= lowest));
    let unless_renaming = |traits: &Traits| (1.0 - traits.renames).ln();
    if lessons.len().min(negatives) < FEWEST_EXAMPLES {
        return linked()
            .map(|(margin, traits)| {
                USUAL_SLOPE * margin + WEIGHT_OF_RENAMING * unless_renaming(traits)
            })
            .collect();
    }

    let of_lessons = lessons
        .iter()
        .map(|lesson| (lesson.margin, &lesson.traits, true));
    let examples = Vec::from_iter(
        linked()
            .take(negatives)
            .map(|(margin, traits)| (margin, traits, false))
            .chain(of_lessons),
    );
    let line = Calibration::fit(&Vec::from_iter(
        examples
            .iter()
            .map(|&(margin, _, is_new)| (margin - lowest, is_new)),
    ));
    let offset = |margin: f32| line.log_odds(margin - lowest);
    let offsets = Vec::from_iter(examples.iter().map(|&(margin, ..)| offset(margin)));
    let mut questions = Questions::new(WIDTH);
    for &(margin, traits, is_new) in &examples {
        questions.push([(&traits.bins(margin)[..], is_new)]);
    }
    // Places follow the margins alone, so they do not change with the numbers of the rows.
    let fold_of = |place: usize| mix(place as u64 ^ seed) as usize % FOLDS;
    let train = |fold| {
        ChoiceTrees::train(
            &questions,
            |place| fold_of(place) != fold,
            Some(&offsets),
            Growth { seed, ..GROWTH },
        )
        .0
    };
    let models: Vec<ChoiceTrees> = (0..FOLDS).into_par_iter().map(train).collect();

    let mut scores =
        Vec::from_iter(linked().map(|(margin, traits)| offset(margin) + unless_renaming(traits)));
    for (fold, model) in models.iter().enumerate() {
        let places = Vec::from_iter((0..rows.len()).filter(|&place| fold_of(place) == fold));
        let bins = Vec::from_iter(
            places
                .iter()
                .map(|&place| traits[place].bins(rows[place].margin)),
        );
        let corrections = model.scores(&Vec::from_iter(bins.iter().map(|bins| &bins[..])), WIDTH);
        places
            .into_iter()
            .zip(corrections)
            .for_each(|(place, correction)| scores[place] += correction);
    }
    scores
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_thorough_lexicon_doubts_and_it_doubts_the_likelier_renaming_more() {
        assert_eq!([0.1, 0.7, 0.8, 1.0].map(thoroughness), [0.0, 0.0, 1.0, 1.0]);
        let doubt = |renames| {
            Traits {
                renames,
                ..Traits::default()
            }
            .doubt()
        };
        assert!(doubt(0.0).is_finite() && doubt(0.0) < doubt(0.2));
        assert!(Traits::OF_VARIANT.doubt().is_finite());
    }
}
