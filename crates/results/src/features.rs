//! Prints the evidence for other programs, as `medphrase features` does.

use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;

use medphrase_index::Index;
use medphrase_rank::layout;
use medphrase_work::{Result, Stage, WorkFolder};
use rayon::prelude::*;

use crate::products::Products;

/// Rows are formatted on all threads, this many at a time.
const BATCH: u32 = 1 << 16;

/// Writes a TSV of every indexed n-gram in alphabetical order, with its documents and f1 to f11.
pub fn write_statistics(work: &Path, output: &mut impl Write) -> Result<()> {
    let work = WorkFolder::open(work)?;
    let manifest = work.manifest()?;
    let index = Products::through(Stage::Index, &work, &manifest)?.index()?;
    writeln!(
        output,
        "phrase\tdocuments\tf1\tf2\tf3\tf4\tf5\tf6\tf7\tf8\tf9\tf10\tf11"
    )?;
    for start in (0..index.rows()).step_by(BATCH as usize) {
        let rows = start..index.rows().min(start.saturating_add(BATCH));
        output.write_all(
            rows.into_par_iter()
                .filter(|&row| is_ngram(&index, row))
                .map(|row| statistics_line(&index, row))
                .collect::<String>()
                .as_bytes(),
        )?;
    }
    Ok(())
}

/// Single words and long names are rows too, but some of the statistics have no meaning for them.
fn is_ngram(index: &Index, row: u32) -> bool {
    index.row(row).words.len() > 1 && index.long_names().binary_search(&row).is_err()
}

fn statistics_line(index: &Index, row: u32) -> String {
    let mut line = format!("{}\t{}", index.key(row), index.row(row).tally.documents);
    for value in index.statistics(index.row(row)) {
        line.push('\t');
        push_ten_digits(&mut line, value);
    }
    line + "\n"
}

/// Appends a number as C's `%.10g` prints it.
fn push_ten_digits(line: &mut String, value: f64) {
    let trimmed = |digits: &str| {
        if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            digits
        }
        .to_owned()
    };
    let scientific = format!("{:.9e}", value + 0.0);
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    // Writing to a string cannot fail.
    let _ = match exponent.parse().unwrap_or(0i32) {
        exponent @ -4..10 => line.write_str(&trimmed(&format!(
            "{:.*}",
            (9 - exponent) as usize,
            value + 0.0
        ))),
        exponent => write!(line, "{}e{exponent:+03}", trimmed(digits)),
    };
}

/// Writes each candidate's label and binary features in LIBSVM's format, in alphabetical order. One that is
/// not shortlisted has only those of the cheap columns.
pub fn write_libsvm(work: &Path, output: &mut impl Write) -> Result<()> {
    let work = WorkFolder::open(work)?;
    let manifest = work.manifest()?;
    let products = Products::through(Stage::Discretize, &work, &manifest)?;
    let table = products.table()?;
    let bins = products.bins()?;
    let layout = layout(&bins);
    let binnings = bins.binnings();
    let cheap = binnings.partition_point(|binning| binning.column < table.cheap_columns());
    for group in 0..table.row_groups() {
        let rows = bins.rows_of(&table.values(group)?);
        for (candidate, row) in table
            .candidates(group)?
            .iter()
            .zip(rows.chunks(layout.width()))
        {
            write!(output, "{}", if candidate.is_known() { "+1" } else { "-1" })?;
            let row = if candidate.is_shortlisted() {
                row
            } else {
                &row[..cheap]
            };
            layout
                .features_of(row)
                .try_for_each(|feature| write!(output, " {}:1", feature + 1))?;
            writeln!(output)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_have_ten_significant_digits() {
        for (value, expected) in [
            (-0.0, "0"),
            (1200.0, "1200"),
            (-2.0 / 3.0, "-0.6666666667"),
            (0.000_012_5, "1.25e-05"),
            (9.999_999_999_9, "10"),
            (12_345_678_901.0, "1.23456789e+10"),
        ] {
            let mut printed = String::new();
            super::push_ten_digits(&mut printed, value);
            assert_eq!(printed, expected);
        }
    }
}
