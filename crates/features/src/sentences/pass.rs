//! The pass that finds each candidate's best few sentences, by their sampling priority, and the
//! tagger's own tags for its occurrences there. The `Paper` group reads the tags of the best one.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use medphrase_candidates::{Scan, Selection, TopPriorities};
use medphrase_context::{EXAMPLES, ROW_GROUP_SIZE, TagFiles};
use medphrase_store::{Budget, Result, Scratch, Spill};
use medphrase_tagger::UNTAGGED;
use medphrase_text::MAX_WORDS;

use super::postings::PostingsLog;
use crate::location::Location;

/// Room for the tags of a phrase's inner words, rounded up so that an occurrence has no padding.
const INNER_TAGS: usize = MAX_WORDS.next_multiple_of(align_of::<u64>());

/// The tags in and around one occurrence.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct OccurrenceTags {
    /// The tags before the phrase, of its first word, of its last word and after it.
    pub ends: [u8; 4],
    /// The tags of its other words, and then [`UNTAGGED`].
    pub inner: [u8; INNER_TAGS],
}

impl OccurrenceTags {
    /// Stands in for the tags of a candidate that is in no selected sentence.
    pub const NONE: Self = Self {
        ends: [UNTAGGED; 4],
        inner: [UNTAGGED; INNER_TAGS],
    };
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TaggedOccurrence {
    pub priority: u64,
    pub row: u32,
    pub location: Location,
    pub tags: OccurrenceTags,
}

/// The occurrences that the pass kept, by row group.
pub(crate) struct BestSentences(Spill);

impl BestSentences {
    /// Reads the selected sentences, and logs their postings.
    pub fn gather(
        scan: Scan,
        selection: &Selection,
        tags: &TagFiles,
        postings: &PostingsLog,
        budget: Budget,
    ) -> Result<Self> {
        let row_groups = scan.index.rows().div_ceil(ROW_GROUP_SIZE) as usize;
        let spill = Spill::new(row_groups, budget.divided_by(4))?;
        spill_best(scan, selection, tags, budget, &spill, postings)?;
        Ok(Self(spill))
    }

    /// The occurrences of a row group, row by row, with each row's best first.
    pub fn take(&self, row_group: usize) -> Result<Vec<TaggedOccurrence>> {
        let mut occurrences = self.0.take::<TaggedOccurrence>(row_group)?;
        occurrences.sort_unstable_by_key(|occurrence| {
            (
                occurrence.row,
                Reverse(occurrence.priority),
                occurrence.location,
            )
        });
        Ok(occurrences)
    }
}

/// Spills each occurrence that is among its candidate's best so far, which covers the best of all.
fn spill_best(
    scan: Scan,
    selection: &Selection,
    tags: &TagFiles,
    budget: Budget,
    spill: &Spill,
    postings: &PostingsLog,
) -> Result<()> {
    let mut slots =
        Scratch::<u64>::zeroed(scan.index.rows() as usize * EXAMPLES, budget.divided_by(4))?;
    let top = TopPriorities {
        slots: slots.atomics(),
        each: EXAMPLES,
        stride: EXAMPLES,
    };
    scan.map_blocks(budget, |block| {
        let number = block.number;
        let codes = tags.codes(number, block.text.tokens.len())?;
        let mut spill = spill.writer();
        let mut postings = postings.writer(number);
        block.read(selection.sentences_of(number), |sentence| {
            for matched in sentence.matches {
                if selection.candidates.contains(matched.row) {
                    postings.push(matched.row, sentence)?;
                }
            }
            let codes = &codes[block.text.span(sentence.number..sentence.number + 1)];
            let tag = |token: u32| codes.get(token as usize).copied().unwrap_or(UNTAGGED);
            for matched in sentence
                .matches
                .iter()
                .filter(|matched| selection.candidates.contains(matched.row))
                .filter(|matched| top.offer(matched.row, sentence.priority))
            {
                let words = &sentence.words[matched.first as usize..=matched.last as usize];
                let first = words[0];
                let last = words[words.len() - 1];
                let mut inner = words[1..words.len() - 1].iter().map(|word| tag(word.start));
                let occurrence = TaggedOccurrence {
                    priority: sentence.priority,
                    row: matched.row,
                    location: Location {
                        block: number as u32,
                        sentence: sentence.number,
                        start: first.start,
                        end: last.end,
                    },
                    tags: OccurrenceTags {
                        ends: [
                            first.start.wrapping_sub(1),
                            first.start,
                            last.start,
                            last.end,
                        ]
                        .map(tag),
                        inner: std::array::from_fn(|_| inner.next().unwrap_or(UNTAGGED)),
                    },
                };
                spill.push(
                    (matched.row / ROW_GROUP_SIZE) as usize,
                    bytemuck::bytes_of(&occurrence),
                )?;
            }
            Ok(())
        })?;
        postings.finish()?;
        spill.finish()
    })?;
    Ok(())
}
