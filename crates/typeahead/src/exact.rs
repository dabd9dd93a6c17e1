//! Finds the concepts of which the typed text is a whole name, by the lexicon's own keys.

use medphrase_concepts::Concepts;
use medphrase_text::WordRule;

/// The concepts that have `typed` as a name, each with that name, best first. A concept may come several times.
pub(crate) fn exact_names(concepts: &Concepts, rule: &WordRule, typed: &str) -> Vec<(u32, u32)> {
    // A key can depend on the case: `AIDS` keeps its last letter, and `aids` loses it.
    let lower = typed.to_lowercase();
    let mut keys =
        Vec::from([typed, &lower, &typed.to_uppercase()].map(|text| rule.key_of_phrase(text)));
    keys.sort_unstable();
    keys.dedup();
    let mut found = Vec::new();
    for key in &keys {
        for concept in concepts.with_key(key) {
            let name = concepts
                .names(concept)
                .find(|&name| concepts.name_key(name) == key);
            found.extend(name.map(|name| (concept, name)));
        }
    }
    found.sort_by_cached_key(|&(concept, name)| {
        let is_label = concepts.name_is_label(name);
        let text = if is_label {
            concepts.label(concept)
        } else {
            concepts.name_text(name)
        };
        (
            text.to_lowercase() != lower,
            !is_label,
            text != typed,
            concept,
        )
    });
    found
}
