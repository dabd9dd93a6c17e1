//! The verdicts, with their names in the file and the short forms that people type into sheets.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a reviewer says of a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It is a good term.
    Accept,
    /// It is a fragment, or no phrase at all.
    Malformed,
    /// It is well formed, but not wanted.
    #[serde(rename = "out of scope")]
    OutOfScope,
    /// It is another name for a known term.
    Synonym,
    /// The phrase's latest decision is withdrawn.
    Undo,
    /// The reviewer cannot tell, and sets it aside. This is no vote.
    Unsure,
}

impl Verdict {
    /// The verdicts that judge a phrase, which is all but [`Undo`](Self::Undo) and [`Unsure`](Self::Unsure).
    pub const JUDGEMENTS: [Self; 4] = [
        Self::Accept,
        Self::Malformed,
        Self::OutOfScope,
        Self::Synonym,
    ];

    /// Every verdict that a line of the file may have.
    pub(crate) const ALL: [Self; 6] = [
        Self::Accept,
        Self::Malformed,
        Self::OutOfScope,
        Self::Synonym,
        Self::Undo,
        Self::Unsure,
    ];

    /// How it is written.
    pub fn name(self) -> &'static str {
        [
            "accept",
            "malformed",
            "out of scope",
            "synonym",
            "undo",
            "unsure",
        ][self as usize]
    }

    /// Reads a cell as people fill it in. A synonym may go on to name its term, which is returned too.
    pub(crate) fn parse(cell: &str) -> Result<(Self, &str), String> {
        let (first, rest) = cell.split_once([' ', ':', '=']).unwrap_or((cell, ""));
        if first.eq_ignore_ascii_case("synonym") {
            let rest = rest.trim_start_matches([' ', ':', '=']);
            let (of, term) = rest.split_once([' ', ':']).unwrap_or((rest, ""));
            return Ok((
                Self::Synonym,
                if of.eq_ignore_ascii_case("of") {
                    term
                } else {
                    rest
                }
                .trim(),
            ));
        }
        let letters: String = cell
            .chars()
            .filter(|letter| letter.is_alphanumeric() || *letter == '?')
            .collect();
        let verdict = match letters.to_lowercase().as_str() {
            "accept" | "accepted" | "a" | "yes" | "y" | "ok" | "true" => Self::Accept,
            "malformed" | "m" => Self::Malformed,
            "outofscope" | "oos" | "o" => Self::OutOfScope,
            "synonymof" | "syn" | "s" => Self::Synonym,
            "undo" => Self::Undo,
            "unsure" | "notsure" => Self::Unsure,
            "no" | "n" | "reject" | "rejected" | "false" => {
                return Err(format!(
                    "`{cell}` may mean `malformed` or `out of scope`; write which"
                ));
            }
            _ => {
                return Err(format!(
                    "`{cell:.40}` is not `accept`, `malformed`, `out of scope`, `synonym` or `unsure`"
                ));
            }
        };
        Ok((verdict, ""))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
