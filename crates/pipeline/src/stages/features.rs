//! The `features` stage: gathers the profile's groups of evidence on each candidate, into one table.
//!
//! Under the default profile it has two halves. The contexts come from a scan of the corpus, and have a recipe of their
//! own, without the lexicon. The table joins them with the lexicon.

use medphrase_context::Gathering;
use medphrase_features::{
    EvidenceGroup, TABLE_FORMAT, Table, TableBuilder, TableInputs, build_from_sentences,
};
use medphrase_results::summaries::{FeaturesSummary, Summary};
use medphrase_store::Workload;
use medphrase_work::{
    DiskUse, Extent, Product, Profile, Recipe, Result, Settings, Snapshot, Stage,
};

use super::definition::{Definition, Step};
use super::tag::tag_files;
use crate::job::Job;

/// Raise it when the same text would give other contexts.
const CONTEXT_VERSION: u32 = 1;

pub(super) const DEFINITION: Definition = Definition {
    code_version: 5,
    format: TABLE_FORMAT,
    needs: |_| &[Stage::Select, Stage::Tag],
    reads: |recipe, snapshot| {
        let settings = &snapshot.settings;
        recipe
            .input("the code of the contexts", CONTEXT_VERSION)
            .setting("shortlist", &settings.shortlist)
            .input(
                "the evidence for the shortlist",
                screened_by(settings).len(),
            )
    },
    disk: |profile| match profile {
        Profile::Default => DiskUse::new(Extent::Words, 3.5, 3.0),
        Profile::Paper => DiskUse::new(Extent::Words, 0.4, 0.4),
    },
    steps: |settings| match settings.profile {
        Profile::Default => STEPS,
        Profile::Paper => &[],
    },
    run,
};

#[rustfmt::skip]
const STEPS: &[Step] = &[
    Step::shared("scan", |job, share| with_gathering(job, |gathering| Ok(gathering.scan_slices(share)?))),
    Step::single("words", |job, _| with_gathering(job, |gathering| Ok(gathering.sum_up_words()?))),
    Step::shared("contexts", |job, share| with_gathering(job, |gathering| Ok(gathering.sum_up_rows(share)?))),
    Step::single("screen", |job, _| with_builder(job, Slices::Keep, |builder| builder.train_screen())),
    Step::shared("rows", |job, share| with_builder(job, Slices::Keep, |builder| builder.fill_rows(share))),
];

/// The groups whose cheap columns decide the shortlist.
fn screened_by(settings: &Settings) -> &'static [EvidenceGroup] {
    use EvidenceGroup::{Context, Words};
    match (settings.shortlist, settings.evidence.contains(&Words)) {
        (false, _) => &[],
        (true, false) => &[Context],
        (true, true) => &[Context, Words],
    }
}

/// The built-in tagger's recipe has no lexicon in it, and so neither has this.
fn recipe_of_contexts(snapshot: &Snapshot) -> Recipe {
    let earlier = |stage| snapshot.stages[&stage].recipe.fingerprint();
    Recipe::default()
        .input(
            "code",
            format!("{CONTEXT_VERSION}.{}", medphrase_context::FORMAT.version),
        )
        .input("index", earlier(Stage::Index))
        .input("tags", earlier(Stage::Tag))
        .input("seed", snapshot.settings.seed)
}

fn with_gathering<T>(job: &Job, work_on: impl FnOnce(&Gathering) -> Result<T>) -> Result<T> {
    let name = recipe_of_contexts(job.products.snapshot).file_name(Stage::Features);
    let selection = job.selection_for_tagger()?;
    job.with_scan(|scan| {
        work_on(&Gathering {
            scan,
            tags: &tag_files(job, scan.blocks, selection.as_ref())?,
            tagged: selection
                .as_ref()
                .and_then(|chosen| chosen.sentences.as_deref()),
            budget: job.budget(),
            path: &job.products.work.path(&name),
            begin: &|workload| job.announce(workload),
        })
    })
}

/// Whether a job may free the slices of the scan once the contexts are finished. Shares that run beside it need them.
enum Slices {
    Keep,
    Remove,
}

fn with_builder(
    job: &Job,
    slices: Slices,
    work_on: impl FnOnce(TableBuilder) -> medphrase_store::Result<()>,
) -> Result<()> {
    with_gathering(job, |gathering| {
        let contexts = gathering.finish()?;
        if let Slices::Remove = slices {
            gathering.remove_slices()?;
        }
        let inputs = TableInputs {
            scan: gathering.scan,
            selection: &job.products.selection()?,
            contexts: &contexts,
            lexicon: &job.products.lexicon()?,
            budget: job.budget(),
        };
        let path = job.path();
        let groups = screened_by(job.settings());
        let builder = TableBuilder::new(inputs, groups, &path, gathering.begin);
        Ok(work_on(builder)?)
    })
}

fn run(job: &Job) -> Result<Product> {
    match job.settings().profile {
        Profile::Default => with_builder(job, Slices::Remove, |builder| builder.finish())?,
        Profile::Paper => job.with_scan(|scan| {
            let selection = job.products.selection()?;
            let tags = tag_files(job, scan.blocks, Some(&selection))?;
            job.announce(Workload::Tokens(job.corpus()?.tokens()));
            Ok(build_from_sentences(
                scan,
                &selection,
                &tags,
                job.budget(),
                &job.path(),
            )?)
        })?,
    }
    let table = Table::open(&job.path())?;
    let summary = FeaturesSummary {
        columns: table.columns().len() as u64,
        ruled_out: table.ruled_out(),
    };
    Ok(summary.product(table.paths().map(|path| job.name_of(&path)).collect()))
}
