//! Looks a user's phrases up in a run: in its list, its lexicon, its decisions and, for rare ones, its raw counts.

use std::path::Path;

use medphrase_candidates::{exclusion_of, key_spelt_otherwise};
use medphrase_decisions::CurrentDecisions;
use medphrase_features::Table;
use medphrase_index::Index;
use medphrase_lexicon::Lexicon;
use medphrase_ngram::{SortedRun, tallies_of};
use medphrase_rank::{Ranking, Verdicts};
use medphrase_results::{Absence, List, Products, rows_spelt_otherwise, verdicts_by_row};
use medphrase_text::WordRule;
use medphrase_work::names::belongs_to;
use medphrase_work::{Result, Snapshot, Stage, WorkFolder, decisions_in_force};
use rayon::prelude::*;

use crate::scored::{Scored, Status};

/// The last finished run of a work folder, with its decisions as they are now.
pub struct Scorer {
    work: WorkFolder,
    snapshot: Snapshot,
    rule: WordRule,
    list: List,
    index: Index,
    table: Table,
    ranking: Ranking,
    lexicon: Lexicon,
    decisions: CurrentDecisions,
    verdicts: Verdicts,
}

fn status_of(absence: &Absence) -> Status {
    match absence {
        Absence::Known => Status::Known,
        Absence::Judged(_) | Absence::JudgedBeforeRun => Status::Judged,
        Absence::Excluded | Absence::Suppressed => Status::Excluded,
        Absence::NotSampled | Absence::NotRanked(_) => Status::NotSampled,
        Absence::Rare { .. } | Absence::RareWord { .. } => Status::TooRare,
        Absence::TooShort { .. }
        | Absence::NoTermByItself
        | Absence::StopWord(_)
        | Absence::Punctuation { .. }
        | Absence::EndsInConnector(_)
        | Absence::TooLong { .. } => Status::CutByWordRule,
    }
}

impl Scorer {
    /// Opens a work folder.
    pub fn open(path: &Path) -> Result<Self> {
        let work = WorkFolder::open(path)?;
        let manifest = work.manifest()?;
        let products = Products::through(Stage::Export, &work, &manifest)?;
        let rule = products.snapshot.word_rule();
        let index = products.index()?;
        let decisions = decisions_in_force(&products.decisions_file(&manifest)?, &rule)?;
        Ok(Self {
            list: List::open(path)?,
            table: products.table()?,
            ranking: products.ranking()?,
            lexicon: products.lexicon()?,
            verdicts: verdicts_by_row(&index, products.snapshot, &decisions),
            snapshot: products.snapshot.clone(),
            work,
            rule,
            index,
            decisions,
        })
    }

    /// What the run says of each phrase, in the order given.
    pub fn score(&self, phrases: &[impl AsRef<str> + Sync]) -> Result<Vec<Scored>> {
        let found = phrases
            .par_iter()
            .map(|phrase| self.look_up(phrase.as_ref()));
        let mut found = found.collect::<Result<Vec<_>>>()?;
        let (mut rare, keys): (Vec<&mut Scored>, Vec<&str>) = found
            .iter_mut()
            .filter_map(|(scored, key)| Some((scored, key.as_deref()?)))
            .unzip();
        if !keys.is_empty() {
            for (scored, tally) in rare
                .iter_mut()
                .zip(tallies_of(&self.sorted_runs()?, &keys)?)
            {
                scored.occurrences = Some(tally.occurrences);
                scored.documents = Some(tally.documents);
                if scored.status == Status::TooRare && tally.occurrences == 0 {
                    scored.status = Status::Absent;
                    scored.reason = Some("it does not occur in the corpus".into());
                }
            }
        }
        Ok(found.into_iter().map(|(scored, _)| scored).collect())
    }

    fn sorted_runs(&self) -> Result<Vec<SortedRun>> {
        let products = Products {
            work: &self.work,
            snapshot: &self.snapshot,
        };
        let names = products
            .of(Stage::Count)?
            .files
            .iter()
            .filter(|name| belongs_to(Stage::Count, name));
        names
            .map(|name| Ok(SortedRun::open(&self.work.path(name))?))
            .collect()
    }

    /// What the index says of a phrase. If it is too rare for that, its key comes too.
    fn look_up(&self, phrase: &str) -> Result<(Scored, Option<String>)> {
        let settings = &self.snapshot.settings;
        let words = self.rule.read_phrase(phrase);
        let key = Vec::from_iter(words.iter().map(|(_, key)| key.as_str())).join(" ");
        let row = self
            .index
            .find_key(&key)
            .or_else(|| rows_spelt_otherwise(&self.index, phrase, &key).pop());
        let place = row.map(|row| self.table.locate(row)).transpose()?.flatten();
        let mut score = None;
        let spelt = key_spelt_otherwise(&key, &self.lexicon)?.unwrap_or_else(|| key.clone());
        let mut is_known = self.lexicon.contains(&spelt) && !self.lexicon.excludes(&spelt);
        if let Some((group, position)) = place {
            score = Some(self.ranking.score(self.ranking.margins(group)?[position]));
            is_known |= self.table.candidates(group)?[position].is_known();
        }
        let by_row = row.and_then(|row| self.verdicts.get(&row).copied());
        let verdict =
            by_row.or_else(|| Some(self.decisions.get(&self.rule.family_of(phrase))?.verdict));
        let exclusion = exclusion_of(&key, &self.lexicon)?;
        let unindexed = row
            .is_none()
            .then(|| Absence::from_index(&words, &self.index, settings));
        let is_rare = unindexed
            .as_ref()
            .is_some_and(|absence| status_of(absence) == Status::TooRare);
        let absence = match (verdict, unindexed) {
            _ if is_known => Some(Absence::Known),
            (Some(verdict), _) => Some(Absence::Judged(verdict)),
            _ if place.is_some() => None,
            (_, Some(_)) if exclusion.is_some() && !settings.list_excluded => {
                Some(Absence::Excluded)
            }
            (_, Some(absence)) => Some(absence),
            (_, None) => Some(Absence::from_selection(words.len(), exclusion, settings)),
        };
        let tally = row.map(|row| self.index.row(row).tally);
        let scored = Scored {
            phrase: phrase.into(),
            status: absence.as_ref().map_or(Status::Candidate, status_of),
            score,
            occurrences: tally.map(|tally| tally.occurrences),
            documents: tally.map(|tally| tally.documents),
            rank: row
                .filter(|_| absence.is_none())
                .and_then(|row| self.list.rank(row)),
            reason: absence.map(|absence| absence.to_string()),
        };
        Ok((scored, is_rare.then_some(key)))
    }
}
