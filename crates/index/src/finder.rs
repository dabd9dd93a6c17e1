//! Finds the indexed n-grams in running text.

use fst::raw::{CompiledAddr, Node, Output};
use medphrase_text::{Dictionary, Role, Word};

use crate::Index;
use crate::index::{Partition, key_width};

/// An occurrence of an indexed n-gram in a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// The n-gram.
    pub row: u32,
    /// The position of its first word among the sentence's words.
    pub first: u32,
    /// The position of its last word.
    pub last: u32,
}

/// A place in a partition's FST.
#[derive(Clone, Copy)]
struct State<'a> {
    partition: &'a Partition,
    address: CompiledAddr,
    output: Output,
}

#[derive(Clone, Copy)]
struct Known<'a> {
    id: u32,
    /// Where the n-grams that begin with the word go on, if there are any.
    after: Option<State<'a>>,
}

/// Looks up the words of one [`WordReader`](medphrase_text::WordReader), each only once.
pub struct Finder<'a> {
    index: &'a Index,
    width: usize,
    /// By key; `None` for a word that the index lacks.
    words: Vec<Option<Known<'a>>>,
}

impl<'a> Finder<'a> {
    /// A finder that has seen no words yet.
    pub fn new(index: &'a Index) -> Self {
        Self { index, width: key_width(index.vocabulary()), words: Vec::new() }
    }

    /// The index's id of a word that [`find`](Self::find) was given.
    #[inline]
    pub fn id(&self, word: &Word) -> Option<u32> {
        self.words[word.key as usize].map(|known| known.id)
    }

    /// Replaces `matches` with those of a sentence, ordered by first word and then by length.
    pub fn find(&mut self, keys: &Dictionary, words: &[Word], matches: &mut Vec<Match>) {
        for key in self.words.len() as u32..keys.len() as u32 {
            self.words.push(self.look_up(keys.get(key)));
        }
        matches.clear();
        for (first, word) in words.iter().enumerate() {
            if word.role != Role::Content || !words.get(first + 1).is_some_and(|next| next.continues) {
                continue;
            }
            let Some(Known { after: Some(state), .. }) = self.words[word.key as usize] else { continue };
            let (mut node, mut output) = (state.partition.fst.node(state.address), state.output);
            for (last, next) in
                words.iter().enumerate().skip(first + 1).take_while(|(_, next)| next.continues)
            {
                let Some(reached) = self.id(next).and_then(|id| self.step(state.partition, node, output, id))
                else {
                    break;
                };
                (node, output) = reached;
                if node.is_final() && next.role == Role::Content {
                    let row = state.partition.first_row + output.cat(node.final_output()).value() as u32;
                    matches.push(Match { row, first: first as u32, last: last as u32 });
                }
            }
        }
    }

    fn look_up(&self, key: &str) -> Option<Known<'a>> {
        let id = self.index.word_id(key)?;
        let partition = self.index.partition_of(id);
        let after = self.step(partition, partition.fst.root(), Output::zero(), id);
        Some(Known {
            id,
            after: after.map(|(node, output)| State { partition, address: node.addr(), output }),
        })
    }

    #[inline]
    fn step(
        &self,
        partition: &'a Partition,
        mut node: Node<'a>,
        mut output: Output,
        word: u32,
    ) -> Option<(Node<'a>, Output)> {
        for &byte in &word.to_be_bytes()[4 - self.width..] {
            let transition = node.transition(node.find_input(byte)?);
            (node, output) = (partition.fst.node(transition.addr), output.cat(transition.out));
        }
        Some((node, output))
    }
}
