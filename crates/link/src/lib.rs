//! The `link` stage: says of the list's best rows what is new, what is only a synonym, and where each belongs.
//!
//! For each row it gathers some tens of known concepts from cheap indexes, and boosted trees choose among them. The
//! trees need no labels: they learn by hiding one of the lexicon's own names or concepts, and putting it back.
//! A [`Linking`] does all of that and stores [`Links`], which the list, the queues and the explanations read.
//!
//! ```
//! use medphrase_link::{Links, Queue, link_nothing};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("links");
//! link_nothing(&path)?;
//!
//! let links = Links::open(&path)?;
//! assert!(links.queue(Queue::NewConcepts)?.is_empty());
//! assert!(links.placement(7).is_none());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The search for concepts is in [`medphrase_nearby`]. Here, `model` learns to choose among them, `placing` makes a row's links
//! of that, and `novelty` and `queues` put the rows in order.
//!
//! # Cost
//!
//! Training is of bounded size, and takes about 200 MB. Each linked row then takes about half a millisecond of one thread, and
//! 200 bytes of memory. The rows that are not linked cost a look at their margins.

mod inputs;
mod model;
mod novelty;
mod placing;
mod queues;
mod relation;
mod stage;
mod stored;
mod summary;

pub use inputs::{Judgement, LinkInputs};
pub use model::Teaching;
pub use relation::{ConceptLink, Queue, Relation};
pub use stage::{Linking, link_nothing, with_linking};
pub use stored::{FORMAT, Links, Placement};
pub use summary::LinkSummary;
