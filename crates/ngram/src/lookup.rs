//! Looks up some n-grams in the sorted runs. These hold every n-gram, where the index has only the frequent ones.

use std::collections::{BTreeMap, HashMap};

use medphrase_store::Result;
use rayon::prelude::*;

use crate::sorted_run::SortedRun;
use crate::tally::Tally;

/// The sum over some sorted runs of each key's tally. It reads their vocabularies, and the branches of the first words.
pub fn tallies_of(runs: &[SortedRun], keys: &[&str]) -> Result<Vec<Tally>> {
    let found: Vec<_> = runs
        .par_iter()
        .map(|run| tallies_in(run, keys))
        .collect::<Result<_>>()?;
    let mut sums = vec![Tally::default(); keys.len()];
    for (place, tally) in found.into_iter().flatten() {
        sums[place] += tally;
    }
    Ok(sums)
}

/// The place and the tally of each key that a sorted run has.
fn tallies_in(run: &SortedRun, keys: &[&str]) -> Result<Vec<(usize, Tally)>> {
    let contents = run.contents()?;
    let all_words = keys.iter().flat_map(|key| key.split(' '));
    let mut words = HashMap::<_, _>::from_iter(all_words.map(|word| (word.as_bytes(), None)));
    for (id, (word, tally)) in (0u32..).zip(contents.words()) {
        words
            .get_mut(word)
            .into_iter()
            .for_each(|entry| *entry = Some((id, tally)));
    }

    let mut found = Vec::new();
    // By first word, the wanted n-grams with their places.
    let mut wanted = BTreeMap::<u32, HashMap<Vec<u32>, Vec<usize>>>::new();
    for (place, key) in keys.iter().enumerate() {
        let known: Option<Vec<_>> = key.split(' ').map(|word| words[word.as_bytes()]).collect();
        match known.as_deref() {
            Some(&[(_, tally)]) => found.push((place, tally)),
            Some(known @ &[(first, _), ..]) => {
                let ids = known.iter().map(|&(id, _)| id).collect();
                wanted
                    .entry(first)
                    .or_default()
                    .entry(ids)
                    .or_default()
                    .push(place);
            }
            _ => {}
        }
    }
    for (first, ngrams) in wanted {
        let mut path = Vec::new();
        for node in contents
            .nodes_from(first)
            .take_while(|node| node.length > 1 || node.word == first)
        {
            path.truncate(node.length - 1);
            path.push(node.word);
            found.extend(
                ngrams
                    .get(&path)
                    .into_iter()
                    .flatten()
                    .map(|&place| (place, node.tally)),
            );
        }
    }
    Ok(found)
}
