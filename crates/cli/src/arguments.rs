//! The commands and their flags, from which clap makes the parser, the help, the manual and the completions.
//!
//! The doc comments of commands and flags are the help text. `dispatch` carries out the parsed [`Command`].

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use medphrase_pipeline::Stage;

use crate::agreement::ShowAgreement;
use crate::applying::{Annotate, Features, Score};
use crate::flags::{WorkFlags, enum_parser};
use crate::init::Init;
use crate::learning::{Evaluate, Predict, Similar, Train};
use crate::reviewing::{Export, Import, Review};
use crate::run_flags::RunFlags;
use crate::terms::Terms;
use crate::trends::Trends;

const EXAMPLES: &str = "\
Examples:
  medphrase fetch medline --last 2
  medphrase run medline --lexicon MRCONSO.RRF
  medphrase review
  medphrase export --top 500 --output sheet.xlsx
  medphrase terms search-results.ris";

const NOTES: &str = "\
The exit code is 0 for success, 2 for wrong flags or settings, and else 1.
NO_COLOR turns colours off.

MedPhrase is under the MIT licence.
MEDLINE is courtesy of the U.S. National Library of Medicine.
The stop words, by W. John Wilbur's group at NCBI, are in the public domain.
The tagger is trained on two treebanks under CC BY 3.0: GENIA (Tsujii
Laboratory, University of Tokyo) and CRAFT (University of Colorado).";

const RUN_EXAMPLES: &str = "\
Examples:
  medphrase run pubmed-export.txt
  medphrase run medline --lexicon desc2026.xml --from-year 2015 --skip-retracted
  medphrase run medline --lexicon terms.xlsx --term-column 'Preferred label'
  medphrase run medline --lexicon MRCONSO.RRF --umls-type T047 --exclude MRCONSO.RRF";

/// Mines MEDLINE for the biomedical phrases that a list of known terms still lacks.
#[derive(Parser)]
#[command(name = "medphrase", version, after_help = EXAMPLES, after_long_help = format!("{EXAMPLES}\n\n{NOTES}"))]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print only warnings, errors and what was asked for
    #[arg(long, short, global = true, help_heading = "Output")]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write a commented pipeline.toml in this folder
    #[command(after_help = "Example:\n  medphrase init medline --lexicon terms.txt")]
    Init(Init),
    /// Read MEDLINE files, learn from the known terms, and rank the other phrases
    #[command(after_help = RUN_EXAMPLES)]
    Run {
        /// Stop after this stage
        #[arg(
            long,
            value_name = "STAGE",
            default_value = "export",
            ignore_case = true
        )]
        #[arg(value_parser = enum_parser::<Stage>(&Stage::ALL.map(Stage::name)))]
        until: Stage,
        #[command(flatten)]
        run: Box<RunFlags>,
    },
    /// Judge the list on a local web page
    #[command(
        after_help = "Examples:\n  medphrase review --work work\n  medphrase review --opinions 2 --opinions-share 20% --reviewer curator1"
    )]
    Review(Review),
    /// Write sheets for reviewers, or the terms that they accepted
    #[command(
        after_help = "Examples:\n  medphrase export --top 600 --batches 3 --output sheet.xlsx\n  medphrase export --format robot --first-id MY:0000100 --output terms.tsv"
    )]
    Export(Box<Export>),
    /// Read reviewers' decisions back from their sheets
    #[command(
        after_help = "Examples:\n  medphrase import sheet-1.xlsx --reviewer curator1\n  medphrase import sheet-1.xlsx sheet-2.xlsx --opinions 2"
    )]
    Import(Import),
    /// Show how well the reviewers agree, and what they dispute
    #[command(after_help = "Example:\n  medphrase agreement --work work")]
    Agreement(ShowAgreement),
    /// List the terms of a topic, from a search's records alone
    #[command(
        after_help = "Examples:\n  medphrase terms search.ris --report terms.html > terms.tsv\n  medphrase terms search.ris --top 20 --format query"
    )]
    Terms(Terms),
    /// List the terms of a finished run whose share of the records has risen most
    #[command(after_help = "Example:\n  medphrase trends --work work --since 2020")]
    Trends(Trends),
    /// Show each stage: done or stale and why, its time and its size
    Status {
        #[command(flatten)]
        work_flags: WorkFlags,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Download NLM's baseline and update files, or those that DIR still lacks
    #[command(after_help = "Example:\n  medphrase fetch medline --last 2")]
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
        work_flags: WorkFlags,
    },
    /// Record a run in its work folder, and list its tasks for a cluster
    #[command(
        after_help = "Example:\n  medphrase plan medline --lexicon terms.txt --json > plan.json"
    )]
    Plan {
        /// Cut a stage into at most this many tasks, and no more than there are input files
        #[arg(long, value_name = "N", default_value = "32")]
        shares: std::num::NonZeroUsize,
        /// Print JSON, with the tasks that each needs
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        run: Box<RunFlags>,
    },
    /// Do one task of the plan
    #[command(after_help = "Example:\n  medphrase task count-3-of-32 --work work")]
    Task {
        /// The task, as `plan` lists it
        id: String,
        /// How many threads to use [default: as planned, or one for each core]
        #[arg(long, value_name = "N")]
        threads: Option<usize>,
        #[command(flatten)]
        work_flags: WorkFlags,
    },
    /// Print the live records as JSON Lines
    Documents {
        #[command(flatten)]
        work_flags: WorkFlags,
    },
    /// Mark the known terms, the accepted ones and the best candidates in any records
    #[command(
        after_help = "Examples:\n  medphrase annotate search.ris --work work > marked.jsonl\n  cat notes.txt | medphrase annotate --format text"
    )]
    Annotate(Annotate),
    /// Score your own phrases, or say why each has no score
    #[command(after_help = "Example:\n  medphrase score wanted.txt --work work")]
    Score(Score),
    /// Print the statistics of every indexed n-gram, or the evidence on the candidates
    #[command(
        after_help = "Example:\n  medphrase features --format table --top 100000 > evidence.tsv"
    )]
    Features(Features),
    /// Show a phrase's counts, evidence and sentences, or why it is not a candidate
    #[command(after_help = "Example:\n  medphrase explain septic shock")]
    Explain {
        /// The phrase, in any letter case
        #[arg(required = true)]
        phrase: Vec<String>,
        /// Show every feature with its bin and weight, not just the strongest
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        work_flags: WorkFlags,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Rank the other records by their likeness to some PMIDs, or to those with a MeSH heading
    #[command(
        after_help = "Example:\n  medphrase similar --heading 'Myocardial Infarction' --unindexed"
    )]
    Similar(Similar),
    /// Hide positives among the negatives, and measure how well a learner brings them back
    #[command(
        after_help = "Example:\n  medphrase evaluate --documents news.jsonl --top-classes 23 --tracers 50"
    )]
    Evaluate(Evaluate),
    /// Train a classifier on a file in LIBSVM's format
    #[command(
        after_help = "Example:\n  medphrase train rows.txt model.json --learner svm --kernel rbf"
    )]
    Train(Train),
    /// Print a classifier's label and score for each row of a file in LIBSVM's format
    #[command(after_help = "Example:\n  medphrase predict more.txt model.json")]
    Predict(Predict),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  medphrase completions bash > ~/.local/share/bash-completion/completions/medphrase"
    )]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  medphrase man > ~/.local/share/man/man1/medphrase.1")]
    Man,
}

impl Command {
    /// Whether its results go to files, so that stdout has only a summary, which `--quiet` leaves out.
    pub fn prints_only_a_summary(&self) -> bool {
        matches!(
            self,
            Self::Init(_)
                | Self::Run { .. }
                | Self::Task { .. }
                | Self::Fetch { .. }
                | Self::Export(_)
                | Self::Import(_)
        )
    }

    /// Whether it prints records or JSON, which must reach a pipe or a file unchanged.
    pub fn prints_for_programs(&self) -> bool {
        if let Self::Agreement(agreement) = self {
            return agreement.json;
        }
        matches!(
            self,
            Self::Documents { .. }
                | Self::Annotate(_)
                | Self::Explain { json: true, .. }
                | Self::Plan { json: true, .. }
                | Self::Status { json: true, .. }
        )
    }
}
