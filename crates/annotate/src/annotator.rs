//! The type that callers hold, and the marking of strings.

use std::path::Path;

use medphrase_io::LARGEST_RECORD;
use medphrase_work::{Error, Result};
use rayon::prelude::*;

use crate::marker::{Document, Mark, Marker};
use crate::mention::Mention;
use crate::vocabulary::Vocabulary;

/// A thread marks about this many bytes of text at a time. Each batch examines its distinct words anew.
pub(crate) const BATCH_BYTES: usize = 3 << 20;

/// What to mark.
#[derive(Clone, Copy, Debug)]
pub struct Choices {
    /// How many of the list's first rows.
    pub top: usize,
    /// Whether to give every occurrence of every term, as the run counts them. Abbreviations and letter case then
    /// play no part.
    pub overlaps: bool,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            top: 10_000,
            overlaps: false,
        }
    }
}

/// The terms of one run and the decisions on them, as they were when it was opened.
pub struct Annotator {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) overlaps: bool,
}

fn mention_of(document: &Document, mark: &Mark) -> Mention {
    let term = mark.met.term.clone();
    Mention {
        field: mark.field,
        start: mark.code_points.start,
        end: mark.code_points.end,
        bytes: mark.bytes.clone(),
        text: document.field(mark.field)[mark.bytes.clone()].into(),
        phrase: term.phrase,
        status: term.status,
        concept: term.concept,
        score: term.score,
    }
}

impl Annotator {
    /// Opens the last finished run in a work folder.
    pub fn open(work: &Path, choices: Choices) -> Result<Self> {
        Ok(Self {
            vocabulary: Vocabulary::open(work, choices.top)?,
            overlaps: choices.overlaps,
        })
    }

    /// The mentions in each of some texts, found on all threads. Each text is a record of its own.
    pub fn mentions(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Vec<Mention>>> {
        if let Some(text) = texts
            .iter()
            .map(AsRef::as_ref)
            .find(|text| text.len() > LARGEST_RECORD)
        {
            return Err(Error::TextTooLong {
                start: text.chars().take(40).collect(),
            });
        }
        let mut bytes = 0;
        let batches = texts.split_inclusive(|text| {
            bytes += text.as_ref().len() + size_of::<Document>();
            let is_full = bytes >= BATCH_BYTES;
            bytes *= usize::from(!is_full);
            is_full
        });
        let of_batch = |marker: &mut Marker, texts: &[_]| {
            let documents = texts
                .iter()
                .map(|text| Document::new(String::new(), "", [AsRef::<str>::as_ref(text)]));
            let mut found = Vec::new();
            marker.mark(&Vec::from_iter(documents), |document, marks| {
                found.push(
                    marks
                        .iter()
                        .map(|mark| mention_of(document, mark))
                        .collect(),
                );
            })?;
            Ok(found)
        };
        let found = Vec::from_iter(batches)
            .into_par_iter()
            .map_init(|| Marker::new(&self.vocabulary, self.overlaps), of_batch);
        Ok(found
            .collect::<Result<Vec<Vec<_>>>>()?
            .into_iter()
            .flatten()
            .collect())
    }
}
