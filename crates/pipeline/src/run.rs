//! A run: each stage in turn, unless an earlier run's result still holds.

use std::collections::HashSet;
use std::io::BufRead;
use std::path::PathBuf;
use std::sync::OnceLock;

use medphrase_decisions::Standing;
use medphrase_store::Error::Damaged;
use medphrase_store::IoContext;
use medphrase_text::{SourceError, StopWords};
use rayon::prelude::*;

use crate::error::{Error, Result, SettingsError};
use crate::meter::Meter;
use crate::recipe::Recipe;
use crate::sources::{self, Listed, Source};
use crate::stages::{self, Job};
use crate::work::{Manifest, Products, Snapshot, StageRecord, WorkFolder};
use crate::{Observer, Profile, Request, Settings, Stage, Unit, judged};

const BEST_SHOWN: usize = 15;

/// The list that a run made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Where it is.
    pub list: PathBuf,
    /// Where the report on it is.
    pub report: PathBuf,
    /// Its header and first rows, as cells.
    pub head: Vec<Vec<String>>,
    /// The summaries of the stages that tell how good and how long it is.
    pub summaries: Vec<String>,
    /// The bad inputs that were left out.
    pub skipped: Vec<PathBuf>,
}

/// Runs the stages up to and including `until`. There is an outcome if that is the last.
pub fn run(request: &Request, until: Stage, observer: &dyn Observer) -> Result<Option<Outcome>> {
    let mut settings = request.settings()?;
    if settings.inputs.is_empty() {
        return Err(SettingsError::NoInput.into());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build()?;
    pool.install(|| {
        judged::remember_path(&mut settings)?;
        // Wrong paths are found before the work folder is touched.
        let [inputs, lexicons, exclusions, semantic_types] = sources::list_all(&settings)?;
        let stop_words = stop_words(&settings)?;
        let work = WorkFolder::lock(&settings.work)?;
        let mut manifest = open_manifest(&work, observer)?;

        let folder = std::path::absolute(request.folder.join(".")).trying_to("find", &request.folder)?;
        let mut snapshot = Snapshot {
            request: Request { folder, ..request.clone() },
            inputs: identify(&inputs, Stage::Ingest, &manifest, observer)?,
            lexicons: identify(&lexicons, Stage::Lexicon, &manifest, observer)?,
            exclusions: identify(&exclusions, Stage::Lexicon, &manifest, observer)?,
            semantic_types: identify(&semantic_types, Stage::Lexicon, &manifest, observer)?,
            settings,
            stop_words,
            skipped: Vec::new(),
            judged: judged::summary(&Standing::default()),
            stages: Default::default(),
        };
        let standing = judged::load(&work, &snapshot, &manifest, observer)?;
        snapshot.judged = judged::summary(&standing);
        snapshot.admit_inputs(&manifest, observer)?;
        snapshot.warn_of_inputs(&manifest, observer);
        run_stages_and_recover(&work, &mut manifest, &mut snapshot, &standing, until, observer)?;
        snapshot.skipped.iter().for_each(|skipped| observer.warn(&format!("skipped: {}", skipped.reason)));

        let outcome = (until == Stage::Export).then(|| outcome(&work, &snapshot)).transpose()?;
        manifest.attempt = None;
        match outcome {
            Some(_) => (manifest.partial, manifest.published) = (None, Some(snapshot)),
            None => manifest.partial = Some(snapshot),
        }
        work.commit_and_sweep(&mut manifest)?;
        Ok(outcome)
    })
}

pub(crate) fn stop_words(settings: &Settings) -> Result<String> {
    let words = match (&settings.stopwords, settings.profile) {
        (Some(path), _) => StopWords::read(path)?,
        (None, Profile::Default) => StopWords::function_words(),
        (None, Profile::Paper) => StopWords::built_in(),
    };
    Ok(words.sorted().join(" "))
}

fn identify(
    files: &[Listed],
    stage: Stage,
    manifest: &Manifest,
    observer: &dyn Observer,
) -> Result<Vec<Source>> {
    let known = manifest.known_sources();
    let unread_bytes = |file: &Listed| if known.get(file).is_some() { 0 } else { file.stamp.bytes };
    observer.started(stage.name(), files.iter().map(unread_bytes).sum(), Unit::Bytes);
    files
        .par_iter()
        .map(|file| known.identify(file).inspect(|_| observer.advanced(unread_bytes(file))))
        .collect()
}

/// Runs the stages, and starts over without each bad input or damaged file that can be done without.
fn run_stages_and_recover(
    work: &WorkFolder,
    manifest: &mut Manifest,
    snapshot: &mut Snapshot,
    standing: &Standing,
    until: Stage,
    observer: &dyn Observer,
) -> Result<()> {
    let mut rebuilt = HashSet::new();
    loop {
        snapshot.stages.clear();
        match run_stages(work, manifest, snapshot, standing, until, observer) {
            Err(Error::BadInput { path, cause }) => {
                let is_content =
                    !matches!(*cause, medphrase_ingest::Error::Source(SourceError::Unreadable { .. }));
                let input = snapshot.inputs.iter().find(|input| input.path == path).cloned();
                let fault = Error::BadInput { path, cause };
                let Some(input) = input else { return Err(fault) };
                snapshot.skip(&input, fault, is_content)?;
            }
            // A file that is damaged again as soon as it is rebuilt is on a failing disk.
            Err(Error::Store(Damaged { path, fault })) if rebuilt.insert(path.clone()) => {
                observer.warn(&format!("{} is damaged ({fault}), so it is rebuilt", path.display()));
                std::fs::remove_file(&path).trying_to("remove", &path)?;
            }
            outcome => return outcome,
        }
    }
}

fn open_manifest(work: &WorkFolder, observer: &dyn Observer) -> Result<Manifest> {
    work.remove_damaged()?
        .iter()
        .for_each(|name| observer.warn(&format!("{name} is damaged, so it is rebuilt")));
    match work.manifest() {
        Err(error @ Error::Store(Damaged { .. })) => {
            observer
                .warn(&format!("{error}; it is rebuilt, from the segments, counts and tags that are there"));
            Ok(Manifest::default())
        }
        manifest => manifest,
    }
}

fn run_stages(
    work: &WorkFolder,
    manifest: &mut Manifest,
    snapshot: &mut Snapshot,
    standing: &Standing,
    until: Stage,
    observer: &dyn Observer,
) -> Result<()> {
    let earlier: Vec<Snapshot> = manifest.snapshots().cloned().collect();
    let (rule, corpus) = (snapshot.word_rule(), OnceLock::new());
    for stage in Stage::ALL.into_iter().filter(|&stage| stage <= until) {
        let recipe = Recipe::of(stage, snapshot);
        let mut records = earlier.iter().filter_map(|run| run.stages.get(&stage));
        if let Some(record) = records.find(|record| record.recipe == recipe && work.holds(&record.product)) {
            observer.finished(stage, &record.product.summary, None);
            snapshot.stages.insert(stage, StageRecord { reused: true, ..record.clone() });
            continue;
        }
        manifest.attempt = Some(snapshot.clone());
        work.commit(manifest)?;

        let file = format!("{stage}/{}", recipe.fingerprint());
        let products = Products { work, snapshot };
        let previous = manifest.published.as_ref().map(|snapshot| Products { work, snapshot });
        let job = Job { stage, file, products, previous, standing, rule: &rule, corpus: &corpus, observer };
        let meter = Meter::start();
        let (product, (seconds, peak_memory)) = (stages::run(&job)?, meter.read());
        observer.finished(stage, &product.summary, Some(seconds));
        snapshot.stages.insert(stage, StageRecord { recipe, product, seconds, peak_memory, reused: false });
    }
    Ok(())
}

fn outcome(work: &WorkFolder, snapshot: &Snapshot) -> Result<Outcome> {
    let list = work.list_path();
    let lines = std::io::BufReader::new(std::fs::File::open(&list).trying_to("read", &list)?).lines();
    let cells = |line: String| line.split('\t').map(String::from).collect();
    let head = lines
        .take(1 + BEST_SHOWN)
        .map(|line| line.map(cells))
        .collect::<Result<_, _>>()
        .trying_to("read", &list)?;
    let summaries =
        snapshot.stages.range(Stage::Rank..).map(|(_, record)| record.product.summary.clone()).collect();
    let skipped = snapshot.skipped.iter().map(|skipped| skipped.source.path.clone()).collect();
    Ok(Outcome { report: list.with_file_name(stages::out::REPORT), list, head, summaries, skipped })
}
