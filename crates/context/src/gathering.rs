//! The three steps that make the contexts. Each does only its missing parts, after whatever those lack of the steps
//! before, so any of them may be called at any time.

use std::path::Path;

use medphrase_candidates::Scan;
use medphrase_store::{Begin, Budget, Parts, Result, Share, Stored, Workload, Writer};
use medphrase_vectors::NeighbourSampler;
use rayon::prelude::*;
use roaring::RoaringBitmap;

use crate::frequent::FrequentRows;
use crate::merge::Merge;
use crate::pass::Pass;
use crate::postings::RecordFacts;
use crate::row_groups::RowGroups;
use crate::slice::{Slice, SliceWriter};
use crate::stored::{Contexts, FORMAT, parts_of_rows, put_row_group};
use crate::tag_files::TagFiles;
use crate::usage::{WordUsage, write_usage};

/// A slice takes up to this many bytes of memory for each of its tokens while it is scanned.
const SLICE_BYTES_A_TOKEN: u64 = 16;

/// The making of the contexts of one corpus.
pub struct Gathering<'a> {
    /// The corpus and its index. Its `advance` gets the progress of every step.
    pub scan: Scan<'a>,
    /// The tags of the corpus.
    pub tags: &'a TagFiles,
    /// For each block, the sentences whose tags are used, unless all are.
    pub tagged: Option<&'a [RoaringBitmap]>,
    /// The memory that may be used before data goes to disk.
    pub budget: Budget<'a>,
    /// Where the contexts are stored. Their other files lie beside this one.
    pub path: &'a Path,
    /// Is told of each step that has work to do.
    pub begin: Begin<'a>,
}

impl Gathering<'_> {
    fn row_groups(&self) -> RowGroups {
        RowGroups::of(self.scan.index.rows())
    }

    fn slices(&self) -> Parts {
        Parts::new(self.path, "slice", self.scan.slices().len())
    }

    fn rows(&self) -> Parts {
        parts_of_rows(self.path, self.row_groups())
    }

    /// Scans a share of the corpus's slices.
    pub fn scan_slices(&self, share: Share) -> Result<()> {
        let is_done = self.path.exists() && self.rows().missing(Share::WHOLE).is_empty();
        let due = self.slices().missing(share);
        if is_done || due.is_empty() {
            return Ok(());
        }
        let Self { scan, budget, .. } = *self;
        let ranges = scan.slices();
        let sizes = due.iter().map(|&slice| scan.tokens(ranges[slice].clone()));
        (self.begin)(Workload::Tokens(sizes.clone().sum()));
        let slice_bytes = SLICE_BYTES_A_TOKEN * sizes.max().unwrap_or(0);

        let trie = scan.trie(budget)?;
        let mut frequent = FrequentRows::new(scan.index, budget.divided_by(16))?;
        let pass = Pass {
            scan,
            tags: self.tags,
            tagged: self.tagged,
            first_records: &scan.first_records(),
            neighbours: &NeighbourSampler::new(scan.index),
            sampler: frequent.sampler(),
        };
        let at_once = budget.divided_by(2).bytes / slice_bytes.max(1) as usize;
        self.slices().make(&due, at_once, |number, path| {
            let mut slice = SliceWriter::new(self.row_groups());
            for block in ranges[number].clone() {
                scan.read_block(&trie, block, |block| pass.read(block, &mut slice))?;
            }
            slice.write(path)
        })
    }

    fn open_slices(&self) -> Result<Vec<Slice>> {
        self.scan_slices(Share::WHOLE)?;
        let slices = self.slices();
        slices.paths().map(|path| Slice::open(&path)).collect()
    }

    /// Adds up how each word is used, and makes the vectors.
    pub fn sum_up_words(&self) -> Result<()> {
        if self.path.exists() {
            return Ok(());
        }
        let index = self.scan.index;
        let slices = self.open_slices()?;
        (self.begin)(Workload::Steps(2));
        let writer = Writer::create(self.path, FORMAT)?;
        let usages = slices.par_iter().map(Slice::usage);
        write_usage(
            usages,
            index.vocabulary(),
            self.budget.divided_by(8),
            &writer,
        )?;
        let pairs_of = |bucket| {
            slices
                .iter()
                .map(|slice| slice.neighbours(bucket))
                .collect()
        };
        let neighbours = NeighbourSampler::new(index).write_counts(pairs_of, &writer)?;
        (self.scan.advance)(1);
        neighbours.into_vectors().write(&writer)?;
        (self.scan.advance)(1);
        writer.finish(&self.row_groups())
    }

    /// Sums up a share of the rows.
    pub fn sum_up_rows(&self, share: Share) -> Result<()> {
        let due = self.rows().missing(share);
        if due.is_empty() {
            return Ok(());
        }
        self.sum_up_words()?;
        let row_groups = self.row_groups();
        let merge = Merge {
            scan: self.scan,
            row_groups,
            slices: &self.open_slices()?,
            usage: &WordUsage::read(&Stored::open(self.path, FORMAT)?)?,
            facts: &RecordFacts::new(self.scan, self.budget.divided_by(8))?,
        };
        (self.begin)(Workload::Rows(row_groups.rows_in(&due)));
        self.rows().make(&due, usize::MAX, |part, path| {
            let writer = Writer::create(path, FORMAT)?;
            row_groups
                .in_part(part)
                .into_par_iter()
                .try_for_each(|group| {
                    let merged = merge.row_group(group)?;
                    (self.scan.advance)(merged.summaries.len() as u64);
                    put_row_group(&writer, group, &merged)
                })?;
            writer.finish(&())
        })
    }

    /// Does whatever is missing of all steps, and opens the result.
    pub fn finish(&self) -> Result<Contexts> {
        self.sum_up_words()?;
        self.sum_up_rows(Share::WHOLE)?;
        Contexts::open(self.path)
    }

    /// Frees the space of the slices, once the contexts are finished and no other job is making them.
    pub fn remove_slices(&self) -> Result<()> {
        self.slices().remove()
    }
}
