//! Gathers the evidence for some rows of the list, and writes it for `export` as a workbook, CSV, TSV or JSON Lines.

use std::io::Write;
use std::path::Path;

use medphrase_decisions::Verdict;
use medphrase_io::inert_cell;
use medphrase_results::{Dossier, List};
use medphrase_store::IoContext;
use rust_xlsxwriter::{
    DataValidation, DataValidationErrorStyle, Format as Style, Workbook, Worksheet, XlsxError,
};
use serde::Serialize;

use super::cells::{
    COLUMNS, Cell, DECISION_COLUMN, LABEL_COLUMN, NOTE_COLUMN, PARENTS_COLUMN, PHRASE_COLUMN,
    ShownProposal, cells,
};
use super::disputes::Disputes;
use super::options::Format;
use crate::error::{Error, Result};

/// Excel's limit on the rows of a worksheet, less one for the header.
pub(super) const MOST_ROWS: usize = 1_048_575;
/// Excel limits the links in a worksheet, so later rows have theirs as plain text.
const MOST_LINKS: u32 = 65_000;
/// Excel limits the length of a cell, so longer text is cut.
const MOST_LETTERS: usize = 32_000;
/// Evidence is gathered for this many rows at a time, which bounds the memory.
const ROWS_AT_ONCE: usize = 20_000;
const HEADER_COLOUR: &str = "#DDE8F0";
/// Excel's number format for cells that hold text.
const TEXT_FORMAT: &str = "@";
/// Without this at its start, Excel misreads every Greek letter of a CSV file.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The fields of a line of JSON, which are those of [`Undecided`].
#[rustfmt::skip]
pub(super) const JSON_FIELDS: [&str; 35] = [
    "rank", "phrase", "score", "occurrences", "documents", "variants", "abbreviation", "known", "respells_known", "new",
    "sentences", "years", "records_seen", "headings", "longer", "shorter", "nearest", "raised", "lowered", "decision",
    "synonym_of", "note", "proposal", "relation", "concept", "concept_label", "confidence", "type", "why", "label",
    "parents", "undated", "respells", "reviewer", "disputed_votes",
];
/// How many of them a line of the first release has.
pub(super) const RELEASED_JSON_FIELDS: usize = 22;

/// A line of JSON: a phrase's evidence, and empty fields for the reviewer to fill in.
#[derive(Serialize)]
struct Undecided<'a> {
    #[serde(flatten)]
    dossier: &'a Dossier,
    decision: &'a str,
    synonym_of: &'a str,
    note: &'a str,
    #[serde(flatten)]
    proposal: ShownProposal<'a>,
    label: &'a str,
    parents: &'a str,
    reviewer: &'a str,
    disputed_votes: &'a str,
}

/// What a sheet holds.
#[derive(Clone, Copy)]
pub(super) struct Sheet<'a> {
    pub list: &'a List,
    pub rows: &'a [u32],
    pub disputes: &'a Disputes,
}

impl Sheet<'_> {
    /// Writes it to `file`. `path` is only for messages.
    pub fn write(self, format: Format, path: &Path, file: &mut (dyn Write + Send)) -> Result<()> {
        match format {
            Format::Xlsx => write_workbook(self, path, file),
            Format::Jsonl => write_json_lines(self, path, file),
            Format::Csv => {
                file.write_all(BYTE_ORDER_MARK.as_bytes())
                    .trying_to("write", path)?;
                write_delimited(self, b',', path, file)
            }
            _ => write_delimited(self, b'\t', path, file),
        }
    }

    /// Calls `write` with each row's evidence and its disputed votes.
    fn for_each_row(self, mut write: impl FnMut(&Dossier, &str) -> Result<()>) -> Result<()> {
        for rows in self.rows.chunks(ROWS_AT_ONCE) {
            for dossier in self.list.dossiers(rows)? {
                write(
                    &dossier,
                    self.disputes
                        .votes_on(|| self.list.family_of(&dossier.entry.phrase)),
                )?;
            }
        }
        Ok(())
    }
}

fn write_workbook(content: Sheet, path: &Path, file: &mut (dyn Write + Send)) -> Result<()> {
    let failed = |cause| Error::Workbook {
        path: path.to_owned(),
        cause,
    };
    let mut workbook = Workbook::new();
    let sheet = workbook
        .add_worksheet_with_constant_memory()
        .map_err(failed)?;
    lay_out(sheet, content.rows.len() as u32).map_err(failed)?;
    let mut number = 0;
    content.for_each_row(|dossier, votes| {
        number += 1;
        fill_row(sheet, number, dossier, votes).map_err(failed)
    })?;
    workbook.save_to_writer(file).map_err(failed)
}

fn write_json_lines(content: Sheet, path: &Path, file: &mut dyn Write) -> Result<()> {
    content.for_each_row(|dossier, votes| {
        let line = Undecided {
            dossier,
            decision: "",
            synonym_of: "",
            note: "",
            proposal: ShownProposal::of(&dossier.entry),
            label: "",
            parents: "",
            reviewer: "",
            disputed_votes: votes,
        };
        serde_json::to_writer(&mut *file, &line).trying_to("write", path)?;
        Ok(writeln!(file).trying_to("write", path)?)
    })
}

fn write_delimited(content: Sheet, separator: u8, path: &Path, file: &mut dyn Write) -> Result<()> {
    let mut table = csv::WriterBuilder::new()
        .delimiter(separator)
        .from_writer(file);
    table
        .write_record(COLUMNS.map(|(name, _)| name))
        .trying_to("write", path)?;
    let text_of = |cell| match cell {
        Cell::Number(number) => number.to_string(),
        Cell::Text(text) | Cell::Link(text) => inert_cell(&text),
    };
    content.for_each_row(|dossier, votes| {
        let written = table.write_record(cells(dossier, votes).map(text_of));
        Ok(written.map_err(cause_of).trying_to("write", path)?)
    })?;
    Ok(table.flush().trying_to("write", path)?)
}

/// Writes the header, freezes it and the first columns, and offers the verdicts in a drop-down list.
fn lay_out(sheet: &mut Worksheet, rows: u32) -> Result<(), XlsxError> {
    let header = Style::new().set_bold().set_background_color(HEADER_COLOUR);
    sheet
        .set_name("Phrases")?
        .set_freeze_panes(1, DECISION_COLUMN + 1)?
        .autofilter(0, 0, rows, COLUMNS.len() as u16 - 1)?;
    // These columns are formatted as text, or Excel would turn a typed `SEPT2` into a date.
    let text = Style::new().set_num_format(TEXT_FORMAT);
    sheet.set_column_range_format(PHRASE_COLUMN, NOTE_COLUMN, &text)?;
    sheet.set_column_range_format(LABEL_COLUMN, PARENTS_COLUMN, &text)?;
    for (column, (name, width)) in (0..).zip(COLUMNS) {
        sheet
            .set_column_width(column, width)?
            .write_string_with_format(0, column, name, &header)?;
    }
    let verdicts = Verdict::JUDGEMENTS.into_iter().chain([Verdict::Unsure]);
    let choices =
        DataValidation::new().allow_list_strings(&Vec::from_iter(verdicts.map(Verdict::name)))?;
    let choices = choices.set_error_style(DataValidationErrorStyle::Warning);
    sheet
        .add_data_validation(1, DECISION_COLUMN, rows.max(1), DECISION_COLUMN, &choices)
        .map(drop)
}

fn fill_row(
    sheet: &mut Worksheet,
    row: u32,
    dossier: &Dossier,
    votes: &str,
) -> Result<(), XlsxError> {
    for (column, cell) in (0..).zip(cells(dossier, votes)) {
        match cell {
            Cell::Number(number) => sheet.write_number(row, column, number),
            Cell::Link(link) if row <= MOST_LINKS => sheet.write_url(row, column, link.as_str()),
            Cell::Text(text) | Cell::Link(text) => {
                sheet.write_string(row, column, format!("{text:.MOST_LETTERS$}"))
            }
        }?;
    }
    Ok(())
}

/// Unwraps the system's own error, so that a caller can tell a closed pipe from a full disk.
fn cause_of(error: csv::Error) -> std::io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => std::io::Error::other(format!("{other:?}")),
    }
}
