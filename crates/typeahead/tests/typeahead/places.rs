//! The synonyms and ancestors that come with a concept.

use fastrand::Rng;
use medphrase_typeahead::describe;

use crate::fixture::{concepts_of, folding, stanza};

#[test]
fn a_path_is_a_shortest_one_from_a_root_even_among_circles() {
    const COUNT: usize = 120;
    let mut rng = Rng::with_seed(5);
    let id_of = |number: usize| format!("X:{number}");
    let mut parents = Vec::from_iter((0..COUNT).map(|child| {
        let count = if child < 5 { 0 } else { rng.usize(1..=2) };
        rng.choose_multiple((0..COUNT).filter(|&other| other != child), count)
    }));
    // These three lead to no root.
    parents[5..8].clone_from_slice(&[vec![6], vec![7], vec![5]]);
    let ontology = String::from_iter((0..COUNT).map(|number| {
        let parents = Vec::from_iter(parents[number].iter().copied().map(id_of));
        stanza(&id_of(number), &[format!("node {number}")], &parents)
    }));
    let concepts = concepts_of("known.obo", &ontology, &folding());

    let mut depths = Vec::from_iter(parents.iter().map(|of| of.is_empty().then_some(0)));
    for child in (5..COUNT).cycle().take(COUNT * COUNT) {
        depths[child] = parents[child]
            .iter()
            .filter_map(|&parent| Some(depths[parent]? + 1))
            .min();
    }
    for number in 0..COUNT {
        let found = describe(&concepts, &id_of(number)).unwrap();
        let number_of = |id: &str| id[2..].parse::<usize>().unwrap();
        let mut path = Vec::from_iter(found.path.iter().map(|it| number_of(&it.id)));
        let shown = found.other_parents.iter().chain(found.path.last());
        let mut shown = Vec::from_iter(shown.map(|it| number_of(&it.id)));
        shown.sort_unstable();
        parents[number].sort_unstable();
        assert_eq!(shown, parents[number]);
        assert!(!path.contains(&number));
        path.push(number);
        assert!(
            path.windows(2)
                .all(|pair| parents[pair[1]].contains(&pair[0]))
        );
        if let Some(depth) = depths[number] {
            assert_eq!((found.path.len(), depths[path[0]]), (depth, Some(0)));
        }
    }
    assert_eq!(describe(&concepts, "X:5").unwrap().path.len(), 2);
    assert_eq!(describe(&concepts, "x:5"), None);
}

#[test]
fn synonyms_are_distinct_and_the_rest_are_counted() {
    let mut names = vec!["Reflex, Amber".to_owned(), "Twitch, Amber".to_owned()];
    names.extend((0..24).map(|number| format!("amber sign {number}")));
    let concepts = concepts_of("known.obo", &stanza("X:1", &names, &[]), &folding());
    let mut found = describe(&concepts, "X:1").unwrap();
    found.synonyms.sort();
    found.synonyms.dedup();
    assert_eq!((found.synonyms.len(), found.more_synonyms), (20, 5));
    assert!(
        found
            .synonyms
            .iter()
            .all(|synonym| names[1..].contains(synonym))
    );
}
