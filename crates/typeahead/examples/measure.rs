//! Measures how well and how fast the type-ahead finds the concepts of a lexicon.
//!
//!     cargo run --release -p medphrase-typeahead --example measure -- WORK_OR_LEXICON [TYPED]...
//!
//! It takes a work folder of the default profile, or the stored lexicon in one. It draws a seeded sample of names,
//! types each in several ways, and prints how often the name's concept comes first and among the first eight. A name
//! that several concepts share counts as missed when another of them comes first. Given texts, it prints their
//! suggestions.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use fastrand::Rng;
use medphrase_lexicon::{Concepts, Lexicon};
use medphrase_text::{StopWords, WordRule};
use medphrase_typeahead::TypeAhead;

const SAMPLE: usize = 1_000;
const SHOWN: usize = 8;

/// A way to type a name, which gives nothing if the name does not lend itself to it.
type Typist = fn(&str, &mut Rng) -> Option<String>;

const TYPISTS: [(&str, Typist); 9] = [
    ("whole name", |name, _| Some(name.into())),
    ("words reversed", |name, _| {
        let words = Vec::from_iter(name.split(' ').rev());
        (words.len() > 1).then(|| words.join(" "))
    }),
    ("last word half typed", |name, _| half_typed(name)),
    ("first 8 letters", |name, _| Some(name.get(..8)?.into())),
    ("first 1 to 3 letters", |name, rng| {
        Some(name.get(..rng.usize(1..=3))?.into())
    }),
    ("one error", mistyped),
    ("error in first letter", |name, rng| {
        with_error(name, 0, rng)
    }),
    ("two errors", |name, rng| {
        mistyped(&mistyped(name, rng)?, rng)
    }),
    ("half typed, one error", |name, rng| {
        mistyped(&half_typed(name)?, rng)
    }),
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments
        .next()
        .ok_or("usage: measure WORK_OR_LEXICON [TYPED]...")?;
    let concepts = find_lexicon(path.as_ref())
        .ok_or("found no stored lexicon there")?
        .concepts()?;
    if concepts.is_empty() {
        return Err("the lexicon has no concepts".into());
    }
    let start = Instant::now();
    let type_ahead = TypeAhead::new(
        concepts.clone(),
        WordRule::folding(StopWords::function_words()),
    );
    let seconds = start.elapsed().as_secs_f64();
    println!(
        "{} concepts and {} names, indexed in {seconds:.1} s",
        concepts.len(),
        concepts.name_count()
    );

    if arguments.len() == 0 {
        println!("{:24} first  in {SHOWN}  median ms  95% ms  most ms", "");
        for (title, typist) in TYPISTS {
            measure(&type_ahead, &concepts, title, typist);
        }
    }
    for typed in arguments {
        let start = Instant::now();
        let suggestions = type_ahead.suggest(&typed, SHOWN);
        println!("{typed} ({:.1} ms)", start.elapsed().as_secs_f64() * 1e3);
        for found in suggestions {
            let mark = if found.is_exact { '=' } else { ' ' };
            println!("  {mark} {}\t{}\t{}", found.id, found.label, found.matched);
        }
    }
    Ok(())
}

/// The lexicon at `path`, or the first one below it.
fn find_lexicon(path: &Path) -> Option<Lexicon> {
    let Ok(folder) = path.read_dir() else {
        return Lexicon::open(path).ok();
    };
    let mut paths = Vec::from_iter(folder.flatten().map(|entry| entry.path()));
    paths.sort();
    paths.iter().find_map(|path| find_lexicon(path))
}

fn measure(type_ahead: &TypeAhead, concepts: &Concepts, title: &str, typist: Typist) {
    let mut rng = Rng::with_seed(1);
    let mut places = Vec::new();
    let mut times = Vec::new();
    for _ in 0..SAMPLE * 100 {
        let concept = rng.u32(..concepts.len());
        let name = concepts.name_text(rng.u32(concepts.names(concept)));
        let Some(typed) = typist(&name.to_lowercase(), &mut rng) else {
            continue;
        };
        let start = Instant::now();
        let suggestions = type_ahead.suggest(&typed, SHOWN);
        times.push(start.elapsed().as_secs_f64() * 1e3);
        places.extend(
            suggestions
                .iter()
                .position(|found| found.id == concepts.id(concept)),
        );
        if times.len() == SAMPLE {
            break;
        }
    }
    if times.is_empty() {
        return;
    }
    times.sort_by(f64::total_cmp);
    let share = |count: usize| count as f64 * 100.0 / times.len() as f64;
    let first = share(places.iter().filter(|&&place| place == 0).count());
    let shown = share(places.len());
    let [median, high, most] =
        [50, 95, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{title:24}{first:5.1}%{shown:5.1}%{median:11.1}{high:8.1}{most:9.1}");
}

/// The name less half of its last word, which must be of six letters or more.
fn half_typed(name: &str) -> Option<String> {
    let letters = name
        .bytes()
        .rev()
        .take_while(u8::is_ascii_lowercase)
        .count();
    (letters >= 6).then(|| name[..name.len() - letters / 2].into())
}

/// The name with an error at any of its letters, those of short words included.
fn mistyped(name: &str, rng: &mut Rng) -> Option<String> {
    let letters =
        Vec::from_iter((0..name.len()).filter(|&at| name.as_bytes()[at].is_ascii_lowercase()));
    with_error(name, rng.choice(letters)?, rng)
}

/// The name with a wrong, missing, extra or swapped letter at one place.
fn with_error(name: &str, at: usize, rng: &mut Rng) -> Option<String> {
    let mut bytes = name.as_bytes().to_vec();
    let is_letter = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_lowercase);
    match rng.u8(..4) {
        _ if !is_letter(at) => return None,
        0 => bytes[at] = rng.lowercase() as u8,
        1 => _ = bytes.remove(at),
        2 => bytes.insert(at, rng.lowercase() as u8),
        _ if is_letter(at + 1) => bytes.swap(at, at + 1),
        _ => return None,
    }
    String::from_utf8(bytes).ok().filter(|typed| typed != name)
}
