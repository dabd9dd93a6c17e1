//! Starts a run, with the settings that `medphrase run` has.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use medphrase_pipeline::{Observer, Outcome, Request, Stage};
use serde::Serialize;

use crate::error::{Error, ErrorKind, Result};
use crate::project::{Project, open};
use crate::watch::Watch;

/// Prepares a run on some files or folders of records. [`Run::start`] does it.
///
/// As for the command, a `pipeline.toml` in the current folder gives whatever is not set here, inputs included. Stages
/// whose results still hold are not done again.
///
/// ```
/// # use medphrase_api as medphrase;
/// let error = medphrase::run(["records.xml"]).lexicon("terms.obo").set("min_cuont", 5).start().unwrap_err();
/// assert_eq!(error.kind(), medphrase::ErrorKind::Settings);
/// assert_eq!(error.to_string(), "there is no setting `min_cuont`; did you mean `min_count`?");
/// ```
pub fn run<'a>(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Run<'a> {
    let mut request = Request::default();
    let inputs = Vec::from_iter(inputs.into_iter().map(|path| path.as_ref().to_owned()));
    request.flags.inputs = Some(inputs).filter(|inputs| !inputs.is_empty());
    request.into()
}

/// A run that is yet to start.
#[must_use = "a run does nothing until it is started"]
pub struct Run<'a> {
    request: Request,
    /// The first setting that could not be taken.
    fault: Option<Error>,
    watch: Watch<'a>,
}

impl From<Request> for Run<'_> {
    fn from(request: Request) -> Self {
        Self {
            request,
            fault: None,
            watch: Watch::default(),
        }
    }
}

impl<'a> Run<'a> {
    /// Adds a file or a folder of known terms. Without any, they are the records' own headings.
    pub fn lexicon(mut self, path: impl AsRef<Path>) -> Self {
        self.request
            .flags
            .lexicon
            .get_or_insert_default()
            .push(path.as_ref().into());
        self
    }

    /// Names the folder for the results, which is `work` by default.
    pub fn work(mut self, path: impl AsRef<Path>) -> Self {
        self.request.flags.work = Some(path.as_ref().into());
        self
    }

    /// Names the file of settings, in place of `pipeline.toml`.
    pub fn config(mut self, path: impl AsRef<Path>) -> Self {
        self.request.config = Some(path.as_ref().into());
        self
    }

    /// Gives any setting of `pipeline.toml`, as in `set("memory", "4G")` or `set("exclude", ["other.obo"])`.
    pub fn set(mut self, name: &str, value: impl Serialize) -> Self {
        let set = match serde_json::to_value(value) {
            Ok(value) => self
                .request
                .flags
                .set(name, value)
                .map_err(|fault| Error::new(ErrorKind::Settings, fault)),
            Err(fault) => Err(Error::new(ErrorKind::Settings, format!("{name}: {fault}"))),
        };
        self.fault = self.fault.or(set.err());
        self
    }

    /// Has an observer hear of the progress and the warnings. Without one, the run is silent.
    pub fn observer(mut self, observer: &'a dyn Observer) -> Self {
        self.watch.observer = observer;
        self
    }

    /// Ends the run soon after another thread sets this flag, with [`ErrorKind::Stopped`]. It needs panics to unwind,
    /// as they do by default.
    pub fn stop_when(mut self, flag: &'a AtomicBool) -> Self {
        self.watch.stop = Some(flag);
        self
    }

    /// Does the run, and opens its results.
    pub fn start(self) -> Result<Project> {
        let work: Result<PathBuf, _> = self.request.settings().map(|settings| settings.work);
        self.until(Stage::Export)?;
        open(work.map_err(medphrase_pipeline::Error::from)?)
    }

    /// Does the run up to and including a stage. There is an outcome if that is the last.
    #[doc(hidden)]
    pub fn until(self, stage: Stage) -> Result<Option<Outcome>> {
        match self.fault {
            Some(fault) => Err(fault),
            None => self
                .watch
                .over(|observer| Ok(medphrase_pipeline::run(&self.request, stage, observer)?)),
        }
    }
}
