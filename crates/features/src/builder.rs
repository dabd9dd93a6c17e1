//! The two steps that make a table from the contexts: training the screen, and filling in the rows. Each does only
//! its missing parts, after whatever those lack, so either may be called at any time.

use std::path::Path;
use std::sync::OnceLock;

use medphrase_context::Summary;
use medphrase_discretize::{Precision, Values};
use medphrase_store::{Begin, Parts, Result, Share, Stored, Workload, Writer};
use rayon::prelude::*;

use crate::binning::fit_bins;
use crate::candidate::Candidate;
use crate::column::{Column, columns_of};
use crate::evidence::{Evidence, TableInputs};
use crate::groups::{EvidenceGroup, Part, parts, prefetch};
use crate::row::RowInputs;
use crate::screen::{SAMPLE, SHORTEST_LIST, Screen};
use crate::table::{Division, Meta, SCREEN, TABLE_FORMAT, parts_of_rows};

const PRECISION: Precision = Precision::Half;
const SCREEN_BINS: usize = 32;

/// The making of one table with the columns of [`EvidenceGroup::DEFAULT`].
pub struct TableBuilder<'a> {
    inputs: TableInputs<'a>,
    /// The groups whose cheap columns the screen reads. With none, there is no screen.
    screened_by: &'a [EvidenceGroup],
    path: &'a Path,
    begin: Begin<'a>,
    cheap: Vec<Part>,
    dear: Vec<Part>,
    /// It takes seconds to build, so a job with nothing to do does not.
    evidence: OnceLock<Evidence<'a>>,
}

impl<'a> TableBuilder<'a> {
    /// The table will be at `path`, with its parts beside it. Every row is shortlisted if `screened_by` is empty.
    pub fn new(
        inputs: TableInputs<'a>,
        screened_by: &'a [EvidenceGroup],
        path: &'a Path,
        begin: Begin<'a>,
    ) -> Self {
        let all = parts(&EvidenceGroup::DEFAULT).into_iter();
        let (cheap, dear) = all.partition(|part| part.is_cheap());
        Self {
            inputs,
            screened_by,
            path,
            begin,
            cheap,
            dear,
            evidence: OnceLock::new(),
        }
    }

    fn evidence(&self) -> Result<&Evidence<'a>> {
        if let Some(evidence) = self.evidence.get() {
            return Ok(evidence);
        }
        (self.begin)(Workload::Steps(1));
        let evidence = Evidence::new(self.inputs)?;
        Ok(self.evidence.get_or_init(|| evidence))
    }

    fn screen_file(&self) -> Parts {
        Parts::new(self.path, "screen", 1)
    }

    fn rows(&self) -> Parts {
        parts_of_rows(self.path, self.inputs.contexts.row_groups())
    }

    /// Trains the screen, and stores it with the columns.
    pub fn train_screen(&self) -> Result<()> {
        let path = self.screen_file().path(0);
        if path.exists() {
            return Ok(());
        }
        let evidence = self.evidence()?;
        let summary = bytemuck::Zeroable::zeroed();
        let mut hashes = Vec::new();
        let any_row = RowInputs::Context(evidence.row(0, &summary, &mut hashes));
        let cheap = columns_of(&self.cheap, &any_row);
        let screen = self.new_screen(evidence, &cheap)?;
        let writer = Writer::create(&path, TABLE_FORMAT)?;
        writer.pack_json(SCREEN, &screen)?;
        writer.finish(&[cheap, columns_of(&self.dear, &any_row)])
    }

    fn new_screen(&self, evidence: &Evidence, columns: &[Column]) -> Result<Option<Screen>> {
        let TableInputs {
            scan, selection, ..
        } = self.inputs;
        let is_phrase = |&row: &u32| scan.index.row(row).words.len() > 1;
        let known = selection.known.iter().filter(is_phrase).count() as u64;
        let unknown = selection.candidates.iter().filter(is_phrase).count() as u64 - known;
        if self.screened_by.is_empty() || unknown <= SHORTEST_LIST {
            return Ok(None);
        }
        let is_sampled = |(row, _): &(Candidate, Summary)| {
            let [wanted, among] = if row.is_known() {
                [SAMPLE[0], known]
            } else {
                [SAMPLE[1], unknown]
            };
            !row.is_single_word() && row.is_sampled(wanted, among)
        };
        let of_group = |group| {
            let mut rows = evidence.candidates(group)?;
            rows.retain(is_sampled);
            Ok(self.cheap_rows(evidence, &rows))
        };
        let (sample, values): (Vec<_>, Vec<_>) = (0..self.inputs.contexts.row_groups().count())
            .into_par_iter()
            .map(of_group)
            .collect::<Result<_>>()?;
        let values = Values::from_rows(&values.concat(), columns.len(), PRECISION);
        let bins = fit_bins(
            columns,
            self.screened_by,
            std::slice::from_ref(&values),
            SCREEN_BINS,
        );
        let rows = bins.rows_of(&values);
        Ok(Screen::train(
            bins,
            &sample.concat(),
            &rows,
            unknown,
            scan.seed,
        ))
    }

    /// Some candidates with their folds and labels, and their cheap values, row after row.
    fn cheap_rows(
        &self,
        evidence: &Evidence,
        rows: &[(Candidate, Summary)],
    ) -> (Vec<Candidate>, Vec<f32>) {
        let mut hashes = Vec::new();
        let mut candidates = Vec::with_capacity(rows.len());
        let mut values = Vec::new();
        for (candidate, summary) in rows {
            let row = evidence.row(candidate.row, summary, &mut hashes);
            candidates.push(candidate.refined(&row));
            let row = RowInputs::Context(row);
            self.cheap
                .iter()
                .for_each(|part| part.record(&row, &mut values));
        }
        PRECISION.round(&mut values);
        (candidates, values)
    }

    /// The screen, if there is one, and the cheap and the dear columns.
    fn stored_screen(&self) -> Result<(Option<Screen>, [Vec<Column>; 2])> {
        self.train_screen()?;
        let stored = Stored::open(&self.screen_file().path(0), TABLE_FORMAT)?;
        Ok((stored.unpack_json(SCREEN)?, stored.meta()?))
    }

    /// Fills in a share of the rows.
    pub fn fill_rows(&self, share: Share) -> Result<()> {
        let due = self.rows().missing(share);
        if due.is_empty() {
            return Ok(());
        }
        let (screen, columns) = self.stored_screen()?;
        let widths = columns.map(|columns| columns.len());
        let evidence = self.evidence()?;
        let row_groups = self.inputs.contexts.row_groups();
        (self.begin)(Workload::Rows(row_groups.rows_in(&due)));
        self.rows().make(&due, usize::MAX, |part, path| {
            let writer = Writer::create(path, TABLE_FORMAT)?;
            let fill = |group| {
                let ruled_out = self.fill_group(evidence, screen.as_ref(), widths, group, &writer);
                (self.inputs.scan.advance)(row_groups.rows(group).len() as u64);
                ruled_out
            };
            let ruled_out = row_groups.in_part(part).into_par_iter().map(fill);
            let ruled_out = ruled_out.sum::<Result<u64>>()?;
            writer.finish(&ruled_out)
        })
    }

    /// Stores one row group, and returns how many of its rows were ruled out.
    fn fill_group(
        &self,
        evidence: &Evidence,
        screen: Option<&Screen>,
        [cheap_width, dear_width]: [usize; 2],
        group: usize,
        writer: &Writer,
    ) -> Result<u64> {
        let rows = evidence.candidates(group)?;
        let (mut candidates, values) = self.cheap_rows(evidence, &rows);
        let cheap = Values::from_rows(&values, cheap_width, PRECISION);
        if let Some(screen) = screen {
            screen.apply(&mut candidates, &cheap);
        }
        let (shortlisted, ruled_out): (Vec<usize>, Vec<usize>) =
            (0..rows.len()).partition(|&at| candidates[at].is_shortlisted());

        let mut hashes = Vec::new();
        let mut dear = Vec::with_capacity(shortlisted.len() * dear_width);
        for &at in &shortlisted {
            let (candidate, summary) = &rows[at];
            let row = evidence.row(candidate.row, summary, &mut hashes);
            prefetch(&row.phrase);
            let row = RowInputs::Context(row);
            let start = dear.len();
            self.dear
                .iter()
                .for_each(|part| part.record(&row, &mut dear));
            PRECISION.round(&mut dear[start..]);
        }
        let dear = Values::from_rows(&dear, dear_width, PRECISION);
        let whole = [cheap.select(&shortlisted).planes(), dear.planes()].concat();
        writer.put(&format!("{group}/candidates"), &candidates)?;
        writer.pack(&format!("{group}/values"), &whole)?;
        writer.pack(
            &format!("{group}/cheap values"),
            cheap.select(&ruled_out).planes(),
        )?;
        Ok(ruled_out.len() as u64)
    }

    /// Does whatever is missing of both steps, and writes the table's own file. No other job may be making it.
    pub fn finish(self) -> Result<()> {
        self.fill_rows(Share::WHOLE)?;
        let (screen, [cheap, dear]) = self.stored_screen()?;
        let TableInputs {
            scan,
            selection,
            contexts,
            ..
        } = self.inputs;
        let rows = self.rows();
        let ruled_out = rows
            .paths()
            .map(|path| Stored::open(&path, TABLE_FORMAT)?.meta::<u64>());
        let division = Division {
            contexts: contexts.file_name(),
            cheap_columns: cheap.len(),
            ruled_out: ruled_out.sum::<Result<u64>>()?,
        };
        let writer = Writer::create(self.path, TABLE_FORMAT)?;
        writer.pack_json(SCREEN, &screen)?;
        let mut meta = Meta::new([cheap, dear].concat(), PRECISION, scan, selection);
        meta.division = Some(division);
        writer.finish(&meta)?;
        self.screen_file().remove()
    }
}
