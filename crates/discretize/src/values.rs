//! The values of a row group, as the table of evidence stores them and the bins read them. They
//! arrive row by row, and are kept column by column and byte by byte, because the like bytes of one
//! column compress several times better than rows of floats.

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

/// Rows are turned into columns this many at a time, which keeps them in cache.
const TILE: usize = 64;

/// How many of a float's bytes are stored, from the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Precision {
    /// Two bytes. Bins need few significant bits, and the rest would double the table.
    Half = 2,
    /// All four bytes.
    Full = 4,
}

/// At half precision a count, which people read, loses this many bits and keeps eight significant.
const DROPPED_FROM_COUNTS: u32 = 16;
/// Any other value keeps five significant bits, which compresses better.
const DROPPED_FROM_OTHERS: u32 = 19;

impl Precision {
    /// Rounds values to the nearest that this precision keeps.
    #[inline]
    pub fn round(self, values: &mut [f32]) {
        if self == Self::Full {
            return;
        }
        for value in values {
            let is_count = *value == *value as i32 as f32;
            let dropped = if is_count {
                DROPPED_FROM_COUNTS
            } else {
                DROPPED_FROM_OTHERS
            };
            let bits = value.to_bits().wrapping_add(1 << (dropped - 1));
            *value = f32::from_bits(bits >> dropped << dropped);
        }
    }
}

/// The values of some candidates.
pub struct Values {
    /// A plane holds one byte of one column for every row.
    planes: Vec<u8>,
    precision: Precision,
    rows: usize,
}

impl Values {
    /// Takes back the [`planes`](Self::planes) of `width` columns.
    pub fn from_planes(planes: Vec<u8>, width: usize, precision: Precision) -> Self {
        Self {
            rows: planes.len() / width / precision as usize,
            planes,
            precision,
        }
    }

    /// Takes rows of `width` values, one after another.
    pub fn from_rows(values: &[f32], width: usize, precision: Precision) -> Self {
        let rows = values.len() / width;
        let bytes = precision as usize;
        let mut planes = vec![0u8; bytes * values.len()];
        for (start, tile) in (0..).step_by(TILE).zip(values.chunks(TILE * width)) {
            for (column, planes) in planes.chunks_mut(bytes * rows).enumerate() {
                let mut bits = [0; TILE];
                bits.iter_mut()
                    .zip(tile.chunks_exact(width))
                    .for_each(|(bits, row)| *bits = row[column].to_bits());
                for (shift, plane) in [24, 16, 8, 0].into_iter().zip(planes.chunks_mut(rows)) {
                    plane[start..]
                        .iter_mut()
                        .zip(&bits)
                        .for_each(|(byte, bits)| *byte = (bits >> shift) as u8);
                }
            }
        }
        Self {
            planes,
            precision,
            rows,
        }
    }

    /// The bytes to store.
    pub fn planes(&self) -> &[u8] {
        &self.planes
    }

    /// How many candidates they belong to.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The values of the candidates at some positions.
    pub fn select(&self, positions: &[usize]) -> Self {
        let mut planes = Vec::with_capacity(self.planes.len() / self.rows.max(1) * positions.len());
        for plane in self.planes.chunks(self.rows.max(1)) {
            planes.extend(positions.iter().map(|&position| plane[position]));
        }
        Self {
            planes,
            rows: positions.len(),
            ..*self
        }
    }

    /// These rows of `width` columns and some `others`, in one list in which `are_own` says whose each row is. The
    /// others may lack the last columns, which are then not numbers.
    pub fn interleaved(&self, others: &Self, are_own: &[bool], width: usize) -> Self {
        let bytes = self.precision as usize;
        let (own, other): (Vec<usize>, Vec<usize>) =
            (0..are_own.len()).partition(|&at| are_own[at]);
        let mut planes = Vec::with_capacity(width * bytes * are_own.len());
        for number in 0..width * bytes {
            let start = planes.len();
            planes.resize(
                start + are_own.len(),
                f32::NAN.to_be_bytes()[number % bytes],
            );
            for (source, places) in [(self, &own), (others, &other)] {
                let plane = source
                    .planes
                    .get(number * source.rows..)
                    .unwrap_or_default();
                for (&place, &byte) in places.iter().zip(plane) {
                    planes[start + place] = byte;
                }
            }
        }
        Self {
            planes,
            rows: are_own.len(),
            ..*self
        }
    }

    /// The values of one column.
    pub fn column(&self, number: usize) -> Vec<f32> {
        let bytes = self.precision as usize;
        let mut bits = vec![0u32; self.rows];
        dispatch!(Level::new(), _ => for byte in 0..bytes {
            for (bits, &value) in bits.iter_mut().zip(&self.planes[(number * bytes + byte) * self.rows..]) {
                *bits |= u32::from(value) << (24 - 8 * byte);
            }
        });
        bytemuck::cast_vec(bits)
    }
}
