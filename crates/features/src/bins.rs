//! A table's rows as bin numbers.

use std::path::Path;

use medphrase_store::{Format, Result, Stored, Writer};

use crate::Binning;

/// The format of stored bins.
pub const BINS_FORMAT: Format = Format { kind: *b"bins    ", version: 1 };

pub(crate) struct BinsWriter(Writer);

impl BinsWriter {
    pub fn create(path: &Path) -> Result<Self> {
        Writer::create(path, BINS_FORMAT).map(Self)
    }

    /// Takes a group's bins column after column, in which order they compress best.
    pub fn put(&self, group: usize, columns: &[u8]) -> Result<()> {
        self.0.pack(&format!("{group}"), columns)
    }

    pub fn finish(self, binnings: &[Binning]) -> Result<()> {
        self.0.finish(&binnings)
    }
}

/// The stored bins of a [`Table`](crate::Table), in the same groups.
pub struct Bins {
    stored: Stored,
    binnings: Vec<Binning>,
}

impl Bins {
    /// Opens what [`discretize`](crate::discretize) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let stored = Stored::open(path, BINS_FORMAT)?;
        Ok(Self { binnings: stored.meta()?, stored })
    }

    /// The columns that have bins.
    pub fn binnings(&self) -> &[Binning] {
        &self.binnings
    }

    /// The bins of a group, row after row.
    pub fn rows(&self, group: usize) -> Result<Vec<u8>> {
        let (columns, width) = (self.stored.unpack::<u8>(&format!("{group}"))?, self.binnings.len());
        let height = columns.len() / width;
        let mut rows = vec![0; columns.len()];
        for (number, row) in rows.chunks_exact_mut(width).enumerate() {
            row.iter_mut().zip(columns.chunks_exact(height)).for_each(|(bin, column)| *bin = column[number]);
        }
        Ok(rows)
    }
}
