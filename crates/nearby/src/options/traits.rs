//! Describes a phrase itself, for the model that tells a new concept from a renaming or a free composition.

use super::bins::{count, fraction, odds};
use super::pool::Nominee;
use super::query::Query;
use crate::lists::NONE;
use crate::vocabulary::Difference;

/// From this likeness on, it matters whether synonyms differ as the phrase and a name do.
const ALL_BUT_THE_SAME: f32 = 0.6;

/// The bins that say how a phrase is made of known names, and how near it comes to one.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct PhraseTraits(pub [u8; PhraseTraits::WIDTH]);

impl PhraseTraits {
    /// How many bins there are.
    pub const WIDTH: usize = 12;

    /// The bin of how many records hold the phrase, with two bins for each doubling.
    pub fn documents(self) -> u8 {
        self.0[1]
    }

    /// The bin, on that scale, of how many known synonyms differ as the phrase and a known name do.
    pub fn synonyms_alike(self) -> u8 {
        self.0[6]
    }

    /// The bin, up to 63, of its likeness to the nearest known name.
    pub fn nearest(self) -> u8 {
        self.0[7]
    }

    pub(super) fn of(query: &Query, nominees: &[Nominee]) -> Self {
        let knowledge = query.knowledge;
        let vocabulary = &knowledge.vocabulary;
        let own = query.wording;
        let documents = query.documents() as f32;
        let mut covered = 0u16;
        let mut held_likeness = 0f32;
        let mut rarest_held = f32::MAX;
        let mut longer = 0;
        let mut synonyms = 0;
        for nominee in nominees {
            let name = vocabulary.names.get(nominee.name);
            let difference = Difference::between(own, &name.wording);
            if difference.other == 0 {
                covered |= !difference.own & ((1 << own.words().len()) - 1);
                held_likeness = held_likeness.max(nominee.overlap.likeness());
                rarest_held = rarest_held.min(knowledge.documents(name.usage) as f32);
            }
            longer += u32::from(difference.own == 0);
            let bags = difference
                .bags(own, &name.wording, &vocabulary.words)
                .filter(|_| nominee.overlap.likeness() > ALL_BUT_THE_SAME);
            synonyms = synonyms.max(bags.map_or(0, |bags| query.view.synonyms_differing_by(bags)));
        }
        let weight = |word: Option<&u32>| word.map_or(0.0, |&word| vocabulary.words.weight(word));
        let nearest = nominees
            .iter()
            .map(|nominee| nominee.overlap.likeness())
            .fold(0.0, f32::max);
        Self([
            own.words().len() as u8,
            count(query.documents()),
            (own.words().len() - covered.count_ones() as usize) as u8,
            fraction(held_likeness.powi(2)),
            odds(documents / rarest_held),
            count(longer),
            count(synonyms),
            fraction(nearest.powi(4)),
            fraction(weight(own.words().first()).powi(2)),
            fraction(weight(Some(&own.head)).powi(2)),
            fraction(query.view.looseness(own.head)),
            u8::from(query.usage != NONE && knowledge.observed.initials(query.usage).is_some()),
        ])
    }
}
