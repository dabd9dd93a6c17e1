//! One sampled occurrence of a row, in the compact form in which the scan writes it and the merge reads it back.
//!
//! It is eight bytes of marks, tags and flags. Those flags say which of these follow: a hash of the longer phrase on
//! each side, the abbreviation, and the spelling. Most occurrences are spelt as their key is, and store none.

use medphrase_store::varint;
use medphrase_tagger::Coarse;
use medphrase_text::{Role, Word};

use crate::marks::{Mark, MatchInSentence, marks};
use crate::view::{EDGE, Spelt};

// The first bit of each field, after the marks.
const TAGS: usize = 40;
/// Two bits, for the left side and the right.
const IS_EXTENDED: usize = 56;
const IS_CONNECTED: usize = 58;
const SPELT: usize = 60;

const BITS_PER_TAG: usize = 4;
/// Among a hundred neighbours, two share a hash of this size once in 3,000 rows.
const HASH_BYTES: usize = 3;
const _: () = assert!(Mark::ALL.len() <= TAGS && Coarse::COUNT < 1 << BITS_PER_TAG);

/// An occurrence that was read back.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occurrence<'a> {
    bits: u64,
    /// The number of its record.
    pub record: u32,
    /// That record's year, once the merge has looked it up. It is 0 for a record without one.
    pub year: u16,
    /// On each side, a hash of the shortest longer phrase.
    extensions: [u32; 2],
    pub spelling: &'a [u8],
    pub abbreviation: &'a [u8],
}

fn bit(bits: u64, number: usize) -> bool {
    bits >> number & 1 == 1
}

impl<'a> Occurrence<'a> {
    #[inline]
    pub fn has(&self, mark: Mark) -> bool {
        bit(self.bits, mark as usize)
    }

    /// A bit for each mark that holds.
    #[inline]
    pub fn marks(&self) -> u64 {
        self.bits % (1 << TAGS)
    }

    /// The coarse tags before it, of its first word, of its last word and after it.
    #[inline]
    pub fn tags(&self) -> [usize; 4] {
        std::array::from_fn(|at| {
            (self.bits >> (TAGS + BITS_PER_TAG * at)) as usize % (1 << BITS_PER_TAG)
        })
    }

    /// Whether a connector leads to the shortest longer phrase on one side, and its hash, if any word joins it there.
    #[inline]
    pub fn extension(&self, side: usize) -> Option<(bool, u32)> {
        bit(self.bits, IS_EXTENDED + side)
            .then(|| (bit(self.bits, IS_CONNECTED + side), self.extensions[side]))
    }

    /// Takes what [`encode`] wrote from the front of `bytes`. `plural` is the row's key with an `s` after it.
    #[inline]
    pub fn take(bytes: &mut &'a [u8], record: u32, plural: &'a [u8]) -> Option<Self> {
        let bits = u64::from_le_bytes(*bytes.split_off(..size_of::<u64>())?.first_chunk()?);
        let mut extensions = [0; 2];
        for (side, extension) in extensions.iter_mut().enumerate() {
            if bit(bits, IS_EXTENDED + side) {
                let &[low, middle, high] = bytes.split_off(..HASH_BYTES)?.first_chunk()?;
                *extension = u32::from_le_bytes([low, middle, high, 0]);
            }
        }
        let abbreviation = if bit(bits, Mark::Defined as usize) {
            varint::take_bytes(bytes)
        } else {
            &[]
        };
        let spelling = match bits >> SPELT {
            spelt if spelt == Spelt::AsKey as u64 => plural.split_last()?.1,
            spelt if spelt == Spelt::AsPlural as u64 => plural,
            _ => varint::take_bytes(bytes),
        };
        Some(Self {
            bits,
            record,
            year: 0,
            extensions,
            spelling,
            abbreviation,
        })
    }
}

/// Appends an occurrence to `bytes`. `text` is a buffer.
pub(crate) fn encode(at: &MatchInSentence, text: &mut Vec<u8>, bytes: &mut Vec<u8>) {
    let view = at.view;
    let first = view.sentence.words[at.first];
    let last = view.sentence.words[at.last];
    let leftwards = (1..=at.first).rev().map_while(|place| view.before(place));
    let rightwards = (at.last..).map_while(|place| view.after(place));
    let extensions = [
        extension(leftwards, |word| view.hash(word)),
        extension(rightwards, |word| view.hash(word)),
    ];
    let spelt = view.spelt(at.first, at.last);

    let mut bits = marks(at) | (spelt as u64) << SPELT;
    let tagged = [first.start.wrapping_sub(1), first.head, last.head, last.end];
    for (place, token) in tagged.into_iter().enumerate() {
        bits |= u64::from(view.tag(token).min(EDGE)) << (TAGS + BITS_PER_TAG * place);
    }
    for (side, extension) in extensions.iter().enumerate() {
        if let Some((is_connected, _)) = extension {
            bits |= 1 << (IS_EXTENDED + side) | u64::from(*is_connected) << (IS_CONNECTED + side);
        }
    }
    bytes.extend_from_slice(&bits.to_le_bytes());
    for (_, hash) in extensions.into_iter().flatten() {
        bytes.extend_from_slice(&hash.to_be_bytes()[..HASH_BYTES]);
    }

    let abbreviation = at.definition().map(|long| long.tokens.clone());
    let spelling = (spelt == Spelt::Otherwise).then_some(first.start..last.end);
    for tokens in abbreviation.into_iter().chain(spelling) {
        text.clear();
        view.spell_into(tokens, text);
        varint::put_bytes(bytes, text);
    }
}

/// Whether a connector comes before the first word that is none, and a hash of the words up to that one.
#[inline]
fn extension<'a>(
    outwards: impl Iterator<Item = &'a Word>,
    hash: impl Fn(&Word) -> u32,
) -> Option<(bool, u32)> {
    let mut joined = 0u32;
    for (passed, word) in outwards.enumerate() {
        joined = joined.rotate_left(11) ^ hash(word);
        if word.role == Role::Content {
            return Some((passed > 0, joined));
        }
    }
    None
}
