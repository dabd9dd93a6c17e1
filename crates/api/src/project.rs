//! A work folder with a finished run, and what can be asked of it.

use std::path::{Path, PathBuf};

use medphrase_annotate::Mention;
use medphrase_pipeline::{Explanation, Filter, List, Stage};
use medphrase_results::Products;
use medphrase_scores::{Scored, Scorer};
use medphrase_work::{WorkFolder, absolute};

use crate::annotation::AnnotatorBuilder;
use crate::candidate::Candidate;
use crate::error::Result;

/// Opens a work folder that holds a finished run.
///
/// ```
/// # use medphrase_api as medphrase;
/// let error = medphrase::open("no/such/folder").unwrap_err();
/// assert_eq!(error.kind(), medphrase::ErrorKind::WorkFolder);
/// ```
pub fn open(work: impl AsRef<Path>) -> Result<Project> {
    let folder = WorkFolder::open(work.as_ref())?;
    Products::through(Stage::Export, &folder, &folder.manifest()?)?;
    Ok(Project {
        work: absolute(work.as_ref())?,
    })
}

/// The mentions of a project's terms in each of some texts, under the defaults of [`Project::annotator`].
pub fn annotate(project: &Project, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Vec<Mention>>> {
    project.annotator().build()?.annotate(texts)
}

/// A work folder with a finished run. Each call reads the latest such run, and takes no lock.
#[derive(Clone, Debug)]
pub struct Project {
    work: PathBuf,
}

impl Project {
    /// The work folder.
    pub fn work(&self) -> &Path {
        &self.work
    }

    /// The first rows of the list, or all of it, as in `candidates.tsv`. Each takes about 400 bytes.
    pub fn candidates(&self, top: Option<usize>) -> Result<Vec<Candidate>> {
        let list = List::open(&self.work)?;
        let all = list.selected(&Filter::default())?;
        let rows = Vec::from_iter(all.rows().take(top.unwrap_or(usize::MAX)));
        Ok(list
            .entries(&rows)?
            .into_iter()
            .map(Candidate::of)
            .collect())
    }

    /// A phrase's counts, evidence and sentences, or why it is no candidate.
    pub fn explain(&self, phrase: &str) -> Result<Explanation> {
        Ok(medphrase_pipeline::explain(&self.work, phrase)?)
    }

    /// The score of each of some phrases, or why it has none.
    pub fn score(&self, phrases: &[impl AsRef<str> + Sync]) -> Result<Vec<Scored>> {
        Ok(Scorer::open(&self.work)?.score(phrases)?)
    }

    /// Prepares to mark this project's terms in text.
    pub fn annotator(&self) -> AnnotatorBuilder {
        AnnotatorBuilder::new(&self.work)
    }
}
