//! The commands and their flags.

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use medphrase_learn::Method;
use medphrase_pipeline::{AnswerFormat, Candidates, Error, Options, Profile, Request, Stage};
use serde::de::DeserializeOwned;

use crate::learning::{Evaluate, Predict, Similar, Train};
use crate::reviewing::{Export, Import, Review};

pub(crate) const METHODS: [&str; 4] = ["huber", "svm", "cs-svm", "bayes"];

/// Mines MEDLINE for the biomedical phrases that a list of known terms still lacks.
#[derive(Parser)]
#[command(name = "medphrase", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Read MEDLINE files, learn from the known terms, and rank the other phrases
    Run(Box<Run>),
    /// Judge the list on a local web page
    Review(Review),
    /// Write sheets for reviewers, or the terms that they accepted
    Export(Box<Export>),
    /// Read reviewers' decisions back from their sheets
    Import(Import),
    /// Show each stage: done or stale and why, its time and its size
    Status {
        #[command(flatten)]
        place: Place,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Download NLM's baseline and update files, or those that DIR still lacks
    Fetch {
        /// Where to keep them; give it to `run` afterwards
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Take only the newest N files
        #[arg(long, value_name = "N")]
        last: Option<std::num::NonZeroUsize>,
        /// The address that holds baseline/ and updatefiles/
        #[arg(long, default_value = medphrase_fetch::NLM)]
        url: String,
    },
    /// Check every stored checksum; the next run rebuilds what is damaged
    Verify {
        #[command(flatten)]
        place: Place,
    },
    /// Print the live records as JSON Lines
    Documents {
        #[command(flatten)]
        place: Place,
    },
    /// Print the statistics of every indexed n-gram, or the candidates' binary features
    Features {
        #[command(flatten)]
        place: Place,
        #[arg(long, value_enum, default_value = "tsv", ignore_case = true)]
        format: FeatureFormat,
    },
    /// Show a phrase's counts, evidence and sentences, or why it is not a candidate
    Explain {
        /// The phrase, in any letter case
        #[arg(required = true)]
        phrase: Vec<String>,
        /// Show every feature with its bin and weight, not just the strongest
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        place: Place,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Rank the other records by their likeness to some PMIDs, or to those with a MeSH heading
    Similar(Similar),
    /// Hide positives among the negatives, and measure how well a learner brings them back
    Evaluate(Evaluate),
    /// Train a classifier on a file in LIBSVM's format
    Train(Train),
    /// Print a classifier's label and score for each row of a file in LIBSVM's format
    Predict(Predict),
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum FeatureFormat {
    /// Phrase, documents and f1 to f11
    Tsv,
    /// Labels and binary features, for other learners
    Libsvm,
}

/// Where the work folder is.
#[derive(Args)]
pub(crate) struct Place {
    /// The work folder [default: ./work]
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// The settings file [default: ./pipeline.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Place {
    pub fn work(self) -> Result<PathBuf, Error> {
        let request = Request { config: self.config, ..Request::default() };
        self.work.map_or_else(|| Ok(request.settings()?.work), Ok)
    }
}

/// A parser for an enum that the settings file spells by these names.
pub(crate) fn named<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &[&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.to_lowercase().into()))
}

#[derive(Args)]
pub(crate) struct Run {
    /// MEDLINE XML or .txt files, plain or gzipped, or folders of them; later files revise earlier ones
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Known terms, a term a line; may be repeated [default: the records' MeSH headings and chemicals]
    #[arg(long, value_name = "FILE")]
    lexicon: Vec<PathBuf>,
    #[command(flatten)]
    place: Place,
    /// Reviewers' decisions; made if absent, and remembered [default: DIR-decisions.tsv beside the work folder]
    #[arg(long, value_name = "FILE")]
    decisions: Option<PathBuf>,
    /// Go on past a damaged input file, and list it in the summary
    #[arg(long)]
    skip_bad_files: bool,
    /// Stop after this stage
    #[arg(long, value_name = "STAGE", default_value = "export", ignore_case = true)]
    #[arg(value_parser = named::<Stage>(&Stage::ALL.map(Stage::name)))]
    pub until: Stage,

    /// The method [default: default]
    #[arg(long, value_parser = named::<Profile>(&["default", "paper"]), ignore_case = true, help_heading = "Method")]
    profile: Option<Profile>,
    /// Which n-grams to rank [default: all; sampled in the paper profile]
    #[arg(long, value_parser = named::<Candidates>(&["all", "sampled"]), ignore_case = true, help_heading = "Method")]
    candidates: Option<Candidates>,
    /// Stop words, in place of the built-in 313
    #[arg(long, value_name = "FILE", help_heading = "Method")]
    stopwords: Option<PathBuf>,
    /// How often a phrase must occur [default: 3]
    #[arg(long, value_name = "N", help_heading = "Method")]
    min_count: Option<u64>,
    /// The most words in a phrase [default: 6]
    #[arg(long, value_name = "N", help_heading = "Method")]
    max_words: Option<usize>,
    /// The learner [default: huber]
    #[arg(long, value_name = "NAME", value_parser = named::<Method>(&METHODS), ignore_case = true, help_heading = "Method")]
    ranker: Option<Method>,
    /// Decides the folds and the samples [default: 0]
    #[arg(long, value_name = "N", help_heading = "Method")]
    seed: Option<u64>,

    /// A shell command that tags a tokenised sentence a line [default: the built-in tagger]
    #[arg(long, value_name = "CMD", help_heading = "Outside tagger")]
    tagger_command: Option<String>,
    /// How it answers: word_TAG, word/TAG, or column:N for a token a line [default: word_TAG]
    #[arg(long, value_name = "FORMAT", help_heading = "Outside tagger")]
    tagger_format: Option<AnswerFormat>,
    /// How long it may go without answering [default: 120]
    #[arg(long, value_name = "SECONDS", help_heading = "Outside tagger")]
    tagger_timeout: Option<u64>,
    /// How many sentences each of its processes gets [default: 5000]
    #[arg(long, value_name = "N", help_heading = "Outside tagger")]
    tagger_batch: Option<usize>,

    /// The memory budget, such as 512M or 8G [default: 2G]
    #[arg(long, value_name = "SIZE", help_heading = "Resources")]
    memory: Option<ByteSize>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Resources")]
    threads: Option<usize>,
}

impl Run {
    pub fn into_request(self) -> Request {
        let mut flags = Options::default();
        flags.inputs = (!self.inputs.is_empty()).then_some(self.inputs);
        flags.lexicon = (!self.lexicon.is_empty()).then_some(self.lexicon);
        flags.work = self.place.work;
        flags.decisions = self.decisions;
        flags.skip_bad_files = self.skip_bad_files.then_some(true);
        flags.profile = self.profile;
        flags.candidates = self.candidates;
        flags.stopwords = self.stopwords;
        flags.min_count = self.min_count;
        flags.max_words = self.max_words;
        flags.ranker = self.ranker;
        flags.seed = self.seed;
        flags.tagger_command = self.tagger_command;
        flags.tagger_format = self.tagger_format;
        flags.tagger_timeout = self.tagger_timeout;
        flags.tagger_batch = self.tagger_batch;
        flags.memory = self.memory;
        flags.threads = self.threads;
        Request { config: self.place.config, flags, ..Request::default() }
    }
}
