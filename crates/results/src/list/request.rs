//! What a request for a new term says of a phrase. It is a small part of a dossier, and cheap
//! enough to gather for every accepted phrase at once.

use hashbrown::{HashMap, HashSet};
use medphrase_ingest::RecordInfo;
use medphrase_lexicon::Term;
use medphrase_work::Result;
use rayon::prelude::*;

use super::nearest::{NearKey, known_terms};
use super::open::{Entry, List};
use crate::proposal::KnownTerm;

/// The evidence that goes with a request for a new term.
#[derive(Debug)]
#[non_exhaustive]
pub struct TermRequest {
    /// What the list says of the phrase.
    pub entry: Entry,
    /// The PMIDs of its example sentences.
    pub pmids: Vec<u64>,
    /// The first of its nearest known terms that is broader than it.
    pub parent: Option<KnownTerm>,
}

impl List {
    /// The request for each of some phrases, or `None` for a phrase that is no candidate.
    pub fn term_requests(&self, phrases: &[&str]) -> Result<Vec<Option<TermRequest>>> {
        let rows: Vec<Option<u32>> = phrases
            .par_iter()
            .map(|phrase| self.row_of(phrase))
            .collect();
        // Neighbouring rows begin with the same words, so in their order most lookups hit the processor's cache.
        let mut placed = Vec::from_iter(
            rows.iter()
                .zip(0..)
                .filter_map(|(&row, place)| Some((row?, place))),
        );
        placed.sort_unstable();
        let (found, places): (Vec<u32>, Vec<usize>) = placed.into_iter().unzip();
        let ((entries, pmids), parents) = rayon::join(
            || (self.entries(&found), self.pmids(&found)),
            || self.parents(&found),
        );
        let mut requests = Vec::from_iter(phrases.iter().map(|_| None));
        for (((entry, pmids), parent), place) in
            entries?.into_iter().zip(pmids?).zip(parents?).zip(places)
        {
            let linked = self.proposals.linked_terms(entry.proposal.as_ref());
            let parent = linked.into_iter().find(|known| known.broader).or(parent);
            requests[place] = Some(TermRequest {
                entry,
                pmids,
                parent,
            });
        }
        Ok(requests)
    }

    /// The PMIDs of the records that each row's examples come from.
    fn pmids(&self, rows: &[u32]) -> Result<Vec<Vec<u64>>> {
        let records = self.quoter().records(&self.quote_sources(rows)?)?;
        // A record without a version has no PMID, only a number in its file.
        let pmid = |record: RecordInfo| (record.version > 0).then_some(record.id);
        let pmids = |records: Vec<_>| records.into_iter().filter_map(pmid).collect();
        Ok(records.into_iter().map(pmids).collect())
    }

    fn parents(&self, rows: &[u32]) -> Result<Vec<Option<KnownTerm>>> {
        let up_to_last_broader = |&row: &u32| {
            let mut keys = if self.may_have_broader(row) {
                self.nearest_keys(row)
            } else {
                Vec::new()
            };
            keys.truncate(
                keys.iter()
                    .rposition(|near| near.broader)
                    .map_or(0, |last| last + 1),
            );
            keys
        };
        let lists: Vec<Vec<NearKey>> = rows.par_iter().map(up_to_last_broader).collect();
        // Reading a term unpacks a page of the lexicon, and many phrases are near the same terms.
        let keys: HashSet<&str> = lists
            .iter()
            .flatten()
            .map(|near| near.key.as_str())
            .collect();
        let terms: Vec<(&str, Option<Term>)> = Vec::from_iter(keys)
            .into_par_iter()
            .map(|key| Ok((key, self.lexicon.term(key)?)))
            .collect::<Result<_>>()?;
        let terms = HashMap::<_, _>::from_iter(terms);
        let parent = |keys: &Vec<NearKey>| {
            Ok(known_terms(keys, |key| Ok(terms[key].clone()))?
                .into_iter()
                .find(|known| known.broader))
        };
        lists.par_iter().map(parent).collect()
    }
}
