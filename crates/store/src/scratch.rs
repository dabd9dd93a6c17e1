//! Memory budgets, and arrays that keep to them.
//!
//! The pipeline turns the user's memory limit into a [`Budget`]. A stage divides that among its
//! large arrays, and allocates each as a [`Scratch`].

use std::io::{self, Read};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::atomic::AtomicU64;

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::error::{IoContext, Result};

/// The memory that a job may take, and the folder for what does not fit.
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    /// Bytes of anonymous memory.
    pub bytes: usize,
    /// Where nameless temporary files go. They vanish with the process.
    pub folder: &'a Path,
}

impl Budget<'_> {
    /// A budget with one of `parts` equal parts of the memory, and the same folder.
    pub fn divided_by(self, parts: usize) -> Self {
        Self {
            bytes: self.bytes / parts,
            ..self
        }
    }
}

/// How many bytes this process may still write in a folder, if its file system tells.
pub fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder)
        .ok()
        .filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// A zeroed array that lives in memory if it fits its budget, and otherwise in a mapped temporary
/// file.
pub struct Scratch<T> {
    map: MmapMut,
    element: PhantomData<T>,
}

impl<T: Pod> Scratch<T> {
    /// An array of `length` zeros.
    pub fn zeroed(length: usize, budget: Budget) -> Result<Self> {
        let size = length * size_of::<T>();
        let map = if size <= budget.bytes {
            map_memory(size)
        } else {
            map_file(size, budget.folder)
        };
        Ok(Self {
            map: map.trying_to("make scratch space in", budget.folder)?,
            element: PhantomData,
        })
    }
}

fn map_memory(size: usize) -> io::Result<MmapMut> {
    let map = MmapMut::map_anon(size)?;
    // These arrays are read at random, which huge pages make faster. It is only advice.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

#[allow(unsafe_code)]
fn map_file(size: usize, folder: &Path) -> io::Result<MmapMut> {
    let mut file = tempfile::tempfile_in(folder)?;
    // Real zeros, not a hole: a full disk must be an error here, not a signal at the first store.
    io::copy(&mut io::repeat(0).take(size as u64), &mut file)?;
    // SAFETY: the file has no name, so nothing else can change it.
    unsafe { MmapMut::map_mut(&file) }
}

impl Scratch<u64> {
    /// The array, for threads to update side by side.
    #[allow(unsafe_code)]
    pub fn atomics(&mut self) -> &[AtomicU64] {
        let values: &mut [u64] = self;
        // SAFETY: the map is page-aligned and exclusively borrowed, and `AtomicU64` has the layout
        // of `u64`.
        unsafe { std::slice::from_raw_parts(values.as_mut_ptr().cast(), values.len()) }
    }
}

impl<T: Pod> Deref for Scratch<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map)
    }
}

impl<T: Pod> DerefMut for Scratch<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map)
    }
}
