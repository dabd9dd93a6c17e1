//! The lists of words that a typed text may be meant as. Each is searched for on its own.
//!
//! Beside the words as typed, there are the word rule's (`type 2` for `type II`), those without connectors (`cancer
//! lung` for `cancer of the lung`), and those with a space more or less (`t cell` for `tcell`).

use std::cmp::Reverse;

use medphrase_text::CONNECTORS;

use crate::index::Index;
use crate::penalty;
use crate::spelling::is_number;

/// Further words are ignored. So many leave few names to choose from.
const MOST_TYPED_WORDS: usize = 16;
/// Only so many ways to move a space are tried.
const MOST_RESPACINGS: usize = 6;
/// A shorter word is not parted, since nearly any two letters are a word in a large lexicon.
const SHORTEST_PARTED: usize = 4;

pub(crate) struct Phrasing {
    pub words: Vec<String>,
    pub penalty: u32,
    /// Whether the last word may be unfinished.
    pub is_open: bool,
    /// The place of the second half of a parted word. A name must have it straight after the first half.
    pub second_half: Option<usize>,
    /// Whether typing errors are looked for. They are not where a space has been moved, which is a guess already.
    pub may_have_errors: bool,
}

/// The phrasings of a text, whose key under the word rule is `key`. There are none if it has no words.
pub(crate) fn phrasings_of(index: &Index, typed: &str, key: &str) -> Vec<Phrasing> {
    let spellings_of = |text| {
        let mut words = index.speller.spellings(text);
        words.truncate(MOST_TYPED_WORDS);
        words
    };
    let plain = |words, penalty| Phrasing {
        words,
        penalty,
        is_open: true,
        second_half: None,
        may_have_errors: true,
    };
    let roots_of =
        |words: &[String]| Vec::from_iter(words.iter().map(|word| index.speller.root(word)));

    let words = spellings_of(typed);
    let mut phrasings = respacings(index, &words);
    let key_words = spellings_of(key);
    if roots_of(&key_words) != roots_of(&words) {
        // The rule has taken the last word for a whole one, and `type v` is no beginning of `type 50`.
        let is_open = key_words.last() == words.last();
        phrasings.push(Phrasing {
            is_open,
            ..plain(key_words, 0)
        });
    }
    if let Some((last, earlier)) = words.split_last() {
        let kept = earlier
            .iter()
            .filter(|word| !CONNECTORS.contains(&word.as_str()));
        let kept = Vec::from_iter(kept.chain([last]).cloned());
        if (2..words.len()).contains(&kept.len()) {
            phrasings.push(plain(kept, penalty::REPHRASED));
        }
    }
    phrasings.push(plain(words, 0));
    phrasings.retain(|phrasing| !phrasing.words.is_empty());
    phrasings
}

/// The ways to join two words or to part one that give words of the lexicon.
fn respacings(index: &Index, words: &[String]) -> Vec<Phrasing> {
    let frequency = |spelling: &str| index.word_of(spelling).map(|word| index.frequency(word));
    let begins_a_word = |start: &str| !index.vocabulary.starting_with(start).is_empty();
    let mut found = Vec::new();
    for (place, word) in words
        .iter()
        .enumerate()
        .filter(|(_, word)| !is_number(word))
    {
        let is_last = place + 1 == words.len();
        let mut add = |replaced: usize, new: &[&str], is_open: bool, frequency: u32| {
            let mut words = words.to_vec();
            words.splice(
                place..place + replaced,
                new.iter().map(|&word| word.to_owned()),
            );
            let phrasing = Phrasing {
                words,
                penalty: penalty::REPHRASED,
                is_open,
                second_half: (new.len() == 2).then_some(place + 1),
                may_have_errors: false,
            };
            found.push((phrasing, frequency));
        };
        if let Some(next) = words.get(place + 1).filter(|next| !is_number(next)) {
            let joined = format!("{word}{next}");
            if frequency(&joined).is_some() || place + 2 == words.len() && begins_a_word(&joined) {
                add(2, &[&joined], true, u32::MAX);
            }
        }
        if word.len() < SHORTEST_PARTED {
            continue;
        }
        // While the letters still begin some word, they are not taken for one word and the beginning of another.
        let may_go_on = is_last && !begins_a_word(word);
        for (left, right) in (1..word.len()).filter_map(|at| word.split_at_checked(at)) {
            let Some(of_left) = frequency(left) else {
                continue;
            };
            let of_right =
                frequency(right).or_else(|| (may_go_on && begins_a_word(right)).then_some(of_left));
            if let Some(of_right) = of_right {
                add(
                    1,
                    &[left, right],
                    may_go_on || !is_last,
                    of_left.min(of_right),
                );
            }
        }
    }
    found.sort_by_key(|&(_, frequency)| Reverse(frequency));
    found.truncate(MOST_RESPACINGS);
    found.into_iter().map(|(phrasing, _)| phrasing).collect()
}
