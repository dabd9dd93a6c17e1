//! The `count` and `index` stages.

use std::collections::BTreeSet;

use medphrase_ngram::{Run, Task};
use medphrase_store::Fingerprint;
use rayon::prelude::*;
use serde_json::json;

use super::Job;
use crate::error::Result;
use crate::observer::{counted, thousands};
use crate::recipe::Recipe;
use crate::work::{Product, segment_name};
use crate::{Stage, Unit};

/// Any set of runs under one rule is a valid start, so what a stopped run or an older corpus left is used as
/// it is, and only the difference is counted.
pub(super) fn count(job: &Job) -> Result<Product> {
    let (work, corpus, settings) = (job.products.work, job.corpus()?, job.settings());
    let prefix = format!("{}/{}-", Stage::Count, Recipe::counting_rule(job.products.snapshot).fingerprint());
    let members: BTreeSet<Fingerprint> = corpus.members().iter().map(|member| member.segment.id()).collect();
    let (mut names, mut runs) = (Vec::new(), Vec::new());
    for name in work.files_of(Stage::Count)?.into_iter().filter(|name| name.starts_with(&prefix)) {
        let run = Run::open(&work.path(&name))?;
        let can_be_subtracted = run.segments().all(|segment| work.path(&segment_name(segment)).exists());
        if can_be_subtracted && run.segments().any(|segment| members.contains(&segment)) {
            names.push(name);
            runs.push(run);
        }
    }
    let departed: BTreeSet<Fingerprint> =
        runs.iter().flat_map(Run::segments).filter(|id| !members.contains(id)).collect();
    let departed_segments =
        departed.iter().map(|&id| job.products.segment(id)).collect::<Result<Vec<_>>>()?;

    let tasks =
        medphrase_ngram::plan(corpus, &departed_segments, &runs, job.budget().share(settings.threads).bytes);
    // The same records may be added, subtracted and added again, so a name also says what came before.
    let start = Fingerprint::of(&names).to_string();
    let name = |(place, task): (usize, &Task)| {
        format!("{prefix}{}", Fingerprint::of([&start, &place.to_string(), &task.fingerprint().to_string()]))
    };
    let new_names: Vec<String> = tasks.iter().enumerate().map(name).collect();
    let tokens = tasks.iter().map(Task::tokens).sum();
    let advance = job.begin(tokens, Unit::Tokens);
    (tasks.iter().zip(&new_names).par_bridge())
        .try_for_each(|(task, name)| task.count(job.rule, settings.max_words, &work.path(name), &advance))?;

    for name in &new_names {
        runs.push(Run::open(&work.path(name))?);
    }
    let words = runs.iter().map(Run::words).sum::<i64>() as u64;
    Ok(Product {
        files: names.into_iter().chain(new_names).chain(departed.into_iter().map(segment_name)).collect(),
        summary: format!("{}, in {}", counted(words, "word"), counted(runs.len() as u64, "sorted run")),
        figures: json!({"words": words, "runs": runs.len(), "tokens_counted": tokens}),
        list: None,
    })
}

pub(super) fn index(job: &Job) -> Result<Product> {
    let names =
        job.products.of(Stage::Count)?.files.iter().filter(|name| name.starts_with(Stage::Count.name()));
    let runs = names.map(|name| Run::open(&job.products.work.path(name))).collect::<Result<Vec<_>, _>>()?;
    let advance = job.begin(runs.iter().map(Run::words).sum::<i64>() as u64, Unit::Words);
    let min_count = job.settings().min_count;
    let totals = medphrase_index::build(&runs, min_count, job.budget(), &job.path(), &advance)?;
    let summary = format!(
        "{} of {} occur at least {}",
        thousands(totals.rows),
        counted(totals.distinct, "distinct n-gram"),
        counted(min_count, "time")
    );
    Ok(job.product(summary, json!(totals)))
}
