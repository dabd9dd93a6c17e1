//! The `Vectors` group: the leading coordinates of the vectors of a phrase's first and last word,
//! from which a learner can tell what kinds of word make terms.

use medphrase_vectors::{DIMENSIONS, VECTOR_LENGTH, similarity};

use crate::recorder::Recorder;
use crate::row::ContextRow;

/// How many coordinates of each vector are columns.
const COORDINATES: usize = 24;

pub(super) fn record(row: &ContextRow, out: &mut impl Recorder) {
    let words = row.ngram.words;
    let vector = |word| row.vectors.get(word).unwrap_or(&[0; DIMENSIONS]);
    let first = vector(words[0]);
    let last = vector(words[words.len() - 1]);
    out.number(
        "likeness",
        "how alike its first and last word are",
        similarity(first, last),
    );
    for (end, vector) in [("first", first), ("last", last)] {
        for (number, &value) in (1..).zip(&vector[..COORDINATES]) {
            out.number(
                format_args!("{end} vector {number}"),
                format_args!("the kind of text around its {end} word"),
                f32::from(value) / VECTOR_LENGTH,
            );
        }
    }
}
