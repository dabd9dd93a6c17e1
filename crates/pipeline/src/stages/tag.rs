//! The `tag` stage: gives each word its part of speech, and keeps a file of tags for each block.
//!
//! The built-in tagger is fast, and tags everything. So its tags depend on the records alone, and a new lexicon does
//! not touch them. An outside tagger gets only the sentences that `select` chose.

use medphrase_candidates::Selection;
use medphrase_context::TagFiles;
use medphrase_ingest::LiveBlock;
use medphrase_results::summaries::{Summary, TagSummary};
use medphrase_store::{Fingerprint, Share};
use medphrase_tagger::{Perceptron, Tagger, tag_block};
use medphrase_work::{DiskUse, Extent, Product, Result, Settings, Stage, Unit};
use rayon::prelude::*;

use super::definition::{Definition, Step};
use crate::job::Job;

pub(super) const DEFINITION: Definition = Definition {
    code_version: 3,
    format: medphrase_tagger::FORMAT,
    needs: |snapshot| match snapshot.settings.tagger_command {
        Some(_) => &[Stage::Select],
        None => &[Stage::Ingest],
    },
    reads: |recipe, snapshot| {
        let settings = &snapshot.settings;
        recipe
            .input("the code of the tagger", medphrase_tagger::VERSION)
            .setting("tagger_command", &settings.tagger_command)
            .setting(
                "tagger_format",
                &settings.bridge().map(|bridge| bridge.format),
            )
            .setting("coarse_tags", &settings.coarse_tags)
    },
    disk: |_| DiskUse::new(Extent::UncountedWords, 0.4, 0.0),
    steps: |_| {
        const {
            &[Step::shared("", |job, share| {
                tag_share(job, share).map(drop)
            })]
        }
    },
    run: |job| tag_share(job, Share::WHOLE),
};

fn tagger(settings: &Settings) -> Result<Box<dyn Tagger>> {
    Ok(match settings.bridge() {
        Some(bridge) => Box::new(bridge),
        None => Box::new(Perceptron::built_in()?),
    })
}

/// For each block, the name of its tags, or `None` if the selection uses none of its sentences.
fn file_names(
    tagger: &dyn Tagger,
    blocks: &[LiveBlock],
    selection: Option<&Selection>,
) -> Vec<Option<String>> {
    let versions = [medphrase_tagger::VERSION, medphrase_tagger::FORMAT.version]
        .map(|version| version.to_string());
    let tagger_id = Fingerprint::of([tagger.identity()].into_iter().chain(versions));
    let sample = selection.and_then(|selection| selection.sentences.as_ref());
    let name = |(place, block): (usize, &LiveBlock)| {
        let is_used = sample.is_none_or(|sentences| !sentences[place].is_empty());
        is_used.then(|| {
            format!(
                "{}/{}-{}-{tagger_id}",
                Stage::Tag,
                block.segment().id(),
                block.number
            )
        })
    };
    blocks.iter().enumerate().map(name).collect()
}

/// Opens the tags that this stage stored for the blocks that a selection uses.
pub(super) fn tag_files(
    job: &Job,
    blocks: &[LiveBlock],
    selection: Option<&Selection>,
) -> Result<TagFiles> {
    let names = file_names(&*tagger(job.settings())?, blocks, selection);
    let paths = names
        .iter()
        .map(|name| Some(job.products.work.path(name.as_ref()?)));
    Ok(TagFiles::open(
        paths.collect(),
        job.settings().coarse_tags.clone(),
    )?)
}

fn tag_share(job: &Job, share: Share) -> Result<Product> {
    let settings = job.settings();
    let blocks = job.corpus()?.blocks();
    let tagger = tagger(settings)?;
    let selection = job.selection_for_tagger()?;
    let sample = selection
        .as_ref()
        .and_then(|selection| selection.sentences.as_ref());
    let names = file_names(&*tagger, &blocks, selection.as_ref());

    // Without a sample, a block that has a file is done.
    let paths = names
        .iter()
        .enumerate()
        .filter_map(|(place, name)| Some((place, job.products.work.path(name.as_ref()?))));
    let due = Vec::from_iter(
        paths.filter(|(place, path)| share.has(*place) && (sample.is_some() || !path.exists())),
    );
    let tokens = due
        .iter()
        .map(|&(place, _)| u64::from(blocks[place].summary.tokens));
    let advance = job.begin(tokens.sum(), Unit::Tokens);
    let tagged = due.into_iter().par_bridge().map(|(place, path)| {
        let text = blocks[place].segment().block(blocks[place].number)?.text;
        let is_wanted =
            |sentence| sample.is_none_or(|sentences| sentences[place].contains(sentence));
        match tag_block(
            &*tagger,
            &text,
            is_wanted,
            &settings.coarse_tags,
            &path,
            &advance,
        ) {
            // A damaged file of tags must be seen as one, to be rebuilt.
            Err(medphrase_tagger::Error::Store(ours)) => Err(ours.into()),
            tagged => Ok(tagged?),
        }
    });
    let summary = TagSummary {
        sentences_tagged: tagged.sum::<Result<u64>>()?,
    };
    Ok(summary.product(names.into_iter().flatten().collect()))
}
