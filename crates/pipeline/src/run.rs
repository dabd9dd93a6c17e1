//! A run: each stage in turn, unless an earlier run's result still holds.

use std::collections::HashSet;
use std::sync::OnceLock;

use medphrase_decisions::CurrentDecisions;
use medphrase_ingest::Corpus;
use medphrase_report::{Outcome, outcome_of};
use medphrase_results::Products;
use medphrase_store::Error::Damaged;
use medphrase_store::IoContext;
use medphrase_work::{
    Error, Manifest, Meter, Observer, Request, Result, Snapshot, Stage, StageRecord, Start,
    WorkFolder, commit_and_sweep,
};

use crate::job::Job;
use crate::stages::{definition, forecast, recipe};

/// Runs the stages up to and including `until`. There is an outcome if that is the last.
pub fn run(request: &Request, until: Stage, observer: &dyn Observer) -> Result<Option<Outcome>> {
    run_from(Start::new(request, observer)?, until, observer)
}

pub(crate) fn run_from(
    start: Start,
    until: Stage,
    observer: &dyn Observer,
) -> Result<Option<Outcome>> {
    let unfinished = start.manifest.unfinished();
    let mut runner = Runner {
        work: start.work,
        manifest: start.manifest,
        snapshot: start.snapshot,
        decisions: start.decisions,
        until,
        observer,
    };
    start.pool.install(|| runner.run_and_recover())?;
    runner.commit(&unfinished)
}

struct Runner<'a> {
    work: WorkFolder,
    manifest: Manifest,
    snapshot: Snapshot,
    decisions: CurrentDecisions,
    until: Stage,
    observer: &'a dyn Observer,
}

impl Runner<'_> {
    /// Runs the stages, and starts over without each bad input or damaged file that can be done without.
    fn run_and_recover(&mut self) -> Result<()> {
        let mut rebuilt = HashSet::new();
        loop {
            self.snapshot.stages.clear();
            match self.run_stages() {
                Err(Error::BadInput { path, cause }) => {
                    let input = self
                        .snapshot
                        .inputs
                        .iter()
                        .find(|input| input.path == path)
                        .cloned();
                    let fault = Error::BadInput { path, cause };
                    match input {
                        Some(input) => self.snapshot.skip(&input, fault)?,
                        None => return Err(fault),
                    }
                }
                // A file that is damaged again as soon as it is rebuilt is on a failing disk.
                Err(Error::Store(Damaged { path, fault })) if rebuilt.insert(path.clone()) => {
                    self.observer.warn(&format!(
                        "{} is damaged ({fault}), so it is rebuilt",
                        path.display()
                    ));
                    std::fs::remove_file(&path).trying_to("remove", &path)?;
                }
                outcome => return outcome,
            }
        }
    }

    fn run_stages(&mut self) -> Result<()> {
        let work = &self.work;
        let observer = self.observer;
        let earlier: Vec<Snapshot> = self.manifest.snapshots().cloned().collect();
        let rule = self.snapshot.word_rule();
        let corpus = OnceLock::new();
        let mut forecast = forecast(self.until, &self.snapshot, work, &self.manifest);
        for stage in Stage::ALL.into_iter().filter(|&stage| stage <= self.until) {
            let recipe = recipe(stage, &self.snapshot);
            if let Some(record) = work.record_of(stage, &recipe, &earlier) {
                observer.finished(stage, &record.product.summary, None);
                self.snapshot.stages.insert(stage, record.as_reused());
                continue;
            }
            // If this stage is killed, the next run finds the ones before it in the manifest.
            self.manifest.attempt = Some(self.snapshot.clone());
            work.commit(&self.manifest)?;

            let job = Job {
                stage,
                file: recipe.file_name(stage),
                products: Products {
                    work,
                    snapshot: &self.snapshot,
                },
                previous: self
                    .manifest
                    .published
                    .as_ref()
                    .map(|snapshot| Products { work, snapshot }),
                decisions: &self.decisions,
                rule: &rule,
                corpus: &corpus,
                observer,
            };
            let meter = Meter::start();
            let tokens = (stage > Stage::Ingest)
                .then(|| job.corpus().map(Corpus::tokens))
                .transpose()?;
            forecast.check(stage, tokens, work, observer);
            let product = (definition(stage).run)(&job)?;
            let usage = meter.read();
            observer.finished(stage, &product.summary, Some(usage.seconds));
            let record = StageRecord {
                recipe,
                product,
                seconds: usage.seconds,
                peak_memory: usage.peak_memory,
                reused: false,
            };
            self.snapshot.stages.insert(stage, record);
        }
        Ok(())
    }

    /// Records the run as one that succeeded, in place of the `unfinished` ones.
    fn commit(mut self, unfinished: &[Snapshot]) -> Result<Option<Outcome>> {
        for skipped in &self.snapshot.skipped {
            self.observer.warn(&format!("skipped: {}", skipped.reason));
        }
        let outcome = (self.until == Stage::Export).then(|| outcome_of(&self.work, &self.snapshot));
        self.manifest.attempt = None;
        if outcome.is_some() {
            self.manifest.partial = None;
            self.manifest.published = Some(self.snapshot);
        } else {
            self.work
                .inherit_stages(&mut self.snapshot, unfinished, recipe);
            self.manifest.partial = Some(self.snapshot);
        }
        commit_and_sweep(&self.work, &mut self.manifest, self.until)?;
        Ok(outcome)
    }
}
