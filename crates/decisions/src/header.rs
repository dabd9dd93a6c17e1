//! The headers of the file of decisions. Each is the one before with more columns at its end.
//!
//! A file begins with the shortest. A longer one is added above the first line that needs its columns, since the
//! lines above can never be rewritten.

/// `minted_id` is not last, so that an id which a crash cut short can be told by the missing cells after it.
pub(crate) const COLUMNS: [&str; 12] = [
    "phrase",
    "decision",
    "synonym_of",
    "reviewer",
    "time",
    "note",
    "minted_id",
    "concept",
    "parents",
    "label",
    "opinions_share",
    "opinions",
];

/// How many of them each header has: the first release's, that for placements and ids, and that for votes.
pub(crate) const WIDTHS: [usize; 3] = [6, 10, COLUMNS.len()];
pub(crate) const SHORT_WIDTH: usize = WIDTHS[0];

/// The shortest header.
pub(crate) const HEADER: &str = "phrase\tdecision\tsynonym_of\treviewer\ttime\tnote";

pub(crate) fn header_of(width: usize) -> String {
    COLUMNS[..width].join("\t")
}

/// Whether some bytes are the start of a header, and not a whole one of any length.
pub(crate) fn is_torn_header(line: &[u8]) -> bool {
    header_of(COLUMNS.len()).as_bytes().starts_with(line)
        && WIDTHS
            .iter()
            .all(|&width| header_of(width).len() != line.len())
}
