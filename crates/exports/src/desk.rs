//! Joins a work folder's ranked list to its file of decisions, and reopens the list when a run replaces it.
//!
//! Exports, imports and the review page all reach the list through a [`Desk`].

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use medphrase_decisions::{Agreement, Decision, Opinions, Share, Verdict};
use medphrase_results::{Filter, List, Selected};

use crate::error::{Error, Result};
use crate::list_decisions::ListDecisions;
use crate::placing;
use crate::unresolved::Unresolved;

/// How many filters have their rows cached, so that paging does not repeat the pass over the index.
const CACHED_FILTERS: usize = 4;

/// A work folder's list, with its decisions.
pub struct Desk {
    work: PathBuf,
    latest: Mutex<Arc<OpenList>>,
}

/// The list of one run, with the decisions on it. It stays usable after a later run has replaced that list.
pub struct OpenList {
    /// The ranked phrases and their evidence.
    pub list: Arc<List>,
    decisions: Mutex<ListDecisions>,
    /// Whether the file of decisions has been seen to exist.
    had_file: AtomicBool,
    /// The latest filters, each with the rows that pass it.
    selections: Mutex<Vec<(Filter, Arc<Selected>)>>,
}

/// Takes a lock even if another thread panicked with it, since no value here is ever left half changed.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Desk {
    /// Opens the list that the last finished run made. The decisions are read when they are first needed.
    pub fn open(work: &Path) -> Result<Self> {
        let desk = Self {
            work: work.to_owned(),
            latest: Mutex::new(OpenList::open(work)?),
        };
        desk.open_list()?;
        Ok(desk)
    }

    /// Reads the decisions now, so that a fault in their file shows at once and no later request waits for them.
    pub fn read_decisions(&self) -> Result<()> {
        self.open_list()?.decisions().map(drop)
    }

    /// The file that holds its decisions.
    pub fn decisions_path(&self) -> PathBuf {
        locked(&self.latest).list.decisions_path().to_owned()
    }

    /// Whether the file of decisions existed at the latest run and has since disappeared.
    pub fn lacks_decisions_file(&self) -> bool {
        locked(&self.latest).list.lacks_decisions_file()
    }

    /// Asks for a number of opinions, on a share of the phrases, from now on. The file of decisions remembers it.
    pub fn ask_for_opinions(
        &self,
        count: Option<NonZeroU8>,
        share: Option<Share>,
        reviewer: &str,
    ) -> Result<Opinions> {
        let open = self.open_list()?;
        let mut decisions = open.decisions()?;
        let before = decisions.current().opinions();
        let opinions = before.changed(count, share);
        if opinions != before {
            let appender = decisions.lock_file()?;
            appender.ask(&decisions.current().asking_for(opinions, reviewer))?;
        }
        Ok(opinions)
    }

    /// How well the reviewers agree.
    pub fn agreement(&self) -> Result<Agreement> {
        Ok(Agreement::of(self.open_list()?.decisions()?.current()))
    }

    /// The work folder.
    pub fn work(&self) -> &Path {
        &self.work
    }

    /// The newest list that can be opened.
    ///
    /// It fails if the file of decisions has disappeared, since judged phrases would otherwise come back unnoticed.
    pub fn open_list(&self) -> Result<Arc<OpenList>> {
        let mut latest = locked(&self.latest);
        // Opening fails while a run is replacing the list, or if the folder is gone. The old list is used until then.
        if !latest.list.is_current()
            && let Ok(newer) = OpenList::open(&self.work)
        {
            *latest = newer;
        }
        let list = &latest.list;
        if list.decisions_path().exists() {
            latest.had_file.store(true, Relaxed);
        } else if list.had_decisions() || latest.had_file.load(Relaxed) {
            return Err(Error::DecisionsGone(list.decisions_path().to_owned()));
        }
        Ok(latest.clone())
    }
}

impl OpenList {
    fn open(work: &Path) -> Result<Arc<Self>> {
        let list = Arc::new(List::open(work)?);
        let decisions = Mutex::new(ListDecisions::new(list.clone()));
        Ok(Arc::new(Self {
            list,
            decisions,
            had_file: AtomicBool::default(),
            selections: Mutex::default(),
        }))
    }

    /// The decisions as the file has them now. Other requests wait while the result is held.
    pub fn decisions(&self) -> Result<MutexGuard<'_, ListDecisions>> {
        let mut decisions = locked(&self.decisions);
        decisions.catch_up()?;
        Ok(decisions)
    }

    /// The rows that pass a filter, best first, whether judged or not.
    pub fn select(&self, filter: &Filter) -> Result<Arc<Selected>> {
        if let Some((_, rows)) = locked(&self.selections)
            .iter()
            .find(|(kept, _)| kept == filter)
        {
            return Ok(rows.clone());
        }
        let rows = Arc::new(self.list.selected(filter)?);
        let mut selections = locked(&self.selections);
        selections.insert(0, (filter.clone(), rows.clone()));
        selections.truncate(CACHED_FILTERS);
        Ok(rows)
    }

    /// Gives a decision ids for the concepts that it names, which may be typed as ids or as names. Only a synonym's
    /// name may stay without one, if it is a term of the lexicon all the same: one that is ambiguous or excluded. The
    /// result then says why.
    pub fn place(&self, decision: &mut Decision) -> Result<Option<Unresolved>> {
        placing::drop_idle_fields(decision);
        decision.parents =
            placing::parent_ids(&self.list, &decision.parents)?.map_err(Error::NotKnown)?;
        if decision.verdict != Verdict::Synonym {
            decision.synonym_of.clear();
            return Ok(None);
        }
        if !decision.concept.is_empty() {
            // A wrong id is a fault, whatever name comes with it.
            decision.synonym_of.clear();
        }
        let term = self.list.known_term(&decision.synonym_of)?;
        match (placing::place_synonym(&self.list, decision)?, term) {
            (Some(unresolved), None) => Err(Error::NotKnown(unresolved)),
            (doubt, term) => {
                decision.synonym_of = term.unwrap_or_else(|| decision.synonym_of.clone());
                Ok(doubt)
            }
        }
    }

    /// Whether a new decision, already placed, contradicts an earlier one.
    pub fn contradicts(&self, new: &Decision, earlier: &Decision) -> Result<bool> {
        placing::contradicts(&self.list, new, earlier)
    }
}
