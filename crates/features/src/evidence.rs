//! All that the columns of the default profile are made from: the stored contexts, and what the lexicon says of each
//! word and pattern. It is built in memory by each job that makes rows, and reads no text.

use medphrase_candidates::{Scan, Selection};
use medphrase_context::{Contexts, Mark, Summary, WordUsage};
use medphrase_lexicon::Lexicon;
use medphrase_patterns::{KnownPatterns, Phrase, WordHashes};
use medphrase_store::{Bits, Budget, Result};
use medphrase_vectors::WordVectors;
use medphrase_words::{Examples, WordScores};
use rayon::prelude::*;

use crate::candidate::Candidate;
use crate::overlaps::Overlaps;
use crate::row::ContextRow;

/// What a table of the default profile is made from.
#[derive(Clone, Copy)]
pub struct TableInputs<'a> {
    /// The index and the seed. Its `advance` gets the progress of every step.
    pub scan: Scan<'a>,
    /// The candidates.
    pub selection: &'a Selection,
    /// What the text shows of each.
    pub contexts: &'a Contexts,
    /// The known terms.
    pub lexicon: &'a Lexicon,
    /// The memory that may be used before data goes to disk.
    pub budget: Budget<'a>,
}

pub(crate) struct Evidence<'a> {
    pub inputs: TableInputs<'a>,
    usage: WordUsage,
    vectors: WordVectors,
    known: KnownPatterns<'a>,
    word_scores: WordScores,
    overlaps: Overlaps,
}

/// The rows that are ever a whole noun phrase.
fn whole_rows(contexts: &Contexts) -> Result<Bits> {
    let row_groups = contexts.row_groups();
    let of_group = |group| {
        let rows = row_groups.rows(group).zip(contexts.summaries(group)?);
        let whole = rows.filter(|(_, summary)| summary.share(Mark::Whole) > 0.0);
        Ok(Vec::from_iter(whole.map(|(row, _)| row)))
    };
    let mut whole = Bits::default();
    for part in 0..row_groups.parts() {
        let groups = row_groups.in_part(part).into_par_iter().map(of_group);
        whole.extend(groups.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    }
    Ok(whole)
}

impl<'a> Evidence<'a> {
    pub fn new(inputs: TableInputs<'a>) -> Result<Self> {
        let TableInputs {
            scan,
            selection,
            contexts,
            lexicon,
            budget,
        } = inputs;
        let whole = whole_rows(contexts)?;
        let stands_whole = |row| whole.contains(row);
        let known = KnownPatterns::new(scan, lexicon, selection, stands_whole, budget)?;
        let vectors = contexts.vectors()?;
        let neighbours = contexts.neighbours()?;
        let examples = Examples::new(scan.index, lexicon, scan.seed);
        let (word_scores, overlaps) = rayon::join(
            || WordScores::new(scan.index, &examples, &neighbours, &vectors, &known),
            || Overlaps::new(scan.index, &selection.known, budget.divided_by(8)),
        );
        Ok(Self {
            inputs,
            usage: contexts.usage()?,
            vectors,
            known,
            word_scores,
            overlaps: overlaps?,
        })
    }

    /// The candidates of a row group, with their summaries. Each is yet to be [refined](Candidate::refined).
    pub fn candidates(&self, group: usize) -> Result<Vec<(Candidate, Summary)>> {
        let TableInputs {
            scan,
            selection,
            contexts,
            ..
        } = self.inputs;
        let rows = contexts.row_groups().rows(group);
        let summaries = contexts.summaries(group)?;
        let with_summary = |row: u32| {
            let summary = summaries[(row - rows.start) as usize];
            (Candidate::new(row, scan, selection), summary)
        };
        Ok(selection
            .candidates
            .range(rows.clone())
            .map(with_summary)
            .collect())
    }

    /// Assembles what the groups read of one row. `hashes` is a buffer for its words.
    #[inline]
    pub fn row<'row>(
        &'row self,
        row: u32,
        summary: &'row Summary,
        hashes: &'row mut Vec<WordHashes>,
    ) -> ContextRow<'row> {
        let index = self.inputs.scan.index;
        let ngram = index.row(row);
        ContextRow {
            index,
            row,
            ngram,
            summary,
            usage: &self.usage,
            vectors: &self.vectors,
            word_scores: &self.word_scores,
            overlaps: &self.overlaps,
            phrase: Phrase::new(&self.known, ngram.words, hashes),
        }
    }
}
