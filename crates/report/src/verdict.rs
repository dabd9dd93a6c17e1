//! Whether a project lead can trust a run, and why. Each check reads the run's [`Facts`], and the gravest finding
//! decides. The thresholds are rules of thumb, which `docs/report.md` lists.

use maud::{Markup, html};
use medphrase_work::{counted, thousands};

use crate::facts::Facts;

/// Each pair holds the figure below which a run is unsound, and that below which it is doubtful.
const WORDS: [u64; 2] = [10_000, 500_000];
const KNOWN_FOUND: [u64; 2] = [30, 300];
/// How many times better than chance the ranking is.
const LIFT: [f64; 2] = [2.0, 4.0];
/// Where many candidates are known, no ranking can be four times better than chance. One that gets this share of the
/// way from chance to perfection is good whatever its lift.
const GOOD_GAIN: f64 = 0.4;
/// From each number of words up, the least share of them that begin a set pair in prose. More pairs recur in a larger
/// corpus, and even shuffled words have some, since a hyphenated word is one.
const LEAST_IN_SET_PAIRS: [(u64, f64); 3] = [(WORDS[0], 0.007), (100_000, 0.02), (2_000_000, 0.05)];
/// Terms are whole noun phrases in more than this share of their occurrences.
const LEAST_WHOLENESS: f64 = 0.4;
/// Known phrases should be whole noun phrases at least this many times as often as the other candidates are.
const LEAST_WHOLENESS_RATIO: f64 = 1.3;
/// The worst fold should have this share of the best fold's precision.
const LEAST_AGREEMENT: f64 = 0.6;
/// In a corpus that is not small, at least one candidate in this many should be known.
const KNOWN_ONE_IN: u64 = 500;
const DUPLICATES_ONE_IN: u64 = 10;

/// What a finding means for the run, from the gravest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Unsound,
    Doubtful,
    /// It limits one part of the results, and leaves the list as good as it is.
    Note,
    Sound,
}

impl Level {
    fn below<T: PartialOrd>(figure: T, [unsound, doubtful]: [T; 2]) -> Self {
        if figure < unsound {
            Self::Unsound
        } else if figure < doubtful {
            Self::Doubtful
        } else {
            Self::Sound
        }
    }

    /// Its class in the style sheet, and the word that says the same without colour.
    fn marks(self) -> [&'static str; 2] {
        match self {
            Self::Unsound => ["unsound", "Problem"],
            Self::Doubtful => ["doubtful", "Caution"],
            Self::Note => ["note", "Note"],
            Self::Sound => ["sound", "Good"],
        }
    }
}

type Finding = (Level, String);

/// The findings on a run, the gravest first.
pub(crate) struct Verdict(Vec<Finding>);

impl Verdict {
    pub fn on(facts: &Facts) -> Self {
        let checks = [
            size,
            prose,
            known_terms,
            coverage,
            term_likeness,
            precision,
            folds,
            cut_off,
            skipped,
            duplicates,
            source_of_terms,
            links,
            dates,
        ];
        let mut findings = Vec::from_iter(checks.iter().filter_map(|check| check(facts)));
        findings.sort_by_key(|&(level, _)| level);
        // Beside a fault that spoils the whole run, a good figure is no comfort, and may be a symptom.
        if findings.iter().any(|&(level, _)| level == Level::Unsound) {
            findings.retain(|&(level, _)| level != Level::Sound);
        }
        Self(findings)
    }

    pub fn level(&self) -> Level {
        match self.0.first() {
            Some(&(level @ (Level::Unsound | Level::Doubtful), _)) => level,
            _ => Level::Sound,
        }
    }

    pub fn section(&self) -> Markup {
        let [headline, meaning] = match self.level() {
            Level::Unsound => [
                "Do not trust this run",
                "The order of its list may mean little. Mend what is named here before anyone spends time on reviewing.",
            ],
            Level::Doubtful => [
                "Use this run with care",
                "Its list may be useful. Have someone judge the first hundred rows before you plan on it.",
            ],
            Level::Note | Level::Sound => [
                "This run looks sound",
                "It passes the checks that need no reviewer. Its rows are still proposals, which people must judge.",
            ],
        };
        html! {
            section #verdict class=(self.level().marks()[0]) {
                h2 { (headline) }
                p { (meaning) }
                ul {
                    @for (level, text) in &self.0 {
                        @let [class, word] = level.marks();
                        li { strong class=(class) { (word) } " " span { (text) } }
                    }
                }
            }
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn size(facts: &Facts) -> Option<Finding> {
    let size = format!(
        "{} in {}",
        counted(facts.words, "word"),
        counted(facts.records, "record")
    );
    let level = Level::below(facts.words, WORDS);
    let text = match level {
        Level::Unsound => format!(
            "The corpus is tiny: {size}. Few terms can recur in it. Use some thousands of abstracts."
        ),
        Level::Doubtful => format!(
            "The corpus is small: {size}. Most terms of its field will be missing, or seen too seldom to rank well."
        ),
        _ => format!("The corpus is large enough: {size}."),
    };
    Some((level, text))
}

fn prose(facts: &Facts) -> Option<Finding> {
    let text = "The text does not read like prose: few pairs of words go together more often than by chance. Check that the right files and columns were read.";
    // In a tiny corpus no pair need recur, and its size is reported already.
    let (_, least) = LEAST_IN_SET_PAIRS
        .into_iter()
        .rfind(|&(words, _)| facts.words >= words)?;
    (facts.words_in_set_pairs < least).then(|| (Level::Unsound, text.into()))
}

fn known_terms(facts: &Facts) -> Option<Finding> {
    let found = format!(
        "{} of the {} read",
        thousands(facts.known_found),
        counted(facts.terms_read, "known term")
    );
    let level = Level::below(facts.known_found, KNOWN_FOUND);
    let text = match level {
        Level::Sound => format!("The model had enough to learn from: the corpus uses {found}."),
        _ => format!(
            "The model had too few examples to learn from: the corpus uses only {found}. It needs some hundreds, so add terms or text."
        ),
    };
    Some((level, text))
}

fn coverage(facts: &Facts) -> Option<Finding> {
    (facts.chance > 0.0 && facts.chance * (KNOWN_ONE_IN as f64) < 1.0).then(|| {
        let one_in = thousands(facts.chance.recip().round() as u64);
        let text = format!("The lexicon covers little of this corpus: one candidate in {one_in} is a known term. If the two are of different fields, the list will miss the corpus's own terms.");
        (Level::Doubtful, text)
    })
}

fn term_likeness(facts: &Facts) -> Option<Finding> {
    let [known, others] = facts.wholeness?;
    let is_like_others = known < LEAST_WHOLENESS_RATIO * others;
    let level = if is_like_others {
        Level::Unsound
    } else {
        Level::Doubtful
    };
    (is_like_others || known < LEAST_WHOLENESS).then(|| {
        let text = format!(
            "The known phrases do not behave like terms: in a sample they are complete noun phrases about {} of the time, and other phrases {}. Check that the lexicon is the right file and column.",
            percent(known),
            percent(others)
        );
        (level, text)
    })
}

fn precision(facts: &Facts) -> Option<Finding> {
    let mean = facts.precisions.iter().sum::<f64>() / facts.precisions.len().max(1) as f64;
    let chance = facts.chance;
    let lift = mean / chance.max(f64::EPSILON);
    let level = if mean - chance > GOOD_GAIN * (1.0 - chance) {
        Level::Sound
    } else {
        Level::below(lift, LIFT)
    };
    let figures = format!("average precision {mean:.3}, against {chance:.3}");
    let text = match level {
        Level::Unsound => format!(
            "The ranking is near chance at finding known terms that it was not shown ({figures})."
        ),
        Level::Doubtful => format!(
            "The ranking is weak: it finds known terms that it was not shown only {lift:.1} times as well as chance ({figures})."
        ),
        _ => format!(
            "The ranking finds known terms that it was not shown {lift:.1} times as well as chance ({figures})."
        ),
    };
    Some((level, text))
}

fn folds(facts: &Facts) -> Option<Finding> {
    let worst = facts.precisions.iter().copied().reduce(f64::min)?;
    let best = facts.precisions.iter().copied().reduce(f64::max)?;
    let range = format!("their average precision runs from {worst:.3} to {best:.3}");
    Some(if facts.precisions.len() < medphrase_features::FOLDS {
        let text = "One of the three models had no known term to be tested on.";
        (Level::Doubtful, text.into())
    } else if worst < LEAST_AGREEMENT * best {
        let text = format!(
            "The three models, which each rank a third of the list, disagree: {range}. Another seed may give another order."
        );
        (Level::Doubtful, text)
    } else {
        let text = format!(
            "The three models, which each rank a third of the list, do about equally well: {range}."
        );
        (Level::Sound, text)
    })
}

fn cut_off(facts: &Facts) -> Option<Finding> {
    let text = "No row reaches the suggested cut-off, so even the top of the list may hold few good terms.";
    (facts.rows_above_cut_off == 0).then(|| (Level::Doubtful, text.into()))
}

fn skipped(facts: &Facts) -> Option<Finding> {
    (facts.files_skipped > 0).then(|| {
        let files = counted(facts.files_skipped, "input file");
        let text = format!("The corpus is incomplete: {files} could not be read. The reasons are under “What was read”.");
        (Level::Doubtful, text)
    })
}

fn duplicates(facts: &Facts) -> Option<Finding> {
    (facts.duplicates_kept * DUPLICATES_ONE_IN > facts.records).then(|| {
        let text = format!(
            "{} of the {} repeat the text of another, which inflates the counts. Run with --drop-duplicates.",
            thousands(facts.duplicates_kept),
            counted(facts.records, "record")
        );
        (Level::Doubtful, text)
    })
}

fn source_of_terms(facts: &Facts) -> Option<Finding> {
    let text = "No lexicon was given, so the records' own headings and chemicals stood in. Many listed phrases will be in your vocabulary already.";
    facts.lacks_lexicon.then(|| (Level::Note, text.into()))
}

fn links(facts: &Facts) -> Option<Finding> {
    (!facts.built_in_links.is_empty()).then(|| {
        let kinds = facts.built_in_links.join(" and ");
        let text = format!("The proposed {kinds} come from the built-in model, since the lexicon has too few to train on. Their confidence is only a guide.");
        (Level::Note, text)
    })
}

fn dates(facts: &Facts) -> Option<Finding> {
    (!facts.date_doubts.is_empty()).then(|| {
        let doubts = facts.date_doubts.join("; ");
        (
            Level::Note,
            format!("Do not rely on trends or on the filter by year: {doubts}."),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::Level::*;
    use super::*;

    fn sound() -> Facts {
        Facts {
            records: 20_000,
            words: 4_000_000,
            words_in_set_pairs: 0.1,
            terms_read: 50_000,
            known_found: 4000,
            wholeness: Some([0.5, 0.2]),
            precisions: vec![0.3, 0.32, 0.29],
            chance: 0.02,
            rows_above_cut_off: 3000,
            ..Facts::default()
        }
    }

    #[test]
    #[rustfmt::skip]
    fn each_fault_alone_gives_its_verdict_and_comes_first() {
        type Fault = fn(&mut Facts);
        let cases: [(Fault, Level, &str); 20] = [
            (|_| (), Sound, "large enough: 4,000,000 words in 20,000 records"),
            (|facts| facts.words = 9_999, Unsound, "tiny"),
            (|facts| facts.words = 10_000, Doubtful, "small"),
            (|facts| facts.words_in_set_pairs = 0.0, Unsound, "not read like prose"),
            (|facts| facts.known_found = 29, Unsound, "only 29 of the 50,000"),
            (|facts| facts.known_found = 299, Doubtful, "only 299"),
            (|facts| facts.chance = 0.001, Doubtful, "one candidate in 1,000"),
            (|facts| facts.wholeness = Some([0.21, 0.2]), Unsound, "21% of the time"),
            (|facts| facts.wholeness = Some([0.35, 0.2]), Doubtful, "35% of the time"),
            (|facts| facts.words_in_set_pairs = 0.03, Unsound, "not read like prose"),
            (|facts| facts.chance = 0.2, Unsound, "near chance"),
            (|facts| facts.chance = 0.1, Doubtful, "only 3.0 times"),
            (|facts| facts.precisions[1] = 0.1, Doubtful, "disagree"),
            (|facts| facts.precisions.truncate(2), Doubtful, "no known term to be tested on"),
            (|facts| facts.rows_above_cut_off = 0, Doubtful, "No row reaches"),
            (|facts| facts.files_skipped = 2, Doubtful, "2 input files"),
            (|facts| facts.duplicates_kept = 2001, Doubtful, "--drop-duplicates"),
            (|facts| facts.lacks_lexicon = true, Sound, "No lexicon"),
            (|facts| facts.built_in_links = vec!["parents"], Sound, "parents come from the built-in"),
            (|facts| facts.date_doubts = vec!["no years".into()], Sound, "by year: no years."),
        ];
        for (spoil, level, words) in cases {
            let mut facts = sound();
            spoil(&mut facts);
            let verdict = Verdict::on(&facts);
            assert_eq!(verdict.level(), level, "{words}");
            assert!(verdict.0[0].1.contains(words), "{:?}", verdict.0);
            assert_eq!(verdict.0.iter().any(|finding| finding.0 == Sound), level != Unsound);
        }
    }

    #[test]
    fn a_good_ranking_is_not_blamed_for_a_high_chance() {
        let facts = Facts {
            precisions: vec![0.9; 3],
            chance: 0.6,
            ..sound()
        };
        assert_eq!(Verdict::on(&facts).level(), Sound);
    }
}
