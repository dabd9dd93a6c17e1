//! The terms of a topic, from its texts alone.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use medphrase_pipeline::Observer;
use medphrase_terms::{Depth, Sources, Term, Topic};

use crate::error::Result;
use crate::watch::Watch;

/// Prepares to rank the terms of some texts on one topic, such as the abstracts of a search. [`Terms::find`] does it.
///
/// ```
/// # use medphrase_api as medphrase;
/// let texts = ["Atrial fibrillation (AF) was common.", "They were treated for atrial fibrillation."];
/// let terms = medphrase::terms(texts).top(1).find()?;
/// assert_eq!(terms[0].phrase, "atrial fibrillation");
/// assert_eq!(terms[0].abbreviation.as_deref(), Some("AF"));
/// # Ok::<(), medphrase::Error>(())
/// ```
pub fn terms<'a>(texts: impl IntoIterator<Item = impl Into<String>>) -> Terms<'a> {
    Terms {
        sources: Sources {
            texts: texts.into_iter().map(Into::into).collect(),
            ..Sources::default()
        },
        depth: Depth::CutOff,
        watch: Watch::default(),
    }
}

/// A search for a topic's terms that is yet to be done.
#[must_use = "it does nothing until `find` is called"]
pub struct Terms<'a> {
    sources: Sources,
    depth: Depth,
    watch: Watch<'a>,
}

impl<'a> Terms<'a> {
    /// Adds the records of a file or a folder, in any format that a run reads.
    pub fn input(mut self, path: impl AsRef<Path>) -> Self {
        self.sources.inputs.push(path.as_ref().into());
        self
    }

    /// Adds a file of known terms, which rank higher and get their concept.
    pub fn lexicon(mut self, path: impl AsRef<Path>) -> Self {
        self.sources.lexicons.push(path.as_ref().into());
        self
    }

    /// Compares the texts with the corpus of a finished run, and not with MEDLINE in general.
    pub fn background(mut self, work: impl AsRef<Path>) -> Self {
        self.sources.background = Some(work.as_ref().into());
        self
    }

    /// Gives this many terms, and not those with a score of one half or more.
    pub fn top(mut self, terms: usize) -> Self {
        self.depth = Depth::Top(terms);
        self
    }

    /// As [`Run::observer`](crate::Run::observer).
    pub fn observer(mut self, observer: &'a dyn Observer) -> Self {
        self.watch.observer = observer;
        self
    }

    /// As [`Run::stop_when`](crate::Run::stop_when). The flag is looked at only while the texts are read.
    pub fn stop_when(mut self, flag: &'a AtomicBool) -> Self {
        self.watch.stop = Some(flag);
        self
    }

    /// The terms, best first.
    pub fn find(self) -> Result<Vec<Term>> {
        self.watch
            .over(|observer| Ok(Topic::read(&self.sources, observer)?.terms(self.depth)?))
    }
}
