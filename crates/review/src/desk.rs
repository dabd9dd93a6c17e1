//! The list and the decisions as they are now.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use jiff::Timestamp;
use medphrase_decisions::{Decision, Standing, Verdict};
use medphrase_pipeline::{Filter, List};

use crate::error::{Error, Result};

/// A work folder's list, with its decisions.
pub struct Desk {
    work: PathBuf,
    /// The edition, and the decisions as they were last read.
    latest: Mutex<(Arc<Edition>, Option<Arc<View>>)>,
}

/// One list, with what has been worked out for it.
struct Edition {
    list: Arc<List>,
    /// The family of each phrase that was judged.
    families: Mutex<HashMap<String, String>>,
    /// The latest filters, each with the rows that pass it.
    selections: Mutex<Vec<(Filter, Arc<Vec<u32>>)>>,
}

/// The list and the decisions at one moment.
pub(crate) struct View {
    pub list: Arc<List>,
    pub standing: Standing,
    /// The rows of the list that have been judged since it was made.
    pub judged: HashSet<u32>,
    edition: Arc<Edition>,
    stamp: Option<(u64, SystemTime)>,
}

/// All that is kept under a lock here is whole at every step.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Edition {
    fn open(work: &Path) -> Result<Arc<Self>> {
        let list = Arc::new(List::open(work)?);
        Ok(Arc::new(Self { list, families: Mutex::default(), selections: Mutex::default() }))
    }

    fn standing(&self, decisions: &[Decision]) -> Standing {
        let mut families = locked(&self.families);
        Standing::new(decisions, |phrase| {
            families.entry(phrase.into()).or_insert_with(|| self.list.family_of(phrase)).clone()
        })
    }
}

impl Desk {
    /// Opens the list that the last finished run made.
    pub fn open(work: &Path) -> Result<Self> {
        let desk = Self { work: work.to_owned(), latest: Mutex::new((Edition::open(work)?, None)) };
        desk.view()?;
        Ok(desk)
    }

    /// The file that holds its decisions.
    pub fn decisions_path(&self) -> PathBuf {
        locked(&self.latest).0.list.decisions_path().to_owned()
    }

    pub(crate) fn view(&self) -> Result<Arc<View>> {
        let (edition, view) = &mut *locked(&self.latest);
        // While a run is between two lists, or the folder is gone, the old list serves.
        if !edition.list.is_current()
            && let Ok(newer) = Edition::open(&self.work)
        {
            (*edition, *view) = (newer, None);
        }
        let list = edition.list.clone();
        let stamp = list.decisions_path().metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
        if let Some(view) = view.as_ref().filter(|view| view.stamp == stamp) {
            return Ok(view.clone());
        }
        if stamp.is_none() && (list.had_decisions() || view.as_ref().is_some_and(|view| view.stamp.is_some()))
        {
            return Err(Error::DecisionsGone(list.decisions_path().to_owned()));
        }
        let standing = edition.standing(&medphrase_decisions::read(list.decisions_path())?);
        let judged = standing.iter().flat_map(|(family, _)| list.rows_of(family));
        let judged = judged.filter(|&row| list.rank(row).is_some()).collect();
        Ok(view.insert(Arc::new(View { list, standing, judged, edition: edition.clone(), stamp })).clone())
    }
}

impl View {
    /// The decision in force for a phrase or its variants.
    pub fn decision(&self, phrase: &str) -> Option<&Decision> {
        self.standing.get(&self.list.family_of(phrase))
    }

    /// The rows that pass a filter, best first, whether judged or not.
    pub fn select(&self, filter: &Filter) -> Result<Arc<Vec<u32>>> {
        const KEPT: usize = 4;
        if let Some((_, rows)) = locked(&self.edition.selections).iter().find(|(kept, _)| kept == filter) {
            return Ok(rows.clone());
        }
        let rows = Arc::new(self.list.select(filter)?);
        let mut selections = locked(&self.edition.selections);
        selections.insert(0, (filter.clone(), rows.clone()));
        selections.truncate(KEPT);
        Ok(rows)
    }

    /// Those of some rows that await a decision.
    pub fn open<'a>(&'a self, rows: &'a [u32]) -> impl Iterator<Item = u32> + 'a {
        rows.iter().copied().filter(|row| !self.judged.contains(row))
    }

    /// Adds to the file what `choose` makes of its lines, and of those in force, as they are under its lock.
    pub fn append(&self, choose: impl FnOnce(&[Decision], Standing) -> Result<Vec<Decision>>) -> Result<()> {
        medphrase_decisions::append(self.list.decisions_path(), |lines| {
            choose(lines, self.edition.standing(lines))
        })
    }

    /// Keeps a decision. `seen` is the time of the one that the reviewer was shown, so none is overruled unseen.
    pub fn decide(&self, mut decision: Decision, seen: Option<Timestamp>) -> Result<()> {
        if self.list.row_of(&decision.phrase).is_none() && self.decision(&decision.phrase).is_none() {
            return Err(Error::NoSuchPhrase(decision.phrase));
        }
        decision.synonym_of = match decision.verdict {
            Verdict::Synonym => {
                self.list.known_term(&decision.synonym_of)?.ok_or(Error::NotKnown(decision.synonym_of))?
            }
            _ => String::new(),
        };
        self.append(|_, mut standing| {
            let (family, is_undo) =
                (self.list.family_of(&decision.phrase), decision.verdict == Verdict::Undo);
            match standing.get(&family) {
                current if is_undo && (current.is_none() || current.map(|current| current.time) != seen) => {
                    Err(Error::NothingToUndo)
                }
                Some(current) if Some(current.time) != seen && current.is_at_odds_with(&decision) => {
                    Err(Error::Overtaken(current.clone().into()))
                }
                _ => Ok(vec![standing.add(family, decision)]),
            }
        })
    }
}
