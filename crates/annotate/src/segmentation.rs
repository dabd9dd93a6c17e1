//! Chooses, among matches that overlap, those that are worth most together.
//!
//! Taking the longest match from the left would read `red cell death rate` as `red cell death` and a stray word. If
//! `red cell` and `death rate` are terms too, they cover more, and so they win.

use crate::matching::Match;

/// Each mention costs this many words, so that one term is worth more than two that cover the same.
const COST_OF_MENTION: f64 = 0.6;
/// A word alone is worth less than what that cost leaves, or it would make up for breaking a phrase.
const WORTH_OF_WORD: f64 = 0.25;
/// Sums that differ by less than this differ only by rounding.
const TIE: f64 = 1e-6;

/// What a match is worth.
pub(crate) fn worth(found: &Match) -> f64 {
    let words = found.end - found.first;
    f64::from(found.term.trust)
        * if words == 1 {
            WORTH_OF_WORD
        } else {
            f64::from(words) - COST_OF_MENTION
        }
}

/// Keeps the best matches that do not overlap. They are in the order of their first words, and then of their lengths.
///
/// Of two choices that are worth the same, the one whose mentions come later wins, since a phrase's head is at its end.
pub(crate) fn keep_best(matches: &mut Vec<Match>, worth: impl Fn(&Match) -> f64) {
    // For each match, the best that it and those after it can give, and where to go on if it is taken.
    let mut best: Vec<(f64, Option<usize>)> = vec![(0.0, None); matches.len() + 1];
    for (place, found) in matches.iter().enumerate().rev() {
        let overlapping = matches[place..]
            .iter()
            .take_while(|other| other.first < found.end)
            .count();
        let taken = worth(found) + best[place + overlapping].0;
        let skipped = best[place + 1].0;
        best[place] = if taken > skipped + TIE {
            (taken, Some(place + overlapping))
        } else {
            (skipped, None)
        };
    }
    let mut kept = 0;
    let mut place = 0;
    while place < matches.len() {
        let next = best[place].1;
        if next.is_some() {
            matches[kept] = matches[place];
            kept += 1;
        }
        place = next.unwrap_or(place + 1);
    }
    matches.truncate(kept);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::TermRef;

    #[test]
    fn no_other_choice_is_worth_more() {
        let mut chance = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut all = Vec::from_iter((0..9).map(|_| {
                let first = chance.u32(..8);
                Match {
                    first,
                    end: first + chance.u32(1..5),
                    term: TermRef {
                        id: chance.u32(1..20),
                        trust: 1.0,
                    },
                }
            }));
            all.sort_by_key(|found| (found.first, found.end));
            let total = |chosen: &[Match]| {
                let is_apart = chosen.windows(2).all(|pair| pair[0].end <= pair[1].first);
                is_apart.then(|| chosen.iter().map(|found| found.term.id).sum::<u32>())
            };
            let subset = |bits: u32| {
                Vec::from_iter(
                    (0..9)
                        .filter(|place| bits >> place & 1 == 1)
                        .map(|place| all[place]),
                )
            };
            let mut kept = all.clone();
            keep_best(&mut kept, |found| found.term.id.into());
            assert_eq!(
                total(&kept),
                (0..512).filter_map(|bits| total(&subset(bits))).max()
            );
        }
    }
}
