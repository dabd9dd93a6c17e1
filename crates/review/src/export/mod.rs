//! Files that go out: sheets of what awaits a decision, and the terms that were accepted.

mod accepted;
mod cells;
mod sheet;

use std::io::{BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use medphrase_decisions::Decision;
use medphrase_pipeline::Filter;
use medphrase_store::{IoContext, replace_file};
use medphrase_table::Error::{NoHeader, Source};
use medphrase_text::SourceError;
use serde::Deserialize;

pub use self::accepted::FirstId;
use crate::desk::{Desk, View};
use crate::error::{Error, Result};
use crate::returned::read_sheet;

/// What to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A workbook of the phrases that await a decision.
    Xlsx,
    /// The same with commas.
    Csv,
    /// The same with tabs.
    Tsv,
    /// The same as JSON Lines.
    Jsonl,
    /// The accepted phrases, as a ROBOT template.
    Robot,
    /// The accepted phrases, one a line.
    Lexicon,
}

/// What to export, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    format: Format,
    output: PathBuf,
    /// Which phrases.
    pub filter: Filter,
    /// How many at most, in all the batches together.
    pub top: Option<NonZeroUsize>,
    /// Deals a sheet's rows out in turn to this many files, which are numbered from 1.
    pub batches: Option<NonZeroUsize>,
    /// The identifier of a ROBOT template's first term.
    pub first_id: FirstId,
}

/// A file that was written.
#[derive(Debug)]
#[non_exhaustive]
pub struct Written {
    /// Where it is.
    pub path: PathBuf,
    /// How many phrases it holds.
    pub rows: usize,
}

impl Export {
    /// All phrases, into one file.
    pub fn new(format: Format, output: PathBuf) -> Self {
        Self {
            format,
            output,
            filter: Filter::default(),
            top: None,
            batches: None,
            first_id: FirstId::default(),
        }
    }

    /// The rows of each file. No batch is empty, unless all are.
    fn deal(&self, rows: &[u32]) -> Vec<(PathBuf, Vec<u32>)> {
        let Some(batches) = self.batches else { return vec![(self.output.clone(), rows.to_vec())] };
        let batches = batches.get().min(rows.len().max(1));
        let batch = |batch: usize| {
            let mut name = self.output.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{}", batch + 1));
            name.extend(self.output.extension().into_iter().flat_map(|extension| [".".as_ref(), extension]));
            (self.output.with_file_name(name), rows.iter().copied().skip(batch).step_by(batches).collect())
        };
        (0..batches).map(batch).collect()
    }
}

/// Refuses to replace what a reviewer has typed and no other file holds.
fn check_replaceable(view: &View, path: &Path) -> Result<()> {
    let Ok(existing) = path.canonicalize() else { return Ok(()) };
    if view.list.decisions_path().canonicalize().is_ok_and(|decisions| decisions == existing) {
        return Err(Error::WouldReplaceDecisions(path.to_owned()));
    }
    let is_kept = |decision: &Decision| {
        view.decision(&decision.phrase).is_some_and(|kept| !kept.is_at_odds_with(decision))
    };
    let is_spare = !existing.is_file()
        || match read_sheet(path, &view.list) {
            Ok(filled) => filled.iter().all(|(_, decision)| decision.as_ref().is_ok_and(is_kept)),
            Err(Error::Table(NoHeader { found, .. })) => {
                !found.iter().any(|title| title.eq_ignore_ascii_case("`phrase`"))
            }
            Err(Error::Table(Source(SourceError::Empty { .. }))) => true,
            Err(_) => false,
        };
    is_spare.then_some(()).ok_or_else(|| Error::WouldReplaceWork(path.to_owned()))
}

fn write(path: &Path, fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
    let buffered = |file: &mut std::fs::File| {
        let mut file = BufWriter::with_capacity(1 << 16, file);
        fill(&mut file)?;
        Ok(file.flush().trying_to("write", path)?)
    };
    // A pipe or a device, such as /dev/stdout, is written to and not replaced.
    match path.exists() && !path.is_file() || path.is_symlink() {
        true => buffered(&mut std::fs::File::create(path).trying_to("write", path)?),
        false => replace_file(path, buffered),
    }
}

impl Desk {
    /// Writes the files of an export, each whole or not at all.
    pub fn export(&self, export: &Export) -> Result<Vec<Written>> {
        let (view, top) = (self.view()?, export.top.map_or(usize::MAX, usize::from));
        if matches!(export.format, Format::Robot | Format::Lexicon) {
            let (path, mut terms) = (export.output.clone(), accepted::select(&view, &export.filter)?);
            terms.truncate(top);
            check_replaceable(&view, &path)?;
            write(&path, |file| accepted::write(&view.list, &terms, export, file))?;
            return Ok(vec![Written { path, rows: terms.len() }]);
        }
        let batches = export.deal(&Vec::from_iter(view.open(&view.select(&export.filter)?).take(top)));
        for (path, rows) in &batches {
            if export.format == Format::Xlsx && rows.len() > sheet::MOST_ROWS {
                return Err(Error::TooManyRows { rows: rows.len() });
            }
            check_replaceable(&view, path)?;
        }
        let write_batch = |(path, rows): (PathBuf, Vec<u32>)| {
            write(&path, |file| sheet::write(&view.list, &rows, export.format, &path, file))?;
            Ok(Written { path, rows: rows.len() })
        };
        batches.into_iter().map(write_batch).collect()
    }
}
