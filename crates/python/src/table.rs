//! The class `Table`: rows of results as Arrow's arrays, which pandas, Polars and PyArrow take through Arrow's C
//! stream interface. Its columns are those of the command line's tables, with a null for an empty cell.

use std::sync::Arc;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, LargeStringArray, RecordBatch,
    RecordBatchIterator,
};
use medphrase_api::{Candidate, Concept, Scored, Term};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::errors::unreadable;

/// A table of results. Give it to `pandas.DataFrame.from_arrow`, `polars.DataFrame` or `pyarrow.table`.
#[pyclass(frozen, module = "medphrase")]
pub(crate) struct Table(RecordBatch);

fn texts<'a, Row, Text: AsRef<str>>(
    rows: &'a [Row],
    cell: impl Fn(&'a Row) -> Option<Text>,
) -> ArrayRef {
    Arc::new(LargeStringArray::from_iter(rows.iter().map(cell)))
}

fn integers<Row>(rows: &[Row], cell: impl Fn(&Row) -> Option<i64>) -> ArrayRef {
    Arc::new(Int64Array::from_iter(rows.iter().map(cell)))
}

fn floats<Row>(rows: &[Row], cell: impl Fn(&Row) -> Option<f64>) -> ArrayRef {
    Arc::new(Float64Array::from_iter(rows.iter().map(cell)))
}

fn joined(items: &[String]) -> Option<String> {
    (!items.is_empty()).then(|| items.join("|"))
}

fn id_of(concept: &Option<Concept>) -> Option<&str> {
    Some(&concept.as_ref()?.id)
}

fn label_of(concept: &Option<Concept>) -> Option<&str> {
    Some(&concept.as_ref()?.label)
}

impl Table {
    fn new<const WIDTH: usize>(columns: [(&str, ArrayRef); WIDTH]) -> PyResult<Self> {
        // Every column may hold nulls, so that the schema does not depend on the rows.
        let columns = columns.map(|(name, array)| (name, array, true));
        RecordBatch::try_from_iter_with_nullable(columns)
            .map(Self)
            .map_err(unreadable)
    }

    pub fn of_candidates(rows: &[Candidate]) -> PyResult<Self> {
        Self::new([
            ("rank", integers(rows, |row| Some(row.rank.into()))),
            ("phrase", texts(rows, |row| Some(&row.phrase))),
            ("score", floats(rows, |row| Some(row.score))),
            ("occurrences", integers(rows, |row| Some(row.occurrences))),
            ("documents", integers(rows, |row| Some(row.documents))),
            ("margin", floats(rows, |row| Some(row.margin.into()))),
            ("variants", texts(rows, |row| joined(&row.variants))),
            ("abbreviation", texts(rows, |row| row.abbreviation.as_ref())),
            (
                "first_year",
                integers(rows, |row| Some(row.years?[0].into())),
            ),
            (
                "last_year",
                integers(rows, |row| Some(row.years?[1].into())),
            ),
            ("form", texts(rows, |row| Some(row.form))),
            (
                "respells_known",
                Arc::new(BooleanArray::from_iter(
                    rows.iter().map(|row| Some(row.respells_known)),
                )),
            ),
            ("relation", texts(rows, |row| row.relation)),
            ("concept", texts(rows, |row| id_of(&row.concept))),
            ("concept_label", texts(rows, |row| label_of(&row.concept))),
            ("confidence", floats(rows, |row| row.confidence)),
            ("type", texts(rows, |row| id_of(&row.semantic_type))),
            (
                "type_label",
                texts(rows, |row| label_of(&row.semantic_type)),
            ),
            ("elsewhere", texts(rows, |row| joined(&row.elsewhere))),
        ])
    }

    pub fn of_scores(rows: &[Scored]) -> PyResult<Self> {
        Self::new([
            ("phrase", texts(rows, |row| Some(&row.phrase))),
            ("status", texts(rows, |row| Some(row.status.name()))),
            ("score", floats(rows, |row| row.score)),
            ("occurrences", integers(rows, |row| row.occurrences)),
            ("documents", integers(rows, |row| row.documents)),
            ("rank", integers(rows, |row| row.rank.map(i64::from))),
            ("reason", texts(rows, |row| row.reason.as_ref())),
        ])
    }

    pub fn of_terms(rows: &[Term]) -> PyResult<Self> {
        Self::new([
            (
                "rank",
                Arc::new(Int64Array::from_iter_values(1..=rows.len() as i64)),
            ),
            ("phrase", texts(rows, |row| Some(&row.phrase))),
            ("score", floats(rows, |row| Some(row.score))),
            (
                "occurrences",
                integers(rows, |row| Some(row.occurrences.into())),
            ),
            (
                "documents",
                integers(rows, |row| Some(row.documents.into())),
            ),
            ("variants", texts(rows, |row| joined(&row.variants))),
            ("abbreviation", texts(rows, |row| row.abbreviation.as_ref())),
            ("long_form", texts(rows, |row| row.long_form.as_ref())),
            ("specificity", floats(rows, |row| Some(row.specificity))),
            ("concept", texts(rows, |row| id_of(&row.concept))),
            ("concept_label", texts(rows, |row| label_of(&row.concept))),
        ])
    }
}

#[pymethods]
impl Table {
    /// The names of its columns.
    #[getter]
    fn column_names(&self) -> Vec<String> {
        self.0
            .schema()
            .fields()
            .iter()
            .map(|field| field.name().clone())
            .collect()
    }

    /// Each call gives a new stream over the same arrays. A reader that wants another schema converts them itself.
    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(
        &self,
        python: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        drop(requested_schema);
        let reader = RecordBatchIterator::new([Ok(self.0.clone())], self.0.schema());
        PyCapsule::new_with_value(
            python,
            FFI_ArrowArrayStream::new(Box::new(reader)),
            c"arrow_array_stream",
        )
    }

    fn __len__(&self) -> usize {
        self.0.num_rows()
    }

    fn __repr__(&self) -> String {
        format!(
            "<medphrase.Table of {} rows: {}>",
            self.0.num_rows(),
            self.column_names().join(", ")
        )
    }
}
