//! Turns the counts of words' neighbours, which the scan samples, into one short vector
//! for each word.

use fearless_simd::{Level, dispatch};
use medphrase_candidates::mix;
use rayon::prelude::*;

use crate::vector::{DIMENSIONS, VECTOR_LENGTH, Vector};

/// Neighbours are hashed to this many contexts.
pub const CONTEXTS: usize = 1 << 15;
/// The subspace is refined this many times.
const ITERATIONS: usize = 3;
/// The totals of contexts are raised to this power, so that rare ones do not look too informative.
const SMOOTHING: f32 = 0.75;
/// A column whose squared length is at most this holds only rounding error.
const NEGLIGIBLE: f32 = 1e-4;

type Dense = [f32; DIMENSIONS];

/// A row of a sparse matrix, as columns and values.
pub type Sparse = Vec<(u32, f32)>;

/// Makes a vector for each word from its counts, given as pairs of a context below [`CONTEXTS`] and
/// how often the word has it.
pub fn vectors_from_counts(mut rows: Vec<Sparse>) -> Vec<Vector> {
    weigh(&mut rows);
    decompose(&rows)
}

/// Turns counts into positive mutual information, with rare contexts smoothed.
fn weigh(rows: &mut [Sparse]) {
    let mut totals = vec![0f32; CONTEXTS];
    rows.iter()
        .flatten()
        .for_each(|&(context, count)| totals[context as usize] += count);
    totals
        .iter_mut()
        .for_each(|total| *total = total.powf(SMOOTHING));
    let all: f32 = totals.iter().sum();
    rows.par_iter_mut().for_each(|row| {
        let own: f32 = row.iter().map(|(_, count)| count).sum();
        row.retain_mut(|(context, value)| {
            *value = (*value * all / (own * totals[*context as usize])).ln();
            *value > 0.0
        });
    });
}

#[inline(always)]
fn add_multiple(sums: &mut Dense, factor: f32, values: &Dense) {
    for at in 0..DIMENSIONS {
        sums[at] += factor * values[at];
    }
}

fn multiply(rows: &[Sparse], dense: &[Dense]) -> Vec<Dense> {
    let product = |row: &Sparse| {
        dispatch!(Level::new(), _ => {
            let mut sum = [0.0; DIMENSIONS];
            for &(column, value) in row {
                add_multiple(&mut sum, value, &dense[column as usize]);
            }
            sum
        })
    };
    rows.par_iter().map(product).collect()
}

/// Gram and Schmidt's method, on the columns.
fn orthonormalise(matrix: &mut [Dense]) {
    dispatch!(Level::new(), _ => for column in 0..DIMENSIONS {
        let mut overlaps = [0f32; DIMENSIONS];
        for row in matrix.iter() {
            add_multiple(&mut overlaps, row[column], row);
        }
        // A corpus with fewer words than dimensions leaves columns of rounding error, which are
        // dropped.
        let inverse = if overlaps[column] > NEGLIGIBLE { 1.0 / overlaps[column] } else { 0.0 };
        overlaps[..=column].fill(0.0);
        for row in matrix.iter_mut() {
            let own = row[column];
            add_multiple(row, -own * inverse, &overlaps);
            row[column] = own * inverse.sqrt();
        }
    });
}

/// Subspace iteration, which leaves the strongest directions first.
fn decompose(rows: &[Sparse]) -> Vec<Vector> {
    let mut sizes = vec![0; CONTEXTS];
    rows.iter()
        .flatten()
        .for_each(|&(context, _)| sizes[context as usize] += 1);
    let mut columns: Vec<Sparse> = sizes.into_iter().map(Vec::with_capacity).collect();
    for (word, row) in (0..).zip(rows) {
        row.iter()
            .for_each(|&(context, value)| columns[context as usize].push((word, value)));
    }
    let random = |context: usize| {
        std::array::from_fn(|at| {
            if mix((context * DIMENSIONS + at) as u64) & 1 == 0 {
                1.0
            } else {
                -1.0
            }
        })
    };
    let mut basis: Vec<Dense> = (0..CONTEXTS).map(random).collect();
    for _ in 0..ITERATIONS {
        basis = multiply(&columns, &multiply(rows, &basis));
        orthonormalise(&mut basis);
    }
    let projected = multiply(rows, &basis);
    let mut squares = [f32::MIN_POSITIVE; DIMENSIONS];
    projected.iter().for_each(|row| {
        squares
            .iter_mut()
            .zip(row)
            .for_each(|(sum, value)| *sum += value * value)
    });
    // Dividing by the singular values keeps the first few directions from drowning the rest.
    let scales = squares.map(|square| 1.0 / square.sqrt());
    let quantise = |row: &Dense| {
        let scaled: Dense = std::array::from_fn(|at| row[at] * scales[at]);
        let length = scaled
            .iter()
            .map(|value| value * value)
            .sum::<f32>()
            .sqrt()
            .max(f32::MIN_POSITIVE);
        scaled.map(|value| (VECTOR_LENGTH * value / length).round() as i8)
    };
    projected.par_iter().map(quantise).collect()
}
