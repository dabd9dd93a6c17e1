//! What a table says of each of its columns. The groups of evidence supply it, the table stores it,
//! and the bins and explanations read it.

use std::fmt::Display;

use medphrase_discretize::Kind;
use serde::{Deserialize, Serialize};

use crate::groups::{EvidenceGroup, Part};
use crate::recorder::Recorder;
use crate::row::RowInputs;

/// One piece of evidence.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    /// A short name.
    pub name: String,
    /// What it measures, in plain words.
    pub meaning: String,
    /// How to read its values.
    pub kind: Kind,
    /// The group that it is stored under.
    #[serde(rename = "source")]
    pub group: EvidenceGroup,
}

/// The columns of some parts, which it learns by having them record any one row.
pub(crate) fn columns_of(parts: &[Part], row: &RowInputs) -> Vec<Column> {
    let mut columns = Vec::new();
    for part in parts {
        let group = part.group().stored_as();
        part.record(
            row,
            &mut ColumnRecorder {
                group,
                columns: &mut columns,
            },
        );
    }
    columns
}

/// A recorder that keeps the descriptions and drops the values.
struct ColumnRecorder<'a> {
    group: EvidenceGroup,
    columns: &'a mut Vec<Column>,
}

impl Recorder for ColumnRecorder<'_> {
    fn put(
        &mut self,
        kind: impl FnOnce() -> Kind,
        name: impl Display,
        meaning: impl Display,
        _: f32,
    ) {
        self.columns.push(Column {
            name: name.to_string(),
            meaning: meaning.to_string(),
            kind: kind(),
            group: self.group,
        });
    }
}
