//! What each stage says of its work. A summary is stored as figures, and prints as one line.

use std::fmt::{self, Display, Formatter};

use medphrase_ingest::Corpus;
pub use medphrase_rank::RankSummary;
use medphrase_work::{Product, Result, Stage, counted, thousands};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The summary of one stage.
pub trait Summary: Serialize + DeserializeOwned + Display {
    /// That stage.
    const STAGE: Stage;

    /// The product of the stage, which made these files.
    fn product(&self, files: Vec<String>) -> Product {
        Product {
            files,
            summary: self.to_string(),
            figures: serde_json::json!(self),
            list: None,
        }
    }
}

impl Summary for RankSummary {
    const STAGE: Stage = Stage::Rank;
}

/// What `ingest` read.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct IngestSummary {
    /// The distinct input files.
    pub files: u64,
    /// Those of them that had no segment yet.
    pub files_parsed: u64,
    /// The records that count.
    pub records: u64,
    /// Those that a later one revised or deleted.
    pub superseded: u64,
    /// Those left out for their year or as retracted.
    pub left_out: u64,
    /// Those whose text a later one repeats.
    pub duplicates: u64,
    /// Whether the duplicates are left out.
    pub duplicates_dropped: bool,
}

impl IngestSummary {
    /// Counts the records of a corpus.
    pub fn of(corpus: &Corpus, files_parsed: usize, duplicates_dropped: bool) -> Result<Self> {
        let segments = corpus.members().iter().map(|member| &member.segment);
        let read: u64 = segments.map(|segment| u64::from(segment.records())).sum();
        let duplicates = if duplicates_dropped {
            corpus.duplicates_dropped()
        } else {
            corpus
                .duplicates()?
                .iter()
                .map(|records| records.len())
                .sum()
        };
        Ok(Self {
            files: corpus.members().len() as u64,
            files_parsed: files_parsed as u64,
            records: corpus.records(),
            superseded: read - corpus.records() - corpus.left_out() - corpus.duplicates_dropped(),
            left_out: corpus.left_out(),
            duplicates,
            duplicates_dropped,
        })
    }
}

impl Summary for IngestSummary {
    const STAGE: Stage = Stage::Ingest;
}

impl Display for IngestSummary {
    fn fmt(&self, line: &mut Formatter) -> fmt::Result {
        write!(
            line,
            "{} from {}",
            counted(self.records, "record"),
            counted(self.files, "file")
        )?;
        if self.superseded > 0 {
            write!(
                line,
                ", and {} revised or deleted",
                thousands(self.superseded)
            )?;
        }
        if self.left_out > 0 {
            write!(
                line,
                "; {} left out for their year or as retracted",
                thousands(self.left_out)
            )?;
        }
        if self.duplicates > 0 {
            let fate = if self.duplicates_dropped {
                "dropped"
            } else {
                "kept"
            };
            write!(line, "; {} {fate}", counted(self.duplicates, "duplicate"))?;
        }
        Ok(())
    }
}

/// What `lexicon` read.
#[derive(Debug, Serialize, Deserialize)]
pub struct LexiconSummary {
    /// What became of the terms.
    #[serde(flatten)]
    pub terms: medphrase_lexicon::Summary,
    /// The files that they came from. With none, they came from the records.
    #[serde(default)]
    pub files: u64,
    /// Whether the word rule admits single words and punctuation, as the paper's does not. It only chooses the line.
    #[serde(skip)]
    pub keeps_every_term: bool,
}

impl Summary for LexiconSummary {
    const STAGE: Stage = Stage::Lexicon;
}

impl Display for LexiconSummary {
    fn fmt(&self, line: &mut Formatter) -> fmt::Result {
        let origin = match self.files {
            0 => "the records' headings and chemicals".into(),
            files => counted(files, "file"),
        };
        let terms = &self.terms;
        write!(line, "{} read from {origin}", counted(terms.read, "term"))?;
        if self.keeps_every_term {
            write!(
                line,
                ", {} of them of one word; {}; {}, {} with a parent",
                thousands(terms.single_words),
                counted(terms.phrases, "distinct phrase"),
                counted(terms.concepts, "concept"),
                thousands(terms.concepts_with_parent),
            )?;
        } else {
            write!(
                line,
                "; dropped {} of one word and {} with punctuation or stop words; {} kept",
                thousands(terms.single_words),
                thousands(terms.inadmissible),
                counted(terms.phrases, "phrase"),
            )?;
        }
        if self.terms.excluded > 0 {
            write!(line, "; {} excluded", counted(self.terms.excluded, "term"))?;
        }
        Ok(())
    }
}

/// What `count` has counted.
#[derive(Debug, Serialize, Deserialize)]
pub struct CountSummary {
    /// The words of the corpus.
    pub words: u64,
    /// The sorted runs that hold their counts.
    pub runs: u64,
    /// How many there were before the small ones were merged.
    pub runs_before_merging: u64,
    /// The tokens that no earlier run had counted.
    pub tokens_counted: u64,
}

impl Summary for CountSummary {
    const STAGE: Stage = Stage::Count;
}

impl Display for CountSummary {
    fn fmt(&self, line: &mut Formatter) -> fmt::Result {
        write!(
            line,
            "{}, in {}",
            counted(self.words, "word"),
            counted(self.runs, "sorted run")
        )
    }
}

/// What `index` kept.
#[derive(Debug, Serialize, Deserialize)]
pub struct IndexSummary {
    /// The words and the n-grams.
    #[serde(flatten)]
    pub totals: medphrase_index::Summary,
    /// How often an n-gram must occur to be kept.
    #[serde(default)]
    pub min_count: u64,
}

impl Summary for IndexSummary {
    const STAGE: Stage = Stage::Index;
}

impl Display for IndexSummary {
    fn fmt(&self, line: &mut Formatter) -> fmt::Result {
        write!(
            line,
            "{} of {} occur at least {}",
            thousands(self.totals.rows),
            counted(self.totals.distinct, "distinct n-gram"),
            counted(self.min_count, "time")
        )
    }
}

/// What `select` chose.
#[derive(Debug, Serialize, Deserialize)]
pub struct SelectSummary {
    /// The rows that are ranked.
    pub candidates: u64,
    /// Those of them that are known terms.
    pub known: u64,
}

impl Summary for SelectSummary {
    const STAGE: Stage = Stage::Select;
}

impl Display for SelectSummary {
    fn fmt(&self, line: &mut Formatter) -> fmt::Result {
        write!(
            line,
            "{}, of which {} are known terms found in the corpus",
            counted(self.candidates, "candidate"),
            thousands(self.known)
        )
    }
}

/// What `tag` did.
#[derive(Debug, Serialize, Deserialize)]
pub struct TagSummary {
    /// The sentences that no earlier run had tagged.
    pub sentences_tagged: u64,
}

impl Summary for TagSummary {
    const STAGE: Stage = Stage::Tag;
}

impl Display for TagSummary {
    fn fmt(&self, line: &mut Formatter) -> fmt::Result {
        write!(
            line,
            "{} tagged",
            counted(self.sentences_tagged, "sentence")
        )
    }
}

/// Repeats the figures of `select` among those of `tag`, where programs written for the first release look for them.
pub fn add_figures_of_select(tag: &mut Value, select: &Value) {
    if let (Some(tag), Some(select)) = (tag.as_object_mut(), select.as_object()) {
        tag.extend(select.clone());
    }
}

/// What `features` gathered.
#[derive(Debug, Serialize, Deserialize)]
pub struct FeaturesSummary {
    /// The columns of the table.
    pub columns: u64,
    /// The candidates that are not shortlisted, and so have only the cheap columns.
    #[serde(default)]
    pub ruled_out: u64,
}

impl Summary for FeaturesSummary {
    const STAGE: Stage = Stage::Features;
}

impl Display for FeaturesSummary {
    fn fmt(&self, line: &mut Formatter) -> fmt::Result {
        write!(line, "{} of evidence", counted(self.columns, "column"))?;
        if self.ruled_out > 0 {
            write!(
                line,
                "; the cheap ones ruled out {}",
                counted(self.ruled_out, "candidate")
            )?;
        }
        Ok(())
    }
}

/// What `discretize` made of the columns.
#[derive(Debug, Serialize, Deserialize)]
pub struct DiscretizeSummary {
    /// The features that the bins stand for.
    pub binary_features: u64,
}

impl Summary for DiscretizeSummary {
    const STAGE: Stage = Stage::Discretize;
}

impl Display for DiscretizeSummary {
    fn fmt(&self, line: &mut Formatter) -> fmt::Result {
        line.write_str(&counted(self.binary_features, "binary feature"))
    }
}

/// What `link` made of the first rows.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LinkSummary(pub medphrase_link::LinkSummary);

impl LinkSummary {
    /// The lengths of the queues, in their usual order.
    pub fn lengths(&self) -> [u64; 3] {
        [self.0.new_concepts, self.0.synonyms, self.0.variants]
    }
}

impl Summary for LinkSummary {
    const STAGE: Stage = Stage::Link;
}

impl Display for LinkSummary {
    fn fmt(&self, line: &mut Formatter) -> fmt::Result {
        let Self(linked) = self;
        if linked.rows == 0 {
            return line.write_str("no rows are linked");
        }
        write!(
            line,
            "{} give {}, {} and {}; ",
            counted(linked.rows, "row"),
            counted(linked.new_concepts, "new concept"),
            counted(linked.synonyms, "synonym"),
            counted(linked.variants, "variant"),
        )?;
        let teaching = &linked.teaching;
        line.write_str(match [teaching.learned_synonyms, teaching.learned_parents] {
            [true, true] => "trained on the lexicon's own synonyms and parents",
            [true, false] => "trained on the lexicon's own synonyms, with the built-in model of parents",
            [false, true] => "trained on the lexicon's own parents, with the built-in model of synonyms",
            [false, false] => "by the built-in model, since the lexicon has too few synonyms and parents to train on",
        })
    }
}

/// What `export` listed.
#[derive(Debug, Serialize, Deserialize)]
pub struct ExportSummary {
    /// The rows of the list.
    pub rows: u64,
    /// The candidates that are left out because reviewers have judged them.
    pub judged: u64,
    /// The score down to which the list is worth reviewing.
    pub cut_off: f64,
    /// The rows that reach it.
    pub rows_above_cut_off: u64,
    /// How many of those are estimated to be good terms.
    #[serde(default)]
    pub good_rows_expected: Option<u64>,
    /// The bad inputs that the run went past.
    #[serde(default)]
    pub files_skipped: u64,
}

impl Summary for ExportSummary {
    const STAGE: Stage = Stage::Export;
}

impl Display for ExportSummary {
    fn fmt(&self, line: &mut Formatter) -> fmt::Result {
        let cut_off = self.cut_off;
        write!(
            line,
            "{} that the lexicon lacks",
            counted(self.rows, "phrase")
        )?;
        if self.judged > 0 {
            write!(
                line,
                ", beside {} that reviewers have judged",
                thousands(self.judged)
            )?;
        }
        match self.rows_above_cut_off {
            0 => write!(line, "; none scores {cut_off}, the suggested cut-off")?,
            1 => write!(
                line,
                "; only the first scores {cut_off}, the suggested cut-off"
            )?,
            rows => write!(
                line,
                "; the first {} score {cut_off} or more, the suggested cut-off",
                thousands(rows)
            )?,
        }
        if self.files_skipped > 0 {
            write!(
                line,
                "; {} skipped",
                counted(self.files_skipped, "input file")
            )?;
        }
        Ok(())
    }
}
