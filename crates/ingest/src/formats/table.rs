//! Tables, such as the CSV of PubMed, Scopus or Cochrane, with a record a row.

use medphrase_io::TextFile;
use medphrase_table::{Row, Table};

use super::draft::Draft;
use super::field::Field;
use super::unread::UnreadColumns;
use crate::error::{Error, RecordFault};
use crate::record::{Emit, Entry, Record};
use crate::remark::Remark;

/// A cell of more words than this is prose, and not the name of a column.
const MOST_WORDS_IN_NAME: usize = 3;

const WANTED: &str = "a column `title`, `abstract` or `text`";

/// The field of each column of a header, where it has one.
fn fields_of(header: &Row) -> Vec<Option<Field>> {
    let has_tags = header.column(&["TI"]).is_some();
    let field =
        |name: &String| Field::named(name).or_else(|| Field::tagged(name).filter(|_| has_tags));
    header.cells.iter().map(field).collect()
}

/// How many fields a row names. Without a title or an abstract among them it is no header, and names none.
fn fields_named(row: &Row) -> usize {
    let fields = Vec::from_iter(fields_of(row).into_iter().flatten());
    if fields.iter().any(|field| field.is_text()) {
        fields.len()
    } else {
        0
    }
}

/// The line of a header that makes a file a table whatever its name.
pub(super) fn plain_header_line(file: TextFile) -> Option<u64> {
    const LONGEST_NAME: usize = 60;
    let is_name = |cell: &String| {
        cell.len() <= LONGEST_NAME
            && cell.split_whitespace().count() <= MOST_WORDS_IN_NAME
            && !cell.ends_with('.')
    };
    // `Ref.` may head the last column, but a longer word with a full stop ends a sentence.
    let ends_sentence = |cell: &String| cell.ends_with('.') && cell.len() > "Ref.".len();
    // A line of prose may hold the words `title` and `year` between commas.
    let is_plainly_header = |row: &Row| match fields_named(row) {
        0 => false,
        1 => row.line == 1 && row.cells.len() > 1 && row.cells.iter().all(is_name),
        _ => !row.cells.last().is_some_and(ends_sentence),
    };
    let tables = medphrase_table::read(file, WANTED, is_plainly_header).ok()?;
    Some(tables.first()?.header.line)
}

pub(super) fn read(file: TextFile, emit: Emit) -> Result<(), Error> {
    for table in medphrase_table::read(file, WANTED, |row| fields_named(row) > 0)? {
        read_rows(table.with_best_header(fields_named), file, emit)?;
    }
    Ok(())
}

fn read_rows(mut table: Table, file: TextFile, emit: Emit) -> Result<(), Error> {
    let fields = fields_of(&table.header);
    // Web of Science's other tags are all bibliographic.
    let is_web_of_science = ["TI", "PT"]
        .iter()
        .all(|tag| table.header.column(&[tag]).is_some());
    let is_other_tag = |name: &str| is_web_of_science && name.len() == 2;
    let mut unread = UnreadColumns::default();
    let mut first_doubtful_line = None;
    let id_column = table.header.column(&["id"]);
    while let Some(row) = table.next_row(file.path)? {
        let record = record(&row, &fields).map_err(|fault| fault.at(file.path, row.line))?;
        let columns = table.header.cells.iter().zip(&row.cells).zip(&fields);
        let others = columns.filter(|((name, _), field)| field.is_none() && !is_other_tag(name));
        unread.look_at(
            &record.title,
            others.map(|((name, cell), _)| (name.as_str(), cell.as_str())),
        );
        first_doubtful_line = first_doubtful_line.or(row.may_hold_rows.then_some(row.line));
        // A row with neither text nor a PMID is a remark between the records, or a total below them.
        if record.text_size() > 0 || record.version > 0 {
            if id_column.is_some() && record.version == 0 {
                emit(Entry::Name(row.cell(id_column).into()))?;
            }
            emit(Entry::Record(record))?;
        }
    }
    let doubt = first_doubtful_line.map(|line| Remark::RowsInOneCell { line });
    unread
        .remarks()
        .chain(doubt)
        .try_for_each(|remark| emit(Entry::Remark(remark)))
}

fn record(row: &Row, fields: &[Option<Field>]) -> Result<Record, RecordFault> {
    let mut draft = Draft::at(row.line);
    for (cell, &field) in row.cells.iter().zip(fields) {
        if let Some(field) = field {
            draft.add_items(field, cell)?;
        }
    }
    Ok(draft.finish())
}
