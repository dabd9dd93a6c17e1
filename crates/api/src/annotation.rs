//! Marks a project's terms in strings and in files.

use std::io::Write;
use std::path::{Path, PathBuf};

use medphrase_annotate::{Choices, Format, Mention};
use medphrase_pipeline::{Encoding, Observer};

use crate::error::Result;

/// Says what an [`Annotator`] is to mark.
#[derive(Clone, Debug)]
#[must_use = "it does nothing until it is built"]
pub struct AnnotatorBuilder {
    work: PathBuf,
    choices: Choices,
    encoding: Option<Encoding>,
}

impl AnnotatorBuilder {
    pub(crate) fn new(work: &Path) -> Self {
        Self {
            work: work.into(),
            choices: Choices::default(),
            encoding: None,
        }
    }

    /// How many of the list's first rows to mark, beside the known and the accepted terms. The default is 10,000.
    pub fn top(mut self, rows: usize) -> Self {
        self.choices.top = rows;
        self
    }

    /// Whether to give every occurrence of every term as the run counts them, and not the best that do not overlap.
    pub fn overlaps(mut self, overlaps: bool) -> Self {
        self.choices.overlaps = overlaps;
        self
    }

    /// The encoding of files that are not UTF-8.
    pub fn encoding(mut self, encoding: impl Into<Option<Encoding>>) -> Self {
        self.encoding = encoding.into();
        self
    }

    /// Reads the terms and the decisions as they are now. It takes about a quarter of a second for a million terms.
    pub fn build(self) -> Result<Annotator> {
        Ok(Annotator {
            terms: medphrase_annotate::Annotator::open(&self.work, self.choices)?,
            encoding: self.encoding,
        })
    }
}

/// Marks terms in any text. Threads can share one.
pub struct Annotator {
    terms: medphrase_annotate::Annotator,
    encoding: Option<Encoding>,
}

impl Annotator {
    /// The mentions in each text, in the order of their places. An abbreviation holds within the text that defines it.
    pub fn annotate(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Vec<Mention>>> {
        Ok(self.terms.mentions(texts)?)
    }

    /// Streams the records of some files or folders to an output, as `medphrase annotate` does. `-` is standard input.
    pub fn annotate_files(
        &self,
        inputs: &[PathBuf],
        format: Format,
        output: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<()> {
        Ok(self
            .terms
            .write(inputs, self.encoding, format, output, observer)?)
    }
}
