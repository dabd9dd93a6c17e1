//! The settings of a run once every gap is filled. The manifest stores them as they are here.

use std::path::PathBuf;
use std::time::Duration;

use medphrase_features::EvidenceGroup;
use medphrase_ingest::Scope;
use medphrase_learn::Method;
use medphrase_lexicon::Reading;
use medphrase_tagger::{AnswerFormat, Bridge, CoarseMap};
use serde::{Deserialize, Serialize};

use super::profile::{Candidates, Profile};

/// Every setting of a run. `pipeline.toml` says what each means.
///
/// The fields that are not shown here are for MedPhrase's own crates, and may change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    #[doc(hidden)]
    pub inputs: Vec<PathBuf>,
    #[doc(hidden)]
    pub lexicon: Vec<PathBuf>,
    #[doc(hidden)]
    pub exclude: Vec<PathBuf>,
    #[doc(hidden)]
    #[serde(default)]
    pub list_excluded: bool,
    #[doc(hidden)]
    pub reading: Reading,
    #[doc(hidden)]
    pub scope: Scope,
    /// The work folder.
    pub work: PathBuf,
    /// The file of decisions, unless it is the one beside the work folder.
    #[doc(hidden)]
    pub decisions: Option<PathBuf>,
    #[doc(hidden)]
    pub skip_bad_files: bool,
    #[doc(hidden)]
    pub profile: Profile,
    #[doc(hidden)]
    pub candidates: Candidates,
    #[doc(hidden)]
    pub stopwords: Option<PathBuf>,
    #[doc(hidden)]
    pub min_count: u64,
    #[doc(hidden)]
    #[serde(default = "min_words_of_first_release")]
    pub min_words: usize,
    #[doc(hidden)]
    pub max_words: usize,
    #[doc(hidden)]
    pub evidence: Vec<EvidenceGroup>,
    #[doc(hidden)]
    #[serde(default)]
    pub shortlist: bool,
    #[doc(hidden)]
    pub bins: usize,
    #[doc(hidden)]
    pub ranker: Method,
    #[doc(hidden)]
    pub positive_weight: Option<f64>,
    #[doc(hidden)]
    pub penalty: f64,
    #[doc(hidden)]
    pub trees: usize,
    #[doc(hidden)]
    pub epochs: usize,
    /// How many rows are linked to known concepts. `u64::MAX` stands for all.
    #[doc(hidden)]
    #[serde(default)]
    pub link_rows: u64,
    #[doc(hidden)]
    pub tagger_command: Option<String>,
    #[doc(hidden)]
    pub tagger_folder: PathBuf,
    #[doc(hidden)]
    pub tagger_format: AnswerFormat,
    #[doc(hidden)]
    pub tagger_timeout: u64,
    #[doc(hidden)]
    pub tagger_batch: usize,
    #[doc(hidden)]
    pub tagger_sentences: usize,
    #[doc(hidden)]
    pub coarse_tags: CoarseMap,
    /// The budget of anonymous memory, in bytes.
    pub memory: u64,
    #[doc(hidden)]
    pub threads: usize,
    #[doc(hidden)]
    pub seed: u64,
}

fn min_words_of_first_release() -> usize {
    2
}

impl Settings {
    /// A pool with the number of threads that is set.
    #[doc(hidden)]
    pub fn thread_pool(&self) -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .build()
    }

    /// The outside tagger, if one is set.
    #[doc(hidden)]
    pub fn bridge(&self) -> Option<Bridge> {
        Some(Bridge {
            command: self.tagger_command.clone()?,
            folder: self.tagger_folder.clone(),
            format: self.tagger_format,
            timeout: Duration::from_secs(self.tagger_timeout),
            batch_size: self.tagger_batch,
        })
    }
}
