//! What the readers find in a file.

use crate::prose;

/// A PMID with its version, in one number that sorts by version first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub u64);

impl Key {
    /// Of a record without a PMID, which nothing revises.
    pub const NONE: Self = Self(0);
    const PMID_BITS: u32 = 47;

    pub fn new(pmid: u64, version: u16) -> Option<Self> {
        (pmid >> Self::PMID_BITS == 0 && version > 0)
            .then_some(Self(u64::from(version) << Self::PMID_BITS | pmid))
    }

    pub fn pmid(self) -> u64 {
        self.0 & ((1 << Self::PMID_BITS) - 1)
    }

    pub fn version(self) -> u16 {
        (self.0 >> Self::PMID_BITS) as u16
    }
}

/// Something that indexers or authors attached to a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Annotation {
    /// A MeSH heading.
    Heading = b'H',
    /// The name of a chemical.
    Chemical = b'C',
    /// An author's keyword.
    Keyword = b'K',
    /// A publication type.
    PublicationType = b'T',
    /// The title of the journal.
    Journal = b'J',
}

#[derive(Debug, Default)]
pub(crate) struct Record {
    /// The PMID, or else the line number.
    pub id: u64,
    /// Zero without a PMID.
    pub version: u16,
    /// Zero if unknown.
    pub year: u16,
    pub title: String,
    pub sections: Vec<String>,
    /// Each annotation as its kind's letter, its text and a tab.
    pub annotations: String,
}

impl Record {
    pub fn annotate(&mut self, kind: Annotation, text: &str) {
        self.annotations.push(kind as u8 as char);
        for (index, word) in text.split_whitespace().enumerate() {
            self.annotations.extend((index > 0).then_some(' '));
            self.annotations.push_str(word);
        }
        self.annotations.push('\t');
    }

    /// Takes the first year that a date holds.
    pub fn date(&mut self, date: &str) {
        let digits = date.split(|mark: char| !mark.is_ascii_digit()).find(|digits| digits.len() == 4);
        self.year = digits.and_then(|digits| digits.parse().ok()).unwrap_or(self.year);
    }

    /// Without what NLM and publishers add to the prose.
    pub fn cleaned(mut self) -> Self {
        prose::clean_title(&mut self.title);
        self.sections.iter_mut().for_each(prose::clean_section);
        self
    }

    /// Roughly the memory that the record takes.
    pub fn size(&self) -> usize {
        let text = self.title.len() + self.sections.iter().map(String::len).sum::<usize>();
        size_of::<Self>() + text + self.annotations.len()
    }
}

pub(crate) enum Entry {
    Record(Record),
    Deletion(Key),
}
