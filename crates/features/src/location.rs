//! Where a candidate occurs. A table that was made from single sentences stores a few of these for each row.

use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Location {
    pub block: u32,
    pub sentence: u32,
    /// Its tokens within the sentence. An empty range stands for no location.
    pub start: u32,
    pub end: u32,
}
