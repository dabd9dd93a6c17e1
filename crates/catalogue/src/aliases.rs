//! What people may type for a word or a row, other than its key.
//!
//! The index has only keys, in which `orthopaedic` is `orthopedic` and `mice` is `mouse`. A reviewer types what the
//! list shows, so the spellings and abbreviations of the candidates are gathered from the table of evidence.

use hashbrown::HashSet;
use medphrase_features::{Description, Table};
use medphrase_index::Index;
use medphrase_store::{Result, Stored, Writer};
use medphrase_text::{Dictionary, StopWords, WordPart, WordRule, parted_key};
use medphrase_work::Snapshot;
use rayon::prelude::*;

/// Names in alphabetical order, each with the number of what it names. A name may come several times.
pub(crate) struct Names {
    names: Dictionary,
    numbers: Vec<u32>,
}

type Pairs = HashSet<(String, u32)>;

impl Names {
    fn new(pairs: Pairs) -> Self {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        let mut names = Dictionary::default();
        for (name, _) in &pairs {
            names.push(name);
        }
        let numbers = pairs.iter().map(|&(_, number)| number).collect();
        Self { names, numbers }
    }

    fn read(stored: &Stored, section: &str) -> Result<Self> {
        Ok(Self {
            names: Dictionary::from_lines(stored.unpack_text(section)?),
            numbers: stored.unpack(&format!("{section} of"))?,
        })
    }

    fn write(&self, writer: &Writer, section: &str) -> Result<()> {
        writer.pack(section, self.names.lines().as_bytes())?;
        writer.pack(&format!("{section} of"), &self.numbers)
    }

    /// The rest of each name that begins with some text, with its number. The shortest rests come first.
    pub fn beginning<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (&'a str, u32)> {
        let mut first = 0;
        let mut end = self.numbers.len() as u32;
        while first < end {
            let middle = first.midpoint(end);
            if self.names.get(middle) < text {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        let numbers = (first..).zip(&self.numbers[first as usize..]);
        numbers
            .map_while(move |(at, &number)| Some((self.names.get(at).strip_prefix(text)?, number)))
    }

    /// The numbers of the names that hold some text.
    pub fn containing(&self, text: &str) -> Vec<u32> {
        let lines = self.names.lines().as_bytes();
        let mut line = 0;
        let mut counted = 0;
        Vec::from_iter(memchr::memmem::find_iter(lines, text).filter_map(|at| {
            line += memchr::memchr_iter(b'\n', &lines[counted..at]).count();
            counted = at;
            self.numbers.get(line).copied()
        }))
    }
}

/// The other spellings of words, and the abbreviations of rows.
pub struct Aliases {
    /// Each names a word of the index.
    pub(crate) spellings: Names,
    /// Each names a row, and is in [`letters_of`].
    pub(crate) abbreviations: Names,
}

/// The letters and digits of some text, in their plain form.
pub(crate) fn letters_of(text: &str) -> String {
    WordPart::plain_form(text).replace(|mark: char| !mark.is_alphanumeric(), "")
}

/// A key without the marks that join its parts, if it has any: `25ohd` for `25(oh)d`.
pub(crate) fn closed_up(key: &str) -> Option<String> {
    parted_key(key).map(|parted| parted.replace(' ', ""))
}

impl Aliases {
    /// Finds them in a pass over the descriptions of all candidates.
    pub fn gather(index: &Index, table: &Table, snapshot: &Snapshot) -> Result<Self> {
        let rule = &snapshot.word_rule();
        let folds = snapshot.settings.profile.folds_variants();
        let merge = |mut all: [Pairs; 2], more: [Pairs; 2]| {
            for (all, mut more) in all.iter_mut().zip(more) {
                if all.len() < more.len() {
                    std::mem::swap(all, &mut more);
                }
                all.extend(more);
            }
            Ok(all)
        };
        let [mut spellings, abbreviations] = (0..table.row_groups())
            .into_par_iter()
            .map(|group| in_group(index, table, rule, group))
            .try_reduce(Default::default, merge)?;
        // The paper's rule does not fold, so there the folded form is one more spelling of a word.
        let folding = WordRule::folding(StopWords::function_words());
        for word in 0..index.vocabulary() as u32 {
            let key = index.word(word);
            let folded = (!folds).then(|| folding.key_of_word(key));
            let others = folded.into_iter().chain(closed_up(key));
            spellings.extend(
                others
                    .filter(|other| other != key)
                    .map(|other| (other, word)),
            );
        }
        Ok(Self {
            spellings: Names::new(spellings),
            abbreviations: Names::new(abbreviations),
        })
    }

    /// Reads what [`write`](Self::write) stored.
    pub fn read(stored: &Stored) -> Result<Self> {
        Ok(Self {
            spellings: Names::read(stored, "spellings")?,
            abbreviations: Names::read(stored, "abbreviations")?,
        })
    }

    /// Adds them to a catalogue.
    pub fn write(&self, writer: &Writer) -> Result<()> {
        self.spellings.write(writer, "spellings")?;
        self.abbreviations.write(writer, "abbreviations")
    }
}

/// The spellings and the abbreviations of one row group.
fn in_group(index: &Index, table: &Table, rule: &WordRule, group: usize) -> Result<[Pairs; 2]> {
    let candidates = table.candidates(group)?;
    let lines = table.descriptions(group)?;
    let mut tokens = HashSet::new();
    let mut abbreviations = Pairs::new();
    for (candidate, line) in candidates.iter().zip(lines.iter()) {
        let [phrase, variants, abbreviation] = Description::spellings_in(line);
        for spellings in [phrase, variants] {
            tokens.extend(spellings.split(|mark: char| !mark.is_alphanumeric()));
        }
        if !abbreviation.is_empty() {
            abbreviations.insert((letters_of(abbreviation), candidate.row));
        }
    }
    // Most tokens are keys as they stand, and need no folding.
    tokens.retain(|token| !token.is_empty() && index.word_id(token).is_none());
    let spellings = tokens.into_iter().filter_map(|token| {
        let key = rule.key_of_word(token);
        let plain = WordPart::plain_form(token);
        (plain != key).then(|| Some((plain, index.word_id(&key)?)))?
    });
    Ok([spellings.collect(), abbreviations])
}
