//! A run: each stage in turn, unless an earlier run's result still holds.

use std::collections::HashSet;
use std::io::BufRead;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Instant;

use medphrase_store::IoContext;
use medphrase_text::StopWords;
use rayon::prelude::*;

use crate::error::{Result, SettingsError};
use crate::recipe::Recipe;
use crate::sources::{self, Listed, Source};
use crate::stages::{self, Job};
use crate::work::{Manifest, Products, Snapshot, StageRecord, WorkFolder};
use crate::{Observer, Profile, Request, Settings, Stage, Unit};

const BEST_SHOWN: usize = 15;

/// The list that a run made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Where it is.
    pub list: PathBuf,
    /// Its header and first rows, as cells.
    pub head: Vec<Vec<String>>,
    /// The summaries of the stages that tell how good and how long it is.
    pub summaries: Vec<String>,
}

/// Runs the stages up to and including `until`. There is an outcome if that is the last.
pub fn run(request: &Request, until: Stage, observer: &dyn Observer) -> Result<Option<Outcome>> {
    let settings = request.settings()?;
    if settings.inputs.is_empty() {
        return Err(SettingsError::NoInput.into());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build()?;
    pool.install(|| {
        // Wrong paths are found before the work folder is touched.
        let [inputs, lexicons] = sources::list_all(&settings)?;
        let stop_words = stop_words(&settings)?;
        let work = WorkFolder::lock(&settings.work)?;
        let mut manifest = work.manifest()?;

        let folder = std::path::absolute(request.folder.join(".")).trying_to("find", &request.folder)?;
        let mut snapshot = Snapshot {
            request: Request { folder, ..request.clone() },
            inputs: identify(&inputs, Stage::Ingest, &manifest, observer)?,
            lexicons: identify(&lexicons, Stage::Lexicon, &manifest, observer)?,
            settings,
            stop_words,
            stages: Default::default(),
        };
        warn_of_inputs(&snapshot, &manifest, observer);
        run_stages(&work, &mut manifest, &mut snapshot, until, observer)?;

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
    observer.started(stage, files.iter().map(unread_bytes).sum(), Unit::Bytes);
    files
        .par_iter()
        .map(|file| known.identify(file).inspect(|_| observer.advanced(unread_bytes(file))))
        .collect()
}

fn warn_of_inputs(snapshot: &Snapshot, manifest: &Manifest, observer: &dyn Observer) {
    let warn = |files: Vec<&Source>, what: &str| {
        if let Some(first) = files.first() {
            let others =
                if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
            observer.warn(&format!("{what}: {}{others}", first.path.display()));
        }
    };
    let (paths, checksums): (HashSet<_>, HashSet<_>) =
        snapshot.inputs.iter().map(|input| (&input.path, input.checksum)).unzip();
    let is_gone = |old: &&Source| !paths.contains(&old.path) && !checksums.contains(&old.checksum);
    let earlier = manifest.succeeded().into_iter().flat_map(|run| &run.inputs);
    warn(earlier.filter(is_gone).collect(), "no longer among the inputs, so its records leave the corpus");
    if snapshot.stop_words.is_empty() {
        observer.warn("the file of stop words holds none, so only punctuation ends a phrase");
    }
    let mut seen = HashSet::new();
    let repeats = snapshot.inputs.iter().rev().filter(|input| !seen.insert(input.checksum));
    warn(repeats.collect(), "the same as a later input, so it is read only once");
}

fn run_stages(
    work: &WorkFolder,
    manifest: &mut Manifest,
    snapshot: &mut Snapshot,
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
            snapshot.stages.insert(stage, record.clone());
            continue;
        }
        manifest.attempt = Some(snapshot.clone());
        work.commit(manifest)?;

        let start = Instant::now();
        let file = format!("{stage}/{}", recipe.fingerprint());
        let products = Products { work, snapshot };
        let product = stages::run(&Job { stage, file, products, rule: &rule, corpus: &corpus, observer })?;
        let seconds = start.elapsed().as_secs_f64();
        observer.finished(stage, &product.summary, Some(seconds));
        snapshot.stages.insert(stage, StageRecord { recipe, product, seconds });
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
    Ok(Outcome { list, head, summaries })
}
