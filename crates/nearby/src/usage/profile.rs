//! What a usage's records are about, as a few weighted words. Usages with like profiles name things of one field.

use medphrase_index::Index;
use medphrase_store::{Budget, Result, Scratch};
use rayon::prelude::*;

use super::Usages;
use super::observed::Observed;
use crate::lists::{Lists, ListsBuilder, NONE, halves, pair};

const WORDS: usize = 32;
/// A search goes through this many of the usages in which a word weighs most.
const MOST_VISITED: usize = 40;
/// Each count is lowered by this, since a word in one record alone is mostly chance.
const DISCOUNT: f32 = 0.7;

/// Pairs of a word's id in the index and the bits of its weight, in order. The weights' squares add up to 1.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Profile([u64; WORDS]);

impl Profile {
    pub const EMPTY: Self = Self([(NONE as u64) << u32::BITS; WORDS]);

    /// A usage's own words are left out, since the wording is compared elsewhere.
    pub fn of(usage: u32, usages: &Usages, observed: &Observed, index: &Index) -> Self {
        let own = index.row(usages.row(usage)).words;
        let mut words = Vec::from_iter(
            observed
                .records(usage)
                .flat_map(|record| record.words)
                .copied(),
        );
        words.sort_unstable();
        let weigh = |same: &[u32]| {
            let [documents, rarity] = observed.words[same[0] as usize];
            let weight = (same.len() as f32 - DISCOUNT).sqrt() * rarity;
            // A word that few other records have can tie the usage to nothing else.
            let elsewhere = documents - same.len() as f32;
            (weight * elsewhere / (elsewhere + 2.0), same[0])
        };
        let others = words
            .chunk_by(|a, b| a == b)
            .filter(|same| !own.contains(&same[0]));
        let mut weighed = Vec::from_iter(others.map(weigh));
        if weighed.len() > WORDS {
            weighed.select_nth_unstable_by(WORDS, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            weighed.truncate(WORDS);
        }
        weighed.sort_unstable_by_key(|&(_, word)| word);
        let length = weighed
            .iter()
            .map(|(weight, _)| weight * weight)
            .sum::<f32>()
            .sqrt();
        let mut profile = Self::EMPTY;
        for (slot, (weight, word)) in profile.0.iter_mut().zip(weighed) {
            *slot = pair(word, (weight / length.max(f32::MIN_POSITIVE)).to_bits());
        }
        profile
    }

    /// Its words, each with its weight.
    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = (u32, f32)> {
        let entries = self
            .0
            .iter()
            .map(|&item| halves(item))
            .filter(|&(word, _)| word != NONE);
        entries.map(|(word, bits)| (word, f32::from_bits(bits)))
    }

    /// The weight of a word of the index, which is 0 for most.
    pub fn weight(&self, word: u32) -> f32 {
        let place = self.0.binary_search_by_key(&word, |&item| halves(item).0);
        place.map_or(0.0, |place| f32::from_bits(halves(self.0[place]).1))
    }

    /// The cosine with another profile. `may_share` must hold for every word that both have.
    #[inline]
    pub fn cosine_among(&self, other: &Self, may_share: impl Fn(u32) -> bool) -> f32 {
        let shared = other.entries().filter(|&(word, _)| may_share(word));
        shared.fold(0.0, |sum, (word, weight)| sum + weight * self.weight(word))
    }
}

/// The profiles of the known usages, and an index of them.
pub(crate) struct Profiles {
    profiles: Scratch<Profile>,
    /// By word of the index, the usages whose profiles have it, heaviest first.
    by_word: Lists,
}

impl Profiles {
    pub fn new(
        usages: &Usages,
        observed: &Observed,
        index: &Index,
        budget: Budget,
    ) -> Result<Self> {
        let mut profiles = Scratch::<Profile>::zeroed(usages.known() as usize, budget)?;
        let slots = profiles.par_iter_mut().enumerate();
        slots.for_each(|(usage, slot)| *slot = Profile::of(usage as u32, usages, observed, index));
        let by_word = ListsBuilder::new(index.vocabulary(), budget)?;
        by_word.write_each(usages.known(), |usage, writer| {
            let mut entries = profiles[usage as usize].entries();
            entries.try_for_each(|(word, weight)| writer.push(word, pair(!weight.to_bits(), usage)))
        })?;
        Ok(Self {
            profiles,
            by_word: by_word.finish()?,
        })
    }

    /// That of a known usage.
    pub fn get(&self, usage: u32) -> Option<&Profile> {
        self.profiles.get(usage as usize)
    }

    /// Known usages with like profiles, each with a lower bound on its cosine, in no useful order.
    pub fn near(&self, profile: &Profile) -> Vec<(f32, u32)> {
        let mut places = hashbrown::HashMap::<u32, u32>::with_capacity(WORDS * MOST_VISITED);
        let mut near = Vec::with_capacity(WORDS * MOST_VISITED);
        for (word, weight) in profile.entries() {
            for (bits, usage) in self
                .by_word
                .get(word)
                .iter()
                .take(MOST_VISITED)
                .map(|&item| halves(item))
            {
                let place = *places.entry(usage).or_insert_with(|| {
                    near.push((0.0, usage));
                    near.len() as u32 - 1
                });
                near[place as usize].0 += weight * f32::from_bits(!bits);
            }
        }
        near
    }
}
