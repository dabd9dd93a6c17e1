//! Prints every column of evidence with each candidate's label and fold, for people who try their own learners.

use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;

use medphrase_decisions::Verdict;
use medphrase_discretize::Kind;
use medphrase_features::{Column, Table};
use medphrase_io::inert_cell;
use medphrase_rank::{Ranking, Verdicts, sort_key};
use medphrase_results::{Products, verdicts_by_row};
use medphrase_work::{Result, Stage, WorkFolder, decisions_in_force};
use rayon::prelude::*;

use crate::column_names::printed_name;

/// Writes a TSV of the columns of a run's table: each one's name, its kind and what it measures.
pub fn write_columns(work: &Path, output: &mut impl Write) -> Result<()> {
    let work = WorkFolder::open(work)?;
    let manifest = work.manifest()?;
    writeln!(output, "name\tkind\tmeaning")?;
    for column in Products::through(Stage::Features, &work, &manifest)?
        .table()?
        .columns()
    {
        let kind = match column.kind {
            Kind::Number => "number",
            Kind::Support => "support",
            Kind::Share => "share",
            Kind::Category(_) => "tag",
            Kind::Flag => "flag",
        };
        writeln!(
            output,
            "{}\t{kind}\t{}",
            printed_name(&column.name),
            inert_cell(&column.meaning)
        )?;
    }
    Ok(())
}

/// Writes a TSV with a row for each candidate, known terms included, in the order of their keys. With `top`, it has
/// only so many of those with the best scores.
pub fn write_evidence(work: &Path, top: Option<usize>, output: &mut impl Write) -> Result<()> {
    let work = WorkFolder::open(work)?;
    let manifest = work.manifest()?;
    let products = Products::through(
        if top.is_some() {
            Stage::Rank
        } else {
            Stage::Features
        },
        &work,
        &manifest,
    )?;
    let decisions = decisions_in_force(
        &products.decisions_file(&manifest)?,
        &products.snapshot.word_rule(),
    )?;
    let table = products.table()?;
    let best = top
        .map(|top| best_rows(&table, &products.ranking()?, top))
        .transpose()?;
    let printer = Printer {
        verdicts: verdicts_by_row(&products.index()?, products.snapshot, &decisions),
        short_numbers: (0..=u16::MAX)
            .map(|bits| number(f32::from_bits(u32::from(bits) << 16)))
            .collect(),
        best,
        table,
    };

    let names = printer
        .table
        .columns()
        .iter()
        .map(|column| printed_name(&column.name));
    writeln!(
        output,
        "phrase\tlabel\tfold\t{}",
        Vec::from_iter(names).join("\t")
    )?;
    let groups = Vec::from_iter(0..printer.table.row_groups());
    for groups in groups.chunks(rayon::current_num_threads()) {
        let texts: Vec<String> = groups
            .par_iter()
            .map(|&group| printer.lines(group))
            .collect::<Result<_>>()?;
        texts
            .iter()
            .try_for_each(|text| output.write_all(text.as_bytes()))?;
    }
    Ok(())
}

/// The `top` candidates with the highest margins, in rising order of their rows.
fn best_rows(table: &Table, ranking: &Ranking, top: usize) -> Result<Vec<u32>> {
    let mut keys = Vec::new();
    for group in 0..table.row_groups() {
        let margins = ranking.margins(group)?;
        let candidates = table.candidates(group)?;
        keys.extend(
            candidates
                .iter()
                .zip(margins.iter())
                .map(|(candidate, &margin)| sort_key(margin, candidate.row)),
        );
        if keys.len() > top && (keys.len() / 2 > top || group + 1 == table.row_groups()) {
            keys.select_nth_unstable(top);
            keys.truncate(top);
        }
    }
    let mut rows = Vec::from_iter(keys.into_iter().map(|key| key as u32));
    rows.sort_unstable();
    Ok(rows)
}

/// The shortest text that reads back as the same 32-bit float.
fn number(value: f32) -> String {
    let size = value.abs();
    if size == 0.0 || (1e-4..1e12).contains(&size) {
        (value + 0.0).to_string()
    } else {
        format!("{value:e}")
    }
}

struct Printer {
    table: Table,
    verdicts: Verdicts,
    best: Option<Vec<u32>>,
    /// The text of each float whose low half is zero. The default profile stores no others.
    short_numbers: Vec<String>,
}

impl Printer {
    fn lines(&self, group: usize) -> Result<String> {
        let candidates = self.table.candidates(group)?;
        let is_wanted = |&position: &usize| {
            self.best
                .as_ref()
                .is_none_or(|best| best.binary_search(&candidates[position].row).is_ok())
        };
        let positions = Vec::from_iter((0..candidates.len()).filter(is_wanted));
        if positions.is_empty() {
            return Ok(String::new());
        }
        let descriptions = self.table.descriptions(group)?;
        let values = self.table.values(group)?.select(&positions);
        let columns = self.table.columns();
        let values = Vec::from_iter((0..columns.len()).map(|column| values.column(column)));
        let mut lines = String::new();
        for (place, &position) in positions.iter().enumerate() {
            let candidate = &candidates[position];
            let is_accepted = matches!(
                self.verdicts.get(&candidate.row),
                Some(Verdict::Accept | Verdict::Synonym)
            );
            // It is spelt as in the list, so that the two can be joined.
            let phrase = descriptions
                .get(position as u32)
                .split('\t')
                .next()
                .unwrap_or_default();
            // Writing to a string cannot fail.
            let _ = write!(
                lines,
                "{phrase}\t{}\t{}",
                u8::from(candidate.is_known() || is_accepted),
                candidate.fold() + 1
            );
            for (column, values) in columns.iter().zip(&values) {
                lines.push('\t');
                self.push_cell(&mut lines, column, values[place]);
            }
            lines.push('\n');
        }
        Ok(lines)
    }

    #[inline]
    fn push_cell(&self, lines: &mut String, column: &Column, value: f32) {
        let bits = value.to_bits();
        match &column.kind {
            // A dear column of a row that is not shortlisted.
            _ if value.is_nan() => {}
            Kind::Category(tags) => lines.push_str(
                &tags
                    .get(value as usize)
                    .map_or(String::new(), |tag| inert_cell(tag)),
            ),
            _ if bits as u16 == 0 => lines.push_str(&self.short_numbers[(bits >> 16) as usize]),
            _ => lines.push_str(&number(value)),
        }
    }
}
