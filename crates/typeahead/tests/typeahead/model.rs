//! Compares the suggestions with those of a model that tries every name, and every pairing of its words.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::fixture::{stanza, type_ahead_of};

/// No rule of folding applies to words of these letters.
const LETTERS: &[u8] = b"bdkmou";
/// All words are equally long, so none is two others joined.
const LENGTH: usize = 8;

type Name = Vec<Vec<u8>>;

fn distance(one: &[u8], other: &[u8]) -> usize {
    let mut table = vec![vec![0; other.len() + 1]; one.len() + 1];
    for i in 0..=one.len() {
        for j in 0..=other.len() {
            if i == 0 || j == 0 {
                table[i][j] = i + j;
                continue;
            }
            let replaced = table[i - 1][j - 1] + usize::from(one[i - 1] != other[j - 1]);
            table[i][j] = replaced.min(table[i - 1][j] + 1).min(table[i][j - 1] + 1);
            if i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1] {
                table[i][j] = table[i][j].min(table[i - 2][j - 2] + 1);
            }
        }
    }
    table[one.len()][other.len()]
}

/// The words that a typed one may stand for, each with its errors.
fn meanings<'a>(
    words: &BTreeSet<&'a [u8]>,
    typed: &[u8],
    is_last: bool,
) -> BTreeMap<&'a [u8], usize> {
    let is_known = words
        .iter()
        .any(|&word| word == typed || is_last && word.starts_with(typed));
    let allowed = match typed.len() {
        ..3 => 0,
        7.. if !is_known => 2,
        _ => 1,
    };
    let errors_of = |word: &[u8]| {
        if word != typed && word.starts_with(typed) {
            return usize::from(!is_last);
        }
        let shortest = if is_last && typed.len() >= 4 {
            1
        } else {
            word.len()
        };
        (shortest..=word.len())
            .map(|end| distance(typed, &word[..end]))
            .min()
            .unwrap()
    };
    let all = words.iter().map(|&word| (word, errors_of(word)));
    all.filter(|&(_, errors)| errors <= allowed).collect()
}

fn fewest_errors(typed: &[BTreeMap<&[u8], usize>], name: &Name) -> Option<usize> {
    let Some((first, rest)) = typed.split_first() else {
        return Some(0);
    };
    let with_place = |place| {
        let mut others = name.clone();
        Some(first.get(&others.remove(place)[..])? + fewest_errors(rest, &others)?)
    };
    (0..name.len()).filter_map(with_place).min()
}

/// Some words of a name in any order, with errors, and the last one cut short.
fn mistype(name: &Name, rng: &mut Rng) -> Name {
    let mut typed = name.clone();
    rng.shuffle(&mut typed);
    typed.truncate(rng.usize(1..=3));
    for _ in 0..rng.usize(..=2) {
        let word = rng.choice(&mut typed).unwrap();
        let at = rng.usize(..word.len() - 2);
        let letter = *rng.choice(LETTERS).unwrap();
        match rng.u8(..4) {
            0 => word[at] = letter,
            1 => _ = word.remove(at),
            2 => word.insert(at, letter),
            _ => word.swap(at, at + 1),
        }
    }
    typed.last_mut().unwrap().truncate(rng.usize(1..=LENGTH));
    typed
}

fn text_of(name: &Name) -> String {
    String::from_utf8(name.join(&b' ')).unwrap()
}

#[test]
fn the_suggestions_are_the_models_with_the_fewest_errors_first() {
    let mut rng = Rng::with_seed(3);
    let mut invent = || Vec::from_iter((0..LENGTH).map(|_| *rng.choice(LETTERS).unwrap()));
    let mut pool = Vec::from_iter((0..60).map(|_| invent()));
    // Words that differ in one letter make a correction compete with what was typed.
    pool.extend(
        pool.clone()
            .into_iter()
            .take(20)
            .map(|word| [b"m", &word[1..]].concat()),
    );
    let mut invent =
        || Name::from_iter((0..rng.usize(1..=4)).map(|_| rng.choice(&pool).unwrap().clone()));
    let concepts = Vec::from_iter((0..150).map(|_| [invent(), invent()]));
    let words = BTreeSet::from_iter(concepts.iter().flatten().flatten().map(Vec::as_slice));
    let stanzas = concepts.iter().enumerate();
    let ontology = String::from_iter(
        stanzas.map(|(id, names)| stanza(&format!("X:{id}"), &names.each_ref().map(text_of), &[])),
    );
    let type_ahead = type_ahead_of("known.obo", &ontology);

    let mut corrected = 0;
    for name in concepts.iter().flatten() {
        let typed = mistype(name, &mut rng);
        let text = text_of(&typed);
        let meant = (1..)
            .zip(&typed)
            .map(|(count, word)| meanings(&words, word, count == typed.len()));
        let meant = Vec::from_iter(meant);
        let expected =
            BTreeMap::from_iter(concepts.iter().enumerate().filter_map(|(id, names)| {
                let errors = names
                    .iter()
                    .filter_map(|name| fewest_errors(&meant, name))
                    .min()?;
                Some((format!("X:{id}"), errors))
            }));

        if expected.is_empty() && typed.iter().any(|word| word.len() <= 3) {
            // The model lacks the last resort, which corrects short words.
            continue;
        }

        let found = type_ahead.suggest(&text, 200);
        let mut ids = Vec::from_iter(found.iter().map(|it| &it.id));
        let errors = Vec::from_iter(ids.iter().map(|&id| expected.get(id)));
        assert!(errors.is_sorted(), "{text}: {errors:?}");
        ids.sort();
        assert_eq!(ids, Vec::from_iter(expected.keys()), "{text}");
        assert_eq!(
            type_ahead.suggest(&text, 3),
            found[..found.len().min(3)],
            "{text}"
        );
        corrected += usize::from(expected.values().any(|&errors| errors > 1));
    }
    assert!(
        corrected > 20,
        "only {corrected} texts needed two corrections"
    );
}
