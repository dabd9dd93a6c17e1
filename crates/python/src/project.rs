//! The classes `Project` and `Annotator`. `_native.pyi` has their types.

use std::path::PathBuf;

use medphrase_api::Mention;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{raised, unreadable};
use crate::table::Table;
use crate::texts::strings_of;
use crate::threads::detached;

/// Texts are marked this many at a time, and Ctrl-C is looked for in between.
const TEXTS_AT_ONCE: usize = 10_000;

type Mentions<'py> = Vec<Vec<Bound<'py, PyDict>>>;

/// A work folder with a finished run.
#[pyclass(frozen, module = "medphrase")]
pub(crate) struct Project(medphrase_api::Project);

impl Project {
    pub fn new(project: medphrase_api::Project) -> Self {
        Self(project)
    }
}

#[pymethods]
impl Project {
    /// The work folder.
    #[getter]
    fn work(&self) -> PathBuf {
        self.0.work().into()
    }

    /// The first rows of the list, or all of it, with the columns of `candidates.tsv`.
    #[pyo3(signature = (top=None))]
    fn candidates(&self, python: Python, top: Option<usize>) -> PyResult<Table> {
        detached(python, || {
            Table::of_candidates(&self.0.candidates(top).map_err(raised)?)
        })?
    }

    /// A phrase's counts, evidence and sentences, or why it is no candidate, as `explain --json` prints them.
    fn explain<'py>(&self, python: Python<'py>, phrase: &str) -> PyResult<Bound<'py, PyAny>> {
        let explanation = detached(python, || self.0.explain(phrase))?.map_err(raised)?;
        let json = serde_json::to_string(&explanation).map_err(unreadable)?;
        python.import("json")?.call_method1("loads", (json,))
    }

    /// The score of each phrase, or why it has none.
    fn score(&self, python: Python, phrases: &Bound<PyAny>) -> PyResult<Table> {
        let phrases = strings_of(phrases)?;
        detached(python, || {
            Table::of_scores(&self.0.score(&phrases).map_err(raised)?)
        })?
    }

    /// Reads the terms and the decisions once, for many calls of `annotate`.
    #[pyo3(signature = (*, top=None, overlaps=false))]
    fn annotator(&self, python: Python, top: Option<usize>, overlaps: bool) -> PyResult<Annotator> {
        let builder = top
            .into_iter()
            .fold(self.0.annotator(), |builder, top| builder.top(top));
        detached(python, || builder.overlaps(overlaps).build())?
            .map(Annotator)
            .map_err(raised)
    }

    /// The mentions of known terms, accepted ones and the `top` 10,000 candidates in each text.
    #[pyo3(signature = (texts, *, top=None, overlaps=false))]
    fn annotate<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        top: Option<usize>,
        overlaps: bool,
    ) -> PyResult<Mentions<'py>> {
        self.annotator(texts.py(), top, overlaps)?.annotate(texts)
    }

    /// It is pickled as its path, so that it can be sent to another process.
    fn __reduce__<'py>(&self, python: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (PathBuf,))> {
        Ok((python.import("medphrase")?.getattr("open")?, (self.work(),)))
    }

    fn __repr__(&self) -> String {
        format!("<medphrase.Project in {}>", self.0.work().display())
    }
}

/// Marks a project's terms in any text.
#[pyclass(frozen, module = "medphrase")]
pub(crate) struct Annotator(medphrase_api::Annotator);

fn dict_of(python: Python<'_>, mention: Mention) -> PyResult<Bound<'_, PyDict>> {
    let dict = PyDict::new(python);
    dict.set_item(intern!(python, "field"), intern!(python, "abstract"))?;
    dict.set_item(intern!(python, "start"), mention.start)?;
    dict.set_item(intern!(python, "end"), mention.end)?;
    dict.set_item(intern!(python, "text"), mention.text)?;
    dict.set_item(intern!(python, "phrase"), mention.phrase)?;
    dict.set_item(intern!(python, "status"), mention.status.name())?;
    mention
        .concept
        .map(|concept| dict.set_item(intern!(python, "concept"), concept))
        .transpose()?;
    mention
        .score
        .map(|score| dict.set_item(intern!(python, "score"), score))
        .transpose()?;
    Ok(dict)
}

#[pymethods]
impl Annotator {
    /// The mentions in each text. `text[mention["start"]:mention["end"]]` is `mention["text"]`.
    fn annotate<'py>(&self, texts: &Bound<'py, PyAny>) -> PyResult<Mentions<'py>> {
        let python = texts.py();
        let mut all = Vec::new();
        for texts in strings_of(texts)?.chunks(TEXTS_AT_ONCE) {
            python.check_signals()?;
            for mentions in detached(python, || self.0.annotate(texts))?.map_err(raised)? {
                all.push(
                    mentions
                        .into_iter()
                        .map(|mention| dict_of(python, mention))
                        .collect::<PyResult<_>>()?,
                );
            }
        }
        Ok(all)
    }
}
