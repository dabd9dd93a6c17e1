//! The flags that `run` and `plan` share, which become the pipeline's [`Request`].
//!
//! A flag that is not given stays `None`, so that the settings file or the default can supply its value.

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::Args;
use medphrase_learn::Method;
use medphrase_pipeline::{
    AnswerFormat, Candidates, Encoding, LinkRows, Options, Profile, Request, Suppressed,
};

use crate::flags::{METHODS, WorkFlags, enum_parser};

#[derive(Args)]
pub(crate) struct RunFlags {
    /// MEDLINE XML, tagged text, RIS, PubTator, tables, JSON Lines or .txt, plain or gzipped, or folders of them; later files revise earlier ones
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Known terms: a list, a table, UMLS, MeSH or OBO; may be repeated [default: the records' MeSH headings and chemicals]
    #[arg(long, value_name = "FILE")]
    lexicon: Vec<PathBuf>,
    #[command(flatten)]
    work_flags: WorkFlags,
    /// Reviewers' decisions; made if absent, and remembered [default: DIR-decisions.tsv beside the work folder]
    #[arg(long, value_name = "FILE")]
    decisions: Option<PathBuf>,
    /// Go on past a damaged input file, and list it in the summary
    #[arg(long)]
    skip_bad_files: bool,

    /// The encoding of records and terms that are not UTF-8, such as windows-1252; XML declares its own
    #[arg(long, value_name = "LABEL", help_heading = "Records")]
    encoding: Option<Encoding>,
    /// Of records with the same abstract, or the same DOI and title, count only the last
    #[arg(long, help_heading = "Records")]
    drop_duplicates: bool,
    /// Leave out retracted papers
    #[arg(long, help_heading = "Records")]
    skip_retracted: bool,
    /// Keep the records of this year or later
    #[arg(long, value_name = "YEAR", help_heading = "Records")]
    from_year: Option<u16>,
    /// Keep the records of this year or earlier
    #[arg(long, value_name = "YEAR", help_heading = "Records")]
    to_year: Option<u16>,

    /// Terms that are neither learned from nor listed, unless a lexicon has them; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Terms")]
    exclude: Vec<PathBuf>,
    /// List the terms that only an --exclude vocabulary has, with its ids under `elsewhere`
    #[arg(long, help_heading = "Terms")]
    list_excluded: bool,
    /// The header of the terms in a table [default: term, label, name or phrase]
    #[arg(long, value_name = "NAME", help_heading = "Terms")]
    term_column: Option<String>,
    /// The languages of UMLS to read [default: ENG]
    #[arg(
        long,
        value_name = "LAT",
        value_delimiter = ',',
        help_heading = "Terms"
    )]
    umls_language: Vec<String>,
    /// The sources of UMLS to learn from, such as MSH,NCI [default: all]
    #[arg(
        long,
        value_name = "SAB",
        value_delimiter = ',',
        help_heading = "Terms"
    )]
    umls_source: Vec<String>,
    /// A semantic type to learn from, as T047 or by name; may be repeated; needs MRSTY.RRF [default: all]
    #[arg(long, value_name = "TYPE", help_heading = "Terms")]
    umls_type: Vec<String>,
    /// What becomes of the strings that UMLS suppresses [default: exclude]
    #[arg(long, value_name = "FATE", value_parser = enum_parser::<Suppressed>(&["exclude", "keep", "drop"]), ignore_case = true, help_heading = "Terms")]
    umls_suppressed: Option<Suppressed>,

    /// The method [default: default]
    #[arg(long, value_parser = enum_parser::<Profile>(&["default", "paper"]), ignore_case = true, help_heading = "Method")]
    profile: Option<Profile>,
    /// Which n-grams to rank [default: all; sampled in the paper profile]
    #[arg(long, value_parser = enum_parser::<Candidates>(&["all", "sampled"]), ignore_case = true, help_heading = "Method")]
    candidates: Option<Candidates>,
    /// Stop words, in place of the built-in 313
    #[arg(long, value_name = "FILE", help_heading = "Method")]
    stopwords: Option<PathBuf>,
    /// How often a phrase must occur [default: 3]
    #[arg(long, value_name = "N", help_heading = "Method")]
    min_count: Option<u64>,
    /// The fewest words in a candidate [default: 1, or 2 under the paper profile]
    #[arg(long, value_name = "N", help_heading = "Method")]
    min_words: Option<usize>,
    /// The most words in a phrase [default: 6]
    #[arg(long, value_name = "N", help_heading = "Method")]
    max_words: Option<usize>,
    /// The learner [default: huber]
    #[arg(long, value_name = "NAME", value_parser = enum_parser::<Method>(&METHODS), ignore_case = true, help_heading = "Method")]
    ranker: Option<Method>,
    /// Weigh all the evidence on every phrase, even one that the cheap model rules out. It is slower, and ranks no better
    #[arg(long, help_heading = "Method")]
    no_shortlist: bool,
    /// How many rows of the list to link to known concepts [default: 50000, or 0 under the paper profile]
    #[arg(long, value_name = "N|all", help_heading = "Method")]
    link_rows: Option<LinkRows>,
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

fn if_given<T>(values: Vec<T>) -> Option<Vec<T>> {
    (!values.is_empty()).then_some(values)
}

impl RunFlags {
    pub fn into_request(self) -> Request {
        let mut flags = Options::default();
        flags.inputs = if_given(self.inputs);
        flags.lexicon = if_given(self.lexicon);
        flags.exclude = if_given(self.exclude);
        flags.list_excluded = self.list_excluded.then_some(true);
        flags.umls_language = if_given(self.umls_language);
        flags.umls_source = if_given(self.umls_source);
        flags.umls_type = if_given(self.umls_type);
        flags.term_column = self.term_column;
        flags.umls_suppressed = self.umls_suppressed;
        flags.from_year = self.from_year;
        flags.to_year = self.to_year;
        flags.skip_retracted = self.skip_retracted.then_some(true);
        flags.encoding = self.encoding;
        flags.drop_duplicates = self.drop_duplicates.then_some(true);
        flags.work = self.work_flags.work;
        flags.decisions = self.decisions;
        flags.skip_bad_files = self.skip_bad_files.then_some(true);
        flags.profile = self.profile;
        flags.candidates = self.candidates;
        flags.stopwords = self.stopwords;
        flags.min_count = self.min_count;
        flags.min_words = self.min_words;
        flags.max_words = self.max_words;
        flags.ranker = self.ranker;
        flags.shortlist = self.no_shortlist.then_some(false);
        flags.link_rows = self.link_rows;
        flags.seed = self.seed;
        flags.tagger_command = self.tagger_command;
        flags.tagger_format = self.tagger_format;
        flags.tagger_timeout = self.tagger_timeout;
        flags.tagger_batch = self.tagger_batch;
        flags.memory = self.memory;
        flags.threads = self.threads;
        Request {
            config: self.work_flags.config,
            flags,
            ..Request::default()
        }
    }
}
