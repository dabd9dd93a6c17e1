//! Settings as users give them, in flags or in a file, where any may be left out.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use medphrase_features::EvidenceGroup;
use medphrase_io::{Encoding, Lines};
use medphrase_learn::Method;
use medphrase_lexicon::Suppressed;
use medphrase_tagger::{AnswerFormat, CoarseMap};
use medphrase_text::nearest;
use serde::{Deserialize, Deserializer, Serialize};

use super::link_rows::LinkRows;
use super::profile::{Candidates, Profile};
use crate::error::SettingsError;

macro_rules! options {
    ($($(#[$attribute:meta])* $name:ident: $type:ty,)*) => {
        /// One layer of settings. `pipeline.toml` says what each means.
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        #[serde(default)]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub struct Options {
            $($(#[$attribute])* #[serde(skip_serializing_if = "Option::is_none")] pub $name: Option<$type>,)*
        }

        impl Options {
            const KEYS: &[&str] = &[$(stringify!($name)),*];

            /// These options, and `below`'s where these are silent.
            pub(super) fn over(self, below: Self) -> Self {
                Self { $($name: self.$name.or(below.$name),)* }
            }
        }
    };
}

options! {
    #[serde(deserialize_with = "one_or_many")]
    inputs: Vec<PathBuf>,
    #[serde(deserialize_with = "one_or_many")]
    lexicon: Vec<PathBuf>,
    #[serde(deserialize_with = "one_or_many")]
    exclude: Vec<PathBuf>,
    list_excluded: bool,
    term_column: String,
    #[serde(deserialize_with = "one_or_many")]
    umls_language: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    umls_source: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    umls_type: Vec<String>,
    umls_suppressed: Suppressed,
    encoding: Encoding,
    drop_duplicates: bool,
    skip_retracted: bool,
    from_year: u16,
    to_year: u16,
    work: PathBuf,
    decisions: PathBuf,
    skip_bad_files: bool,
    profile: Profile,
    candidates: Candidates,
    stopwords: PathBuf,
    min_count: u64,
    min_words: usize,
    max_words: usize,
    evidence: Vec<EvidenceGroup>,
    shortlist: bool,
    bins: usize,
    ranker: Method,
    positive_weight: f64,
    penalty: f64,
    trees: usize,
    epochs: usize,
    link_rows: LinkRows,
    tagger_command: String,
    tagger_format: AnswerFormat,
    tagger_timeout: u64,
    tagger_batch: usize,
    tagger_sentences: usize,
    memory: ByteSize,
    threads: usize,
    seed: u64,
    coarse_tags: CoarseMap,
}

fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<Vec<T>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Items<T> {
        One(T),
        Many(Vec<T>),
    }
    Ok(Some(match Items::deserialize(deserializer)? {
        Items::One(item) => vec![item],
        Items::Many(items) => items,
    }))
}

impl Options {
    /// Reads a settings file. Its relative paths start at its own folder.
    pub(super) fn read(path: &Path) -> Result<Self, SettingsError> {
        let mut lines = Lines::open(path)?;
        let mut text = String::new();
        while let Some((_, line)) = lines.next_line()? {
            text.extend([line, "\n"]);
        }
        let syntax = |cause| SettingsError::Syntax {
            path: path.to_owned(),
            cause: Box::new(cause),
        };
        let table = toml::de::DeTable::parse(&text).map_err(syntax)?;
        if let Some(key) = table
            .get_ref()
            .keys()
            .find(|key| !Self::KEYS.contains(&key.get_ref().as_ref()))
        {
            return Err(SettingsError::UnknownKey {
                path: path.to_owned(),
                line: 1 + text[..key.span().start].matches('\n').count(),
                key: key.get_ref().to_string(),
                nearest: nearest(key.get_ref(), Self::KEYS.iter().copied())
                    .unwrap_or_default()
                    .into(),
            });
        }
        let options: Self = toml::from_str(&text).map_err(syntax)?;
        Ok(options.anchored(path.parent().unwrap_or(Path::new(""))))
    }

    /// Sets one option by its name in `pipeline.toml`. A null leaves it as it is.
    #[doc(hidden)]
    pub fn set(&mut self, key: &str, value: serde_json::Value) -> Result<(), SettingsError> {
        if !Self::KEYS.contains(&key) {
            let nearest = nearest(key, Self::KEYS.iter().copied())
                .unwrap_or_default()
                .into();
            return Err(SettingsError::NoSuchSetting {
                key: key.into(),
                nearest,
            });
        }
        if !value.is_null() {
            let one = serde_json::from_value::<Self>(serde_json::json!({key: value}));
            *self = one
                .map_err(|cause| SettingsError::WrongType {
                    setting: key.into(),
                    cause,
                })?
                .over(self.clone());
        }
        Ok(())
    }

    /// Makes relative paths start at `folder`.
    pub(super) fn anchored(mut self, folder: &Path) -> Self {
        let lists = self
            .inputs
            .iter_mut()
            .chain(&mut self.lexicon)
            .chain(&mut self.exclude)
            .flatten();
        for path in lists
            .chain(&mut self.work)
            .chain(&mut self.decisions)
            .chain(&mut self.stopwords)
        {
            *path = folder.join(&path);
        }
        self
    }
}
