//! A run as tasks that separate processes do over a shared folder.
//!
//! Shares only leave files behind. An ordinary run then takes those up and does whatever is still missing, so
//! no order, loss or repeat of a share can change the list.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use medphrase_decisions::CurrentDecisions;
use medphrase_report::Outcome;
use medphrase_results::Products;
use medphrase_store::Share;
use medphrase_work::{
    Error, InputFile, Observer, Request, Result, Snapshot, Stage, Start, WorkFolder, absolute,
    decisions_in_force, digest_of_decisions,
};
use serde::Serialize;

use crate::job::Job;
use crate::run::run_from;
use crate::stages::{Step, definition, forecast, is_due, recipe};
use crate::task::Task;

/// A plan has a task that runs through each of these, even if nothing is left to do.
const ALWAYS_PLANNED: [Stage; 3] = [Stage::Lexicon, Stage::Index, Stage::Export];

/// The tasks of a run, each after those that it needs.
#[derive(Serialize)]
pub struct Plan {
    work: PathBuf,
    /// Each task's budget, in bytes.
    memory: u64,
    tasks: Vec<PlannedTask>,
}

#[derive(Serialize)]
struct PlannedTask {
    id: Task,
    needs: Vec<Task>,
    /// Whether it runs beside others.
    is_share: bool,
}

impl Plan {
    /// The tasks' names, in an order in which they can run.
    pub fn ids(&self) -> impl Iterator<Item = String> {
        self.tasks.iter().map(|task| task.id.to_string())
    }
}

/// Records a run in its work folder, and lists its tasks. A stage is cut into `shares` at most.
pub fn plan(request: &Request, shares: NonZeroUsize, observer: &dyn Observer) -> Result<Plan> {
    let Start {
        work,
        mut manifest,
        mut snapshot,
        ..
    } = Start::new(request, observer)?;
    forecast(Stage::Export, &snapshot, &work, &manifest).check(
        Stage::Ingest,
        None,
        &work,
        observer,
    );
    let of = shares.get().min(snapshot.distinct_inputs().len());
    let is_due = |stage| is_due(stage, &snapshot, &work, &manifest);

    let mut waves: Vec<Vec<Task>> = Vec::new();
    let mut through = None;
    let mut earlier = None;
    for stage in Stage::ALL {
        let steps = (definition(stage).steps)(&snapshot.settings);
        if !steps.is_empty() && is_due(stage) {
            // Steps read what the manifest records of the earlier stages, and only an ordinary run writes that.
            if let Some(earlier) = earlier.filter(|&earlier| through != Some(earlier)) {
                waves.push(vec![Task::Through(earlier)]);
            }
            waves.extend(steps.iter().map(|step| {
                let of = of.min(step.most_shares);
                Vec::from_iter((1..=of).map(|number| Task::Step(stage, step, Share { number, of })))
            }));
        }
        if ALWAYS_PLANNED.contains(&stage) {
            waves.push(vec![Task::Through(stage)]);
            through = Some(stage);
        }
        earlier = Some(stage);
    }
    let mut tasks = Vec::new();
    let mut needs = Vec::new();
    for wave in waves {
        tasks.extend(wave.iter().map(|&id| PlannedTask {
            id,
            needs: needs.clone(),
            is_share: matches!(id, Task::Step(_, step, _) if step.most_shares > 1),
        }));
        needs = wave;
    }
    let memory = snapshot.settings.memory;
    work.inherit_stages(&mut snapshot, &manifest.unfinished(), recipe);
    manifest.attempt = Some(snapshot);
    work.commit(&manifest)?;
    Ok(Plan {
        work: absolute(work.root())?,
        memory,
        tasks,
    })
}

/// Does one task of the run that was last planned in `work`. The last task has an outcome.
pub fn run_task(work: &Path, id: &str, observer: &dyn Observer) -> Result<Option<Outcome>> {
    run_task_with_threads(work, id, None, observer)
}

/// Like [`run_task`], for a job that a scheduler has given so many cores. They overrule the plan's `threads` for this
/// task alone.
pub fn run_task_with_threads(
    work: &Path,
    id: &str,
    threads: Option<usize>,
    observer: &dyn Observer,
) -> Result<Option<Outcome>> {
    let no_plan = || Error::NoPlan(work.to_owned());
    let manifest = WorkFolder::open(work).map_err(|_| no_plan())?.manifest()?;
    let planned = manifest.latest().ok_or_else(no_plan)?.clone();
    let mut request = planned.request.clone();
    request.flags.threads = threads.or(request.flags.threads);
    match Task::named(id, &planned.settings)? {
        // It is done, and other jobs may hold the work folder by now.
        Task::Through(stage) if stage < Stage::Export && planned.stages.contains_key(&stage) => {
            Ok(None)
        }
        Task::Through(stage) => run_as_planned(work, planned, request, stage, observer),
        Task::Step(stage, step, share) => {
            run_step(work, planned, &request, (stage, step, share), observer).map(|()| None)
        }
    }
}

fn run_as_planned(
    work: &Path,
    mut planned: Snapshot,
    mut request: Request,
    until: Stage,
    observer: &dyn Observer,
) -> Result<Option<Outcome>> {
    request.flags.work = Some(absolute(work)?);
    let mut start = Start::new(&request, observer)?;
    // Later tasks take their request from this snapshot, and must not inherit this job's threads.
    start.snapshot.request.flags.threads = planned.request.flags.threads;
    // Reviewers go on judging while the tasks run, and shares may find bad files, which only `export` reads.
    planned.judged = start.snapshot.judged;
    let stages = Stage::ALL
        .into_iter()
        .filter(|&stage| stage < Stage::Export);
    let changes = stages
        .flat_map(|stage| recipe(stage, &start.snapshot).changes_since(&recipe(stage, &planned)));
    match changes.map(|change| change.to_string()).next() {
        Some(change) => Err(Error::StalePlan(change)),
        None => run_from(start, until, observer),
    }
}

fn run_step(
    work: &Path,
    mut planned: Snapshot,
    request: &Request,
    (stage, step, share): (Stage, &Step, Share),
    observer: &dyn Observer,
) -> Result<()> {
    let work = &WorkFolder::lock_shared(work)?;
    let earlier = Stage::ALL.into_iter().rfind(|&earlier| earlier < stage);
    if let Some(needed) = earlier.filter(|needed| !planned.stages.contains_key(needed)) {
        return Err(Error::TooEarly(needed));
    }
    // A step that is repeated late would make its parts again, which nothing needs any more.
    if planned.stages.contains_key(&stage) {
        return Ok(());
    }
    let mut decisions = CurrentDecisions::default();
    if stage >= Stage::Rank {
        decisions = decisions_in_force(
            &work.decisions_path(&work.manifest()?),
            &planned.word_rule(),
        )?;
        if digest_of_decisions(&decisions) != planned.judged {
            observer.warn(
                "the decisions have changed, so this task is left to a later one, which reads them",
            );
            return Ok(());
        }
    }
    let today = |input: &InputFile| input.clone().with_current_segment(&planned.settings);
    let is_outdated = |input: &InputFile| today(input).segment != input.segment;
    if planned.inputs.iter().any(is_outdated) {
        return Err(Error::StalePlan("the version of MedPhrase changed".into()));
    }
    // This machine may have other cores than the one that made the plan.
    planned.settings.threads = request.settings()?.threads;
    let job = Job {
        stage,
        file: recipe(stage, &planned).file_name(stage),
        products: Products {
            work,
            snapshot: &planned,
        },
        previous: None,
        decisions: &decisions,
        rule: &planned.word_rule(),
        corpus: &OnceLock::new(),
        observer,
    };
    match planned
        .settings
        .thread_pool()?
        .install(|| (step.run)(&job, share))
    {
        // Shares only add files, and another try would meet the same one.
        Err(error) if error.is_damage() => {
            observer.warn(&format!(
                "{error}; the rest of this task is left to a later one, which rebuilds it"
            ));
            Ok(())
        }
        outcome => outcome,
    }
}
