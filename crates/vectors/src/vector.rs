//! The finished vectors, which the decomposition makes and the columns of evidence compare.

use medphrase_store::{Result, Stored, Writer};

/// The section that says, by word id, where each vector is.
pub(crate) const NUMBERS: &str = "word vector numbers";

/// How many numbers a vector has.
pub const DIMENSIONS: usize = 64;

/// The length of every vector, which is the most that lets each number fit a signed byte.
pub const VECTOR_LENGTH: f32 = 127.0;

/// A word's vector, of length [`VECTOR_LENGTH`].
pub type Vector = [i8; DIMENSIONS];

/// The vectors of the commonest words.
pub struct WordVectors {
    /// By word id, the position of its vector, or a number beyond the last.
    pub(crate) numbers: Vec<u32>,
    pub(crate) vectors: Vec<Vector>,
}

impl WordVectors {
    /// Adds them to a stored file.
    pub fn write(&self, writer: &Writer) -> Result<()> {
        writer.put(NUMBERS, &self.numbers)?;
        writer.put("word vectors", &self.vectors)
    }

    /// Reads what [`write`](Self::write) added.
    pub fn read(stored: &Stored) -> Result<Self> {
        Ok(Self {
            numbers: stored.array(NUMBERS)?.to_vec(),
            vectors: stored.array("word vectors")?.to_vec(),
        })
    }

    /// The vector of the word with this id in the index, if it has one.
    #[inline]
    pub fn get(&self, word: u32) -> Option<&Vector> {
        self.vectors.get(*self.numbers.get(word as usize)? as usize)
    }
}

/// The cosine of the angle between two vectors.
#[inline(always)]
pub fn similarity(a: &Vector, b: &Vector) -> f32 {
    a.iter()
        .zip(b)
        .map(|(&a, &b)| i32::from(i16::from(a) * i16::from(b)))
        // The sum cannot overflow, and a check for that would keep it from using vector instructions.
        .fold(0, i32::wrapping_add) as f32
        / (VECTOR_LENGTH * VECTOR_LENGTH)
}
