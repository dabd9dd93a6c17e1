//! Folds the spellings of a word into one key. The folding rule calls this once for each distinct token.
//!
//! A word goes through three steps, in this order:
//!
//! | Step | `Tumours` | `Œdèmes` | `NFκB` |
//! |---|---|---|---|
//! | Lower case, without accents, and with Greek letters spelled out | `tumours` | `oedemes` | `nfkappab` |
//! | The singular | `tumour` | `oedeme` | `nfkappab` |
//! | The American spelling | `tumor` | `edeme` | `nfkappab` |
//!
//! A key need not be a word. It must only be shared by a word's spellings, and seldom by two words. So it does no harm
//! that a rule also changes words that it was not meant for, as long as it changes all their spellings alike:
//!
//! ```
//! # use medphrase_text::{StopWords, WordRule};
//! # let rule = WordRule::folding(StopWords::function_words());
//! assert_eq!(rule.key_of_word("Tumours"), "tumor");
//! assert_eq!(rule.key_of_word("Œdèmes"), "edeme");
//! assert_eq!(rule.key_of_word("NFκB"), "nfkappab");
//! assert_eq!(rule.key_of_word("calories"), "calory");
//! assert_eq!(rule.key_of_word("calorie"), "calory");
//! ```
//!
//! Most new rules are a pair in one of the tables below. Two shortcuts rest on those tables, and tests check both:
//! [`may_hold_british_part`] and [`initials_of_key`]. Keys are stored in work folders, so a change here belongs to a
//! new [`Edition`].

use unicode_normalization::UnicodeNormalization;

use super::edition::Edition;
use super::keys::ACRONYM_S;
use super::{classical, look_alikes};
use crate::scan::is_combining_mark;

/// A word of fewer bytes keeps its last `s`. Such words are mostly symbols, like `gas` and `Ras`, which differ from
/// others in just the letters that the rules would change.
const SHORTEST_PLURAL: usize = 4;
/// A word of fewer bytes is not respelt, so `four` does not become `for`.
const SHORTEST_BRITISH: usize = 5;
/// A word of fewer bytes is not tried against [`LONG_PLURAL_ENDINGS`], so `noses` and `abuses` lose only their `s`.
const SHORTEST_LONG_PLURAL: usize = 7;

/// A longer word in capitals is taken for an ordinary one, as in a heading.
const LONGEST_ACRONYM: usize = 5;

/// The names of the letters from `α` to `ω`, in Unicode's order, which has the final sigma before the ordinary one.
#[rustfmt::skip]
pub(super) const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu",
    "xi", "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
];

/// Irregular plurals that must be the whole word, since `men` also ends `specimen`. Each has its singular.
#[rustfmt::skip]
const IRREGULAR_WORDS: [(&str, &str); 12] = [
    ("men", "man"), ("mice", "mouse"), ("lice", "louse"), ("feet", "foot"), ("teeth", "tooth"), ("loci", "locus"),
    ("foci", "focus"), ("sera", "serum"), ("ova", "ovum"), ("testes", "testis"), ("gases", "gas"), ("calves", "calf"),
];

/// Endings of plurals, each with that of its singular. The first that fits applies, so an exception must stand above
/// the rule that it is an exception to. A word that fits none loses its last `s`, if it has one.
#[rustfmt::skip]
pub(super) const PLURAL_ENDINGS: [(&str, &str); 40] = [
    // Irregular plurals that also end compounds, as in `mycobacteria`.
    ("women", "woman"), ("children", "child"), ("bacteria", "bacterium"), ("criteria", "criterion"),
    ("phenomena", "phenomenon"), ("chondria", "chondrion"), ("ganglia", "ganglion"), ("zoa", "zoon"),
    ("nuclei", "nucleus"), ("stimuli", "stimulus"), ("calculi", "calculus"), ("emboli", "embolus"),
    ("thrombi", "thrombus"), ("bacilli", "bacillus"), ("cocci", "coccus"), ("fungi", "fungus"),
    ("indices", "index"), ("cortices", "cortex"), ("matrices", "matrix"), ("leaves", "leaf"),
    // Exceptions to the later rules: `headaches` keeps its `e`, and `virus` and `basis` are singular already.
    ("daches", "dache"), ("niches", "niche"), ("doses", "dose"), ("poses", "pose"), ("auses", "ause"),
    ("ouses", "ouse"), ("ss", "ss"), ("us", "us"), ("is", "is"),
    // Regular endings. `ie` becomes `y` so that `calorie` meets `calories`.
    ("stases", "stasis"), ("theses", "thesis"), ("yses", "ysis"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"),
    ("shes", "sh"), ("ies", "y"), ("ie", "y"), ("oes", "o"), ("ae", "a"),
];

/// Endings that are tried next, on long words only, as in `stenoses` and `viruses`.
pub(super) const LONG_PLURAL_ENDINGS: [(&str, &str); 2] = [("oses", "osis"), ("uses", "us")];

/// British spellings anywhere within a word, each with the American one. All that fit apply, in this order.
#[rustfmt::skip]
pub(super) const BRITISH_PARTS: [(&str, &str); 10] = [
    ("ae", "e"), ("oe", "e"), ("sulph", "sulf"), ("leuc", "leuk"), ("isation", "ization"), ("our", "or"),
    ("ageing", "aging"), ("aluminium", "aluminum"), ("centre", "center"), ("fibre", "fiber"),
];

/// British spellings at the end of a word, each with the American one. The first that fits applies.
#[rustfmt::skip]
pub(super) const BRITISH_ENDINGS: [(&str, &str); 16] = [
    ("ised", "ized"), ("ising", "izing"), ("iser", "izer"), ("ise", "ize"), ("ysed", "yzed"), ("yser", "yzer"),
    ("yse", "yze"), ("itre", "iter"), ("etre", "eter"), ("logue", "log"), ("gramme", "gram"), ("fence", "fense"),
    ("elling", "eling"), ("elled", "eled"), ("nalling", "naling"), ("mould", "mold"),
];

/// The key of a word, which is one token.
pub(super) fn fold(word: &str, edition: Edition) -> String {
    let is_latest = edition >= Edition::Second;
    let word = if is_latest {
        look_alikes::as_meant(word)
    } else {
        word.into()
    };
    let mut key = if word.is_ascii() {
        word.to_ascii_lowercase()
    } else {
        transliterate(&word)
    };
    if let Some((_, singular)) = IRREGULAR_WORDS.iter().find(|(plural, _)| *plural == key) {
        return (*singular).into();
    }
    // The small `s` of `MRIs` and `AEs` is surely a plural's, whatever comes before it.
    if is_latest
        && let Some(acronym) = word
            .strip_suffix('s')
            .filter(|rest| ends_in_two_capitals(rest))
    {
        return fold(acronym, edition);
    }
    if key.len() >= SHORTEST_PLURAL {
        let length = key.len();
        if is_latest {
            make_singular_in_any_language(&mut key);
        } else {
            make_singular(&mut key);
        }
        // `SARS` is no plural of `SAR`, whereas `NSAIDs` is one of `NSAID`.
        if is_latest && key.len() + 1 == length && is_acronym_in_s(&word) {
            key.push(ACRONYM_S);
            return key;
        }
    }
    if key.len() >= SHORTEST_BRITISH {
        make_american(&mut key);
    }
    // This one is too short for the tables of British spellings.
    if key == "grey" { "gray".into() } else { key }
}

/// The letters with which a word's key may begin, if the word begins with this ASCII letter or digit.
/// [`FamilySieve`](crate::FamilySieve) relies on it.
pub(super) fn initials_of_key(first: u8) -> [u8; 2] {
    match first.to_ascii_lowercase() {
        // `aetiology` and `oedema` lose their first letter. No other rule changes it.
        letter @ (b'a' | b'o') => [letter, b'e'],
        letter => [letter; 2],
    }
}

/// A word in lower case and without accents, with its Greek letters and ligatures spelled out. Compatibility forms
/// become plain ones, so `CO₂` gives `co2`.
pub(super) fn transliterate(word: &str) -> String {
    let mut key = String::new();
    for letter in word
        .nfkd()
        .filter(|&letter| !is_combining_mark(letter))
        .flat_map(char::to_lowercase)
    {
        match letter {
            'α'..='ω' => key.push_str(GREEK[letter as usize - 'α' as usize]),
            'ß' => key.push_str("ss"),
            'æ' => key.push_str("ae"),
            'œ' => key.push_str("oe"),
            'ø' => key.push('o'),
            'ł' => key.push('l'),
            // A few letters decompose with a space, which no key may hold.
            ' ' => {}
            _ => key.push(letter),
        }
    }
    if key.is_empty() { word.into() } else { key }
}

/// Applies the first of these replacements whose ending the key has, and returns whether there was one.
fn replace_ending(key: &mut String, endings: &[(&str, &str)]) -> bool {
    // Comparing the last byte first rules out most endings cheaply.
    let last = key.bytes().last();
    let fits = |(ending, _): &&(&str, &str)| ending.bytes().last() == last && key.ends_with(ending);
    let Some((ending, replacement)) = endings.iter().find(fits) else {
        return false;
    };
    key.replace_range(key.len() - ending.len().., replacement);
    true
}

fn ends_in_two_capitals(word: &str) -> bool {
    matches!(word.as_bytes(), [.., one, other] if one.is_ascii_uppercase() && other.is_ascii_uppercase())
}

fn is_acronym_in_s(word: &str) -> bool {
    word.len() <= LONGEST_ACRONYM
        && word
            .strip_suffix('S')
            .is_some_and(|rest| !rest.ends_with(char::is_lowercase))
}

fn make_singular_in_any_language(key: &mut String) {
    if classical::is_species_epithet(key) {
        return;
    }
    // The second try is for the singular of `fibulae` and the like, which must end up as it would by itself.
    let classical = classical::singular_of(key).or_else(|| {
        let length = key.len();
        make_singular(key);
        (key.len() != length).then(|| classical::singular_of(key))?
    });
    if let Some(singular) = classical {
        *key = singular;
    }
}

fn make_singular(key: &mut String) {
    // `toes`, `ties` and `shoes` only look like the plurals in `mosquitoes` and `therapies`.
    let takes_plain_s = key.len() == SHORTEST_PLURAL && key.ends_with("es") || key == "shoes";
    if !takes_plain_s && replace_ending(key, &PLURAL_ENDINGS) {
        return;
    }
    if key.len() >= SHORTEST_LONG_PLURAL && replace_ending(key, &LONG_PLURAL_ENDINGS) {
        return;
    }
    if key.ends_with('s') {
        key.pop();
    }
}

fn make_american(key: &mut String) {
    if may_hold_british_part(key) {
        for (british, american) in BRITISH_PARTS {
            if key.contains(british) {
                *key = key.replace(british, american);
            }
        }
    }
    replace_ending(key, &BRITISH_ENDINGS);
}

/// A quick test that spares most words the search for each of [`BRITISH_PARTS`]. Every part must hold one of these
/// pairs of letters.
fn may_hold_british_part(key: &str) -> bool {
    key.as_bytes().windows(2).any(|pair| {
        matches!(
            pair,
            b"ae" | b"oe" | b"ph" | b"eu" | b"sa" | b"ou" | b"ei" | b"iu" | b"re"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fold(word: &str) -> String {
        super::fold(word, Edition::LATEST)
    }

    #[test]
    fn the_quick_test_passes_every_british_part() {
        for (british, _) in BRITISH_PARTS {
            assert!(may_hold_british_part(british), "{british}");
        }
    }

    #[test]
    fn no_rule_gives_a_key_an_unforeseen_initial() {
        let rules = [
            &IRREGULAR_WORDS[..],
            &PLURAL_ENDINGS,
            &LONG_PLURAL_ENDINGS,
            &BRITISH_PARTS,
            &BRITISH_ENDINGS,
        ]
        .concat();
        for word in rules
            .iter()
            .flat_map(|(start, _)| ["", "s", "ology"].map(|end| format!("{start}{end}")))
        {
            assert!(
                initials_of_key(word.as_bytes()[0]).contains(&fold(&word).as_bytes()[0]),
                "{word}"
            );
        }
    }

    #[test]
    fn spellings_of_one_word_share_a_key() {
        #[rustfmt::skip]
        let families = [
            "Tumours tumor TUMOR", "haemorrhages hemorrhage", "oesophagus esophagus", "Sjögren sjogren Sjo\u{308}gren",
            "β Beta ϐ", "NFκB nfkappab", "therapies therapy", "calories calorie", "viruses virus", "causes cause",
            "stenoses stenosis", "doses dose", "metastases metastasis", "kinases kinase", "larvae larva",
            "abscesses abscess", "reflexes reflex", "headaches headache", "patches patch", "toes toe",
            "mosquitoes mosquito", "fibres fiber", "randomised randomized", "signalling signaling", "women woman",
            "approaches approach", "µg μg", "CO₂ CO2", "foramina foramen", "lumina lumen lumens", "uteri uterus",
            "substrata substratum", "alveoli alveolus", "septa septum", "stomata stoma", "appendices appendix",
            "phalanges phalanx", "genera genus", "crises crisis", "arthritides arthritis", "fasciae fascia fascias",
            "amniocenteses amniocentesis", "conidia conidium", "NSAIDs NSAID", "MRIs MRI", "ICUs ICU", "AEs AE", "lenses lens", "nares naris", "calices calyx", "TUMOURS tumor", "ß beta",
        ];
        for family in families {
            let keys: Vec<String> = family.split(' ').map(fold).collect();
            assert!(keys.iter().all(|key| *key == keys[0]), "{keys:?}");
        }
    }

    #[test]
    fn different_words_keep_different_keys() {
        for (one, other) in [
            ("rate", "rats"),
            ("four", "for"),
            ("gas", "ga"),
            ("basis", "base"),
            ("1", "2"),
            ("ileum", "ilium"),
            ("SARS", "SAR"),
            ("PCOS", "PCO"),
            ("pneumoniae", "pneumonia"),
            ("influenzae", "influenza"),
            ("pylori", "pylorus"),
            ("ammonia", "ammonium"),
            ("alumina", "alumen"),
        ] {
            assert_ne!(fold(one), fold(other));
        }
    }
}
