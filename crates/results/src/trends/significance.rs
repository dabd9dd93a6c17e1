//! Which rows count as terms, and which terms have risen. `trends` and the list's filter both decide it here, so they
//! agree.

use hashbrown::HashMap;
use medphrase_decisions::Verdict;
use medphrase_features::Candidate;
use medphrase_index::Index;
use rayon::prelude::*;

/// A row that the lexicon lacks is taken for a term from this score. Phrases of style lie far below it.
const LEAST_SCORE: f64 = 0.2;
/// Lexicons hold many everyday words, so a word of style such as `online` scores higher than a phrase of style.
const LEAST_SCORE_OF_WORD: f64 = 0.5;
/// A rise counts from this many times that of the average term.
const LEAST_RISE: f64 = 2.0;
/// Broad words such as `plant` and `metal` rise with every shift in the mix of journals, so a word must rise more.
const LEAST_RISE_OF_WORD: f64 = 4.0;
/// Chance gives a log-likelihood ratio this high once in twenty times.
const LEAST_LOG_LIKELIHOOD: f64 = 3.84;
/// G² overrates the smallest counts where the later period is much the shorter.
const FEWEST_RECORDS_SINCE: u64 = 3;
/// A term is a mere piece of a longer one that has this share of its later records. Every record of the longer holds it.
const SHARE_OF_PIECE: f64 = 0.75;

/// A term's row, with how many records of each period hold it.
pub(crate) type TermCounts = (u32, [u64; 2]);

/// A term that has risen.
#[derive(Clone, Copy)]
pub(crate) struct Rise {
    pub row: u32,
    pub records: [u64; 2],
    pub log_likelihood: f64,
}

/// Whether a candidate is taken for a term. A reviewer's verdict overrules the lexicon and the score.
pub(crate) fn is_term(candidate: &Candidate, score: f64, verdict: Option<&Verdict>) -> bool {
    let least = if candidate.is_single_word() {
        LEAST_SCORE_OF_WORD
    } else {
        LEAST_SCORE
    };
    match verdict {
        Some(verdict) => matches!(verdict, Verdict::Accept | Verdict::Synonym),
        None => candidate.is_known() || score >= least,
    }
}

/// Those of all `terms` that have risen, in the same order. `records` are how many each period has.
pub(crate) fn rises(terms: &[TermCounts], records: [u64; 2], index: &Index) -> Vec<Rise> {
    let usual = usual_rise(terms, records);
    let rise = |&(row, with): &TermCounts| {
        let beyond = |factor: f64| {
            Some(log_likelihood_beyond(usual * factor, with, records))
                .filter(|&found| found >= LEAST_LOG_LIKELIHOOD)
        };
        // Few terms pass the test for phrases, so few rows are looked up for the harder one.
        let mut log_likelihood = beyond(LEAST_RISE)?;
        if index.row(row).words.len() == 1 {
            log_likelihood = beyond(LEAST_RISE_OF_WORD)?;
        }
        Some(Rise {
            row,
            records: with,
            log_likelihood,
        })
    };
    let recent = terms
        .par_iter()
        .filter(|(_, with)| with[1] >= FEWEST_RECORDS_SINCE);
    let mut rises = recent.filter_map(rise).collect();
    drop_pieces(&mut rises, index);
    rises
}

/// By what factor the share of the average term has risen, or 1 if it has not.
///
/// Abstracts grow longer, so the share of most words rises. Against no change, `analysis` and `outcome` would lead any list.
fn usual_rise(terms: &[TermCounts], records: [u64; 2]) -> f64 {
    let terms_a_record = |period: usize| {
        let terms: u64 = terms.iter().map(|(_, with)| with[period]).sum();
        (terms + 1) as f64 / records[period] as f64
    };
    (terms_a_record(1) / terms_a_record(0)).max(1.0)
}

/// The log-likelihood ratio G² for a term that `with` of the `records` of each period hold, against the hypothesis
/// that its share rose by just the `expected` factor. It is 0 if the term rose by less.
fn log_likelihood_beyond(expected: f64, with: [u64; 2], records: [u64; 2]) -> f64 {
    let with = with.map(|count| count as f64);
    let exposure = [records[0] as f64, records[1] as f64 * expected];
    if with[1] / exposure[1] <= with[0] / exposure[0] {
        return 0.0;
    }
    let rate = (with[0] + with[1]) / (exposure[0] + exposure[1]);
    let periods = with.iter().zip(exposure).filter(|&(&found, _)| found > 0.0);
    2.0 * periods
        .map(|(found, exposure)| found * (found / (rate * exposure)).ln())
        .sum::<f64>()
}

/// Drops each term that rose only because a longer one did, as `CoV-2` does with `SARS-CoV-2`.
fn drop_pieces(rises: &mut Vec<Rise>, index: &Index) {
    let mut in_longer = HashMap::<&[u32], u64>::new();
    for rise in rises.iter() {
        let words = index.row(rise.row).words;
        for piece in (1..words.len()).flat_map(|length| words.windows(length)) {
            let records = in_longer.entry(piece).or_default();
            *records = rise.records[1].max(*records);
        }
    }
    rises.retain(|rise| {
        let in_longer = in_longer
            .get(index.row(rise.row).words)
            .copied()
            .unwrap_or(0);
        (in_longer as f64) < SHARE_OF_PIECE * rise.records[1] as f64
    });
}
