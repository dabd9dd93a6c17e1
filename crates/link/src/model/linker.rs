//! The two choosers of a run. Each is trained on the lexicon if it can be, and is otherwise the built-in one.

use medphrase_nearby::{Knowledge, NewConcept, Options, Purpose};
use medphrase_store::Advance;
use serde::{Deserialize, Serialize};

use super::built_in::BuiltIn;
use super::chooser::{Chance, Chooser};
use super::teaching::Teaching;
use super::training::{Rehearsal, Trained, train_choosers};

#[derive(Serialize, Deserialize)]
pub(crate) struct Linker {
    synonyms: Chooser,
    parents: Chooser,
}

impl Linker {
    pub fn train(
        knowledge: &Knowledge,
        accepted: &[NewConcept],
        seed: u64,
        advance: Advance,
    ) -> (Self, Vec<Rehearsal>, Teaching) {
        let concepts = knowledge.concepts();
        let has_lists = (0..concepts.len()).any(|concept| concepts.is_bare(concept));
        let purpose = if has_lists {
            Purpose::OntologyAndLists
        } else {
            Purpose::Ontology
        };
        let Trained {
            synonyms,
            parents,
            rehearsals,
        } = train_choosers(knowledge, accepted, purpose, seed, advance);
        let teaching = Teaching::of(
            &rehearsals,
            [synonyms.is_some(), parents.is_some()],
            knowledge,
        );
        let linker = Self {
            synonyms: synonyms.unwrap_or_else(|| BuiltIn::load().synonyms),
            parents: parents.unwrap_or_else(|| BuiltIn::load().parents),
        };
        (linker, rehearsals, teaching)
    }

    /// For each phrase, its likeliest synonyms and its likeliest parents.
    pub fn choose(&self, phrases: &[&Options]) -> impl Iterator<Item = [Vec<Chance>; 2]> + use<> {
        self.synonyms
            .choose(phrases)
            .into_iter()
            .zip(self.parents.choose(phrases))
            .map(Into::into)
    }
}
