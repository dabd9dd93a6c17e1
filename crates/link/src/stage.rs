//! The three steps of the stage: reading the corpus, training, and placing the rows. Each does only its missing parts,
//! after whatever those lack, so any of them may be called at any time. The last part fills the queues.

use std::path::Path;
use std::sync::OnceLock;

use medphrase_nearby::{Knowledge, Sources, Subjects};
use medphrase_store::{Begin, Parts, Result, Share, Stored, Workload, Writer};
use rayon::prelude::*;

use crate::inputs::{LinkInputs, RankedRow};
use crate::model::{Linker, Rehearsal, TRAINING_STEPS, Teaching, write_built_in};
use crate::novelty::{Example, Traits, novelty, thoroughness};
use crate::placing::place;
use crate::queues::{Linked, Queues};
use crate::stored::{FORMAT, LinksWriter, Placement, ROWS_A_PAGE};
use crate::summary::LinkSummary;

/// The rows are placed in about this many parts, each of at least so many pages.
const USUAL_PARTS: usize = 64;
const FEWEST_PAGES: usize = 24;

/// Stores links with no rows, for a run that links none.
pub fn link_nothing(path: &Path) -> Result<LinkSummary> {
    LinksWriter::create(path)?.finish(Vec::new(), &Default::default(), Vec::new())?;
    Ok(LinkSummary::default())
}

/// Calls `job` with the linking of the list's first rows, whose result will be at `path`.
///
/// `begin` is told of each step that has work to do, and the scan's `advance` then gets the progress in it.
pub fn with_linking<T>(
    inputs: LinkInputs,
    path: &Path,
    begin: Begin,
    job: impl FnOnce(&Linking) -> Result<T>,
) -> Result<T> {
    let rows = &inputs.ranked_rows()?;
    let sources = Sources {
        scan: inputs.scan,
        records: inputs.records,
        concepts: inputs.concepts,
        vectors: &inputs.table.word_vectors()?,
        added_names: &inputs.added_names(),
        rows: &Vec::from_iter(rows.iter().map(|ranked| ranked.row)),
        budget: inputs.budget,
        path,
        begin,
    };
    job(&Linking {
        inputs,
        sources,
        rows,
        knowledge: OnceLock::new(),
    })
}

/// The linking of one list.
pub struct Linking<'a> {
    inputs: LinkInputs<'a>,
    sources: Sources<'a>,
    rows: &'a [RankedRow],
    /// It takes seconds to build, so a job with nothing to do does not.
    knowledge: OnceLock<Knowledge<'a>>,
}

impl<'a> Linking<'a> {
    fn models(&self) -> Parts {
        Parts::new(self.sources.path, "models", 1)
    }

    fn pages_a_part(&self) -> usize {
        self.rows
            .len()
            .div_ceil(ROWS_A_PAGE * USUAL_PARTS)
            .max(FEWEST_PAGES)
    }

    fn placed(&self) -> Parts {
        let count = self.rows.len().div_ceil(ROWS_A_PAGE * self.pages_a_part());
        Parts::new(self.sources.path, "placed", count)
    }

    fn knowledge(&self) -> Result<&Knowledge<'a>> {
        if let Some(knowledge) = self.knowledge.get() {
            return Ok(knowledge);
        }
        let knowledge = Knowledge::new(Subjects::new(self.sources)?)?;
        Ok(self.knowledge.get_or_init(|| knowledge))
    }

    fn usages(&self, rows: &[RankedRow]) -> Result<Vec<u32>> {
        let knowledge = self.knowledge()?;
        let usage = |ranked: &RankedRow| {
            let usage = knowledge.usage_of(ranked.row);
            usage.expect("the knowledge was built for these rows")
        };
        Ok(rows.iter().map(usage).collect())
    }

    /// Reads a share of the corpus.
    pub fn scan(&self, share: Share) -> Result<()> {
        if self.sources.slices().missing(share).is_empty() {
            return Ok(());
        }
        Subjects::new(self.sources)?.scan(share)
    }

    /// Trains the models on the lexicon, if it can teach them.
    pub fn train(&self) -> Result<()> {
        let path = self.models().path(0);
        if path.exists() {
            return Ok(());
        }
        let Self { inputs, .. } = *self;
        let knowledge = self.knowledge()?;
        (self.sources.begin)(Workload::Steps(TRAINING_STEPS));
        let (linker, rehearsals, teaching) = Linker::train(
            knowledge,
            &inputs.accepted(),
            inputs.scan.seed,
            inputs.scan.advance,
        );
        // A built-in chooser has not rehearsed, so the lessons would then look unlike the rows.
        let has_rehearsed = teaching.learned_synonyms && teaching.learned_parents;
        let examples = examples_of(
            if has_rehearsed { &rehearsals } else { &[] },
            inputs,
            knowledge,
        )?;
        let writer = Writer::create(&path, FORMAT)?;
        writer.pack_json("linker", &linker)?;
        writer.put("examples", &examples)?;
        writer.finish(&teaching)
    }

    /// Trains a model for any lexicon on this one, and writes it to `path` as the built-in model is stored.
    pub fn write_built_in(&self, path: &Path) -> Result<()> {
        write_built_in(self.knowledge()?, self.inputs.scan.seed, path)?;
        self.sources.slices().remove()
    }

    fn trained(&self) -> Result<Stored> {
        self.train()?;
        Stored::open(&self.models().path(0), FORMAT)
    }

    /// Places a share of the rows.
    pub fn place(&self, share: Share) -> Result<()> {
        let due = self.placed().missing(share);
        if due.is_empty() {
            return Ok(());
        }
        let linker: Linker = self.trained()?.unpack_json("linker")?;
        let knowledge = self.knowledge()?;
        let pages = self.pages_a_part();
        let parts = Vec::from_iter(self.rows.chunks(pages * ROWS_A_PAGE));
        (self.sources.begin)(Workload::Rows(
            due.iter().map(|&part| parts[part].len() as u64).sum(),
        ));
        self.placed().make(&due, usize::MAX, |part, path| {
            let writer = LinksWriter::create(path)?;
            let place_page = |(at, rows): (usize, &[RankedRow])| {
                let page = part * pages + at;
                let placed = place(&self.usages(rows)?, knowledge, &linker);
                writer.put_page(page, &placed)?;
                (self.inputs.scan.advance)(rows.len() as u64);
                let places = (page * ROWS_A_PAGE..).zip(rows).zip(placed);
                Ok(Vec::from_iter(places.map(|((place, ranked), placed)| {
                    (Placement::new(ranked.row, place, &placed), placed.traits)
                })))
            };
            let pages = parts[part]
                .par_chunks(ROWS_A_PAGE)
                .enumerate()
                .map(place_page);
            let (placements, traits): (Vec<Placement>, Vec<Traits>) = pages
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .flatten()
                .unzip();
            writer.finish_part(&placements, &traits)
        })
    }

    /// Does whatever is missing of all steps, fills the queues, and stores the links. No other job may be making them.
    pub fn finish(&self) -> Result<LinkSummary> {
        self.place(Share::WHOLE)?;
        let Self { inputs, rows, .. } = *self;
        let trained = self.trained()?;
        let writer = LinksWriter::create(self.sources.path)?;
        let (placements, traits) = writer.take_parts(self.placed().paths())?;

        let mut novelty = novelty(rows, &traits, &trained.array("examples")?, inputs.scan.seed);
        let thoroughness = thoroughness(inputs.share_known_of_surest()?);
        for (novelty, traits) in novelty.iter_mut().zip(&traits) {
            *novelty -= thoroughness * traits.doubt();
        }
        let linked = Linked {
            rows,
            usages: &self.usages(rows)?,
            placements: &placements,
            novelty: &novelty,
            ranking: inputs.ranking,
        };
        let queues = Queues::new(linked, self.knowledge()?);
        let [new_concepts, synonyms, variants] =
            queues.rows.each_ref().map(|rows| rows.len() as u64);
        writer.finish(placements, &queues.rows, queues.followers)?;
        let teaching: Teaching = trained.meta()?;
        for parts in [self.placed(), self.models(), self.sources.slices()] {
            parts.remove()?;
        }
        Ok(LinkSummary {
            rows: rows.iter().filter(|ranked| ranked.is_listed).count() as u64,
            new_concepts,
            synonyms,
            variants,
            teaching,
        })
    }
}

/// The lessons on hidden concepts whose names the ranker has scored as terms.
fn examples_of(
    rehearsals: &[Rehearsal],
    inputs: LinkInputs,
    knowledge: &Knowledge,
) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for rehearsal in rehearsals
        .iter()
        .filter(|rehearsal| !rehearsal.parents.is_empty())
    {
        if let Some(usage) = rehearsal.lesson.usage(knowledge)
            && let Some(margin) = inputs.margin_of_positive(knowledge.row_of(usage))?
        {
            let traits = Traits::new(rehearsal.traits, &rehearsal.synonyms, &rehearsal.parents);
            examples.push(Example { margin, traits });
        }
    }
    Ok(examples)
}
