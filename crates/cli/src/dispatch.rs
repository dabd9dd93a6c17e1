//! Takes a parsed command, makes the library call for it, and prints the result.
//!
//! A command that needs more than a few lines has an `execute` method beside its flags.

use std::io::Write;

use medphrase_api::Run;
use medphrase_pipeline as pipeline;
use medphrase_pipeline::Observer;

use crate::arguments::Command;
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{explanation, manual, print, signals};

pub(crate) fn execute(command: Command, output: &mut impl Write) -> Result<(), Failure> {
    match command {
        Command::Run { until, run } => {
            signals::stop_taggers_on_signal()?;
            let progress = Progress::new();
            let outcome = Run::from(run.into_request())
                .observer(&progress)
                .until(until)?;
            drop(progress);
            match outcome {
                Some(outcome) => print::outcome(&outcome, output)?,
                None => writeln!(output, "Stopped after the {until} stage.")?,
            }
        }
        Command::Plan { shares, json, run } => {
            let plan = pipeline::plan(&run.into_request(), shares, &Progress::new())?;
            if json {
                print::json(&plan, output)
            } else {
                plan.ids().try_for_each(|id| writeln!(output, "{id}"))
            }?;
        }
        Command::Task {
            id,
            threads,
            work_flags,
        } => {
            signals::stop_taggers_on_signal()?;
            match pipeline::run_task_with_threads(
                &work_flags.folder()?,
                &id,
                threads,
                &Progress::new(),
            )? {
                Some(outcome) => print::outcome(&outcome, output)?,
                None => writeln!(output, "The task {id} is done.")?,
            }
        }
        Command::Status { work_flags, json } => {
            let stages = pipeline::status(&work_flags.folder()?)?;
            if json {
                print::json(&serde_json::json!({"stages": stages}), output)
            } else {
                print::status(&stages, output)
            }?;
        }
        Command::Fetch { folder, last, url } => {
            let progress = Progress::new();
            let summary = medphrase_fetch::fetch(&folder, &url, last.map(usize::from), &|line| {
                progress.note(line)
            })?;
            print::fetched(summary, &folder, output)?;
        }
        Command::Verify { work_flags } => {
            let checked = pipeline::verify(&work_flags.folder()?)?;
            checked
                .faults
                .iter()
                .try_for_each(|fault| writeln!(output, "{fault}"))?;
            if !checked.faults.is_empty() {
                return Err(Failure::Damage);
            }
            writeln!(output, "All {} files are sound.", checked.files)?;
        }
        Command::Init(init) => init.execute(output)?,
        Command::Completions { shell } => manual::completions(shell, output)?,
        Command::Man => manual::man(output)?,
        Command::Review(review) => review.execute(output)?,
        Command::Export(export) => export.execute(output)?,
        Command::Import(import) => import.execute(output)?,
        Command::Agreement(agreement) => agreement.execute(output)?,
        Command::Terms(terms) => terms.execute(output)?,
        Command::Trends(trends) => trends.execute(output)?,
        Command::Similar(similar) => similar.execute(output)?,
        Command::Evaluate(evaluate) => evaluate.execute(output)?,
        Command::Train(train) => train.execute(output)?,
        Command::Predict(predict) => predict.execute(output)?,
        Command::Documents { work_flags } => {
            pipeline::write_documents(&work_flags.folder()?, output)?
        }
        Command::Annotate(annotate) => annotate.execute(output)?,
        Command::Score(score) => score.execute(output)?,
        Command::Features(features) => features.execute(output)?,
        Command::Explain {
            phrase,
            all,
            work_flags,
            json,
        } => {
            let explained = pipeline::explain(&work_flags.folder()?, &phrase.join(" "))?;
            if json {
                print::json(&explained, output)
            } else {
                explanation::write(&explained, all, output)
            }?;
        }
    }
    Ok(())
}
