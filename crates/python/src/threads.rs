//! The threads that the library's calls work on.
//!
//! A forked process has none of its parent's threads, so a call that used rayon's global pool there would wait for ever.
//! Each process therefore gets a pool of its own.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::unreadable;

/// The pool of this process. The caller holds the GIL, so no fork can come while the lock is held.
pub(crate) fn pool(_: Python) -> PyResult<Arc<ThreadPool>> {
    static LATEST: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if let Some((_, pool)) = latest.as_ref().filter(|(owner, _)| *owner == process) {
        return Ok(pool.clone());
    }
    let pool = Arc::new(ThreadPoolBuilder::new().build().map_err(unreadable)?);
    // Dropping the parent's pool would signal threads that are not there.
    std::mem::forget(latest.replace((process, pool.clone())));
    Ok(pool)
}

/// Does a job on that pool, without the GIL.
pub(crate) fn detached<T: Send>(python: Python, job: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = pool(python)?;
    Ok(python.detach(|| pool.install(job)))
}
