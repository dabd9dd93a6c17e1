//! The ways in which people type names and ids, and the order in which they expect the answers.

use fastrand::Rng;
use medphrase_text::{StopWords, WordRule};
use medphrase_typeahead::TypeAhead;

use crate::fixture::{concepts_of, stanza, type_ahead_of};

fn ontology() -> String {
    let concepts: [(&str, &[&str]); 13] = [
        ("ZOO:0000101", &["amber reflex"]),
        ("ZOO:0000102", &["delayed amber reflex"]),
        ("ZOO:0000103", &["golden twitch", "amber reflexion"]),
        ("ZOO:0000104", &["reflex of the amber gland"]),
        ("Park:Q0105", &["hemovelar tumor"]),
        ("ZOO:0000106", &["paedovelar therapy"]),
        ("ZOO:0000107", &["QL-13"]),
        ("ZOO:0000108", &["QL14 receptor"]),
        ("ZOO:0000109", &["Brönn's palsy type VIII"]),
        ("ZOO:0000110", &["β-velarin"]),
        ("ZOO:0000111", &["Z-cell nonvelar lesion"]),
        ("ZOO:0000112", &["VAMS"]),
        ("ZOO:0000113", &["Vam"]),
    ];
    concepts.map(|(id, names)| stanza(id, names, &[])).concat()
}

fn labels(type_ahead: &TypeAhead, typed: &str) -> Vec<String> {
    type_ahead
        .suggest(typed, 8)
        .into_iter()
        .map(|it| it.label)
        .collect()
}

#[test]
fn a_name_is_found_however_it_is_written() {
    let type_ahead = type_ahead_of("known.obo", &ontology());
    #[rustfmt::skip]
    let cases: [(&str, &[&str]); 9] = [
        ("hemovelar tumor", &["haem", "TUMOURS haemov", "tumou", "haemovlear", "hemov tum", "tumor of the hemovelar"]),
        ("paedovelar therapy", &["paed", "pedov", "paedovelar hte", "therapi", "therapies", "apedovelar"]),
        ("QL-13", &["ql13", "QL 13", "lq 13"]),
        ("QL14 receptor", &["ql-14", "receptors ql 1"]),
        ("Brönn's palsy type VIII", &["bronn", "Bro\u{308}nn’s pa", "bronns palsy", "viii palsy", "type vi", "palsy type 8"]),
        ("β-velarin", &["beta vel", "β", "betavelarin"]),
        ("Z-cell nonvelar lesion", &["zcell", "non-velar les", "non vel", "nonvelarles"]),
        ("VAMS", &["vams", "VAMS"]),
        ("Vam", &["vam"]),
    ];
    for (label, texts) in cases {
        for typed in texts {
            assert_eq!(
                labels(&type_ahead, typed).first().map(String::as_str),
                Some(label),
                "{typed}"
            );
        }
    }
    assert!(labels(&type_ahead, "ql 15").is_empty());
}

#[test]
fn exact_names_come_first_and_then_short_ones_in_the_typed_order() {
    let found = type_ahead_of("known.obo", &ontology()).suggest("Amber Reflex", 8);
    let exact = Vec::from_iter(found.iter().filter(|it| it.is_exact).map(|it| &it.label));
    assert_eq!(exact, ["amber reflex"]);
    let matched = Vec::from_iter(found.iter().map(|it| &it.matched));
    assert_eq!(
        matched,
        [
            "amber reflex",
            "delayed amber reflex",
            "amber reflexion",
            "reflex of the amber gland"
        ]
    );
}

#[test]
fn ids_are_found_in_any_case_and_without_their_prefix() {
    let type_ahead = type_ahead_of("known.obo", &ontology());
    for (typed, id, is_exact) in [
        ("zoo:0000102", "ZOO:0000102", true),
        (" ZOO_0000102 ", "ZOO:0000102", true),
        ("0000102", "ZOO:0000102", false),
        ("http://example.org/obo/ZOO_0000102", "ZOO:0000102", false),
        ("PARK:q0105", "Park:Q0105", true),
        ("q0105", "Park:Q0105", false),
    ] {
        let found = type_ahead.suggest(typed, 8);
        let found = Vec::from_iter(found.iter().map(|it| (it.id.as_str(), it.is_exact)));
        assert_eq!(found, [(id, is_exact)], "{typed}");
    }
    assert!(labels(&type_ahead, "park:0000102").is_empty());
}

#[test]
fn keys_that_are_not_folded_are_searched_alike() {
    let rule = WordRule::paper(StopWords::built_in());
    let concepts = concepts_of("known.txt", "haemovelar tumours\namber reflex\n", &rule);
    assert_eq!(
        labels(&TypeAhead::new(concepts, rule), "tumor hemov"),
        ["haemovelar tumours"]
    );
}

#[test]
fn the_shortest_of_more_matches_than_are_read_comes_first() {
    // Two words a name make `a` common enough to be sought in parts of the index.
    let mut list = String::from_iter((0..51_000).map(|number| format!("amber axis {number}\n")));
    list += "amber reflex\n";
    let type_ahead = type_ahead_of("known.txt", &list);
    assert_eq!(labels(&type_ahead, "a")[0], "amber reflex");
    assert_eq!(labels(&type_ahead, "29999 axsi a"), ["amber axis 29999"]);
    assert_eq!(type_ahead.suggest("a", usize::MAX).len(), 200);
}

#[test]
fn odd_texts_get_a_bounded_answer() {
    let long_name = "amber ".repeat(70);
    let type_ahead = type_ahead_of(
        "known.obo",
        &(ontology() + &stanza("ZOO:1", &[&long_name], &[])),
    );
    for typed in ["", " ", "-", "'s", "\0", &"é".repeat(100_000)] {
        assert_eq!(type_ahead.suggest(typed, 8), [], "{typed}");
    }
    assert_eq!(
        type_ahead.suggest(&"amber ".repeat(10_000), 8)[0].id,
        "ZOO:1"
    );

    let mut rng = Rng::with_seed(7);
    let parts = [
        "amber", "a", "s", " ", "'", ":", "ß", "İ", "\u{308}", "½", "ﷺ", "漢", "🙂", "13", "\n",
        "\u{ad}", "_",
    ];
    for _ in 0..200 {
        let typed = String::from_iter((0..rng.usize(1..30)).map(|_| rng.choice(parts).unwrap()));
        assert!(type_ahead.suggest(&typed, 2).len() <= 2, "{typed}");
    }
}
