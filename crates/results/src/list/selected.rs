//! The rows that pass a filter, in their order. They take a bit for each row of the list, however many pass.

use std::ops::Range;

use medphrase_store::Array;

const WORD_BITS: usize = u64::BITS as usize;

/// What [`List::selected`](super::List::selected) found.
pub struct Selected(Rows);

enum Rows {
    /// All of the list's order.
    All(Array<u32>),
    /// That order, with a bit for each place in it.
    Marked(Array<u32>, Vec<u64>),
    /// Rows of a queue, which is short.
    Queued(Vec<u32>),
}

impl Selected {
    pub(super) fn of_list(order: Array<u32>, marks: Option<Vec<u64>>) -> Self {
        Self(match marks {
            Some(marks) => Rows::Marked(order, marks),
            None => Rows::All(order),
        })
    }

    pub(super) fn of_queue(rows: Vec<u32>) -> Self {
        Self(Rows::Queued(rows))
    }

    /// The rows from which these were chosen, in the same order. A *place* is a position among them.
    pub fn order(&self) -> &[u32] {
        match &self.0 {
            Rows::All(order) | Rows::Marked(order, _) => order,
            Rows::Queued(rows) => rows,
        }
    }

    /// Whether those are the whole list, so that a row's place is its rank less one.
    pub fn is_by_rank(&self) -> bool {
        !matches!(self.0, Rows::Queued(_))
    }

    fn word(&self, number: usize) -> u64 {
        match &self.0 {
            Rows::Marked(_, marks) => marks[number],
            _ => u64::MAX,
        }
    }

    /// Whether the row at a place passes.
    pub fn has_place(&self, place: usize) -> bool {
        place < self.order().len() && self.word(place / WORD_BITS) >> (place % WORD_BITS) & 1 == 1
    }

    /// How many rows pass.
    pub fn count(&self) -> usize {
        match &self.0 {
            Rows::Marked(_, marks) => marks.iter().map(|word| word.count_ones() as usize).sum(),
            _ => self.order().len(),
        }
    }

    /// Those at some places.
    pub fn within(&self, places: Range<usize>) -> impl DoubleEndedIterator<Item = u32> {
        let Range { start, end } = places;
        let words =
            (start / WORD_BITS..end.div_ceil(WORD_BITS)).filter(|&number| self.word(number) != 0);
        let places = words.flat_map(move |number| {
            start.max(number * WORD_BITS)..end.min((number + 1) * WORD_BITS)
        });
        places
            .filter(|&place| self.has_place(place))
            .map(|place| self.order()[place])
    }

    /// All of them, best first.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.within(0..self.order().len())
    }
}
