//! Builds a table in one file, from the best few sentences of each candidate.

use std::path::Path;

use medphrase_candidates::{Scan, Selection};
use medphrase_context::{EXAMPLES, RowGroups, TagFiles};
use medphrase_discretize::{Precision, Values};
use medphrase_store::{Budget, Result, Writer};
use rayon::prelude::*;

use crate::candidate::Candidate;
use crate::column::columns_of;
use crate::groups::{EvidenceGroup, parts};
use crate::location::Location;
use crate::row::{RowInputs, SentenceRow};
use crate::sentences::{BestSentences, OccurrenceTags, PostingsLog};
use crate::table::{Meta, TABLE_FORMAT};

/// Writes a table with the columns of [`EvidenceGroup::PAPER`] to `path`. Progress is in tokens.
///
/// Its values are not rounded, so that they can be compared with published ones.
pub fn build_from_sentences(
    scan: Scan,
    selection: &Selection,
    tags: &TagFiles,
    budget: Budget,
    path: &Path,
) -> Result<()> {
    let index = scan.index;
    let postings = PostingsLog::new(scan, budget)?;
    let sentences = BestSentences::gather(scan, selection, tags, &postings, budget)?;
    let parts = parts(&EvidenceGroup::PAPER);
    let inputs_of = |row, occurrence_tags| {
        RowInputs::Sentence(SentenceRow {
            index,
            ngram: index.row(row),
            tags: occurrence_tags,
            tag_names: tags.names(),
        })
    };
    let columns = columns_of(&parts, &inputs_of(0, OccurrenceTags::NONE));

    let writer = Writer::create(path, TABLE_FORMAT)?;
    let write_group = |group: usize| {
        let mut candidates = Vec::new();
        let mut values = Vec::new();
        let mut examples = Vec::<[Location; EXAMPLES]>::new();
        let mut keys = String::new();
        for occurrences in sentences.take(group)?.chunk_by(|a, b| a.row == b.row) {
            let best = occurrences[0];
            let row = inputs_of(best.row, best.tags);
            parts.iter().for_each(|part| part.record(&row, &mut values));
            candidates.push(Candidate::new(best.row, scan, selection));
            // An occurrence has the priority of its sentence.
            let mut sentences = occurrences.chunk_by(|a, b| a.priority == b.priority);
            let next = |_| {
                sentences
                    .next()
                    .map(|same| same[0].location)
                    .unwrap_or_default()
            };
            examples.push(std::array::from_fn(next));
            keys.extend([&index.key(best.row), "\n"]);
        }
        let values = Values::from_rows(&values, columns.len(), Precision::Full);
        writer.put(&format!("{group}/candidates"), &candidates)?;
        let rows = candidates.iter().map(|candidate| candidate.row);
        writer.put(&format!("{group}/holders"), &postings.take(group, rows)?)?;
        writer.pack(&format!("{group}/values"), values.planes())?;
        writer.pack(&format!("{group}/descriptions"), keys.as_bytes())?;
        writer.pack(&format!("{group}/examples"), &examples)
    };
    (0..RowGroups::of(index.rows()).count())
        .par_bridge()
        .try_for_each(write_group)?;
    writer.finish(&Meta::new(columns, Precision::Full, scan, selection))
}
