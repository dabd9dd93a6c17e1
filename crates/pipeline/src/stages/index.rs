//! The `index` stage: adds up the sorted runs, and keeps the words, n-grams and long names that reach the minimum count.

use medphrase_index::{WantedRows, build, long_names};
use medphrase_ngram::SortedRun;
use medphrase_results::summaries::IndexSummary;
use medphrase_work::names::belongs_to;
use medphrase_work::{DiskUse, Extent, Product, Profile, Result, Stage, Unit};

use super::definition::Definition;
use crate::job::Job;

pub(super) const DEFINITION: Definition = Definition {
    code_version: 3,
    format: medphrase_index::FORMAT,
    needs: |_| &[Stage::Count],
    reads: |recipe, snapshot| {
        let settings = &snapshot.settings;
        recipe
            .setting("min_count", &settings.min_count)
            .setting("min_words", &settings.min_words.min(2))
    },
    disk: |profile| match profile {
        Profile::Default => DiskUse::new(Extent::Words, 1.2, 0.0),
        Profile::Paper => DiskUse::new(Extent::Words, 0.8, 0.0),
    },
    steps: |_| &[],
    run,
};

fn run(job: &Job) -> Result<Product> {
    let names = job
        .products
        .of(Stage::Count)?
        .files
        .iter()
        .filter(|name| belongs_to(Stage::Count, name));
    let runs = names
        .map(|name| SortedRun::open(&job.products.work.path(name)))
        .collect::<Result<Vec<_>, _>>()?;
    let settings = job.settings();
    let long_names = if settings.profile.lists_long_names() {
        let corpus = job.corpus()?;
        long_names(
            &corpus.blocks(),
            job.rule,
            settings.max_words,
            &job.begin(2 * corpus.tokens(), Unit::Tokens),
        )?
    } else {
        Vec::new()
    };
    let wanted = WantedRows {
        words: settings.min_words == 1,
        long_names: &long_names,
        ..WantedRows::ngrams(settings.min_count)
    };
    let advance = job.begin(
        runs.iter().map(SortedRun::words).sum::<i64>() as u64,
        Unit::Words,
    );
    let min_count = settings.min_count;
    let totals = build(&runs, wanted, job.budget(), &job.path(), &advance)?;
    Ok(job.product(&IndexSummary { totals, min_count }))
}
