//! Finds the rows that a typed phrase may stand for, though their keys differ from its own.
//!
//! People type `JAK2-STAT3` for `JAK2/STAT3` and the other way round, and `ards` for `ARDS`. The first release gave
//! each such pair one key, so a decision of that time holds for both.

use medphrase_index::Index;
use medphrase_text::{ACRONYM_S, parted_key};

/// Slashes seldom join more words than this.
const MOST_JOINED: usize = 3;

/// The rows of the other spellings of `phrase`, whose key is `key`.
pub fn rows_spelt_otherwise(index: &Index, phrase: &str, key: &str) -> Vec<u32> {
    let words = Vec::from_iter(key.split(' '));
    let respelt = |places: std::ops::Range<usize>, word: &str| {
        [&words[..places.start], &[word], &words[places.end..]]
            .concat()
            .join(" ")
    };
    let mut keys = Vec::from_iter(parted_key(key));
    for (place, word) in words.iter().enumerate() {
        let acronym = format!("{word}{ACRONYM_S}");
        let mut typed = phrase.split(|mark: char| !mark.is_alphanumeric());
        if index.word_id(&acronym).is_some() && typed.any(|typed| typed == acronym.to_lowercase()) {
            keys.push(respelt(place..place + 1, &acronym));
        }
        for end in place + 2..=words.len().min(place + MOST_JOINED) {
            let joined = words[place..end].join("/");
            keys.extend(index.word_id(&joined).map(|_| respelt(place..end, &joined)));
        }
    }
    keys.iter().filter_map(|key| index.find_key(key)).collect()
}
