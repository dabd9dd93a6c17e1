//! What the pipeline hands to a stage when it runs it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use medphrase_candidates::{Scan, Selection};
use medphrase_decisions::CurrentDecisions;
use medphrase_ingest::Corpus;
use medphrase_results::Products;
use medphrase_results::summaries::Summary;
use medphrase_store::{Budget, Workload};
use medphrase_text::WordRule;
use medphrase_work::{Observer, Product, Result, Settings, Stage, Unit, total_and_unit};

/// All that a stage may use.
pub(crate) struct Job<'a> {
    pub stage: Stage,
    /// The name, made from its recipe, under which the stage stores its result.
    pub file: String,
    /// The results of the stages before it.
    pub products: Products<'a>,
    /// Those of the run that made the list that is there now.
    pub previous: Option<Products<'a>>,
    pub decisions: &'a CurrentDecisions,
    pub rule: &'a WordRule,
    /// Worked out once a run, and only if a stage needs it.
    pub corpus: &'a OnceLock<Corpus>,
    pub observer: &'a dyn Observer,
}

impl<'a> Job<'a> {
    pub fn settings(&self) -> &'a Settings {
        &self.products.snapshot.settings
    }

    pub fn budget(&self) -> Budget<'a> {
        Budget {
            bytes: self.settings().memory as usize,
            folder: self.products.work.root(),
        }
    }

    /// Where the stage stores its result.
    pub fn path(&self) -> PathBuf {
        self.products.work.path(&self.file)
    }

    pub fn corpus(&self) -> Result<&'a Corpus> {
        if let Some(corpus) = self.corpus.get() {
            return Ok(corpus);
        }
        let corpus = self.products.corpus()?;
        Ok(self.corpus.get_or_init(|| corpus))
    }

    /// Announces some work, and returns the function that reports on it.
    pub fn begin(&self, total: u64, unit: Unit) -> impl Fn(u64) + Sync + use<'a> {
        let observer = self.observer;
        observer.started(self.stage.name(), total, unit);
        move |amount| observer.advanced(amount)
    }

    /// Announces some work, whose progress goes to the `advance` of a scan or to the observer.
    pub fn announce(&self, workload: Workload) {
        let (total, unit) = total_and_unit(workload);
        self.observer.started(self.stage.name(), total, unit);
    }

    /// Calls `work_on` with the corpus and its index.
    pub fn with_scan<T>(&self, work_on: impl FnOnce(Scan) -> Result<T>) -> Result<T> {
        work_on(Scan {
            blocks: &self.corpus()?.blocks(),
            rule: self.rule,
            index: &self.products.index()?,
            seed: self.settings().seed,
            advance: &|amount| self.observer.advanced(amount),
        })
    }

    /// What an outside tagger is given. The built-in one tags everything.
    pub fn selection_for_tagger(&self) -> Result<Option<Selection>> {
        let bridge = self.settings().bridge();
        bridge.map(|_| self.products.selection()).transpose()
    }

    /// The name from the work folder of one of the stage's files.
    pub fn name_of(&self, path: &Path) -> String {
        format!(
            "{}/{}",
            self.stage,
            path.file_name().unwrap_or_default().display()
        )
    }

    /// The product of a stage whose only file is [`file`](Self::file).
    pub fn product(&self, summary: &impl Summary) -> Product {
        summary.product(vec![self.file.clone()])
    }
}
