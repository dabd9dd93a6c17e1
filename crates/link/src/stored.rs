//! The stored result of the stage: each linked row's links and type, the queues, and the rows that share a row there.

use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use medphrase_store::{Array, Format, IoContext, Result, Stored, Writer};

use crate::novelty::Traits;
use crate::placing::Placed;
use crate::relation::{ConceptLink, Queue, Relation};

/// The format of stored links.
pub const FORMAT: Format = Format {
    kind: *b"links   ",
    version: 1,
};

/// The links of this many rows, with their clues, are compressed together.
pub(crate) const ROWS_A_PAGE: usize = 128;
/// Stands for no relation, concept or type.
const NONE: u32 = u32::MAX;
const RELATIONS: [Relation; 3] = [Relation::Variant, Relation::Synonym, Relation::Narrower];

/// What the list's columns say of a linked row. It is read in place.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    pub(crate) row: u32,
    /// Its place among the linked rows, best first, by which its page is found.
    place: u32,
    relation: u32,
    concept: u32,
    confidence: f32,
    semantic_type: u32,
    /// Its place in its queue, from 1, or 0 if it has no row of its own there.
    queue_rank: u32,
}

impl Placement {
    pub(crate) fn new(row: u32, place: usize, placed: &Placed) -> Self {
        let first = placed.links.first();
        Self {
            row,
            place: place as u32,
            relation: first.map_or(NONE, |link| link.relation as u32),
            concept: first.map_or(NONE, |link| link.concept),
            confidence: first.map_or(0.0, |link| link.confidence),
            semantic_type: placed.semantic_type.unwrap_or(NONE),
            queue_rank: 0,
        }
    }

    /// The link that is proposed, without its clues.
    pub fn link(&self) -> Option<ConceptLink> {
        let relation = *RELATIONS.get(self.relation as usize)?;
        Some(ConceptLink {
            relation,
            concept: self.concept,
            confidence: self.confidence,
            clues: Vec::new(),
        })
    }

    /// The queue that its relation puts it in.
    pub fn queue(&self) -> Queue {
        match self.link().map(|link| link.relation) {
            Some(Relation::Variant) => Queue::Variants,
            Some(Relation::Synonym) => Queue::Synonyms,
            Some(Relation::Narrower) | None => Queue::NewConcepts,
        }
    }

    /// Its place there, from 1. A judged row has none, nor has one that another stands for.
    pub fn queue_rank(&self) -> Option<u32> {
        Some(self.queue_rank).filter(|&rank| rank > 0)
    }

    /// The number of its type.
    pub fn semantic_type(&self) -> Option<u32> {
        Some(self.semantic_type).filter(|&number| number != NONE)
    }
}

pub(crate) struct LinksWriter<'a> {
    writer: Writer,
    path: &'a Path,
}

impl<'a> LinksWriter<'a> {
    pub fn create(path: &'a Path) -> Result<Self> {
        Ok(Self {
            writer: Writer::create(path, FORMAT)?,
            path,
        })
    }

    pub fn put_page(&self, page: usize, placed: &[Placed]) -> Result<()> {
        let mut lines = Vec::new();
        for row in placed {
            serde_json::to_writer(&mut lines, &row.links).trying_to("write", self.path)?;
            lines.push(b'\n');
        }
        self.writer.pack(&format!("{page}"), &lines)
    }

    /// Ends a file that has only a part of the rows, for [`take_parts`](Self::take_parts).
    pub fn finish_part(self, placements: &[Placement], traits: &[Traits]) -> Result<()> {
        self.writer.put("placements", placements)?;
        self.writer.put("traits", traits)?;
        self.writer.finish(&())
    }

    /// Copies the pages of all parts, and returns the placements and the traits of their rows.
    pub fn take_parts(
        &self,
        parts: impl Iterator<Item = PathBuf>,
    ) -> Result<(Vec<Placement>, Vec<Traits>)> {
        let mut placements = Vec::new();
        let mut traits = Vec::new();
        for path in parts {
            let part = Stored::open(&path, FORMAT)?;
            let first_page = placements.len() / ROWS_A_PAGE;
            placements.extend_from_slice(&part.array("placements")?);
            traits.extend_from_slice(&part.array("traits")?);
            for page in first_page..placements.len().div_ceil(ROWS_A_PAGE) {
                let name = page.to_string();
                self.writer.put(&name, &part.array::<u8>(&name)?)?;
            }
        }
        Ok((placements, traits))
    }

    /// `queues` are in the order of [`Queue::ALL`]. Each of `followers` is a row of a queue and one that it stands for.
    pub fn finish(
        self,
        mut placements: Vec<Placement>,
        queues: &[Vec<u32>; 3],
        mut followers: Vec<[u32; 2]>,
    ) -> Result<()> {
        placements.sort_unstable_by_key(|placement| placement.row);
        for (rank, row) in queues.iter().flat_map(|rows| (1..).zip(rows)) {
            let at = placements.partition_point(|placement| placement.row < *row);
            placements[at].queue_rank = rank;
        }
        followers.sort_by_key(|&[leader, _]| leader);
        self.writer.put("placements", &placements)?;
        self.writer.put("followers", &followers)?;
        for (queue, rows) in Queue::ALL.iter().zip(queues) {
            self.writer.put(queue.name(), rows)?;
        }
        self.writer.finish(&())
    }
}

/// Stored links. They know rows and concepts by their numbers in the same run's index and lexicon.
pub struct Links {
    stored: Stored,
    placements: Array<Placement>,
    followers: Array<[u32; 2]>,
}

impl Links {
    /// Opens what a [`Linking`](crate::Linking) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let stored = Stored::open(path, FORMAT)?;
        Ok(Self {
            placements: stored.array("placements")?,
            followers: stored.array("followers")?,
            stored,
        })
    }

    /// Whether no row was linked.
    pub fn is_empty(&self) -> bool {
        self.placements.is_empty()
    }

    /// That of a row, if it was linked.
    pub fn placement(&self, row: u32) -> Option<&Placement> {
        let found = self
            .placements
            .binary_search_by_key(&row, |placement| placement.row);
        found.ok().map(|at| &self.placements[at])
    }

    /// The links of each of some rows, with the proposed one first. Each page is unpacked once.
    pub fn links(&self, placements: &[&Placement]) -> Result<Vec<Vec<ConceptLink>>> {
        let mut places = Vec::from_iter(
            placements
                .iter()
                .map(|placement| placement.place as usize)
                .zip(0..),
        );
        places.sort_unstable();
        let mut links = vec![Vec::new(); placements.len()];
        for same_page in places.chunk_by(|a, b| a.0 / ROWS_A_PAGE == b.0 / ROWS_A_PAGE) {
            let page = self
                .stored
                .unpack_text(&format!("{}", same_page[0].0 / ROWS_A_PAGE))?;
            let lines = Vec::from_iter(page.lines());
            for &(place, asked) in same_page {
                let line = lines.get(place % ROWS_A_PAGE).copied().unwrap_or_default();
                links[asked] =
                    serde_json::from_str(line).map_err(|fault| self.stored.damaged(fault))?;
            }
        }
        Ok(links)
    }

    /// The rows of a queue, in its order.
    pub fn queue(&self, queue: Queue) -> Result<Array<u32>> {
        self.stored.array(queue.name())
    }

    /// The other rows that a row stands for in the queue of new concepts, best first.
    pub fn followers(&self, row: u32) -> impl Iterator<Item = u32> {
        let from = &self.followers[self.followers.partition_point(|&[leader, _]| leader < row)..];
        from.iter()
            .take_while(move |&&[leader, _]| leader == row)
            .map(|&[_, follower]| follower)
    }
}
