//! What the linker follows through the corpus: the known names, and the rows that will be asked about. This much is
//! all that a job needs to scan its share.

use std::path::Path;

use medphrase_candidates::Scan;
use medphrase_lexicon::Concepts;
use medphrase_store::{Begin, Budget, Parts, Result, Share, Workload};
use medphrase_text::Interner;
use medphrase_vectors::WordVectors;

use crate::usage::{Pass, PassInputs, Usages};
use crate::vocabulary::{AddedName, Names};

/// Each of the many large arrays may take one part in this many of the budget, and goes to disk beyond that.
const BUDGET_PARTS: usize = 32;

/// What [`Knowledge`](crate::Knowledge) is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// The corpus and its index.
    pub scan: Scan<'a>,
    /// How many records it has.
    pub records: u64,
    /// The lexicon's concepts.
    pub concepts: &'a Concepts,
    /// The vectors of the corpus's words.
    pub vectors: &'a WordVectors,
    /// The synonyms that reviewers have named, in order.
    pub added_names: &'a [AddedName],
    /// The rows that will be asked about.
    pub rows: &'a [u32],
    /// The memory that it may use.
    pub budget: Budget<'a>,
    /// The file beside which the scan keeps what it finds.
    pub path: &'a Path,
    /// Is told when a scan begins.
    pub begin: Begin<'a>,
}

impl<'a> Sources<'a> {
    /// The files of the scan, one for each slice of the corpus.
    pub fn slices(&self) -> Parts {
        Parts::new(self.path, "slice", self.scan.slices().len())
    }

    pub(crate) fn budget_of_array(&self) -> Budget<'a> {
        self.budget.divided_by(BUDGET_PARTS)
    }
}

/// The names and the rows, numbered as usages.
pub struct Subjects<'a> {
    pub(crate) sources: Sources<'a>,
    pub(crate) names: Names,
    /// The words of the names.
    pub(crate) spellings: Interner,
    pub(crate) usages: Usages,
}

impl<'a> Subjects<'a> {
    /// Finds each name in the index.
    pub fn new(sources: Sources<'a>) -> Result<Self> {
        let index = sources.scan.index;
        let budget = sources.budget_of_array();
        let mut spellings = Interner::default();
        let mut names = Names::new(
            sources.concepts,
            sources.added_names,
            index,
            &mut spellings,
            budget,
        )?;
        let usages = Usages::new(&mut names, sources.rows.iter().copied(), index);
        Ok(Self {
            sources,
            names,
            spellings,
            usages,
        })
    }

    pub(crate) fn pass_inputs(&self) -> PassInputs<'_> {
        PassInputs {
            scan: self.sources.scan,
            records: self.sources.records,
            usages: &self.usages,
            concepts: self.sources.concepts,
        }
    }

    /// Scans those slices of a share that have no file yet.
    pub fn scan(&self, share: Share) -> Result<()> {
        let Sources { scan, begin, .. } = self.sources;
        let slices = self.sources.slices();
        let due = slices.missing(share);
        if due.is_empty() {
            return Ok(());
        }
        let ranges = scan.slices();
        begin(Workload::Tokens(
            due.iter()
                .map(|&slice| scan.tokens(ranges[slice].clone()))
                .sum(),
        ));
        let pass = Pass::new(self.pass_inputs());
        slices.make(&due, usize::MAX, |slice, path| {
            pass.scan(ranges[slice].clone(), path)
        })
    }
}
