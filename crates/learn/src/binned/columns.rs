//! Transposes bins. The trees read their rows column by column, and callers that store bins by
//! column use [`transposed`] to get rows back.

use fearless_simd::{Level, dispatch};

/// Rows of bins, held column by column.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    rows: usize,
    bins: Vec<u8>,
}

impl Columns {
    pub fn new(rows: &[&[u8]], width: usize) -> Self {
        Self {
            rows: rows.len(),
            bins: transposed(rows, width),
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline]
    pub fn get(&self, column: usize) -> &[u8] {
        &self.bins[column * self.rows..][..self.rows]
    }
}

/// The first byte of each line, then the second of each, and so on up to `length`.
pub fn transposed(lines: &[&[u8]], length: usize) -> Vec<u8> {
    /// This many lines are transposed together, so that they stay in the cache.
    const TILE: usize = 256;
    let count = lines.len();
    let mut output = vec![0; count * length];
    if let Ok(eight) = lines.try_into() {
        interleave(eight, output.as_chunks_mut().0);
        return output;
    }
    // Whole squares of eight by eight bytes come first, and the edges follow byte by byte.
    let eights = lines.as_chunks::<8>().0;
    let whole = length / 8 * 8;
    for (first, tile) in (0..).step_by(TILE).zip(eights.chunks(TILE / 8)) {
        for at in (0..whole).step_by(8) {
            for (line, eight) in (first..).step_by(8).zip(tile) {
                let read = |line: &[u8]| {
                    line[at..]
                        .first_chunk()
                        .map_or(0, |bytes| u64::from_le_bytes(*bytes))
                };
                for (step, bytes) in transpose_square(std::array::from_fn(|line| read(eight[line])))
                    .iter()
                    .enumerate()
                {
                    output[(at + step) * count + line..][..8].copy_from_slice(&bytes.to_le_bytes());
                }
            }
        }
    }
    for (number, line) in lines.iter().enumerate() {
        let done = if number < 8 * eights.len() { whole } else { 0 };
        (done..length).for_each(|at| output[at * count + number] = line[at]);
    }
    output
}

/// Transposes just eight lines, which vector instructions do several times as fast.
fn interleave(lines: &[&[u8]; 8], output: &mut [[u8; 8]]) {
    let [a, b, c, d, e, f, g, h] = lines.map(|line| &line[..output.len()]);
    dispatch!(Level::new(), _ => for at in 0..output.len() {
        output[at] = [a[at], b[at], c[at], d[at], e[at], f[at], g[at], h[at]];
    });
}

/// Transposes eight by eight bytes, by swapping ever smaller corners.
#[inline]
fn transpose_square(mut square: [u64; 8]) -> [u64; 8] {
    for (step, mask) in [
        (4, 0x0000_0000_ffff_ffff),
        (2, 0x0000_ffff_0000_ffff),
        (1, 0x00ff_00ff_00ff_00ff),
    ] {
        for line in 0..8 {
            if line & step == 0 {
                let swapped = (square[line] >> (8 * step) ^ square[line + step]) & mask;
                square[line] ^= swapped << (8 * step);
                square[line + step] ^= swapped;
            }
        }
    }
    square
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_byte_lands_in_its_place() {
        for (count, length) in [
            (0, 3),
            (3, 0),
            (7, 9),
            (8, 8),
            (8, 77),
            (530, 21),
            (21, 530),
        ] {
            let mut random = fastrand::Rng::with_seed(1);
            let lines = Vec::from_iter(
                (0..count).map(|_| Vec::from_iter((0..length).map(|_| random.u8(..)))),
            );
            let expected = (0..length).flat_map(|at| lines.iter().map(move |line| line[at]));
            assert_eq!(
                super::transposed(&Vec::from_iter(lines.iter().map(Vec::as_slice)), length),
                Vec::from_iter(expected)
            );
        }
    }
}
