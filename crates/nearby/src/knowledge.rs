//! All that the linker compares a phrase with: the vocabulary, and how the corpus uses it. It is built once a run.

use fearless_simd::{Level, dispatch};
use medphrase_index::Index;
use medphrase_lexicon::Concepts;
use medphrase_store::{Result, Scratch, Share};
use medphrase_vectors::{Vector, similarity};

use crate::lists::NONE;
use crate::subjects::{Sources, Subjects};
use crate::usage::{Observed, Profiles, Usages};
use crate::vocabulary::{Vocabulary, Wording, Words};

/// A word's vector is compared with those of this many known names of one word, the commonest.
const MOST_VECTORS: usize = 20_000;

/// The vocabulary, and how the corpus uses its names and the rows that will be asked about.
///
/// Each such name or row is a *usage*, and is known here by its number among those.
pub struct Knowledge<'a> {
    pub(crate) index: &'a Index,
    pub(crate) vocabulary: Vocabulary<'a>,
    pub(crate) usages: Usages,
    pub(crate) observed: Observed,
    pub(crate) profiles: Profiles,
    /// By usage.
    wordings: Scratch<Wording>,
    /// The known names of one word that have vectors, and those vectors.
    single_words: (Vec<u32>, Vec<Vector>),
}

impl<'a> Knowledge<'a> {
    /// Indexes the concepts, and reads whatever the scan has not yet read of the corpus.
    pub fn new(subjects: Subjects<'a>) -> Result<Self> {
        subjects.scan(Share::WHOLE)?;
        let sources = subjects.sources;
        let budget = sources.budget_of_array();
        let observed = Observed::gather(subjects.pass_inputs(), &sources.slices(), budget)?;
        let Subjects {
            names,
            mut spellings,
            usages,
            ..
        } = subjects;
        let Sources {
            records, concepts, ..
        } = sources;
        let index = sources.scan.index;
        let in_names = spellings.dictionary().len() as u32;
        let mut wordings = Scratch::<Wording>::zeroed(usages.len() as usize, budget)?;
        for (usage, wording) in (0..).zip(wordings.iter_mut()) {
            *wording = Wording::of(&index.key(usages.row(usage)), &mut spellings);
        }
        let words = Words::new(
            spellings.into_dictionary(),
            in_names,
            (index, records),
            sources.vectors,
            budget,
        )?;
        let vocabulary = Vocabulary::new(concepts, words, names, budget)?;

        let with_vector = |name: u32| match *vocabulary.names.get(name).wording.words() {
            [word] => Some((name, *vocabulary.words.vector(word)?)),
            _ => None,
        };
        let used_names = (0..usages.known()).flat_map(|usage| usages.names(usage));
        let single_words = used_names
            .filter_map(with_vector)
            .take(MOST_VECTORS)
            .unzip();
        Ok(Self {
            profiles: Profiles::new(&usages, &observed, index, budget)?,
            index,
            vocabulary,
            usages,
            observed,
            wordings,
            single_words,
        })
    }

    /// The lexicon's concepts.
    pub fn concepts(&self) -> &'a Concepts {
        self.vocabulary.concepts
    }

    /// The usage that a row of the index is, if it is a known name or was among the sources.
    pub fn usage_of(&self, row: u32) -> Option<u32> {
        self.usages.of_row(row)
    }

    /// The row that a usage is.
    pub fn row_of(&self, usage: u32) -> u32 {
        self.usages.row(usage)
    }

    pub(crate) fn wording(&self, usage: u32) -> &Wording {
        &self.wordings[usage as usize]
    }

    /// How many records hold a usage.
    pub fn documents(&self, usage: u32) -> u32 {
        if usage == NONE {
            0
        } else {
            self.observed.documents(usage)
        }
    }

    /// The known names of one word whose vectors have at least some cosine with this one, each after that cosine.
    pub(crate) fn words_near(&self, vector: &Vector, least: f32) -> Vec<(f32, u32)> {
        let (names, vectors) = &self.single_words;
        let mut near = Vec::new();
        dispatch!(Level::new(), _ => for (&name, other) in names.iter().zip(vectors) {
            let cosine = similarity(vector, other);
            if cosine >= least {
                near.push((cosine, name));
            }
        });
        near
    }
}
