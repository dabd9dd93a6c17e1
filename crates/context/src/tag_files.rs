//! The stored tags of a whole corpus. Each block's file numbers its tags in its own way, so this
//! gives the passes one numbering for all of them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use medphrase_store::Result;
use medphrase_tagger::{Coarse, CoarseMap, Tags, UNTAGGED};

/// The stored tags of each block of a corpus.
pub struct TagFiles {
    paths: Vec<Option<PathBuf>>,
    names: Vec<String>,
    coarse: CoarseMap,
}

impl TagFiles {
    /// `paths` has an entry for each block, `None` where nothing needed tagging.
    pub fn open(paths: Vec<Option<PathBuf>>, coarse: CoarseMap) -> Result<Self> {
        let mut names = BTreeSet::new();
        for path in paths.iter().flatten() {
            names.extend(Tags::read_names(path)?);
        }
        Ok(Self {
            paths,
            coarse,
            names: names.into_iter().take(UNTAGGED.into()).collect(),
        })
    }

    /// Every tag in use, in alphabetical order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// For each of a block's tokens, the position of its tag in [`names`](Self::names), or
    /// [`UNTAGGED`].
    pub fn codes(&self, block: usize, tokens: usize) -> Result<Vec<u8>> {
        self.recoded(block, tokens, |name| {
            self.names
                .binary_search(name)
                .map_or(UNTAGGED, |position| position as u8)
        })
    }

    /// For each of a block's tokens, the number of its [`Coarse`] tag, or [`UNTAGGED`].
    pub(crate) fn coarse_codes(&self, block: usize, tokens: usize) -> Result<Vec<u8>> {
        self.recoded(block, tokens, |name| {
            self.coarse.get(name).unwrap_or(Coarse::Other) as u8
        })
    }

    fn recoded(
        &self,
        block: usize,
        tokens: usize,
        recode: impl Fn(&String) -> u8,
    ) -> Result<Vec<u8>> {
        let Some(path) = &self.paths[block] else {
            return Ok(vec![UNTAGGED; tokens]);
        };
        let tags = Tags::read(path)?;
        let mut codes = [UNTAGGED; 1 << u8::BITS];
        codes
            .iter_mut()
            .zip(tags.names())
            .for_each(|(code, name)| *code = recode(name));
        Ok(tags
            .codes()
            .iter()
            .map(|&code| codes[usize::from(code)])
            .collect())
    }
}
