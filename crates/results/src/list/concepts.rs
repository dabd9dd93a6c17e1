//! Finds the concept that a reviewer means by what they typed into a sheet or the page.

use medphrase_lexicon::Concepts;
use medphrase_work::Result;

use super::open::List;
use crate::known_concept::concept_of_term;
use crate::proposal::Concept;

/// The prefixes that exports put before ids which have none in the lexicon.
const ADDED_PREFIXES: [&str; 3] = ["MESH", "UMLS", "LOCAL"];

/// What some text stands for in the lexicon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// This concept.
    One(Concept),
    /// Any of these concepts, which share the name.
    Ambiguous(Vec<Concept>),
    /// No known concept.
    Unknown,
}

impl Meaning {
    /// The concept, if there is exactly one.
    pub fn one(self) -> Option<Concept> {
        match self {
            Self::One(concept) => Some(concept),
            _ => None,
        }
    }
}

/// Keeps the concepts that pass a test, unless none does.
fn prefer(found: &mut Vec<u32>, is_better: impl Fn(u32) -> bool) {
    if found.iter().any(|&concept| is_better(concept)) {
        found.retain(|&concept| is_better(concept));
    }
}

/// The concept whose id is `typed` in another letter case, or with the prefix that an export gave it.
fn find_id_loosely(concepts: &Concepts, typed: &str) -> Option<u32> {
    if typed.contains(char::is_whitespace) {
        return None;
    }
    let is_added = |prefix: &str| ADDED_PREFIXES.contains(&prefix.to_uppercase().as_str());
    let unprefixed = typed.split_once(':').filter(|(prefix, _)| is_added(prefix));
    let spellings = [Some(typed), unprefixed.map(|(_, local)| local)]
        .into_iter()
        .flatten();
    // Only a prefix in mixed case, such as `NCBITaxon`, needs the pass over all ids.
    let scan =
        || (0..concepts.len()).find(|&concept| concepts.id(concept).eq_ignore_ascii_case(typed));
    spellings
        .flat_map(|id| [id.to_owned(), id.to_uppercase(), id.to_lowercase()])
        .find_map(|id| concepts.find_id(&id))
        .or_else(scan)
}

impl List {
    /// The lexicon's concepts, for the page's type-ahead.
    #[doc(hidden)]
    pub fn concepts(&self) -> Result<Concepts> {
        Ok(self.lexicon.concepts()?)
    }

    /// The rule that gave their names keys.
    #[doc(hidden)]
    pub fn word_rule(&self) -> medphrase_text::WordRule {
        self.snapshot.word_rule()
    }

    /// Whether ids can be looked up. They cannot in a work folder of the first release, until it is run again.
    pub fn has_concepts(&self) -> Result<bool> {
        Ok(!self.lexicon.concepts()?.is_empty())
    }

    /// The names of the concept that has exactly this id, if there is one.
    pub fn names_of_id(&self, id: &str) -> Result<Option<Vec<String>>> {
        let concepts = self.lexicon.concepts()?;
        let names = |concept| {
            concepts
                .names(concept)
                .map(|name| concepts.name_text(name).into())
                .collect()
        };
        Ok(concepts.find_id(id).map(names))
    }

    /// The concept that some text names: by its id in any letter case, by any of its names, or as a sheet shows it,
    /// which is `heart failure (MONDO MONDO:0005252)`.
    ///
    /// A name that is the label of one concept and only a synonym of others means that one.
    pub fn concept(&self, id_or_name: &str) -> Result<Meaning> {
        let typed = id_or_name.trim();
        if typed.is_empty() {
            return Ok(Meaning::Unknown);
        }
        let shown = typed
            .strip_suffix(')')
            .and_then(|rest| rest.rsplit_once('('));
        let concepts = self.lexicon.concepts()?;
        if concepts.is_empty() {
            return match (self.term_as_concept(typed)?, shown) {
                (Meaning::Unknown, Some((name, _))) => self.term_as_concept(name),
                (meaning, _) => Ok(meaning),
            };
        }
        // The id of a bare term is a name, which a concept with a real id may have too.
        let by_id = concepts
            .find_id(typed)
            .filter(|&concept| !concepts.is_bare(concept));
        let mut found = by_id.map_or_else(|| self.named(&concepts, typed), |concept| vec![concept]);
        if found.is_empty() {
            let id = shown.and_then(|(_, inside)| inside.split_whitespace().last());
            let loosely = || find_id_loosely(&concepts, id.unwrap_or(typed));
            found.extend(concepts.find_id(typed).or_else(loosely));
        }
        let mut found = Vec::from_iter(found.into_iter().map(|concept| Concept {
            id: concepts.id(concept).into(),
            label: concepts.label(concept).into(),
        }));
        Ok(match found.len() {
            0 | 1 => found.pop().map_or(Meaning::Unknown, Meaning::One),
            _ => Meaning::Ambiguous(found),
        })
    }

    /// The concepts that have the best claim to a name.
    fn named(&self, concepts: &Concepts, name: &str) -> Vec<u32> {
        let key = self.rule.key_of_phrase(name);
        let mut found = concepts.with_key(&key);
        prefer(&mut found, |concept| !concepts.is_bare(concept));
        prefer(&mut found, |concept| {
            let mut names = concepts.names(concept);
            names.any(|name| concepts.name_is_label(name) && concepts.name_key(name) == key)
        });
        // Labels that share a key may still be spelt apart, as `Stent` and `Stents` are.
        prefer(&mut found, |concept| {
            concepts.label(concept).eq_ignore_ascii_case(name)
        });
        found
    }

    /// A known term of a lexicon that has no concepts.
    fn term_as_concept(&self, name: &str) -> Result<Meaning> {
        let term = self.lexicon.term(&self.rule.key_of_phrase(name))?;
        Ok(term
            .filter(|term| !term.is_excluded)
            .map_or(Meaning::Unknown, |term| Meaning::One(concept_of_term(term))))
    }
}
