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
    let mut defined = Vec::new();
    let mut added = Vec::new();
    let mut taken = Vec::new();
    for definition in definitions.iter().take(MOST_DEFINITIONS) {
        let long = matches
            .iter()
            .find(|found| (found.first..found.end) == definition.long);
        let short = singular(definition.short.clone());
        if long.is_none() && !definition.is_sure || defined.contains(&short) {
            continue;
        }
        defined.push(short);
        let length = definition.short.len();
        let key = words[definition.short.start as usize].key;
        for (first, same) in (0..).zip(words.windows(length)) {
            let end = first + length as u32;
            if same[0].key == key && singular(first..end) == short {
                taken.push(((first, end), long.is_some()));
                added.extend(long.map(|long| Match {
                    first,
                    end,
                    term: long.term,
                }));
            }
        }
    }
    if taken.is_empty() {
        return;
    }
    taken.sort_unstable();
    matches.retain(|found| {
        match taken.binary_search_by_key(&(found.first, found.end), |&(place, _)| place) {
            Ok(at) => !taken[at].1 && terms[found.term as usize].term.status == Status::Candidate,
            Err(_) => true,
        }
    });
    matches.extend(added);
    matches.sort_by_key(|found| (found.first, found.end));
}
