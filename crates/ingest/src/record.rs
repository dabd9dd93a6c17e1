//! What the reader of each format finds in a file: records, deletions and remarks. These are then built into a segment.

use std::borrow::Cow;

use medphrase_text::BOUNDARY;

use crate::error::Error;
use crate::prose;
use crate::remark::Remark;

/// Four digits within a longer number are taken for a year only if they are in this range.
const PLAUSIBLE_YEARS: std::ops::Range<u16> = 1800..2100;

/// A PMID with its version, in one number that sorts by version first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub u64);

impl Key {
    /// The key of a record without a PMID, which nothing revises.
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
    /// A supplementary MeSH name that is no chemical: a rare disease, a protocol or an organism.
    SupplementaryName = b'S',
    /// The DOI, from its `10.` on.
    Doi = b'D',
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
    /// Empty if unknown.
    pub doi: String,
    /// Each annotation as its kind's letter, its text and a tab.
    pub annotations: String,
}

impl Record {
    pub fn annotate(&mut self, kind: Annotation, text: &str) {
        self.annotations.push(kind as u8 as char);
        let text: Cow<str> = if text.is_ascii() {
            text.into()
        } else {
            text.replace(BOUNDARY, "").into()
        };
        for (index, word) in text.split_whitespace().enumerate() {
            self.annotations.extend((index > 0).then_some(' '));
            self.annotations.push_str(word);
        }
        self.annotations.push('\t');
    }

    /// Takes the first DOI that it is given, bare or in an address such as `https://doi.org/10.1000/x`.
    pub fn set_doi(&mut self, text: &str) {
        let doi = text
            .find("10.")
            .and_then(|start| text[start..].split_whitespace().next());
        if let Some(doi) = doi.filter(|doi| doi.contains('/') && self.doi.is_empty()) {
            self.doi = doi.into();
            self.annotate(Annotation::Doi, doi);
        }
    }

    /// The record without what NLM and publishers add to the prose.
    pub fn cleaned(mut self) -> Self {
        prose::clean_title(&mut self.title);
        self.sections.iter_mut().for_each(prose::clean_section);
        self
    }

    /// The bytes of its title and abstract.
    pub fn text_size(&self) -> usize {
        self.title.len() + self.sections.iter().map(String::len).sum::<usize>()
    }

    /// Roughly the memory that the record takes.
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.text_size() + self.annotations.len()
    }
}

/// What a reader finds.
pub(crate) enum Entry {
    Record(Record),
    Deletion(Key),
    /// What the file calls the record that follows. No segment keeps it.
    Name(String),
    Remark(Remark),
}

/// Takes each entry of a file from its reader.
pub(crate) type Emit<'a> = &'a mut dyn FnMut(Entry) -> Result<(), Error>;

/// The first year in a date such as `1998 Dec-1999 Jan`, `04/03/2021` or `20210304`.
pub(crate) fn year_in(date: &str) -> Option<u16> {
    let year_of = |digits: &str| {
        let number = |range: std::ops::Range<usize>| digits.get(range)?.parse::<u16>().ok();
        let is_plausible = |year: &u16| PLAUSIBLE_YEARS.contains(year);
        let has_month = number(4..6).is_some_and(|month| month <= 12);
        let year_first = number(0..4).filter(|year| is_plausible(year) && has_month);
        match digits.len() {
            4 => number(0..4),
            // `20210304`, or else `04032021`. The second never passes for the first, since no month is 18, 19 or 20.
            8 => year_first.or(number(4..8).filter(is_plausible)),
            // A year and a month, or a date with a time of day.
            6 | 12 | 14 => year_first,
            _ => None,
        }
    };
    date.split(|mark: char| !mark.is_ascii_digit())
        .find_map(year_of)
}
