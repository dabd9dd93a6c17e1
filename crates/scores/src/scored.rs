//! What a run says of one of a user's phrases, and the table that `medphrase score` prints.

use std::io::{self, Write};

use medphrase_io::inert_cell;
use serde::Serialize;

/// Whether a phrase is in the list or, if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It is a row of the list.
    Candidate,
    /// The lexicon has it.
    Known,
    /// A reviewer's decision is in force.
    Judged,
    /// It occurs, but less often than the minimum count.
    TooRare,
    /// It does not occur.
    Absent,
    /// It is never counted as a phrase, for a stop word, its punctuation or its length.
    CutByWordRule,
    /// An excluded vocabulary has it.
    Excluded,
    /// It is in none of the sentences from which the run took its candidates.
    NotSampled,
}

impl Status {
    /// How it is written.
    pub fn name(self) -> &'static str {
        match self {
            Self::Candidate => "candidate",
            Self::Known => "known",
            Self::Judged => "judged",
            Self::TooRare => "too rare",
            Self::Absent => "absent",
            Self::CutByWordRule => "cut by a word rule",
            Self::Excluded => "excluded",
            Self::NotSampled => "not sampled",
        }
    }
}

impl Serialize for Status {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// What a run says of a phrase.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scored {
    /// The phrase, as it was given.
    pub phrase: String,
    /// Whether it is in the list or, if not, why.
    pub status: Status,
    /// The share of known terms that it outranks, if the run scored it. A known or judged phrase may have one too.
    pub score: Option<f64>,
    /// How often it occurs. There is no count of what a word rule cuts.
    pub occurrences: Option<i64>,
    /// How many records hold it.
    pub documents: Option<i64>,
    /// Its place in the list.
    pub rank: Option<u32>,
    /// Why it is not in the list, as a clause.
    pub reason: Option<String>,
}

/// Writes a header, and a row for each phrase.
pub fn write_scores(scored: &[Scored], output: &mut impl Write) -> io::Result<()> {
    fn cell(value: Option<impl ToString>) -> String {
        value.map_or(String::new(), |value| value.to_string())
    }
    writeln!(
        output,
        "phrase\tstatus\tscore\toccurrences\tdocuments\trank\treason"
    )?;
    for row in scored {
        let cells = [
            inert_cell(&row.phrase),
            row.status.name().into(),
            cell(row.score.map(|score| format!("{score:.4}"))),
            cell(row.occurrences),
            cell(row.documents),
            cell(row.rank),
            cell(row.reason.as_deref().map(inert_cell)),
        ];
        writeln!(output, "{}", cells.join("\t"))?;
    }
    Ok(())
}
