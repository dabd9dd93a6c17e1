//! Reads records in any format into segments, and tells which of their records are live.
//!
//! [`ingest`] streams one file into one immutable [`Segment`], which holds its records as tokens and depends on that
//! file alone. A segment is read a [`Block`] at a time. A [`Corpus`] puts segments in order, and so knows which records
//! are *live*: those that no later file revises or deletes.
//!
//! ```
//! use medphrase_ingest::{Corpus, Segment, ingest};
//! use medphrase_store::Fingerprint;
//!
//! let folder = tempfile::tempdir()?;
//! let input = folder.path().join("records.txt");
//! std::fs::write(&input, "PMID- 7\nTI  - A first title.\n\nPMID- 7\nTI  - A revised title.\n")?;
//!
//! let output = folder.path().join("segment");
//! ingest(&input, &output, Fingerprint::of(["records"]), 0, &|_bytes_read| {})?;
//!
//! let corpus = Corpus::new(vec![Segment::open(&output)?])?;
//! assert_eq!(corpus.records(), 1);
//! let live = corpus.blocks()[0];
//! let block = live.segment().block(live.number)?;
//! let record = block.records[live.live().next().unwrap() as usize];
//! assert_eq!(block.text.spell(block.text.sentence(record.title().start)), "A revised title.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//!
//! Inflating, parsing and tokenising can overlap, and take about 30 MB whatever the file's size. A segment takes about
//! 3 bytes a word on disk. A corpus takes a few bits a record in memory.

mod block;
mod build;
mod corpus;
mod duplicates;
mod error;
mod formats;
mod prose;
mod read_ahead;
mod record;
mod release;
mod remark;
mod segment;
mod texts;

pub use block::{Block, RecordInfo};
pub use build::{READER_VERSION, ingest, ingest_texts};
pub use corpus::{Corpus, LiveBlock, Member, Scope, distinct_annotations};
pub use error::{Error, RecordFault};
pub use record::Annotation;
pub use release::{Release, md5_in, md5_of, sidecar_of};
pub use remark::Remark;
pub use segment::{Annotations, BlockSummary, FORMAT, Segment};
pub use texts::{Found, RecordText, STANDARD_INPUT, read_texts};
