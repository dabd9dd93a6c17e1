//! Turns what a user asked for into settings, and refuses values that are out of range.

use std::fmt::Display;
use std::ops::RangeBounds;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use medphrase_features::EvidenceGroup;
use medphrase_ingest::Scope;
use medphrase_learn::Method;
use medphrase_lexicon::{Reading, UmlsFilter};
use medphrase_tagger::AnswerFormat;
use medphrase_text::MAX_WORDS;
use serde::{Deserialize, Serialize};

use super::link_rows::LinkRows;
use super::options::Options;
use super::profile::Profile;
use super::resolved::Settings;
use crate::error::SettingsError;

/// The settings file that is read unless another is named.
pub const DEFAULT_FILE: &str = "pipeline.toml";
const DEFAULT_MIN_COUNT: u64 = 3;
const DEFAULT_MAX_WORDS: usize = 6;
const DEFAULT_TAGGER_SECONDS: u64 = 120;
const DEFAULT_TAGGER_BATCH: usize = 5000;
const DEFAULT_MEMORY: ByteSize = ByteSize::gb(2);
const LEAST_MEMORY: ByteSize = ByteSize::mb(64);
/// The least with which a thread can count. A small budget is kept by using fewer threads.
const MEMORY_A_THREAD: u64 = 48 << 20;

/// What a user asked for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Request {
    /// The folder in which it was asked, where relative paths start. Empty for the current one.
    pub folder: PathBuf,
    /// The settings file, if not `pipeline.toml`.
    pub config: Option<PathBuf>,
    /// The flags.
    pub flags: Options,
}

fn within<T: PartialOrd + Display>(
    setting: &'static str,
    value: T,
    range: impl RangeBounds<T>,
    expected: &str,
) -> Result<T, SettingsError> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(SettingsError::Invalid {
        setting,
        value: value.to_string(),
        expected: expected.into(),
    })
}

impl Request {
    /// Reads the settings file, and fills in the profile's defaults.
    pub fn settings(&self) -> Result<Settings, SettingsError> {
        let file = self
            .folder
            .join(self.config.as_deref().unwrap_or(Path::new(DEFAULT_FILE)));
        let stored = if self.config.is_some() || file.exists() {
            Options::read(&file)?
        } else {
            Options::default()
        };
        let tagger_folder = match self.flags.tagger_command {
            Some(_) => Path::new(".").join(&self.folder),
            None => Path::new(".").join(file.parent().unwrap_or(&self.folder)),
        };
        let given = self.flags.clone().anchored(&self.folder).over(stored);

        let profile = given.profile.unwrap_or(Profile::Default);
        let defaults = profile.defaults();
        let ranker = given.ranker.unwrap_or(Method::Huber);
        // The trees and the network minimise the Huber loss, so their scores mix with no other ranker's.
        let with_huber = |count: usize| if ranker == Method::Huber { count } else { 0 };
        // Context is always there: it is all that the paper has, and a ranker needs something.
        let is_wanted = |group: &EvidenceGroup| {
            given
                .evidence
                .as_ref()
                .is_none_or(|wanted| wanted.contains(group))
        };
        let evidence = EvidenceGroup::DEFAULT
            .into_iter()
            .filter(|group| *group == EvidenceGroup::Context || is_wanted(group))
            .collect();
        let memory = given.memory.unwrap_or(DEFAULT_MEMORY);
        let memory = within(
            "memory",
            memory,
            LEAST_MEMORY..,
            "at least 64M; write a unit, as in 512M or 2G",
        )?
        .0;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = within(
            "threads",
            given.threads.unwrap_or_else(cores),
            1..=4096,
            "from 1 to 4096",
        )?;
        let umls = UmlsFilter {
            languages: given.umls_language.unwrap_or_default(),
            sources: given.umls_source.unwrap_or_default(),
            types: given.umls_type.unwrap_or_default(),
            suppressed: given.umls_suppressed.unwrap_or_default(),
        };
        let year = |name, year: Option<u16>, least: u16| {
            year.map(|year| {
                within(
                    name,
                    year,
                    least..=9999,
                    &format!("a year of four digits, from {least}"),
                )
            })
            .transpose()
        };
        let from_year = year("from_year", given.from_year, 1000)?;
        let to_year = year("to_year", given.to_year, from_year.unwrap_or(1000))?;
        let max_words = within(
            "max_words",
            given.max_words.unwrap_or(DEFAULT_MAX_WORDS),
            2..=MAX_WORDS,
            &format!("from 2 to {MAX_WORDS}"),
        )?;
        let min_words = within(
            "min_words",
            given.min_words.unwrap_or(defaults.min_words),
            defaults.min_words..=max_words,
            &format!(
                "from {} to max_words, {max_words}, under the {} profile",
                defaults.min_words,
                profile.name()
            ),
        )?;
        let link_rows = given.link_rows.unwrap_or(LinkRows(defaults.link_rows));
        if profile == Profile::Paper && link_rows != LinkRows(0) {
            return Err(SettingsError::Invalid {
                setting: "link_rows",
                value: link_rows.to_string(),
                expected: "0 under the paper profile, which links no phrases to concepts".into(),
            });
        }
        Ok(Settings {
            inputs: given.inputs.unwrap_or_default(),
            lexicon: given.lexicon.unwrap_or_default(),
            exclude: given.exclude.unwrap_or_default(),
            list_excluded: given.list_excluded.unwrap_or(false),
            reading: Reading {
                column: given.term_column,
                umls,
                encoding: given.encoding,
            },
            scope: Scope {
                skip_retracted: given.skip_retracted.unwrap_or(false),
                from_year,
                to_year,
                drop_duplicates: given.drop_duplicates.unwrap_or(false),
            },
            work: given.work.unwrap_or_else(|| self.folder.join("work")),
            decisions: given.decisions,
            profile,
            candidates: given.candidates.unwrap_or(defaults.candidates),
            skip_bad_files: given.skip_bad_files.unwrap_or(false),
            stopwords: given.stopwords,
            min_count: within(
                "min_count",
                given.min_count.unwrap_or(DEFAULT_MIN_COUNT),
                1..,
                "at least 1",
            )?,
            min_words,
            max_words,
            evidence,
            shortlist: given.shortlist.unwrap_or(true) && profile == Profile::Default,
            trees: within(
                "trees",
                with_huber(given.trees.unwrap_or(defaults.trees)),
                ..=10_000,
                "at most 10,000",
            )?,
            epochs: within(
                "epochs",
                with_huber(given.epochs.unwrap_or(defaults.epochs)),
                ..=1000,
                "at most 1,000",
            )?,
            link_rows: link_rows.0,
            tagger_sentences: within(
                "tagger_sentences",
                given.tagger_sentences.unwrap_or(defaults.tagger_sentences),
                1..=100,
                "from 1 to 100",
            )?,
            bins: within(
                "bins",
                given.bins.unwrap_or(defaults.bins),
                2..=255,
                "from 2 to 255",
            )?,
            ranker,
            positive_weight: given
                .positive_weight
                .map(|weight| {
                    within(
                        "positive_weight",
                        weight,
                        1e-3..=1e9,
                        "from 0.001 to a billion",
                    )
                })
                .transpose()?
                .filter(|_| ranker == Method::CsSvm),
            penalty: within(
                "penalty",
                given.penalty.unwrap_or(defaults.penalty),
                1e-3..=1e9,
                "from 0.001 to a billion",
            )?,
            tagger_command: given
                .tagger_command
                .filter(|command| !command.trim().is_empty()),
            tagger_folder,
            tagger_format: given.tagger_format.unwrap_or(AnswerFormat::Joined('_')),
            tagger_timeout: within(
                "tagger_timeout",
                given.tagger_timeout.unwrap_or(DEFAULT_TAGGER_SECONDS),
                1..=1_000_000,
                "from 1 to a million seconds",
            )?,
            tagger_batch: within(
                "tagger_batch",
                given.tagger_batch.unwrap_or(DEFAULT_TAGGER_BATCH),
                1..,
                "at least 1",
            )?,
            coarse_tags: given.coarse_tags.unwrap_or_default(),
            memory,
            threads: threads.min((memory / MEMORY_A_THREAD) as usize),
            seed: given.seed.unwrap_or(0),
        })
    }
}
