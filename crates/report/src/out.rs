//! Completes the folder that holds a new list and is about to become `out/`.

use std::fs;
use std::path::Path;

use medphrase_decisions::{Agreement, CurrentDecisions};
use medphrase_ingest::Corpus;
use medphrase_results::Products;
use medphrase_results::summaries::ExportSummary;
use medphrase_results::trends::{Question, Trends};
use medphrase_stopping::outlook_of_run;
use medphrase_store::{Fingerprint, IoContext};
use medphrase_work::names::{CHANGES, LIST, OUT, QUEUES, REPORT, RUN, TOP};
use medphrase_work::{Error, Observer, Result, Usage, written_checksum};
use serde_json::json;

use crate::changes::{self, Change, ListFiles, TOP_ROWS, changes_between};
use crate::list_file::first_lines;
use crate::page::page;
use crate::run_file::RunFile;
use crate::trends::TRENDS_SHOWN;

/// What the report is made from.
pub struct ReportInputs<'a> {
    /// The results of the run, through `rank`.
    pub products: Products<'a>,
    /// What has just been listed.
    pub export: &'a ExportSummary,
    /// The records that it was made from.
    pub corpus: &'a Corpus,
    /// What that cost.
    pub usage: Usage,
    /// What reviewers have said.
    pub decisions: &'a CurrentDecisions,
}

/// Writes the report and the other files into `folder`, which holds the new list.
pub fn write_beside_list(
    inputs: ReportInputs,
    folder: &Path,
    observer: &dyn Observer,
) -> Result<()> {
    let out = inputs.products.work.path(OUT);
    let write = |name: &str, text: String| {
        fs::write(folder.join(name), text).trying_to("write", &out.join(name))
    };
    let list = folder.join(LIST);
    let checksum = Fingerprint::of_file(&list)?;
    keep_if_edited(LIST, &out, folder, checksum, observer)?;
    let mut queues = Vec::new();
    for name in QUEUES.into_iter().filter(|name| folder.join(name).exists()) {
        let checksum = Fingerprint::of_file(&folder.join(name))?;
        keep_if_edited(name, &out, folder, checksum, observer)?;
        queues.push((name, checksum));
    }

    write(
        TOP,
        first_lines(&list, TOP_ROWS)
            .map(|line| line + "\n")
            .collect(),
    )?;
    // A list that is written again as it was keeps the changes that led to it.
    let kept = fs::read_to_string(out.join(CHANGES))
        .ok()
        .filter(|_| written_checksum(&out, LIST) == Some(checksum));
    let changes = match &kept {
        Some(table) => changes::from_table(table),
        None => changes_since(&out, folder, &inputs),
    };
    write(CHANGES, kept.unwrap_or_else(|| changes::to_table(&changes)))?;

    let run = RunFile::new(
        inputs.products.snapshot,
        inputs.export,
        inputs.usage,
        checksum,
        &queues,
    );
    write(
        REPORT,
        page(
            &run,
            inputs.products,
            inputs.export,
            &list,
            &changes,
            rising(&inputs)?.as_ref(),
            (
                &outlook_of_run(inputs.products, inputs.decisions)?,
                &Agreement::of(inputs.decisions),
            ),
        )?,
    )?;
    write(RUN, format!("{:#}\n", json!(run)))?;
    remove_outdated_queues(&out, folder)
}

/// The terms that are rising, if the records have years to compare.
fn rising(inputs: &ReportInputs) -> Result<Option<Trends>> {
    let question = Question {
        since: None,
        heading: None,
        top: TRENDS_SHOWN,
    };
    match Trends::of_run(inputs.products, inputs.corpus, inputs.decisions, &question) {
        Err(Error::NoYears | Error::NoYearsToCompare { .. }) => Ok(None),
        found => found.map(Some),
    }
}

/// Somebody may have worked in the old list or an old queue itself, so a copy of it goes beside the new one.
fn keep_if_edited(
    name: &str,
    out: &Path,
    folder: &Path,
    new_checksum: Fingerprint,
    observer: &dyn Observer,
) -> Result<()> {
    let old = out.join(name);
    if let Ok(found) = Fingerprint::of_file(&old)
        && Some(found) != written_checksum(out, name)
        && found != new_checksum
    {
        let stem = name.trim_end_matches(".tsv");
        let copy = format!("{stem}-edited-{:.8}.tsv", found.to_string());
        fs::copy(&old, folder.join(&copy)).trying_to("keep", &old)?;
        observer.warn(&format!(
            "{name} is not as it was written, and is kept as {copy}"
        ));
    }
    Ok(())
}

/// Removes the old queues that this run has not made again, unless somebody has edited them.
fn remove_outdated_queues(out: &Path, folder: &Path) -> Result<()> {
    for name in QUEUES
        .into_iter()
        .filter(|name| !folder.join(name).exists())
    {
        let old = out.join(name);
        if Fingerprint::of_file(&old).is_ok_and(|found| Some(found) == written_checksum(out, name))
        {
            fs::remove_file(&old).trying_to("remove", &old)?;
        }
    }
    Ok(())
}

fn changes_since(out: &Path, folder: &Path, inputs: &ReportInputs) -> Vec<Change> {
    let rule = inputs.products.snapshot.word_rule();
    changes_between(
        ListFiles {
            top: &out.join(TOP),
            whole: &out.join(LIST),
        },
        ListFiles {
            top: &folder.join(TOP),
            whole: &folder.join(LIST),
        },
        &rule,
        |phrase| inputs.decisions.get(&rule.family_of(phrase)).is_some(),
    )
}
