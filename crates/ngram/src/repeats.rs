//! Finds the n-grams that recur within one document.
//!
//! An n-gram can recur only where its prefix and its suffix do, so each length looks at fewer places than
//! the one before, and most documents are done after three.

use crate::batch::Batch;

/// Buffers that are reused from one document to the next.
#[derive(Default)]
pub(crate) struct Repeats {
    /// By word id, its count in this document. All zero between documents.
    word_counts: Vec<u32>,
    /// Places whose n-gram recurs, each after a number that it shares with the other places of that n-gram.
    recurring: Vec<(u64, u32)>,
    longer: Vec<(u64, u32)>,
}

impl Repeats {
    /// Sets the local counts of the document that starts at `start` and ends the batch.
    pub fn mark(&mut self, batch: &mut Batch, start: usize) {
        self.mark_words(batch, start as u32..batch.positions.len() as u32);
        for length in 2..=batch.max_words {
            self.longer.clear();
            for &(gram, at) in &self.recurring {
                let last = at as usize + length - 1;
                if batch.positions[last - 1].is_followed() && batch.recurs(at + 1, length - 1) {
                    self.longer.push((gram << 32 | u64::from(batch.positions[last].word()), at));
                }
            }
            self.longer.sort_unstable();
            self.recurring.clear();
            for places in self.longer.chunk_by(|a, b| a.0 == b.0).filter(|places| places.len() > 1) {
                let speaker = places.iter().find(|(_, at)| batch.counts(*at, length)).map(|&(_, at)| at);
                for &(_, at) in places {
                    batch.set_local(at, length, places.len() as u32, Some(at) == speaker);
                    self.recurring.push((places[0].1.into(), at));
                }
            }
        }
    }

    fn mark_words(&mut self, batch: &mut Batch, document: std::ops::Range<u32>) {
        const SPOKEN_FOR: u32 = 1 << 31;
        let words = &batch.positions[document.start as usize..];
        let largest = words.iter().map(|position| position.word() as usize).max().unwrap_or(0);
        if self.word_counts.len() <= largest {
            self.word_counts.resize(largest + 1, 0);
        }
        words.iter().for_each(|position| self.word_counts[position.word() as usize] += 1);
        self.recurring.clear();
        for at in document.clone() {
            let word = batch.positions[at as usize].word();
            let count = &mut self.word_counts[word as usize];
            batch.set_local(at, 1, *count & !SPOKEN_FOR, *count & SPOKEN_FOR == 0);
            if *count != 1 {
                self.recurring.push((word.into(), at));
            }
            *count |= SPOKEN_FOR;
        }
        document.for_each(|at| self.word_counts[batch.positions[at as usize].word() as usize] = 0);
    }
}
