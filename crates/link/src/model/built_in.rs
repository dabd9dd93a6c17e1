//! The model that ships with the product, for a lexicon that is too small or too bare to train one.
//!
//! `scripts/train_linker.sh` makes it from MeSH and MEDLINE, both courtesy of the U.S. National Library of Medicine.
//! Half of its lessons see MeSH as a bare list of labels. It holds trees over the columns, and no word or concept.

use std::io;
use std::path::Path;

use medphrase_nearby::{COLUMNS, Knowledge, Purpose};
use medphrase_store::{IoContext, Result};
use serde::{Deserialize, Serialize};

use super::chooser::Chooser;
use super::training::train_choosers;

const MODEL: &[u8] = include_bytes!("../../model/linker.json.zst");
const ZSTD_LEVEL: i32 = 19;

#[derive(Serialize, Deserialize)]
pub(super) struct BuiltIn {
    /// How many columns it was trained on.
    columns: usize,
    pub synonyms: Chooser,
    pub parents: Chooser,
}

impl BuiltIn {
    pub fn load() -> Self {
        let json = zstd::decode_all(MODEL).expect("a test unpacks the built-in model");
        serde_json::from_slice(&json).expect("a test reads the built-in model")
    }
}

/// Trains a model for any lexicon on this one, and writes it as the built-in model is stored.
pub(crate) fn write_built_in(knowledge: &Knowledge, seed: u64, path: &Path) -> Result<()> {
    let trained = train_choosers(knowledge, &[], Purpose::BuiltIn, seed, &|_| {});
    let Some((mut synonyms, mut parents)) = trained.synonyms.zip(trained.parents) else {
        return Err(io::Error::other(
            "the lexicon has too few synonyms or parents",
        ))
        .trying_to("train", path);
    };
    // One judge of each is nearly as good as all, at a third of the size.
    synonyms.judges.truncate(1);
    parents.judges.truncate(1);
    let json = serde_json::to_vec(&BuiltIn {
        columns: COLUMNS,
        synonyms,
        parents,
    })
    .trying_to("write", path)?;
    let packed = zstd::encode_all(json.as_slice(), ZSTD_LEVEL).trying_to("compress", path)?;
    std::fs::write(path, packed).trying_to("write", path)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_built_in_model_was_trained_on_as_many_columns_as_there_are() {
        assert_eq!(super::BuiltIn::load().columns, super::COLUMNS);
    }
}
