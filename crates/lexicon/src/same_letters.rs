//! Finds the known keys that have the same letters as another, joined or parted otherwise, as `il13` has for `il 13`.
//!
//! No index is stored for this. A shard's keys are sorted, so those that begin alike are adjacent, and the shard can be
//! walked as a trie. At each step a key may go on with the next letter or with a mark, and few ways lead far.

use std::ops::Range;

use medphrase_text::ACRONYM_S;

use crate::shard::Shard;

/// The bytes that two such keys may differ in. The evidence ignores the same ones when it marks a respelling.
const MARKS: [u8; 5] = [b' ', b'/', b'(', b')', ACRONYM_S as u8];

/// The known keys of a shard that differ from `key` in nothing but marks.
pub(crate) fn known_keys<'a>(shard: &'a Shard, key: &str) -> Vec<&'a str> {
    let letters = Vec::from_iter(key.bytes().filter(|byte| !MARKS.contains(byte)));
    let mut found = Vec::new();
    // Each way holds the keys that share their first `depth` bytes, and the letters that those have yet to match.
    let mut ways = vec![(0..shard.len(), 0, letters.as_slice())];
    while let Some((keys, depth, rest)) = ways.pop() {
        let Some((first, listing)) = shard.get(keys.start).filter(|_| !keys.is_empty()) else {
            continue;
        };
        if rest.is_empty() && first.len() == depth && listing.is_known() {
            found.extend(str::from_utf8(first).ok());
        }
        let with_letter = rest.split_first().map(|(&letter, later)| (letter, later));
        for (byte, rest) in MARKS.iter().map(|&mark| (mark, rest)).chain(with_letter) {
            let start = first_where(shard, keys.clone(), |key| key.get(depth) >= Some(&byte));
            let end = first_where(shard, start..keys.end, |key| key.get(depth) > Some(&byte));
            ways.push((start..end, depth + 1, rest));
        }
    }
    found
}

/// The number of the first of some keys that passes a test, which all later ones pass too.
fn first_where(shard: &Shard, mut keys: Range<usize>, passes: impl Fn(&[u8]) -> bool) -> usize {
    while !keys.is_empty() {
        let middle = keys.start.midpoint(keys.end);
        if shard.get(middle).is_none_or(|(key, _)| passes(key)) {
            keys.end = middle;
        } else {
            keys.start = middle + 1;
        }
    }
    keys.start
}
