//! Turns XML events into records.

use std::mem::take;

use medphrase_text::BOUNDARY;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::path::{Element, Field};
use crate::record::{Entry, Key, Record};
use crate::{XmlFault, prose};

const DEEPEST: usize = 256;

#[derive(Default)]
pub(super) struct Assembler {
    open: Vec<Element>,
    has_root: bool,
    record: Record,
    key: Option<Key>,
    book_title: String,
    /// The text of the open field.
    text: String,
    /// The `Version` of the open `PMID`.
    version: String,
    /// Where in `text` the last bold stretch ended.
    bold_end: Option<usize>,
}

impl Assembler {
    /// Whether the file may end here.
    pub fn is_complete(&self) -> bool {
        self.has_root && self.open.is_empty()
    }

    /// Takes the next event, and returns the entry that it completes.
    #[inline]
    pub fn take(&mut self, event: &Event) -> Result<Option<Entry>, XmlFault> {
        match event {
            Event::Start(tag) => self.start(tag)?,
            Event::End(_) => return self.end(),
            Event::Empty(tag) => return self.start(tag).and_then(|()| self.end()),
            Event::Text(text) => self.characters(text)?,
            Event::CData(text) => self.characters(text)?,
            Event::GeneralRef(entity) => self.entity(entity)?,
            Event::Decl(_) if !self.open.is_empty() => return Err(XmlFault::SecondDeclaration),
            Event::Eof if self.has_root => return Err(XmlFault::Unclosed),
            Event::Eof => return Err(XmlFault::NoRoot),
            _ => {}
        }
        Ok(None)
    }

    fn start(&mut self, tag: &BytesStart) -> Result<(), XmlFault> {
        let name = tag.name().0;
        let mut element = Element::child(self.open.last().copied(), name)
            .ok_or_else(|| XmlFault::NotMedline(name.into()))?;
        match element {
            Element::Field(Field::Pmid | Field::DeletedPmid) => {
                self.version = attribute(tag, "Version")?.unwrap_or_else(|| "1".into());
            }
            Element::OtherAbstract if attribute(tag, "Language")?.is_some_and(|code| !is_english(&code)) => {
                element = Element::Ignored;
            }
            Element::Bold if self.bold_end.is_some_and(|end| self.text[end..].trim().is_empty()) => {
                self.text.push(BOUNDARY);
            }
            Element::Math => self.text.push(BOUNDARY),
            _ => {}
        }
        if self.open.len() == DEEPEST {
            return Err(XmlFault::TooDeep(DEEPEST));
        }
        self.has_root = true;
        self.open.push(element);
        Ok(())
    }

    fn end(&mut self) -> Result<Option<Entry>, XmlFault> {
        match self.open.pop() {
            Some(Element::Field(field)) => return self.end_field(field),
            Some(Element::Citation) => return self.end_record().map(Some),
            Some(Element::Bold) => self.bold_end = Some(self.text.len()),
            Some(Element::Math) => self.text.push(BOUNDARY),
            _ => {}
        }
        Ok(None)
    }

    #[inline]
    fn characters(&mut self, text: &str) -> Result<(), XmlFault> {
        match self.open.last() {
            Some(element) if element.holds_text() => self.text.push_str(text),
            // A byte order mark may open each of several documents that were joined.
            None | Some(Element::Set) if !text.trim().trim_matches('\u{feff}').is_empty() => {
                return Err(XmlFault::StrayText);
            }
            _ => {}
        }
        Ok(())
    }

    fn entity(&mut self, entity: &BytesRef) -> Result<(), XmlFault> {
        if let Some(character) = entity.resolve_char_ref()? {
            return self.characters(character.encode_utf8(&mut [0; 4]));
        }
        let unknown = || XmlFault::UnknownEntity(entity.chars().take(30).collect());
        self.characters(resolve_xml_entity(entity).ok_or_else(unknown)?)
    }

    fn end_field(&mut self, field: Field) -> Result<Option<Entry>, XmlFault> {
        self.bold_end = None;
        let mut deletion = None;
        match field {
            Field::Pmid => self.key = Some(self.parse_key()?),
            Field::DeletedPmid => deletion = Some(Entry::Deletion(self.parse_key()?)),
            Field::Title => self.record.title.clone_from(&self.text),
            Field::BookTitle => self.book_title.clone_from(&self.text),
            Field::Section => self.record.sections.push(self.text.clone()),
            Field::Date => self.record.year = first_year(&self.text).unwrap_or(self.record.year),
            Field::Annotation(kind) => self.record.annotate(kind, &self.text.replace(BOUNDARY, "")),
        }
        self.text.clear();
        Ok(deletion)
    }

    fn parse_key(&self) -> Result<Key, XmlFault> {
        let bad = |text: &str| XmlFault::BadNumber(text.chars().take(30).collect());
        let version = self.version.trim().parse().ok().filter(|&version| version > 0);
        let version = version.ok_or_else(|| bad(&self.version))?;
        self.text.trim().parse().ok().and_then(|pmid| Key::new(pmid, version)).ok_or_else(|| bad(&self.text))
    }

    fn end_record(&mut self) -> Result<Entry, XmlFault> {
        let key = self.key.take().ok_or(XmlFault::NoPmid)?;
        let mut record = Record { id: key.pmid(), version: key.version(), ..take(&mut self.record) };
        let book_title = take(&mut self.book_title);
        if record.title.is_empty() {
            record.title = book_title;
        }
        prose::clean_title(&mut record.title);
        record.sections.iter_mut().for_each(prose::clean_section);
        Ok(Entry::Record(record))
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, XmlFault> {
    let found = tag.try_get_attribute(name).map_err(quick_xml::Error::from)?;
    Ok(found.map(|attribute| attribute.value.into_owned()))
}

fn is_english(code: &str) -> bool {
    ["eng", "en", ""].iter().any(|english| code.eq_ignore_ascii_case(english))
}

fn first_year(date: &str) -> Option<u16> {
    date.split(|mark: char| !mark.is_ascii_digit()).find(|digits| digits.len() == 4)?.parse().ok()
}
