//! One occurrence of a phrase, as it is spilled between the scan and the summary.

use bytemuck::{Pod, Zeroable};
use medphrase_store::varint;
use medphrase_text::{Role, Word};

use super::marks::{Mark, Setting, marks};
use crate::table::Place;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Occurrence {
    pub priority: u64,
    pub marks: u64,
    pub row: u32,
    pub place: Place,
    /// The coarse tags before it, of its first word, of its last word and after it.
    pub tags: [u8; 4],
    /// On each side, a hash of the shortest longer phrase, or 0 where the run ends.
    pub extensions: [u32; 2],
    /// On each side, whether a connector leads to that longer phrase.
    pub is_connected: [u8; 2],
    pub year: u16,
    /// A hash of its document.
    pub document: u32,
}

/// An occurrence with its text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seen<'a> {
    pub occurrence: Occurrence,
    pub spelling: &'a [u8],
    pub abbreviation: &'a [u8],
}

impl<'a> Seen<'a> {
    pub(super) fn has(&self, mark: Mark) -> bool {
        self.occurrence.marks >> mark as u32 & 1 == 1
    }

    /// Takes what [`encode`] appended.
    pub(super) fn decode(bytes: &mut &'a [u8]) -> Option<Self> {
        let occurrence = bytemuck::pod_read_unaligned(bytes.split_off(..size_of::<Occurrence>())?);
        Some(Self {
            occurrence,
            spelling: varint::take_bytes(bytes),
            abbreviation: varint::take_bytes(bytes),
        })
    }
}

/// Appends an occurrence in `block`. `text` is a buffer.
pub(super) fn encode(at: &Setting, block: u32, text: &mut Vec<u8>, bytes: &mut Vec<u8>) {
    let (view, sentence) = (at.view, at.view.sentence);
    let (first, last) = (sentence.words[at.first], sentence.words[at.last]);
    let leftwards = (1..=at.first).rev().map_while(|place| view.before(place));
    let rightwards = (at.last..).map_while(|place| view.after(place));
    let extensions =
        [extension(leftwards, |word| view.hash(word)), extension(rightwards, |word| view.hash(word))];
    let occurrence = Occurrence {
        priority: sentence.priority,
        marks: marks(at),
        row: at.row,
        place: Place { block, sentence: sentence.number, start: first.start, end: last.end },
        tags: [first.start.wrapping_sub(1), first.start, last.start, last.end].map(|token| view.tag(token)),
        extensions: extensions.map(|(hash, _)| hash),
        is_connected: extensions.map(|(_, is_connected)| is_connected.into()),
        year: sentence.record.year,
        document: sentence.record.hash as u32,
    };
    bytes.extend_from_slice(bytemuck::bytes_of(&occurrence));
    for tokens in [first.start..last.end, at.definition().map_or(0..0, |long| long.tokens.clone())] {
        text.clear();
        view.spell_into(tokens, text);
        varint::put_bytes(bytes, text);
    }
}

/// A hash of the words up to the first that is no connector, and whether there was a connector.
fn extension<'a>(outwards: impl Iterator<Item = &'a Word>, hash: impl Fn(&Word) -> u32) -> (u32, bool) {
    let mut joined = 0u32;
    for (passed, word) in outwards.enumerate() {
        joined = joined.rotate_left(11) ^ hash(word);
        if word.role == Role::Content {
            return (joined, passed > 0);
        }
    }
    (0, false)
}
