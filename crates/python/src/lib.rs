//! `medphrase._native`, which the Python package in `package/` re-exports. It only converts between Python's values
//! and those of `medphrase_api`.
//!
//! ```python
//! import medphrase, pandas
//!
//! project = medphrase.run("records.ris", lexicon="terms.obo")
//! frame = pandas.DataFrame.from_arrow(project.candidates(top=100))
//! ```
//!
//! # Cost
//!
//! A table is copied once, into Arrow's arrays. A mention is a `dict`, which costs far more than finding it does.
#![cfg(feature = "module")]

mod errors;
mod project;
mod table;
mod texts;
mod threads;
mod waiting;

use std::ffi::OsString;
use std::path::PathBuf;

use medphrase_cli::Progress;
use pyo3::prelude::*;

use crate::errors::raised;
use crate::project::{Annotator, Project};
use crate::table::Table;
use crate::texts::strings_of;
use crate::waiting::interruptibly;

/// `settings` is a JSON object of the keys of `pipeline.toml`.
#[pyfunction]
fn run(
    python: Python,
    inputs: Vec<PathBuf>,
    config: Option<PathBuf>,
    settings: &str,
    progress: bool,
) -> PyResult<Project> {
    let settings: serde_json::Map<_, _> =
        serde_json::from_str(settings).map_err(errors::unreadable)?;
    let project = interruptibly(python, |stop| {
        let progress = Progress::shown(progress);
        let run = medphrase_api::run(inputs)
            .observer(&progress)
            .stop_when(stop);
        let run = config.into_iter().fold(run, |run, path| run.config(path));
        settings
            .iter()
            .fold(run, |run, (name, value)| run.set(name, value))
            .start()
    });
    project.map(Project::new)
}

#[pyfunction]
fn open(python: Python, work: PathBuf) -> PyResult<Project> {
    python
        .detach(|| medphrase_api::open(work))
        .map(Project::new)
        .map_err(raised)
}

#[pyfunction]
fn terms(
    python: Python,
    texts: &Bound<PyAny>,
    inputs: Vec<PathBuf>,
    lexicon: Vec<PathBuf>,
    background: Option<PathBuf>,
    top: Option<usize>,
) -> PyResult<Table> {
    let texts = strings_of(texts)?;
    let found = interruptibly(python, |stop| {
        let warnings = Progress::shown(false);
        let terms = medphrase_api::terms(texts.iter().map(|text| &**text))
            .observer(&warnings)
            .stop_when(stop);
        let terms = inputs
            .into_iter()
            .fold(terms, |terms, path| terms.input(path));
        let terms = lexicon
            .into_iter()
            .fold(terms, |terms, path| terms.lexicon(path));
        let terms = background
            .into_iter()
            .fold(terms, |terms, path| terms.background(path));
        top.into_iter()
            .fold(terms, |terms, top| terms.top(top))
            .find()
    })?;
    Table::of_terms(&found)
}

/// Runs the `medphrase` command, and gives its exit code.
#[pyfunction]
fn command(python: Python, arguments: Vec<OsString>) -> u8 {
    python.detach(|| medphrase_cli::exit_status_of(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::errors::{Error, InputError, SettingsError, WorkFolderError};
    #[pymodule_export]
    use super::{Annotator, Project, Table, command, open, run, terms};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
