//! Word vectors from the corpus itself: the positive mutual information of words and their
//! neighbours, reduced by a truncated singular value decomposition (Levy and Goldberg, 2014).
//!
//! A scan of the corpus samples [`NeighbourPairs`], which are added up and become
//! [`WordVectors`]. Words with the same neighbours get vectors that point the same way:
//!
//! ```
//! use medphrase_vectors::{similarity, vectors_from_counts};
//!
//! let renal = vec![(0, 5.0), (1, 3.0)];
//! let kidney = vec![(0, 4.0), (1, 3.0)];
//! let however = vec![(2, 9.0)];
//! let vectors = vectors_from_counts(vec![renal, kidney, however]);
//! assert!(similarity(&vectors[0], &vectors[1]) > similarity(&vectors[0], &vectors[2]));
//! ```
//!
//! # Cost
//!
//! Only the 150,000 commonest words get vectors, from about four million occurrences in all, so the
//! decomposition does not grow with the corpus. It takes up to 250 MB beyond the memory budget.

mod decomposition;
mod neighbours;
mod vector;

pub use decomposition::{CONTEXTS, vectors_from_counts};
pub use neighbours::{
    NeighbourCounts, NeighbourMatrix, NeighbourPairs, NeighbourSampler, WordSampling,
};
pub use vector::{DIMENSIONS, VECTOR_LENGTH, Vector, WordVectors, similarity};
