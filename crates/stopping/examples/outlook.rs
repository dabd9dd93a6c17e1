//! Prints the outlook for a work folder's list under a file of decisions, and on stderr the time that it took.
//! `scripts/benchmark_stopping.py` reads both.

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use medphrase_results::{List, Products};
use medphrase_work::{Stage, WorkFolder, decisions_in_force};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [work, decisions] = &arguments[..] else {
        return Err("usage: outlook WORK DECISIONS".into());
    };
    let folder = WorkFolder::open(work)?;
    let manifest = folder.manifest()?;
    let run = Products::through(Stage::Export, &folder, &manifest)?.snapshot;
    let decisions = decisions_in_force(decisions, &run.word_rule())?;
    let list = List::open(work)?;
    let start = Instant::now();
    let outlook = medphrase_stopping::outlook(&list, &decisions)?;
    eprintln!("{:.3}", start.elapsed().as_secs_f64());
    println!("{}", serde_json::to_string(&outlook)?);
    Ok(())
}
