//! What a reviewer is shown of a concept, so that they can tell it from its neighbours: its names and its place.

use std::collections::HashSet;

use medphrase_concepts::Concepts;
use serde::Serialize;

const MOST_SYNONYMS: usize = 20;
/// The search for a root ends after so many ancestors.
const MOST_ANCESTORS: usize = 5_000;

/// A known concept, with its synonyms and its path to a root.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Suggestion {
    /// Its id. That of a bare term is its spelling.
    pub id: String,
    /// Its preferred name.
    pub label: String,
    /// The vocabulary that its label is from, or nothing.
    pub source: String,
    /// The name that matched what was typed. It is the label if the id matched.
    pub matched: String,
    /// Whether the typed text is its whole id, or has the key of one of its names, in any letter case.
    pub is_exact: bool,
    /// Up to 20 of its other names, all distinct.
    pub synonyms: Vec<String>,
    /// How many more it has.
    pub more_synonyms: usize,
    /// A shortest path from a root down to one of its parents. If its ancestors only go round in a circle, the path
    /// starts at the farthest.
    pub path: Vec<Ancestor>,
    /// Its parents, but for the one that ends the path.
    pub other_parents: Vec<Ancestor>,
}

/// A concept above a suggested one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Ancestor {
    /// Its id.
    pub id: String,
    /// Its preferred name.
    pub label: String,
}

/// The concept that has just this id. It needs no index.
pub fn describe(concepts: &Concepts, id: &str) -> Option<Suggestion> {
    Some(Suggestion::new(concepts, concepts.find_id(id)?, None, true))
}

impl Suggestion {
    /// `name` is the one that matched, if a name did.
    pub(crate) fn new(
        concepts: &Concepts,
        concept: u32,
        name: Option<u32>,
        is_exact: bool,
    ) -> Self {
        let label = concepts.label(concept);
        let synonym = name.filter(|&name| !concepts.name_is_label(name));

        // One term gives several names if it is inverted or has a qualifier.
        let mut seen = HashSet::from([label.to_lowercase()]);
        let mut synonyms = concepts
            .names(concept)
            .map(|name| concepts.name_text(name))
            .filter(|text| seen.insert(text.to_lowercase()));

        let path = path_to(concepts, concept);
        let other_parents = concepts
            .parents(concept)
            .iter()
            .filter(|&parent| Some(parent) != path.last());
        let ancestor = |&concept: &u32| Ancestor {
            id: concepts.id(concept).to_owned(),
            label: concepts.label(concept).to_owned(),
        };
        Self {
            id: concepts.id(concept).to_owned(),
            label: label.to_owned(),
            source: concepts.source(concept).to_owned(),
            matched: synonym
                .map_or(label, |name| concepts.name_text(name))
                .to_owned(),
            is_exact,
            synonyms: synonyms
                .by_ref()
                .take(MOST_SYNONYMS)
                .map(String::from)
                .collect(),
            more_synonyms: synonyms.count(),
            path: path.iter().map(ancestor).collect(),
            other_parents: other_parents.map(ancestor).collect(),
        }
    }
}

/// Searches upwards a level at a time, so the first root that it meets is a nearest one.
fn path_to(concepts: &Concepts, concept: u32) -> Vec<u32> {
    // Each concept that was reached, with the place in this list of the child that led to it.
    let mut reached = vec![(concept, 0)];
    let mut seen = HashSet::from([concept]);
    let mut place = 0;
    loop {
        let parents = concepts.parents(reached[place].0);
        if reached.len() < MOST_ANCESTORS {
            let unseen = parents.iter().filter(|&&parent| seen.insert(parent));
            reached.extend(unseen.map(|&parent| (parent, place)));
        }
        if parents.is_empty() || place + 1 == reached.len() {
            break;
        }
        place += 1;
    }
    let mut path = Vec::new();
    while place > 0 {
        let (ancestor, child) = reached[place];
        path.push(ancestor);
        place = child;
    }
    path
}
