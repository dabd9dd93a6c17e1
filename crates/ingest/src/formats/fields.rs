//! The named parts of a record, which tables and JSON Lines share.

use medphrase_text::plain_name;

use crate::record::{Key, Record};
use crate::{Annotation, RecordFault};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Pmid,
    Version,
    Title,
    Abstract,
    Year,
    Annotation(Annotation),
}

impl Field {
    pub fn named(name: &str) -> Option<Self> {
        Some(match plain_name(name).as_str() {
            "pmid" | "pubmedid" => Self::Pmid,
            "version" => Self::Version,
            "title" | "articletitle" => Self::Title,
            "abstract" | "abstracttext" | "abstractnote" | "text" => Self::Abstract,
            "year" | "publicationyear" | "pubyear" | "pubdate" | "publicationdate" => Self::Year,
            "journal" | "journalbook" | "sourcetitle" => Self::Annotation(Annotation::Journal),
            "headings" | "mesh" | "meshterms" | "meshheadings" => Self::Annotation(Annotation::Heading),
            "chemicals" => Self::Annotation(Annotation::Chemical),
            "keywords" | "authorkeywords" => Self::Annotation(Annotation::Keyword),
            "publicationtypes" | "publicationtype" => Self::Annotation(Annotation::PublicationType),
            _ => return None,
        })
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Title | Self::Abstract)
    }

    /// The items of a value that may be a list in one string.
    pub fn items(self, value: &str) -> impl Iterator<Item = &str> {
        let is_list = matches!(self, Self::Annotation(kind) if kind != Annotation::Journal);
        value.split(move |mark| is_list && matches!(mark, ';' | '|'))
    }
}

/// A record that is being filled in. Without a PMID, it is known by its line.
pub(super) struct Draft {
    record: Record,
    pmid: Option<u64>,
    version: u16,
}

/// Tools that pass a column through floating point leave `.0` on it.
pub(super) fn whole_number(text: &str) -> Option<u64> {
    text.trim().trim_end_matches(".0").parse().ok()
}

impl Draft {
    pub fn at(line: u64) -> Self {
        Self { record: Record { id: line, ..Record::default() }, pmid: None, version: 1 }
    }

    pub fn add(&mut self, field: Field, value: &str) -> Result<(), RecordFault> {
        let (value, record) = (value.trim(), &mut self.record);
        let invalid = |wanted| RecordFault::Invalid { found: value.into(), wanted };
        match field {
            _ if value.is_empty() => {}
            // What R and pandas write for an empty cell.
            Field::Pmid | Field::Version | Field::Title | Field::Abstract
                if matches!(value, "NA" | "NaN" | "nan") => {}
            Field::Pmid => {
                let pmid = whole_number(value.trim_start_matches("PMID:"))
                    .filter(|&pmid| Key::new(pmid, 1).is_some());
                self.pmid = Some(pmid.ok_or_else(|| invalid("PMID"))?);
            }
            Field::Version => {
                self.version = whole_number(value).and_then(|version| version.try_into().ok()).unwrap_or(1)
            }
            Field::Title => record.title = value.into(),
            Field::Abstract => record.sections.push(value.into()),
            Field::Year => record.date(value),
            Field::Annotation(Annotation::Heading) => {
                // Qualifiers follow a slash, and a star marks a major topic.
                record.annotate(
                    Annotation::Heading,
                    value.split('/').next().unwrap_or(value).trim_matches('*'),
                );
            }
            Field::Annotation(kind) => record.annotate(kind, value),
        }
        Ok(())
    }

    pub fn has_title(&self) -> bool {
        !self.record.title.is_empty()
    }

    pub fn finish(mut self) -> Record {
        if let Some(pmid) = self.pmid {
            (self.record.id, self.record.version) = (pmid, self.version.max(1));
        }
        self.record.cleaned()
    }
}
