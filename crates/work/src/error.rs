//! The errors of every command that uses a work folder.

use std::path::PathBuf;

use crate::stage::Stage;

const FOR_FEW_RECORDS: &str =
    "`medphrase terms` finds the terms of a few records, and needs no lexicon";

/// The result of a command, or of a part of one.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Store(#[from] medphrase_store::Error),
    #[error(transparent)]
    Source(#[from] medphrase_io::SourceError),
    #[error(transparent)]
    Tagger(#[from] medphrase_tagger::Error),
    #[error(transparent)]
    Classify(#[from] medphrase_classify::Error),
    #[error(transparent)]
    Table(#[from] medphrase_table::Error),
    #[error(transparent)]
    Decisions(#[from] medphrase_decisions::Error),
    #[error(transparent)]
    Lexicon(#[from] medphrase_lexicon::Error),
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot write the output: {0}")]
    Output(#[from] std::io::Error),

    #[error("{} does not exist", .0.display())]
    Missing(PathBuf),
    #[error("{} is not a regular file; a run must be able to read it again, so save it to a file first", .0.display())]
    NotAFile(PathBuf),
    #[error("{} does not match its .md5 file: its MD5 is {found}, not {expected}; delete it, and fetch or copy it again", path.display())]
    WrongDigest {
        path: PathBuf,
        expected: String,
        found: String,
    },
    #[error("{} holds no MD5 digest; download it again, or remove it", .0.display())]
    BadSidecar(PathBuf),
    #[error("{cause}")]
    BadInput {
        path: PathBuf,
        cause: Box<medphrase_ingest::Error>,
    },
    #[error("the text that begins `{start}` is longer than the limit of {} MB; cut it into parts", medphrase_io::LARGEST_RECORD >> 20)]
    TextTooLong { start: String },
    #[error("{} is gone; put it back, or name the file of decisions with `run --decisions`", .0.display())]
    DecisionsGone(PathBuf),
    #[error("{0}")]
    StillBad(String),
    #[error("the name of {} is not UTF-8; rename the file", .0.display())]
    BadName(PathBuf),
    #[error("the folder {} holds no files to read", .0.display())]
    EmptyFolder(PathBuf),
    #[error("{} holds other files, which this run reads; give --work a folder of its own", .0.display())]
    ForeignFolder(PathBuf),
    #[error("{} is not a MedPhrase work folder, and a run would replace or remove its {file}; give --work a new or empty folder", folder.display())]
    Clash { folder: PathBuf, file: String },
    #[error("the decisions were in {}, but its folder is gone; put it back, or name the file with --decisions", .0.display())]
    DecisionsFolderGone(PathBuf),
    #[error("{} is not a MedPhrase work folder; make one with `medphrase run`, or name one with --work", .0.display())]
    NoWorkFolder(PathBuf),
    #[error("another run is using {}; wait for it to end, or give --work another folder", .0.display())]
    Locked(PathBuf),
    #[error("the {stage} stage has not run in {}; run `medphrase run` at least --until {stage}", work.display())]
    NotRun { work: PathBuf, stage: Stage },
    #[error("no run is planned in {}; make a plan with `medphrase plan`", .0.display())]
    NoPlan(PathBuf),
    #[error("since the plan was made, {0}; make a new one with `medphrase plan`")]
    StalePlan(String),
    #[error("this task needs the task `{0}`, which has not run since the plan was made")]
    TooEarly(Stage),

    #[error(
        "there are no candidates: no phrase occurs {min_count} times in the {records} records; \
         give more text, or lower --min-count; {FOR_FEW_RECORDS}"
    )]
    NoCandidates { records: u64, min_count: u64 },
    #[error(
        "too few known terms: {found} of the {phrases} known phrases occur {min_count} times or more in the \
         corpus, and learning needs {needed}; {}; {FOR_FEW_RECORDS}",
        if *from_records { "the records have too few MeSH headings, so give a list with --lexicon" }
        else { "give more terms with --lexicon, more text, or a lower --min-count" }
    )]
    TooFewKnown {
        found: u64,
        phrases: u64,
        min_count: u64,
        needed: u64,
        from_records: bool,
    },
    #[error("all {0} records are left out as retracted, for their year, or for having no year")]
    AllLeftOut(u64),
    #[error("there are no unknown phrases to rank: all {0} candidates are known terms already")]
    NothingUnknown(u64),

    #[error(
        "{place}: `{word:.40}` is not a PMID; list only PMIDs, and name a heading with --heading"
    )]
    NotAnId { place: String, word: String },
    #[error("{} has no line of PMIDs alone; keep only that column", .0.display())]
    NoIds(PathBuf),
    #[error(
        "this list has no queues, since its run linked no rows; run again under the default profile, with --link-rows above 0"
    )]
    NoQueues,
    #[error("none of the records has a year, so there are no trends to find")]
    NoYears,
    #[error(
        "there is nothing to compare: {}",
        if first == last { format!("all the records are from {first}") }
        else { format!("the records are from {first} to {last}, so --since must be from {} to {last}", first + 1) }
    )]
    NoYearsToCompare { first: u16, last: u16 },
    #[error("no record has the MeSH heading `{heading}`{}", nearest.as_ref().map_or(String::new(), |nearest| format!("; did you mean `{nearest}`?")))]
    NoSuchHeading {
        heading: String,
        nearest: Option<String>,
    },
    #[error("no positive is in the corpus: {0}")]
    NoSuchRecords(String),
}

impl Error {
    /// Whether a stored file failed its checksum.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Store(medphrase_store::Error::Damaged { .. }))
    }
}

/// What follows the message of an error that [is damage](Error::is_damage).
pub const REMEDY_FOR_DAMAGE: &str = "; `medphrase verify` and then `medphrase run` will mend it";

/// What is wrong with the flags or the settings file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum SettingsError {
    #[error(transparent)]
    Unreadable(#[from] medphrase_io::SourceError),
    #[error("{}: {}", path.display(), cause.to_string().trim_end())]
    Syntax {
        path: PathBuf,
        cause: Box<toml::de::Error>,
    },
    #[error("{}, line {line}: there is no setting `{key}`; did you mean `{nearest}`?", path.display())]
    UnknownKey {
        path: PathBuf,
        line: usize,
        key: String,
        nearest: String,
    },
    #[error("there is no setting `{key}`; did you mean `{nearest}`?")]
    NoSuchSetting { key: String, nearest: String },
    #[error("{setting} cannot be set so: {cause}")]
    WrongType {
        setting: String,
        cause: serde_json::Error,
    },
    #[error(
        "mentions that overlap cannot be joined into words; choose another --format, or leave out --overlaps"
    )]
    OverlapsInText,
    #[error("{setting} is {value}, but it must be {expected}")]
    Invalid {
        setting: &'static str,
        value: String,
        expected: String,
    },
    #[error("semantic types need MRCONSO.RRF as a lexicon, with MRSTY.RRF in the same folder")]
    NoSemanticTypes,
    #[error(
        "no input: name MEDLINE files or folders after `run`, or set `inputs` in pipeline.toml"
    )]
    NoInput,
    #[error("there is no task `{0}`; `medphrase plan` lists the tasks")]
    NoSuchTask(String),
}
