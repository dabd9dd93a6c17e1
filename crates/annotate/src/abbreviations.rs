//! Lets an abbreviation that a record defines stand for its long form throughout that record, its title included.

use std::ops::Range;

use medphrase_text::Word;

use crate::matching::{Match, MetTerm};
use crate::mention::Status;

/// A record with more definitions is a glossary. Each costs a pass over the record, so the rest are passed over.
const MOST_DEFINITIONS: usize = 200;

/// An abbreviation and its long form, as places among a record's words.
pub(crate) struct Definition {
    pub short: Range<u32>,
    pub long: Range<u32>,
    /// Whether there is little doubt where the long form begins.
    pub is_sure: bool,
}

impl Definition {
    fn start(&self) -> u32 {
        self.short.start.min(self.long.start)
    }
}

/// Changes the matches of each defined abbreviation, and puts them in order again. `spell` gives the text of some words.
///
/// If the long form is no term, the abbreviation is not taken for a known one either, since it names something else here.
pub(crate) fn resolve<'t>(
    definitions: &[Definition],
    words: &[Word],
    spell: impl Fn(Range<u32>) -> &'t str,
    terms: &[MetTerm],
    matches: &mut Vec<Match>,
) {
    let singular = |places| spell(places).trim_end_matches('s');
    let long_form = |definition: &Definition| {
        let place = (definition.long.start, definition.long.end);
        let at = matches.binary_search_by_key(&place, |found| (found.first, found.end));
        at.ok().map(|at| matches[at].term)
    };
    let definitions = definitions.iter().take(MOST_DEFINITIONS);
    let definitions = definitions.map(|definition| {
        (
            definition,
            singular(definition.short.clone()),
            long_form(definition),
        )
    });
    let definitions = Vec::from_iter(
        definitions.filter(|(definition, _, term)| term.is_some() || definition.is_sure),
    );
    let mut added = Vec::new();
    let mut taken = Vec::new();
    for (place, &(definition, short, term)) in definitions.iter().enumerate() {
        // A definition holds until the next of the same abbreviation. The first also holds for all that comes before it.
        let is_same = |other: &&(&Definition, &str, _)| other.1 == short;
        let from = definitions[..place]
            .iter()
            .find(is_same)
            .map_or(0, |_| definition.start());
        let until = definitions[place + 1..]
            .iter()
            .find(is_same)
            .map_or(words.len() as u32, |next| next.0.start());
        let length = definition.short.len() as u32;
        let key = words[definition.short.start as usize].key;
        for first in (from..until).filter(|&first| words[first as usize].key == key) {
            let end = first + length;
            if end as usize <= words.len() && singular(first..end) == short {
                taken.push(((first, end), term.is_some()));
                added.extend(term.map(|term| Match { first, end, term }));
            }
        }
    }
    if taken.is_empty() {
        return;
    }
    taken.sort_unstable();
    matches.retain(|found| {
        match taken.binary_search_by_key(&(found.first, found.end), |&(place, _)| place) {
            Ok(at) => {
                !taken[at].1 && terms[found.term.id as usize].term.status == Status::Candidate
            }
            Err(_) => true,
        }
    });
    matches.extend(added);
    matches.sort_by_key(|found| (found.first, found.end));
}
