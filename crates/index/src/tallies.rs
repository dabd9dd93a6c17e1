//! Stores the tallies of a partition's rows, which `build.rs` pushes and `index.rs` reads by
//! position. Nearly all fit in 16 bits a field, a quarter of the full size. The rest go to a second
//! table.

use std::ops::Range;

use medphrase_ngram::Tally;
use medphrase_store::{Array, Result, Stored, Writer};

/// The fields of a small tally. Every row occurs at least once, so a 0 in the first field marks a
/// large tally, and the next two fields give its place in the second table.
type Small = [u16; 6];

#[derive(Default)]
pub(crate) struct TallyWriter {
    small: Vec<Small>,
    large: Vec<Tally>,
}

impl TallyWriter {
    pub fn push(&mut self, tally: &Tally) {
        let fields: [i64; 6] = bytemuck::cast(*tally);
        if fields.iter().all(|&field| u16::try_from(field).is_ok()) {
            self.small.push(fields.map(|field| field as u16));
        } else {
            let low = self.large.len() as u16;
            let high = (self.large.len() >> u16::BITS) as u16;
            self.small.push([0, low, high, 0, 0, 0]);
            self.large.push(*tally);
        }
    }

    pub fn finish(self, writer: &Writer, partition: usize) -> Result<()> {
        writer.put(&format!("{partition}/tallies"), &self.small)?;
        writer.put(&format!("{partition}/large tallies"), &self.large)
    }
}

pub(crate) struct Tallies {
    small: Array<Small>,
    large: Array<Tally>,
}

impl Tallies {
    pub fn open(stored: &Stored, partition: usize) -> Result<Self> {
        let small = stored.array(&format!("{partition}/tallies"))?;
        Ok(Self {
            small,
            large: stored.array(&format!("{partition}/large tallies"))?,
        })
    }

    /// The first field of each tally of a range.
    #[inline]
    pub fn occurrences(&self, range: Range<usize>) -> impl Iterator<Item = i64> {
        let small = self.small[range.clone()].iter().zip(range);
        small.map(|(fields, at)| match fields[0] {
            0 => self.get(at).occurrences,
            occurrences => occurrences.into(),
        })
    }

    #[inline]
    pub fn get(&self, at: usize) -> Tally {
        match self.small[at] {
            [0, low, high, ..] => self.large[usize::from(high) << u16::BITS | usize::from(low)],
            fields => bytemuck::cast(fields.map(i64::from)),
        }
    }
}

#[cfg(test)]
mod tests {
    use medphrase_store::Format;

    use super::*;

    const FORMAT: Format = Format {
        kind: *b"tallies ",
        version: 1,
    };

    #[test]
    fn tallies_of_any_size_read_back() {
        let tally = |size: i64| Tally {
            occurrences: 1 + size % 7,
            suffixes: size,
            ..Tally::default()
        };
        let sizes = || (0..140_000).chain([1 << 40, 3]);
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let writer = Writer::create(&path, FORMAT).unwrap();
        let mut tallies = TallyWriter::default();
        for size in sizes() {
            tallies.push(&tally(size));
        }
        tallies
            .finish(&writer, 0)
            .and_then(|()| writer.finish(&()))
            .unwrap();
        let tallies = Tallies::open(&Stored::open(&path, FORMAT).unwrap(), 0).unwrap();
        assert!(
            sizes()
                .enumerate()
                .all(|(at, size)| tallies.get(at) == tally(size))
        );
    }
}
