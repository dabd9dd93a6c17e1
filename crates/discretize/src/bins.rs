//! The stored bins of a table's columns, made of one fitted rule for each. The ranker puts rows in
//! them as it reads the table, which is as fast as unpacking stored bin numbers.

use std::path::Path;

use medphrase_learn::binned::transposed;
use medphrase_store::{Format, Result, Stored, Writer};
use serde::{Deserialize, Serialize};

use crate::rule::Binning;
use crate::values::Values;

/// The format of stored bins.
pub const BINS_FORMAT: Format = Format {
    kind: *b"bins    ",
    version: 1,
};

/// The bins of a table of evidence.
#[derive(Serialize, Deserialize)]
pub struct Bins(Vec<Binning>);

impl Bins {
    /// Collects the bins of some columns.
    pub fn new(binnings: Vec<Binning>) -> Self {
        Self(binnings)
    }

    /// Reads what [`write`](Self::write) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        Stored::open(path, BINS_FORMAT)?.meta().map(Self)
    }

    /// Stores them at `path`.
    pub fn write(&self, path: &Path) -> Result<()> {
        Writer::create(path, BINS_FORMAT)?.finish(&self.0)
    }

    /// The columns that have bins.
    pub fn binnings(&self) -> &[Binning] {
        &self.0
    }

    /// The bins of some candidates in those columns, row after row.
    pub fn rows_of(&self, values: &Values) -> Vec<u8> {
        let of_column = |binning: &Binning| binning.rule.apply(&values.column(binning.column));
        let columns = Vec::from_iter(self.0.iter().map(of_column));
        transposed(
            &Vec::from_iter(columns.iter().map(Vec::as_slice)),
            values.rows(),
        )
    }
}
