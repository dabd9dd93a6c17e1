//! Finds the spellings that are a few typing errors from a typed word, or that begin so.
//!
//! An error is a wrong, missing or extra letter, or two neighbours swapped. The sorted spellings are walked as a tree
//! of their beginnings, with one row of the table of edit distances for each letter, and a branch is left once its
//! whole row is above the limit. Letters are bytes, so an error outside the Latin alphabet may count twice.

use std::ops::Range;

use crate::vocabulary::Vocabulary;

/// A longer word gets no corrections.
const LONGEST_CORRECTED: usize = 47;

/// The errors between one beginning of a spelling and each beginning of the typed word.
type Row = [u8; LONGEST_CORRECTED + 1];

/// Spellings that the typed word may be a slip for.
pub(crate) struct Near {
    pub places: Range<usize>,
    pub errors: u8,
    /// Whether the typed word stands for all of the spelling, and not just its beginning.
    pub is_whole: bool,
}

/// The spellings within `most_errors` of `typed`, whole or by their beginnings. One may be in several of the ranges.
pub(crate) fn near(vocabulary: &Vocabulary, typed: &str, most_errors: u8) -> Vec<Near> {
    if typed.len() > LONGEST_CORRECTED {
        return Vec::new();
    }
    let mut walk = Walk {
        vocabulary,
        typed: typed.as_bytes(),
        most_errors,
        rows: vec![std::array::from_fn(|length| length as u8)],
        found: Vec::new(),
    };
    walk.descend(0..vocabulary.len(), most_errors + 1);
    walk.found
}

struct Walk<'a> {
    vocabulary: &'a Vocabulary,
    typed: &'a [u8],
    most_errors: u8,
    /// A row for the empty beginning, and one for each letter on the way to the current branch.
    rows: Vec<Row>,
    found: Vec<Near>,
}

impl Walk<'_> {
    /// Visits the branches below the current one, whose spellings are at `places`. A shorter beginning has already
    /// matched them with `errors_above`, so only a better match is news.
    fn descend(&mut self, mut places: Range<usize>, errors_above: u8) {
        let depth = self.rows.len() - 1;
        // With no error to spare, the next letter must be a typed one from about this place. Most branches are so.
        let most = usize::from(self.most_errors);
        let is_spent = self.rows[depth][..=self.typed.len()]
            .iter()
            .all(|&it| it >= self.most_errors);
        let typed = self.typed;
        let nearby =
            &typed[depth.saturating_sub(most).min(typed.len())..typed.len().min(depth + most + 1)];
        while !places.is_empty() {
            let first = places.start;
            let spelling = self.vocabulary.spelling(first);
            let Some(beginning) = spelling.get(..=depth) else {
                places.start += 1;
                continue;
            };
            if is_spent && !nearby.contains(&beginning[depth]) {
                let Some(next) = nearby.iter().filter(|&&it| it > beginning[depth]).min() else {
                    return;
                };
                places.start = self
                    .vocabulary
                    .end_of(places.clone(), |other| other.get(depth) < Some(next));
                continue;
            }
            let is_in_branch = |other: &[u8]| other.get(depth) == beginning.last();
            places.start = self.vocabulary.end_of(places.clone(), is_in_branch);

            let row = self.next_row(beginning);
            if row[..=self.typed.len()]
                .iter()
                .all(|&it| it > self.most_errors)
            {
                continue;
            }
            let errors = row[self.typed.len()];
            if errors <= self.most_errors && spelling.len() == beginning.len() {
                self.found.push(Near {
                    places: first..first + 1,
                    errors,
                    is_whole: true,
                });
            }
            if errors < errors_above {
                self.found.push(Near {
                    places: first..places.start,
                    errors,
                    is_whole: false,
                });
            }
            self.rows.push(row);
            self.descend(first..places.start, errors.min(errors_above));
            self.rows.pop();
        }
    }

    /// The row for a beginning that is one letter longer than the current branch.
    fn next_row(&self, beginning: &[u8]) -> Row {
        let depth = beginning.len() - 1;
        let letter = beginning[depth];
        let above = &self.rows[depth];
        let mut row = [beginning.len() as u8; LONGEST_CORRECTED + 1];
        for (at, &typed) in self.typed.iter().enumerate() {
            let replaced = above[at] + u8::from(typed != letter);
            let mut errors = replaced.min(above[at + 1] + 1).min(row[at] + 1);
            if at > 0 && depth > 0 && typed == beginning[depth - 1] && self.typed[at - 1] == letter
            {
                errors = errors.min(self.rows[depth - 1][at - 1] + 1);
            }
            row[at + 1] = errors;
        }
        row
    }
}
