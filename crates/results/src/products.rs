//! Opens what the stages of one run made. Later stages and all readers come here for their inputs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use medphrase_candidates::Selection;
use medphrase_discretize::Bins;
use medphrase_features::Table;
use medphrase_index::Index;
use medphrase_ingest::{Corpus, RecordInfo, Segment};
use medphrase_lexicon::Lexicon;
use medphrase_link::Links;
use medphrase_rank::Ranking;
use medphrase_store::Fingerprint;
use medphrase_work::names::segment_name;
use medphrase_work::{Error, Manifest, Product, Result, Snapshot, Stage, WorkFolder};

use crate::summaries::Summary;

/// The stored results of one run.
#[derive(Clone, Copy)]
pub struct Products<'a> {
    /// The folder that holds them.
    pub work: &'a WorkFolder,
    /// The run.
    pub snapshot: &'a Snapshot,
}

fn not_run(work: &WorkFolder, stage: Stage) -> Error {
    Error::NotRun {
        work: work.root().to_owned(),
        stage,
    }
}

impl<'a> Products<'a> {
    /// Those of the latest run that got through `stage`. A run that failed counts only if no other did.
    pub fn through(stage: Stage, work: &'a WorkFolder, manifest: &'a Manifest) -> Result<Self> {
        let mut runs = [&manifest.partial, &manifest.published, &manifest.attempt]
            .into_iter()
            .flatten();
        let snapshot = runs.find(|run| run.stages.contains_key(&stage));
        Ok(Self {
            work,
            snapshot: snapshot.ok_or_else(|| not_run(work, stage))?,
        })
    }

    /// What one stage made.
    pub fn of(&self, stage: Stage) -> Result<&'a Product> {
        let record = self.snapshot.stages.get(&stage);
        Ok(&record.ok_or_else(|| not_run(self.work, stage))?.product)
    }

    /// What one stage said of its work.
    pub fn summary<S: Summary>(&self) -> Result<S> {
        S::deserialize(&self.of(S::STAGE)?.figures).map_err(|_| not_run(self.work, S::STAGE))
    }

    /// A stage's first file, which for most is the only one.
    pub(crate) fn main_file(&self, stage: Stage) -> Result<PathBuf> {
        let name = self
            .of(stage)?
            .files
            .first()
            .ok_or_else(|| not_run(self.work, stage))?;
        Ok(self.work.path(name))
    }

    /// The records of one input.
    pub fn segment(&self, id: Fingerprint) -> Result<Segment> {
        Ok(Segment::open(&self.work.path(&segment_name(id)))?)
    }

    /// The segment of each input.
    pub(crate) fn segments(&self) -> Result<BTreeMap<Fingerprint, Segment>> {
        let ids = self.snapshot.inputs.iter().map(|input| input.segment());
        ids.map(|id| Ok((id, self.segment(id)?))).collect()
    }

    /// The records of all inputs, with revisions, deletions and the run's filters applied.
    pub fn corpus(&self) -> Result<Corpus> {
        let inputs = self.snapshot.distinct_inputs().into_iter();
        let segments = inputs
            .map(|input| self.segment(input.segment()))
            .collect::<Result<_>>()?;
        Ok(Corpus::new(segments)?.within(self.snapshot.settings.scope)?)
    }

    /// The known and the excluded terms.
    pub fn lexicon(&self) -> Result<Lexicon> {
        Ok(Lexicon::open(&self.main_file(Stage::Lexicon)?)?)
    }

    /// The n-grams that are frequent enough, with their counts.
    pub fn index(&self) -> Result<Index> {
        Ok(Index::open(&self.main_file(Stage::Index)?)?)
    }

    /// The same for a few questions. See [`Index::open_lazily`].
    pub(crate) fn lazy_index(&self) -> Result<Index> {
        Ok(Index::open_lazily(&self.main_file(Stage::Index)?)?)
    }

    /// The rows of the index that are candidates.
    pub fn selection(&self) -> Result<Selection> {
        // The first release chose them in `tag`.
        let path = self
            .main_file(Stage::Select)
            .or_else(|error| self.main_file(Stage::Tag).or(Err(error)))?;
        Ok(Selection::read(&path)?)
    }

    /// The evidence on each candidate.
    pub fn table(&self) -> Result<Table> {
        Ok(Table::open(&self.main_file(Stage::Features)?)?)
    }

    /// How that evidence is put in bins.
    pub fn bins(&self) -> Result<Bins> {
        Ok(Bins::open(&self.main_file(Stage::Discretize)?)?)
    }

    /// The models, and each candidate's margin.
    pub fn ranking(&self) -> Result<Ranking> {
        Ok(Ranking::open(&self.main_file(Stage::Rank)?)?)
    }

    /// Where the first rows belong, unless the run linked none.
    pub fn links(&self) -> Result<Option<Links>> {
        if !self.snapshot.stages.contains_key(&Stage::Link) {
            return Ok(None);
        }
        Ok(Some(Links::open(&self.main_file(Stage::Link)?)?).filter(|links| !links.is_empty()))
    }

    /// The run's file of decisions. It is an error if the run had some and the file is gone, since judged phrases would
    /// otherwise come back unnoticed.
    pub fn decisions_file(&self, manifest: &Manifest) -> Result<PathBuf> {
        let path = self.work.decisions_path(manifest);
        if self.snapshot.judged.count > 0 && !path.exists() {
            return Err(Error::DecisionsGone(path));
        }
        Ok(path)
    }

    /// What people call a record: its PMID, or its file's name and its line there.
    pub fn record_id(&self, segment: Fingerprint, record: &RecordInfo) -> String {
        if record.version > 0 {
            return record.id.to_string();
        }
        let input = self
            .snapshot
            .inputs
            .iter()
            .rfind(|input| input.segment() == segment);
        let file_name = input
            .and_then(|input| input.path.file_name())
            .unwrap_or_default();
        format!("{}:{}", file_name.display(), record.id)
    }
}
