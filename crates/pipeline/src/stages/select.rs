//! The `select` stage: chooses the candidates and, for an outside tagger, the sentences to tag.
//!
//! It comes before `tag`, so that a run which could not rank stops before any time goes into tagging.

use medphrase_candidates::{SELECTION_FORMAT, Sampling, Scan, SelectError, SelectInputs, select};
use medphrase_results::summaries::SelectSummary;
use medphrase_work::{Candidates, DiskUse, Error, Product, Result, Settings, Stage, Unit};

use super::definition::Definition;
use crate::job::Job;

pub(super) const DEFINITION: Definition = Definition {
    code_version: 2,
    format: SELECTION_FORMAT,
    needs: |_| &[Stage::Lexicon, Stage::Index],
    reads: |recipe, snapshot| {
        let settings = &snapshot.settings;
        recipe
            .setting("candidates", &settings.candidates)
            .setting(
                "tagger_sentences",
                &sampling(settings).sentences_per_candidate,
            )
            .setting("min_words", &settings.min_words)
            .setting("list_excluded", &settings.list_excluded)
            .setting("seed", &settings.seed)
    },
    disk: |_| DiskUse::NONE,
    steps: |_| &[],
    run,
};

fn sampling(settings: &Settings) -> Sampling {
    Sampling {
        around_known: settings.candidates == Candidates::Sampled,
        sentences_per_candidate: settings
            .tagger_command
            .as_ref()
            .map(|_| settings.tagger_sentences),
    }
}

fn run(job: &Job) -> Result<Product> {
    let settings = job.settings();
    let corpus = job.corpus()?;
    let lexicon = job.products.lexicon()?;
    let sampling = sampling(settings);
    let scan = Scan {
        blocks: &corpus.blocks(),
        rule: job.rule,
        index: &job.products.index()?,
        seed: settings.seed,
        advance: &job.begin(sampling.progress_total(corpus.tokens()), Unit::Tokens),
    };
    let min_count = settings.min_count;
    let with_advice = |error| match error {
        SelectError::NoCandidates => Error::NoCandidates {
            records: corpus.records(),
            min_count,
        },
        SelectError::TooFewKnown { found, needed } => Error::TooFewKnown {
            found,
            needed,
            min_count,
            phrases: lexicon.summary().phrases,
            from_records: settings.lexicon.is_empty(),
        },
        SelectError::NothingUnknown { known } => Error::NothingUnknown(known),
        SelectError::Store(error) => error.into(),
    };
    let selection = select(SelectInputs {
        scan,
        lexicon: &lexicon,
        min_words: settings.min_words,
        list_excluded: settings.list_excluded,
        sampling,
        budget: job.budget(),
    })
    .map_err(with_advice)?;
    selection.write(&job.path())?;
    Ok(job.product(&SelectSummary {
        candidates: selection.candidates.len(),
        known: selection.known.len(),
    }))
}
