//! What the text shows of each row of the index: how it is spelt, which records hold it, and what stands around it.
//!
//! Nothing here reads the lexicon or the decisions, so the corpus is scanned once, however often those change. A
//! [`Gathering`] does the work in three steps, each in parts that outlast a kill. The table of evidence then reads the
//! stored [`Contexts`].
//!
//! ```
//! use medphrase_context::{Contexts, Gathering, Mark};
//! use medphrase_store::Result;
//!
//! fn share_of_first_row_in_titles(gathering: &Gathering) -> Result<f32> {
//!     let contexts: Contexts = gathering.finish()?;
//!     Ok(contexts.summaries(0)?[0].share(Mark::Title))
//! }
//! ```
//!
//! # Layout
//!
//! | Step | Modules | What it leaves |
//! |---|---|---|
//! | Scan | `pass`, `view`, `marks`, `frequent`, `occurrence`, `slice` | For each slice of the corpus, its occurrences by row group |
//! | Sum up the words | `usage` | How each word is used, and its vector |
//! | Sum up the rows | `merge`, `summary`, `extensions`, `describe`, `postings` | Each row's summary, description and postings |
//!
//! # Cost
//!
//! Time is linear in the corpus. The slices take about 4 bytes a word until the rows are summed up, and 2 stay. A
//! thread holds one slice or one row group. The word vectors take up to 250 MB more while they are made.

mod describe;
mod description;
mod extensions;
mod frequent;
mod gathering;
mod marks;
mod merge;
mod occurrence;
mod pass;
mod postings;
mod row_groups;
mod slice;
mod stored;
mod summary;
mod tag_files;
mod usage;
mod view;

pub use description::{Description, Form};
pub use extensions::{Extensions, Side};
pub use frequent::is_sampled_whole;
pub use gathering::Gathering;
pub use marks::Mark;
pub use postings::{EXAMPLES, Postings};
pub use row_groups::{ROW_GROUP_SIZE, RowGroups};
pub use stored::{Contexts, FORMAT};
pub use summary::{Summary, TAG_PLACES, TagPlace};
pub use tag_files::TagFiles;
pub use usage::{WordUsage, WordUse};
