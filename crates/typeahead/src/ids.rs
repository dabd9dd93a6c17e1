//! Finds concepts by an id that is typed in any case, with any marks, and with or without its prefix.
//!
//! Ids are compared as lists of words, so `MONDO:0005252` is `mondo_0005252`, and ends in `0005252`.

use medphrase_concepts::Concepts;
use xxhash_rust::xxh3::xxh3_64;

use crate::spelling::words_of;

/// At most so many ids with the same ending are compared with the typed one.
const MOST_COMPARED: usize = 10_000;

/// The concepts that have ids, sorted by a hash of the id's ending.
pub(crate) struct Ids(Vec<(u32, u32)>);

/// A concept whose id was typed.
pub(crate) struct IdMatch {
    pub concept: u32,
    /// Whether the prefix was typed too.
    pub is_whole: bool,
}

impl Ids {
    pub fn new(concepts: &Concepts) -> Self {
        let with_ids = (0..concepts.len()).filter(|&concept| !concepts.is_bare(concept));
        let mut entries =
            Vec::from_iter(with_ids.map(|concept| (hash_of_ending(concepts.id(concept)), concept)));
        entries.sort_unstable();
        entries.shrink_to_fit();
        Self(entries)
    }

    pub fn find(&self, concepts: &Concepts, typed: &str) -> Vec<IdMatch> {
        let lower_words = |text| Vec::from_iter(words_of(text).map(str::to_lowercase));
        let typed_words = lower_words(typed);
        if typed_words.is_empty() {
            return Vec::new();
        }
        // A pasted address ends in the id. So does `interleukin 13` where ids are plain numbers, but that is no
        // address.
        let is_address = typed.contains(':') && !typed.contains(char::is_whitespace);
        let hash = hash_of_ending(typed);
        let start = self.0.partition_point(|&(other, _)| other < hash);
        let alike = self.0[start..]
            .iter()
            .take_while(|&&(other, _)| other == hash);
        let compare = |&(_, concept): &(u32, u32)| {
            let id_words = lower_words(concepts.id(concept));
            let is_whole = id_words == typed_words;
            let is_match =
                id_words.ends_with(&typed_words) || is_address && typed_words.ends_with(&id_words);
            is_match.then_some(IdMatch { concept, is_whole })
        };
        alike.take(MOST_COMPARED).filter_map(compare).collect()
    }
}

/// Hashes what is left of an id without its prefix: the part after the last separator, from its first digit if it has
/// one.
fn hash_of_ending(id: &str) -> u32 {
    let separators = [':', '/', '#', '_', ' '];
    let local = id
        .trim_end_matches(separators)
        .rsplit(separators)
        .next()
        .unwrap_or(id);
    let ending = &local[local.find(char::is_numeric).unwrap_or(0)..];
    xxh3_64(ending.to_lowercase().as_bytes()) as u32
}
