//! The command line: flags in, results to stdout, progress to stderr.
//!
//! It holds no logic of the pipeline, and costs nothing beside it.

mod allocator;
mod arguments;
mod explanation;
mod progress;
mod report;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use medphrase_pipeline as pipeline;
use medphrase_pipeline::Error;

use crate::arguments::{Arguments, Command, FeatureFormat};
use crate::progress::Progress;

const WRONG_USAGE: u8 = 2;

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    allocator::map_large_buffers();
    let command = Arguments::parse().command;
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match execute(command, &mut output).and_then(|()| Ok(output.flush()?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            // With stderr gone too, the exit code is all that is left to tell.
            let _ = writeln!(io::stderr(), "error: {error}");
            if matches!(error, Error::Settings(_)) { ExitCode::from(WRONG_USAGE) } else { ExitCode::FAILURE }
        }
    }
}

fn execute(command: Command, output: &mut impl Write) -> Result<(), Error> {
    match command {
        Command::Run(run) => {
            let until = run.until;
            match pipeline::run(&run.into_request(), until, &Progress::new())? {
                Some(outcome) => report::outcome(&outcome, output)?,
                None => writeln!(output, "Stopped after the {until} stage.")?,
            }
        }
        Command::Status { place, json } => {
            let stages = pipeline::status(&place.work()?)?;
            if json {
                report::json(&serde_json::json!({"stages": stages}), output)
            } else {
                report::status(&stages, output)
            }?;
        }
        Command::Documents { place } => pipeline::write_documents(&place.work()?, output)?,
        Command::Features { place, format: FeatureFormat::Tsv } => {
            pipeline::write_statistics(&place.work()?, output)?
        }
        Command::Features { place, format: FeatureFormat::Libsvm } => {
            pipeline::write_libsvm(&place.work()?, output)?
        }
        Command::Explain { phrase, all, place, json } => {
            let explained = pipeline::explain(&place.work()?, &phrase.join(" "))?;
            if json {
                report::json(&explained, output)
            } else {
                explanation::write(&explained, all, output)
            }?;
        }
    }
    Ok(())
}
