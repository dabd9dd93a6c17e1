//! The commands that put a finished run to work: `annotate`, `score` and `features`.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use medphrase_api::{Encoding, Format};
use medphrase_lexicon::{Reading, read_terms};
use medphrase_pipeline::Error;
use medphrase_store::IoContext;
use medphrase_work::files_of_terms;
use tempfile::NamedTempFile;

use crate::allocator;
use crate::failure::{Failure, UsageError};
use crate::flags::{WorkFlags, enum_parser};
use crate::progress::Progress;

#[derive(Args)]
pub(crate) struct Annotate {
    /// Records in any format that `run` reads, or folders of them [default: -, which is standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    work_flags: WorkFlags,
    /// Mark this many of the list's first rows, beside the known and the accepted terms
    #[arg(long, value_name = "N", default_value = "10000")]
    top: usize,
    /// Give every occurrence of every term, as the run counts them, and not the best that do not overlap
    #[arg(long)]
    overlaps: bool,
    /// What to print
    #[arg(long, default_value = "jsonl", ignore_case = true)]
    #[arg(value_parser = enum_parser::<Format>(&Vec::from_iter(Format::ALL.iter().map(|format| format.name()))))]
    format: Format,
    /// The encoding of records that are not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
}

impl Annotate {
    pub fn execute(mut self, output: &mut impl Write) -> Result<(), Failure> {
        if self.inputs.is_empty() {
            if io::stdin().is_terminal() {
                return Err(UsageError::NothingToAnnotate.into());
            }
            self.inputs.push("-".into());
        }
        allocator::reuse_large_buffers();
        let builder = medphrase_api::open(self.work_flags.folder()?)?.annotator();
        let annotator = builder
            .top(self.top)
            .overlaps(self.overlaps)
            .encoding(self.encoding)
            .build()?;
        // A bar would be drawn among the records.
        let progress = if io::stdout().is_terminal() {
            Progress::shown(false)
        } else {
            Progress::new()
        };
        Ok(annotator.annotate_files(&self.inputs, self.format, output, &progress)?)
    }
}

#[derive(Args)]
pub(crate) struct Score {
    /// Phrases, in any format that --lexicon takes; - is standard input
    #[arg(value_name = "LIST", required = true)]
    lists: Vec<PathBuf>,
    #[command(flatten)]
    work_flags: WorkFlags,
    /// The header of the phrases in a table [default: term, label, name or phrase]
    #[arg(long, value_name = "NAME")]
    term_column: Option<String>,
    /// The encoding of a list that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
}

/// Telling a list's format opens it more than once, which a pipe does not allow.
fn copy_of_stream(path: &Path) -> io::Result<NamedTempFile> {
    let mut copy = tempfile::Builder::new()
        .prefix("stream-")
        .suffix(".txt")
        .tempfile()?;
    match path == Path::new("-") {
        true => io::copy(&mut io::stdin(), &mut copy)?,
        false => io::copy(&mut File::open(path)?, &mut copy)?,
    };
    Ok(copy)
}

impl Score {
    pub fn execute(mut self, output: &mut impl Write) -> Result<(), Failure> {
        let project = medphrase_api::open(self.work_flags.folder()?)?;
        let reading = Reading {
            column: self.term_column,
            encoding: self.encoding,
            ..Reading::default()
        };
        let mut phrases = Vec::new();
        let mut copies = Vec::new();
        for list in self.lists.iter_mut().filter(|list| {
            *list == Path::new("-") || list.exists() && !list.is_file() && !list.is_dir()
        }) {
            let copy = copy_of_stream(list)
                .trying_to("read", list)
                .map_err(Error::from)?;
            *list = copy.path().into();
            copies.push(copy);
        }
        for file in files_of_terms(&self.lists)? {
            for terms in read_terms(&file, &reading).map_err(Error::from)? {
                phrases.extend(
                    terms
                        .map_err(Error::from)?
                        .into_iter()
                        .map(|term| term.text),
                );
            }
        }
        Ok(medphrase_scores::write_scores(
            &project.score(&phrases)?,
            output,
        )?)
    }
}

#[derive(Args)]
pub(crate) struct Features {
    #[command(flatten)]
    work_flags: WorkFlags,
    #[arg(long, value_enum, default_value = "tsv", ignore_case = true)]
    format: FeatureFormat,
    /// Only the N candidates with the best scores, known terms included
    #[arg(long, value_name = "N")]
    top: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum FeatureFormat {
    /// Phrase, documents and f1 to f11
    Tsv,
    /// Labels and binary features, for other learners
    Libsvm,
    /// Phrase, label, fold and every column of evidence, for other learners
    Table,
    /// The names of that table's columns, and what each measures
    Columns,
}

impl Features {
    pub fn execute(self, output: &mut impl Write) -> Result<(), Failure> {
        if self.top.is_some() && self.format != FeatureFormat::Table {
            return Err(UsageError::Inapplicable {
                flag: "--top",
                condition: "--format table",
            }
            .into());
        }
        let work = self.work_flags.folder()?;
        Ok(match self.format {
            FeatureFormat::Tsv => medphrase_pipeline::write_statistics(&work, output),
            FeatureFormat::Libsvm => medphrase_pipeline::write_libsvm(&work, output),
            FeatureFormat::Table => medphrase_scores::write_evidence(&work, self.top, output),
            FeatureFormat::Columns => medphrase_scores::write_columns(&work, output),
        }?)
    }
}
