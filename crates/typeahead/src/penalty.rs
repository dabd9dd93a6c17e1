//! The order of the names that match. Those with fewer typing errors come first, and then those with a lower penalty.
//!
//! A penalty is a sum of small numbers, which are all here so that they can be weighed against one another. The example
//! `measure` shows what a change does.

/// For each word of the name.
const WORD: u32 = 6;
/// Names with more words than this are equally long, so that a name's own penalty fits in a byte.
const MOST_COUNTED_WORDS: usize = 32;
/// For a name that is not its concept's label.
const SYNONYM: u32 = 6;
/// For a concept with one name and no children. Each doubling of those takes one off, since a vocabulary says most
/// about the concepts that people use most.
const OBSCURE_CONCEPT: u32 = 8;
/// For a guess at a word that only one name has. Each quadrupling of its names takes one off.
const RARE_WORD: u32 = 5;
/// For a word of which only the beginning was typed.
const HALF_TYPED: u8 = 3;

/// For a word that begins as typed only in its other spelling, since `aer` is likelier to mean `aerosol` than `error`.
pub(crate) const RESPELT: u8 = 8;
/// For a number of which only the first digits were typed. A longer number is another thing, not the same one in full.
pub(crate) const LONGER_NUMBER: u8 = 10;
/// For a name of which some letters or words were not typed.
pub(crate) const INCOMPLETE: u32 = 10;
/// For a name that does not begin with the first typed word.
pub(crate) const LATE_START: u32 = 6;
/// For a name in which the typed words are apart or in another order.
pub(crate) const SCATTERED: u32 = 9;
/// For joining two typed words, parting one, or leaving the connectors out.
pub(crate) const REPHRASED: u32 = 10;

/// The part of a name's penalty that does not depend on what is typed.
pub(crate) fn of_name(words: usize, is_label: bool, names_and_children: u32) -> u8 {
    let length = WORD * words.min(MOST_COUNTED_WORDS) as u32;
    let obscurity = OBSCURE_CONCEPT.saturating_sub(names_and_children.max(1).ilog2());
    (length + SYNONYM * u32::from(!is_label) + obscurity) as u8
}

/// For taking a typed word to be one that it does not spell in full. `names` is how many names have that word.
pub(crate) fn of_guess(names: u32, is_whole: bool) -> u8 {
    let rarity = RARE_WORD.saturating_sub(names.max(1).ilog(4));
    rarity as u8 + HALF_TYPED * u8::from(!is_whole)
}
