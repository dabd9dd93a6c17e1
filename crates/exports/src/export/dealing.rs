//! Chooses the rows of a sheet, and deals them out to batches.

use std::path::{Path, PathBuf};

use super::options::Export;
use super::target::Target;
use crate::desk::OpenList;
use crate::error::Result;
use crate::list_decisions::ListDecisions;

/// The rows that an export of sheets asks for, in its order.
pub(super) fn chosen_rows(
    export: &Export,
    open: &OpenList,
    decisions: &ListDecisions,
) -> Result<Vec<u32>> {
    let top = export.top.map_or(usize::MAX, usize::from);
    if export.disputes {
        let passing = open.list.passing(&export.filter)?;
        let disputed = decisions.disputed_rows().into_iter();
        return Ok(disputed
            .filter(|row| passing.binary_search(row).is_ok())
            .take(top)
            .collect());
    }
    let selected = open.select(&export.filter)?;
    Ok(decisions
        .awaiting(selected.rows(), export.reviewer.as_deref())
        .take(top)
        .collect())
}

/// Each output file with its rows. No batch is empty, unless there are no rows at all.
///
/// Rows go to the batches in turn, so that every reviewer gets some of the best: with two batches, `sheet-1.tsv` has
/// ranks 1, 3 and 5, and `sheet-2.tsv` has ranks 2, 4 and 6. A row that lacks two votes goes to two batches.
pub(super) fn deal(
    export: &Export,
    rows: Vec<u32>,
    decisions: &ListDecisions,
) -> Result<Vec<(Target, Vec<u32>)>> {
    let Some(count) = export.batches else {
        return Ok(vec![(Target::at(export.output.clone()), rows)]);
    };
    let mut copies = vec![1; rows.len()];
    if decisions.current().opinions().are_several() {
        for (copies, entry) in copies.iter_mut().zip(decisions.list().entries(&rows)?) {
            let lacking = decisions
                .current()
                .votes_lacking(&decisions.family_of(&entry.phrase));
            *copies = lacking.clamp(1, count.get());
        }
    }
    let count = count.get().min(copies.iter().sum::<usize>().max(1));
    let mut batches = vec![Vec::new(); count];
    let dealt = rows
        .into_iter()
        .zip(copies)
        .flat_map(|(row, copies)| std::iter::repeat_n(row, copies));
    dealt
        .enumerate()
        .for_each(|(turn, row)| batches[turn % count].push(row));
    let targets = (1..).map(|number| Target::at(numbered(&export.output, number)));
    Ok(targets.zip(batches).collect())
}

/// Puts a number before a path's extension.
fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}
