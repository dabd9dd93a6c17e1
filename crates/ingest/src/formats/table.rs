//! Tables, such as PubMed's CSV, with a record a row.

use std::path::Path;

use medphrase_table::Row;

use super::Emit;
use super::fields::{Draft, Field};
use crate::record::{Entry, Record};
use crate::{Error, RecordFault};

const WANTED: &str = "a column `title`, `abstract` or `text`";

fn fields(header: &Row) -> impl Iterator<Item = (usize, Field)> {
    header.cells.iter().enumerate().filter_map(|(column, name)| Some((column, Field::named(name)?)))
}

fn is_header(row: &Row) -> bool {
    fields(row).any(|(_, field)| field.is_text())
}

/// Whether a file is a table whatever its name.
pub(super) fn is_surely_one(path: &Path) -> bool {
    medphrase_table::read(path, WANTED, |row| is_header(row) && fields(row).count() > 1).is_ok()
}

pub(super) fn read(path: &Path, emit: Emit) -> Result<(), Error> {
    for table in medphrase_table::read(path, WANTED, is_header)? {
        let mut table = table.with_best_header(|row| if is_header(row) { fields(row).count() } else { 0 });
        let fields = Vec::from_iter(fields(&table.header));
        while let Some(row) = table.next_row(path)? {
            emit(Entry::Record(record(&row, &fields).map_err(|fault| fault.at(path, row.line))?))?;
        }
    }
    Ok(())
}

fn record(row: &Row, fields: &[(usize, Field)]) -> Result<Record, RecordFault> {
    let mut draft = Draft::at(row.line);
    for &(column, field) in fields {
        field.items(row.cell(Some(column))).try_for_each(|item| draft.add(field, item))?;
    }
    Ok(draft.finish())
}
