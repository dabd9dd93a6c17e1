//! Trains the linker's built-in model on the lexicon and the corpus of a finished run.
//!
//! usage: train_linker WORK MODEL

use std::collections::BTreeMap;
use std::path::PathBuf;

use medphrase_candidates::Scan;
use medphrase_link::{LinkInputs, with_linking};
use medphrase_results::Products;
use medphrase_store::Budget;
use medphrase_work::{Stage, WorkFolder};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [work, model] = &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..] else {
        return Err("usage: train_linker WORK MODEL".into());
    };
    let work = WorkFolder::open(work)?;
    let manifest = work.manifest()?;
    let products = Products::through(Stage::Rank, &work, &manifest)?;
    let settings = &products.snapshot.settings;
    let corpus = products.corpus()?;
    let inputs = LinkInputs {
        scan: Scan {
            blocks: &corpus.blocks(),
            rule: &products.snapshot.word_rule(),
            index: &products.index()?,
            seed: settings.seed,
            advance: &|_| {},
        },
        records: corpus.records(),
        concepts: &products.lexicon()?.concepts()?,
        table: &products.table()?,
        ranking: &products.ranking()?,
        judgements: &BTreeMap::new(),
        rows: 0,
        budget: Budget {
            bytes: settings.memory as usize,
            folder: work.root(),
        },
    };
    let scratch = tempfile::tempdir_in(work.root())?;
    let links = scratch.path().join("links");
    Ok(with_linking(inputs, &links, &|_| {}, |linking| {
        linking.write_built_in(model)
    })?)
}
