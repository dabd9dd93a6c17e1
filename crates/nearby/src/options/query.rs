//! A phrase that is being placed, with the words of the lexicon that could stand for each of its own.

use hashbrown::HashMap;

use super::sieve::Sieve;
use crate::knowledge::Knowledge;
use crate::lists::NONE;
use crate::usage::Profile;
use crate::vocabulary::{End, MOST_WORDS, Meaning, View, Wording, Words, hash_of_word};

/// This many words on each side, in the order of each end, are looked at.
const NEIGHBOURS: usize = 4;
/// Two words are alike if they share this many letters at their start, or at their finish.
const SHORTEST_STEM: usize = 4;
const SHORTEST_SUFFIX: usize = 3;
/// A known word of this many letters is looked for at each end of a longer one.
const SHORTEST_PART: usize = 5;
/// A swap that this many concepts show is half as good as the word itself.
const HALF_SURE_SWAP: f32 = 4.0;

/// Why one word could stand for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kinship {
    Same,
    /// Synonyms have one in place of the other.
    Swap,
    /// They share letters at one end.
    Affix(End),
}

/// A word of the lexicon that is like one of the phrase.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kin {
    pub word: u32,
    /// The place of the phrase's word.
    pub place: usize,
    pub kinship: Kinship,
    /// Up to 1, for the word itself.
    pub strength: f32,
}

/// How much of two wordings matches, by the weights of their words.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overlap {
    pub of_phrase: f32,
    pub of_name: f32,
    /// The strength with which the name's head matches the phrase's.
    pub of_heads: f32,
}

impl Overlap {
    pub fn likeness(self) -> f32 {
        (self.of_phrase * self.of_name).sqrt()
    }
}

/// A phrase that is being placed, and the vocabulary as it sees it.
pub struct Query<'a> {
    pub(crate) knowledge: &'a Knowledge<'a>,
    pub(crate) view: View<'a>,
    pub(crate) wording: &'a Wording,
    /// [`NONE`] for a lesson that the corpus lacks.
    pub(crate) usage: u32,
    pub(super) kin: Vec<Kin>,
    /// The strongest kinship of each of those words.
    by_word: HashMap<u32, Kin>,
    kin_sieve: Sieve,
    /// Each word's part of the phrase's weight.
    weights: [f32; MOST_WORDS],
    pub(super) profile: Profile,
    profile_sieve: Sieve,
    pub(super) meaning: Option<Meaning>,
}

impl Knowledge<'_> {
    /// The query of a usage, which sees the whole vocabulary.
    pub fn query(&self, usage: u32) -> Query<'_> {
        Query::new(
            self,
            View::whole(&self.vocabulary),
            self.wording(usage),
            usage,
        )
    }
}

impl<'a> Query<'a> {
    pub(crate) fn new(
        knowledge: &'a Knowledge<'a>,
        view: View<'a>,
        wording: &'a Wording,
        usage: u32,
    ) -> Self {
        let words = &knowledge.vocabulary.words;
        let mut kin = Vec::new();
        let mut weights = [0.0; MOST_WORDS];
        let total: f32 = wording.words().iter().map(|&word| words.weight(word)).sum();
        for (place, &word) in wording.words().iter().enumerate() {
            weights[place] = words.weight(word) / total;
            push_kin(view, word, place, &mut kin);
        }
        let mut by_word = HashMap::with_capacity(kin.len());
        for &found in &kin {
            let best = by_word.entry(found.word).or_insert(found);
            if found.strength > best.strength {
                *best = found;
            }
        }
        let profile = match knowledge.profiles.get(usage) {
            Some(profile) => *profile,
            None if usage == NONE => Profile::EMPTY,
            None => Profile::of(
                usage,
                &knowledge.usages,
                &knowledge.observed,
                knowledge.index,
            ),
        };
        let meaning = words.meaning(wording.words().iter().copied());
        Self {
            knowledge,
            view,
            wording,
            usage,
            kin_sieve: Sieve::of(by_word.keys().copied()),
            profile_sieve: Sieve::of(profile.entries().map(|(word, _)| word)),
            kin,
            by_word,
            weights,
            profile,
            meaning,
        }
    }

    pub(super) fn words(&self) -> &'a Words<'a> {
        &self.knowledge.vocabulary.words
    }

    pub(crate) fn documents(&self) -> u32 {
        self.knowledge.documents(self.usage)
    }

    /// The cosine of the phrase's profile and another.
    pub(super) fn cosine(&self, other: &Profile) -> f32 {
        self.profile
            .cosine_among(other, |word| self.profile_sieve.may_hold(word))
    }

    #[inline]
    pub(crate) fn overlap(&self, name: &Wording) -> Overlap {
        self.overlap_into(name, &mut [0.0; MOST_WORDS])
    }

    /// Raises `matched`, which says how well each of the phrase's words is matched, by what this name matches.
    #[inline]
    pub(super) fn overlap_into(&self, name: &Wording, matched: &mut [f32; MOST_WORDS]) -> Overlap {
        let mut overlap = Overlap::default();
        let mut total = 0.0;
        for &word in name.words() {
            let weight = self.words().weight(word);
            total += weight;
            if self.kin_sieve.may_hold(word)
                && let Some(kin) = self.by_word.get(&word)
            {
                overlap.of_name += weight * kin.strength;
                matched[kin.place] = kin.strength.max(matched[kin.place]);
                if word == name.head && self.wording.words()[kin.place] == self.wording.head {
                    overlap.of_heads = kin.strength;
                }
            }
        }
        overlap.of_name /= total;
        overlap.of_phrase = matched
            .iter()
            .zip(self.weights)
            .map(|(strength, weight)| strength * weight)
            .sum();
        overlap
    }
}

fn push_kin(view: View, own: u32, place: usize, kin: &mut Vec<Kin>) {
    let vocabulary = view.vocabulary;
    let words = &vocabulary.words;
    let mut push = |word, kinship, strength| {
        kin.push(Kin {
            word,
            place,
            kinship,
            strength,
        })
    };
    push(own, Kinship::Same, 1.0);

    let mut most = None;
    for word in vocabulary.differences.swaps(own) {
        let concepts = view.synonyms_differing_by([words.hash(own), words.hash(word)]) as f32;
        if concepts >= 2.0 {
            let relative = (concepts / *most.get_or_insert(concepts)).min(1.0);
            push(
                word,
                Kinship::Swap,
                0.95 * concepts / (concepts + HALF_SURE_SWAP) * relative.powf(0.25),
            );
        }
    }

    let spelling = words.spelling(own);
    let mut push_alike = |word: u32, end: End| {
        let other = words.spelling(word);
        let shared = end.shared(spelling, other);
        let (least, worth) = match end {
            End::Start => (SHORTEST_STEM, 0.95),
            End::Finish => (SHORTEST_SUFFIX, 0.8),
        };
        if word != own && shared >= least {
            let part = 2.0 * shared as f32 / (spelling.len() + other.len()) as f32;
            push(word, Kinship::Affix(end), worth * part * part.sqrt());
        }
    };
    for end in [End::Start, End::Finish] {
        vocabulary
            .affixes
            .around(spelling, end, NEIGHBOURS)
            .for_each(|word| push_alike(word, end));
        // `inflammation` sorts far from `neuroinflammation`, even from the finish.
        for length in SHORTEST_PART..spelling.len().saturating_sub(1).min(4 * SHORTEST_PART) {
            let part = match end {
                End::Start => spelling.get(..length),
                End::Finish => spelling.get(spelling.len() - length..),
            };
            let names = part
                .into_iter()
                .flat_map(|part| vocabulary.postings.with_bag(hash_of_word(part)));
            let mut shown = names.filter(|&name| view.shows_name(name));
            shown
                .next()
                .into_iter()
                .for_each(|name| push_alike(vocabulary.names.get(name).wording.head, end));
        }
    }
}
