//! Reads the user's files of records and of known terms, with the readers that a run has.
//!
//! What they store goes to a temporary folder, which is removed as soon as its files are mapped.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use medphrase_ingest::{Corpus, Scope, Segment, ingest, ingest_texts};
use medphrase_io::{TextFile, extension_of};
use medphrase_lexicon::{Builder, Lexicon, Reading, is_later_part};
use medphrase_store::{Budget, Fingerprint, IoContext};
use medphrase_text::WordRule;
use medphrase_work::{Observer, Unit, counted, files_of_records, files_of_terms, warn_of_records};
use tempfile::TempDir;

use crate::error::{Error, Result};

/// That is some 200,000 abstracts, and 4 GB of memory.
const MOST_TOKENS: u64 = 50_000_000;
const LEXICON_BYTES: usize = 1 << 30;
/// Beside the thread that parses a file, this many tokenise it.
const EXTRA_THREADS: usize = 2;

/// What a topic is read from.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Files of records, or folders of them.
    pub inputs: Vec<PathBuf>,
    /// More records, each as its text.
    pub texts: Vec<String>,
    /// Files of known terms, or folders of them.
    pub lexicons: Vec<PathBuf>,
    /// How those are read. Its encoding is also that of the records.
    pub reading: Reading,
    /// The work folder of a run to compare with, in place of general MEDLINE.
    pub background: Option<PathBuf>,
}

/// The records, less duplicates, and the file that each segment came from.
pub(crate) struct Records {
    pub corpus: Corpus,
    pub files: Vec<PathBuf>,
}

fn temporary_folder() -> Result<TempDir> {
    Ok(TempDir::new().trying_to("write in", &std::env::temp_dir())?)
}

/// The files, less each that a later one repeats byte for byte.
fn distinct(files: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let mut seen = BTreeSet::new();
    let mut distinct = Vec::new();
    for file in files.into_iter().rev() {
        if seen.insert(Fingerprint::of_file(&file)?) {
            distinct.push(file);
        }
    }
    distinct.reverse();
    Ok(distinct)
}

impl Sources {
    pub(crate) fn read_records(&self, observer: &dyn Observer) -> Result<Records> {
        let mut files = distinct(files_of_records(&self.inputs, &self.lexicons)?)?;
        let sizes = files.iter().filter_map(|file| file.metadata().ok());
        observer.started("read", sizes.map(|file| file.len()).sum(), Unit::Bytes);

        let files_on_disk = files.len();
        files.extend((!self.texts.is_empty()).then(|| "the texts".into()));

        let folder = temporary_folder()?;
        let mut segments = Vec::new();
        let mut tokens = 0;
        for (place, file) in files.iter().enumerate() {
            let stored = folder.path().join(place.to_string());
            let id = Fingerprint::of([place.to_string()]);
            let advance = |bytes| observer.advanced(bytes);
            if place < files_on_disk {
                ingest(self.text_file(file), &stored, id, EXTRA_THREADS, &advance)?;
            } else {
                ingest_texts(&self.texts, file, &stored, id)?;
            }
            let segment = Segment::open(&stored)?;
            let blocks = segment.blocks().iter();
            tokens += blocks.map(|block| u64::from(block.tokens)).sum::<u64>();
            if tokens > MOST_TOKENS {
                return Err(Error::TooMuchText { most: MOST_TOKENS });
            }
            segments.push(segment);
        }

        let read: u64 = segments.iter().map(|file| u64::from(file.records())).sum();
        let corpus = Corpus::new(segments)?;
        let paths = Vec::from_iter(files.iter().map(PathBuf::as_path));
        warn_of_records(&paths, &corpus, corpus.records() < read, observer)?;
        let corpus = corpus.within(Scope {
            drop_duplicates: true,
            ..Scope::default()
        })?;
        if corpus.records() < read {
            let dropped = counted(read - corpus.records(), "record");
            observer.note(&format!(
                "dropped {dropped} as repeated, revised or deleted"
            ));
        }
        Ok(Records { corpus, files })
    }

    /// XML declares its own encoding.
    fn text_file<'a>(&self, path: &'a Path) -> TextFile<'a> {
        let encoding = self
            .reading
            .encoding
            .filter(|_| extension_of(path) != "xml");
        TextFile { path, encoding }
    }

    pub(crate) fn read_lexicon(
        &self,
        rule: &WordRule,
        observer: &dyn Observer,
    ) -> Result<Option<Lexicon>> {
        if self.lexicons.is_empty() {
            return Ok(None);
        }
        let folder = temporary_folder()?;
        let budget = Budget {
            bytes: LEXICON_BYTES,
            folder: folder.path(),
        };
        let builder = Builder::new(rule, budget)?;
        // The later parts of a UMLS table are read with the first.
        for file in files_of_terms(&self.lexicons)? {
            if !is_later_part(&file) {
                let terms = builder.add_known_file(&file, &self.reading)?.terms;
                let name = file.file_name().unwrap_or_default().display();
                observer.note(&format!("{name} has {}", counted(terms, "term")));
            }
        }
        let stored = folder.path().join("lexicon");
        builder.finish(&stored)?;
        Ok(Some(Lexicon::open(&stored)?))
    }
}
