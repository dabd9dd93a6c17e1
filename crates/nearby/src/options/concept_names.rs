//! Compares a phrase with the names of one concept, and settles which of them is the most like it.

use super::pool::Nominee;
use super::query::{Overlap, Query};
use crate::lists::NONE;
use crate::vocabulary::{MOST_WORDS, Wording};

/// This many of a concept's names are compared with the phrase, beside any that a search found.
const MOST_NAMES: usize = 10;

/// What all the names of a concept have to do with the phrase.
#[derive(Default)]
pub(super) struct AllNames {
    pub count: u32,
    pub label: Overlap,
    /// How much of the phrase they match between them.
    pub coverage: f32,
    pub documents: u32,
    pub profile: Option<f32>,
    pub has_same_initials: bool,
    pub is_spelt_out: bool,
}

/// The hash of the abbreviation that the text most often gives a usage.
pub(super) fn initials_in_text(query: &Query, usage: u32) -> Option<u32> {
    (usage != NONE)
        .then(|| query.knowledge.observed.initials(usage))
        .flatten()
}

/// Whether the letters of a word are the initials of some others.
fn spells_out(query: &Query, short: &Wording, long: &Wording) -> bool {
    let (&[word], [_, _, ..]) = (short.words(), long.words()) else {
        return false;
    };
    if query.words().length(word) != long.words().len() {
        return false;
    }
    let letters = query.words().spelling(word).as_bytes();
    let is_initial = |(letter, &word): (&u8, &u32)| {
        query.words().spelling(word).as_bytes().first() == Some(&letter.to_ascii_lowercase())
    };
    letters.iter().zip(long.words()).all(is_initial)
}

pub(super) fn compare_names(
    query: &Query,
    own_initials: Option<u32>,
    nominee: &mut Nominee,
) -> AllNames {
    let knowledge = query.knowledge;
    let found = Some(nominee.name).filter(|&name| name != NONE);
    let mut all = AllNames {
        count: query.view.names(nominee.concept).count() as u32,
        ..AllNames::default()
    };
    let mut matched = [0.0; MOST_WORDS];
    let first_names = query
        .view
        .names(nominee.concept)
        .take(MOST_NAMES)
        .filter(|&name| Some(name) != found);
    for (place, number) in found.into_iter().chain(first_names).enumerate() {
        let name = knowledge.vocabulary.names.get(number);
        let overlap = query.overlap(&name.wording);
        if place == 0 || overlap.likeness() > nominee.overlap.likeness() {
            nominee.name = number;
            nominee.overlap = overlap;
        }
        if knowledge.vocabulary.names.is_label(number) {
            all.label = overlap;
        }
        if overlap.of_phrase > 0.0 {
            all.coverage = query.overlap_into(&name.wording, &mut matched).of_phrase;
        }
        all.is_spelt_out |= spells_out(query, query.wording, &name.wording)
            || spells_out(query, &name.wording, query.wording);
        if let Some(profile) = knowledge.profiles.get(name.usage) {
            all.documents += knowledge.documents(name.usage);
            all.profile = Some(query.cosine(profile).max(all.profile.unwrap_or_default()));
            all.has_same_initials |=
                own_initials.is_some() && own_initials == initials_in_text(query, name.usage);
        }
    }
    all
}
