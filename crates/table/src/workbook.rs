//! The sheets of a workbook.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use calamine::{DataRef, Reader, SheetVisible, Xlsx};

use crate::{Error, ROWS_SEARCHED, Row, Table};

/// The limits on a workbook's inflated bytes.
const LARGEST: u64 = 2 << 30;
const MOST_INFLATION: u64 = 50;
const INFLATED_FREELY: u64 = 32 << 20;

pub(crate) fn read(path: &Path, is_header: &mut dyn FnMut(&Row) -> bool) -> Result<Vec<Table>, Error> {
    let failed = |cause: &dyn Display| Error::Workbook { path: path.to_owned(), cause: cause.to_string() };
    if !is_within_limits(path).map_err(|cause| failed(&cause))? {
        return Err(Error::Inflation(path.to_owned()));
    }
    let mut workbook: Xlsx<_> = calamine::open_workbook(path).map_err(|cause| failed(&cause))?;
    let mut tables = Vec::new();
    let visible = workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    for sheet in Vec::from_iter(visible.map(|sheet| sheet.name.clone())) {
        let mut rows = rows_of(&mut workbook, &sheet).map_err(|cause| failed(&cause))?.into_iter();
        if let Some(header) = rows.by_ref().take(ROWS_SEARCHED).find(|row| is_header(row)) {
            tables.push(Table { sheet: Some(sheet), header, rows: Box::new(rows.map(Ok)) });
        }
    }
    Ok(tables)
}

/// Inflates a workbook to nowhere, since the sizes that it states may be false.
fn is_within_limits(path: &Path) -> io::Result<bool> {
    let file = File::open(path)?;
    let mut left = LARGEST.min(INFLATED_FREELY + MOST_INFLATION * file.metadata()?.len());
    let mut archive = zip::ZipArchive::new(BufReader::new(file))?;
    for part in 0..archive.len() {
        left -= io::copy(&mut archive.by_index(part)?.take(left), &mut io::sink())?;
    }
    Ok(left > 0)
}

/// Reads cell by cell, since one stray cell in a far corner would make a dense grid enormous.
fn rows_of(workbook: &mut Xlsx<BufReader<File>>, sheet: &str) -> Result<Vec<Row>, calamine::XlsxError> {
    const MOST_COLUMNS: usize = 1000;
    let mut cells = match workbook.worksheet_cells_reader(sheet) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
        cells => cells?,
    };
    let (mut rows, mut number, mut open) = (Vec::new(), 0, Vec::<String>::new());
    while let Some(cell) = cells.next_cell()? {
        let (row, column) = (u64::from(cell.get_position().0) + 1, cell.get_position().1 as usize);
        if row != number {
            rows.extend(Row::new(std::mem::replace(&mut number, row), open.drain(..)));
        }
        if *cell.get_value() != DataRef::Empty && column < MOST_COLUMNS {
            open.resize(open.len().max(column + 1), String::new());
            open[column] = match cell.get_value() {
                DataRef::DateTime(time) => {
                    let (year, month, day, ..) = time.to_ymd_hms_milli();
                    format!("{year}-{month:02}-{day:02}")
                }
                value => calamine::Data::from(value.clone()).to_string(),
            };
        }
    }
    rows.extend(Row::new(number, open));
    Ok(rows)
}
