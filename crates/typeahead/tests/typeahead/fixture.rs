//! Makes small stored lexicons.

use medphrase_lexicon::{Builder, Concepts, Lexicon, Reading};
use medphrase_store::Budget;
use medphrase_text::{StopWords, WordRule};
use medphrase_typeahead::TypeAhead;

pub fn folding() -> WordRule {
    WordRule::folding(StopWords::function_words())
}

/// The concepts of a vocabulary file with this name and content.
pub fn concepts_of(file: &str, content: &str, rule: &WordRule) -> Concepts {
    let folder = tempfile::tempdir().unwrap();
    let known = folder.path().join(file);
    std::fs::write(&known, content).unwrap();
    let builder = Builder::new(
        rule,
        Budget {
            bytes: 64 << 20,
            folder: folder.path(),
        },
    )
    .unwrap();
    builder.add_known_file(&known, &Reading::default()).unwrap();
    let stored = folder.path().join("lexicon");
    builder.finish(&stored).unwrap();
    Lexicon::open(&stored).unwrap().concepts().unwrap()
}

/// A concept in OBO. Its first name is its label.
pub fn stanza(id: &str, names: &[impl AsRef<str>], parents: &[String]) -> String {
    let mut stanza = format!("[Term]\nid: {id}\nname: {}\n", names[0].as_ref());
    for synonym in &names[1..] {
        stanza += &format!("synonym: \"{}\" EXACT []\n", synonym.as_ref());
    }
    for parent in parents {
        stanza += &format!("is_a: {parent}\n");
    }
    stanza + "\n"
}

pub fn type_ahead_of(file: &str, content: &str) -> TypeAhead {
    TypeAhead::new(concepts_of(file, content, &folding()), folding())
}
