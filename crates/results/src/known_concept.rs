//! Tells which concept of the lexicon a known term is, for the lists that show known terms too.

use medphrase_candidates::key_spelt_otherwise;
use medphrase_lexicon::{Concepts, Lexicon, Term};
use medphrase_store::Result;

use crate::proposal::Concept;

/// A lexicon with its concepts open.
pub struct KnownConcepts {
    lexicon: Lexicon,
    concepts: Concepts,
}

impl KnownConcepts {
    /// Opens the concepts of a lexicon.
    pub fn new(lexicon: Lexicon) -> Result<Self> {
        Ok(Self {
            concepts: lexicon.concepts()?,
            lexicon,
        })
    }

    /// The key under which the lexicon has a phrase, which may be spelt otherwise there.
    pub fn known_key(&self, key: &str) -> Result<Option<String>> {
        let key = key_spelt_otherwise(key, &self.lexicon)?.unwrap_or_else(|| key.into());
        Ok(self.lexicon.contains(&key).then_some(key))
    }

    /// The concept that has a name with this key. One with an id is preferred to a term of a bare list.
    pub fn named(&self, key: &str) -> Result<Option<Concept>> {
        let Some(key) = self.known_key(key)? else {
            return Ok(None);
        };
        concept_with_key(&self.lexicon, &self.concepts, &key)
    }
}

/// The same, for a key as the lexicon spells it.
pub(crate) fn concept_with_key(
    lexicon: &Lexicon,
    concepts: &Concepts,
    key: &str,
) -> Result<Option<Concept>> {
    let found = concepts.with_key(key).into_iter();
    Ok(
        match found.min_by_key(|&concept| concepts.is_bare(concept)) {
            Some(concept) => Some(Concept {
                id: concepts.id(concept).into(),
                label: concepts.label(concept).into(),
            }),
            None => lexicon.term(key)?.map(concept_of_term),
        },
    )
}

/// A known term of a lexicon that has no concepts, as the first release's has not.
pub(crate) fn concept_of_term(term: Term) -> Concept {
    Concept {
        id: if term.id.is_empty() {
            term.text.clone()
        } else {
            term.id
        },
        label: term.text,
    }
}
