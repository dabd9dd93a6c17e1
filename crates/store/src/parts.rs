//! Work that is cut into parts, each of which leaves a file.
//!
//! A part is done exactly if its file exists, since files appear whole or not at all. So a run that was killed does
//! only the missing parts, and the jobs of a cluster each take a [`Share`] of them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::error::{IoContext, Result};

/// One of several jobs, to which files, blocks or parts are dealt in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// From 1.
    pub number: usize,
    /// How many jobs there are.
    pub of: usize,
}

impl Share {
    /// The share of a job that works alone.
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// Whether the item at this place, from 0, is dealt to it.
    pub fn has(self, place: usize) -> bool {
        place % self.of + 1 == self.number
    }
}

/// Work that is about to begin, in the unit in which its progress will be reported.
#[derive(Clone, Copy, Debug)]
pub enum Workload {
    /// A pass over so many tokens.
    Tokens(u64),
    /// So many rows.
    Rows(u64),
    /// So many steps of training.
    Steps(u64),
}

/// Is told of each piece of work as it begins.
pub type Begin<'a> = &'a (dyn Fn(Workload) + Sync);

/// The files of one step towards a result. They lie beside the result, as `RESULT-STEP-NUMBER`.
///
/// ```
/// use medphrase_store::{Parts, Share, write_atomically};
///
/// let folder = tempfile::tempdir()?;
/// let parts = Parts::new(&folder.path().join("table"), "rows", 4);
/// let mine = parts.missing(Share { number: 2, of: 2 });
/// parts.make(&mine, usize::MAX, |_, path| write_atomically(path, b"done"))?;
/// assert_eq!(parts.missing(Share::WHOLE), [0, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Parts {
    result: PathBuf,
    step: &'static str,
    count: usize,
}

impl Parts {
    /// The `count` parts of one step.
    pub fn new(result: &Path, step: &'static str, count: usize) -> Self {
        Self {
            result: result.to_owned(),
            step,
            count,
        }
    }

    /// The file of one part.
    pub fn path(&self, number: usize) -> PathBuf {
        let mut path = self.result.clone().into_os_string();
        path.push(format!("-{}-{number}", self.step));
        path.into()
    }

    /// The files of all, in order.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        (0..self.count).map(|number| self.path(number))
    }

    /// The numbers of a share's parts that have no file.
    pub fn missing(&self, share: Share) -> Vec<usize> {
        let is_missing = |&number: &usize| share.has(number) && !self.path(number).exists();
        (0..self.count).filter(is_missing).collect()
    }

    /// Calls `write` for some parts in turn, with a part on each thread but no more than `at_once`.
    pub fn make(
        &self,
        numbers: &[usize],
        at_once: usize,
        write: impl Fn(usize, &Path) -> Result<()> + Sync,
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        let work_through = |_| {
            while let Some(&number) = numbers.get(next.fetch_add(1, Relaxed)) {
                // After a failure no thread begins another part.
                write(number, &self.path(number))
                    .inspect_err(|_| next.store(numbers.len(), Relaxed))?;
            }
            Ok(())
        };
        (0..at_once.clamp(1, rayon::current_num_threads()))
            .into_par_iter()
            .with_max_len(1)
            .try_for_each(work_through)
    }

    /// Removes the files, once the result no longer needs them.
    pub fn remove(&self) -> Result<()> {
        self.paths()
            .filter(|path| path.exists())
            .try_for_each(|path| std::fs::remove_file(&path).trying_to("remove", &path))
    }
}

/// Cuts some items into ranges, one for each part. Each but the last weighs `least` or more.
///
/// ```
/// assert_eq!(medphrase_store::ranges_by_weight([5, 1, 2, 9, 1], 3), [0..1, 1..3, 3..4, 4..5]);
/// ```
pub fn ranges_by_weight(weights: impl IntoIterator<Item = u64>, least: u64) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut filled = 0;
    for (place, weight) in weights.into_iter().enumerate() {
        match ranges.last_mut() {
            Some(last) if filled < least => last.end += 1,
            _ => {
                ranges.push(place..place + 1);
                filled = 0;
            }
        }
        filled += weight;
    }
    ranges
}
