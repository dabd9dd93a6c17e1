//! How a candidate is shown to people. This is stored as a line of text for each row, which
//! the list and the exports read back.

use serde::Serialize;

/// What kind of thing a row is, so that lists can be filtered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// Several words.
    #[default]
    Phrase,
    /// One hyphenated word, such as `beta-blocker`.
    Hyphenated,
    /// Symbols and numbers with no ordinary word, such as `HLA B27`.
    Code,
    /// A single word, such as `interactome` or `25(OH)D`.
    Word,
}

const FORMS: [(Form, &str); 4] = [
    (Form::Phrase, "phrase"),
    (Form::Hyphenated, "hyphenated"),
    (Form::Code, "code"),
    (Form::Word, "word"),
];

impl Form {
    /// How it is written.
    pub fn name(self) -> &'static str {
        FORMS[self as usize].1
    }
}

/// A candidate with all its spellings.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Description {
    /// Its usual spelling.
    pub phrase: String,
    /// Its other spellings, commonest first, less those that differ only in case.
    pub variants: Vec<String>,
    /// The abbreviation that most often follows it.
    pub abbreviation: Option<String>,
    /// The first and last year in which it occurs.
    pub years: Option<[u16; 2]>,
    /// What kind of thing it is.
    pub form: Form,
    /// Whether a known term has the same letters, joined or parted otherwise, as `IL13` has for
    /// `IL-13`.
    pub respells_known: bool,
}

impl Description {
    /// The names of the cells that follow the phrase in a line.
    pub const HEADER: &str = "variants\tabbreviation\tfirst_year\tlast_year\tform\trespells_known";

    /// Appends the phrase and the other cells up to its form, with tabs between them. No cell can hold a tab, a
    /// quote or a `|`. The last cell depends on the lexicon, and is added by [`respelling_cell`](Self::respelling_cell).
    pub(crate) fn write_line(&self, lines: &mut String) {
        let abbreviation = self.abbreviation.as_deref().unwrap_or("");
        let variants = self.variants.join("|");
        lines.extend([&self.phrase, "\t", &variants, "\t", abbreviation, "\t"]);
        let mut digits = itoa::Buffer::new();
        for end in 0..2 {
            lines.extend(self.years.map(|years| digits.format(years[end])));
            lines.push('\t');
        }
        lines.extend([self.form.name(), "\n"]);
    }

    /// The last cell of a line, with the tab before it.
    pub fn respelling_cell(respells_known: bool) -> &'static str {
        if respells_known { "\tyes" } else { "\tno" }
    }

    /// The cells of a line that hold its phrase, its variants and its abbreviation, without a copy.
    pub fn spellings_in(line: &str) -> [&str; 3] {
        let mut cells = line.split('\t');
        std::array::from_fn(|_| cells.next().unwrap_or(""))
    }

    /// Reads a line of the table of evidence.
    pub fn from_line(line: &str) -> Self {
        let mut cells = line.split('\t');
        let [phrase, variants, abbreviation, first, last, form, respells] =
            std::array::from_fn(|_| cells.next().unwrap_or(""));
        Self {
            phrase: phrase.into(),
            respells_known: respells == "yes",
            variants: variants.split_terminator('|').map(String::from).collect(),
            abbreviation: (!abbreviation.is_empty()).then(|| abbreviation.into()),
            years: first.parse().ok().zip(last.parse().ok()).map(Into::into),
            form: FORMS
                .iter()
                .find(|(_, name)| *name == form)
                .map(|&(form, _)| form)
                .unwrap_or_default(),
        }
    }
}
