//! Reads a stored lexicon. Later stages ask it whether a phrase is known, or go through all its keys.

use std::path::Path;

use medphrase_concepts::Concepts;
use medphrase_store::{Result, Stored};
use rayon::prelude::*;

use crate::layout::{
    FORMAT, KEYS_A_PAGE, Meta, SHARDS, Summary, excluded_ids_page, shard_of, terms_page,
};
use crate::respelt::RespeltKeys;
use crate::same_letters;
use crate::shard::Shard;
use crate::{Listing, Term};

/// A stored set of known phrases. A phrase's key is the keys of its words, with a space between them.
pub struct Lexicon {
    stored: Stored,
    shards: Vec<Shard>,
    /// One for each shard, or none in a file of the first release.
    respelt: Vec<RespeltKeys>,
    summary: Summary,
    has_concepts: bool,
}

impl Lexicon {
    /// Opens what a [`Builder`](crate::Builder) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let stored = Stored::open(path, FORMAT)?;
        let meta: Meta = stored.meta()?;
        let shard = |number| Shard::open(&stored, number);
        let respelt = (0..SHARDS)
            .filter(|_| meta.has_respelt_keys)
            .map(|number| RespeltKeys::open(&stored, number));
        Ok(Self {
            respelt: respelt.collect::<Result<_>>()?,
            shards: (0..SHARDS).map(shard).collect::<Result<_>>()?,
            summary: meta.summary,
            has_concepts: meta.has_concepts,
            stored,
        })
    }

    /// What became of the terms that were read.
    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// The known concepts. A file of the first release has none. The first call checks their sections' checksums.
    pub fn concepts(&self) -> Result<Concepts> {
        Concepts::open(self.has_concepts.then_some(&self.stored))
    }

    /// Whether a key is that of an excluded term, and of no known one.
    pub fn excludes(&self, key: &str) -> bool {
        self.shards[shard_of(key)]
            .find(key)
            .is_some_and(|(_, listing)| !listing.is_known())
    }

    /// Whether the known vocabulary has a key as a suppressed string.
    pub fn suppresses(&self, key: &str) -> bool {
        self.shards[shard_of(key)]
            .find(key)
            .is_some_and(|(_, listing)| listing.is_suppressed())
    }

    /// Whether a key is that of a term, known or excluded.
    pub fn contains(&self, key: &str) -> bool {
        self.shards[shard_of(key)].find(key).is_some()
    }

    /// A term that has this key. Of several it is the first in alphabetical order, inversions last.
    pub fn term(&self, key: &str) -> Result<Option<Term>> {
        let shard = shard_of(key);
        let Some((number, listing)) = self.shards[shard].find(key) else {
            return Ok(None);
        };
        let page = self
            .stored
            .unpack_text(&terms_page(shard, number / KEYS_A_PAGE))?;
        let mut cells = page
            .split('\n')
            .nth(number % KEYS_A_PAGE)
            .unwrap_or_default()
            .split('\t');
        let [text, id, source] = std::array::from_fn(|_| cells.next().unwrap_or_default().into());
        Ok(Some(Term {
            text,
            id,
            source,
            is_excluded: !listing.is_known(),
            ..Term::default()
        }))
    }

    /// The ids that excluded terms with this key have, sorted and distinct.
    pub fn excluded_ids(&self, key: &str) -> Result<Vec<String>> {
        let shard = shard_of(key);
        let found = self.shards[shard].find(key);
        let Some((number, _)) = found.filter(|(_, listing)| listing.has_excluded_id()) else {
            return Ok(Vec::new());
        };
        let page = self
            .stored
            .unpack_text(&excluded_ids_page(shard, number / KEYS_A_PAGE))?;
        let line = page.split('\n').nth(number % KEYS_A_PAGE);
        let ids = line.unwrap_or_default().split_terminator('\t');
        Ok(ids.map(String::from).collect())
    }

    /// The excluded keys that may become `plain` when they lose their joining marks, or the mark of an acronym. They
    /// are found by hash, so the caller must check each.
    pub fn excluded_keys_like(&self, plain: &str) -> Vec<&str> {
        let mut keys = Vec::new();
        for (shard, respelt) in self.shards.iter().zip(&self.respelt) {
            let found = respelt.find(plain).filter_map(|number| shard.get(number));
            keys.extend(found.filter_map(|(key, _)| str::from_utf8(key).ok()));
        }
        keys
    }

    /// The other known keys that have the same letters as `key`, joined or parted otherwise, in alphabetical order.
    pub fn keys_with_same_letters(&self, key: &str) -> Vec<&str> {
        let shards = self.shards.iter();
        let mut keys =
            Vec::from_iter(shards.flat_map(|shard| same_letters::known_keys(shard, key)));
        keys.retain(|&other| other != key);
        keys.sort_unstable();
        keys
    }

    /// Runs `job` on the known terms of each shard, on all threads, and returns the results in the order of the shards.
    /// The shards depend on the keys alone, so the results do not depend on the number of threads.
    pub fn map_shards<T: Send>(&self, job: impl Fn(&mut Terms) -> T + Sync) -> Vec<T> {
        self.shards
            .par_iter()
            .map(|shard| job(&mut Terms::new(shard, true)))
            .collect()
    }

    /// Like [`map_shards`](Self::map_shards), for the excluded terms.
    pub fn map_excluded<T: Send>(&self, job: impl Fn(&mut Terms) -> T + Sync) -> Vec<T> {
        let shards = if self.summary.excluded > 0 {
            &self.shards[..]
        } else {
            &[]
        };
        shards
            .par_iter()
            .map(|shard| job(&mut Terms::new(shard, false)))
            .collect()
    }
}

/// The known keys of one shard, or its excluded ones, in alphabetical order.
pub struct Terms<'a> {
    shard: &'a Shard,
    next: usize,
    are_known: bool,
}

impl<'a> Terms<'a> {
    fn new(shard: &'a Shard, are_known: bool) -> Self {
        Self {
            shard,
            next: 0,
            are_known,
        }
    }

    /// The next key, with how it is listed.
    pub fn next_term(&mut self) -> Option<(&str, Listing)> {
        loop {
            let (key, listing) = self.shard.get(self.next)?;
            self.next += 1;
            if listing.is_known() == self.are_known {
                return Some((str::from_utf8(key).unwrap_or_default(), listing));
            }
        }
    }
}
