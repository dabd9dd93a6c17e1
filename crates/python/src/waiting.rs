//! Lets Ctrl-C stop a long call. Python handles a signal only on its main thread, and only when it is asked to.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::raised;
use crate::threads::pool;

const CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Does a job on another thread, without the GIL. If a signal's handler raises, the job's flag is set, and the exception
/// is passed on once the job has ended. So the work folder is free again by then.
pub(crate) fn interruptibly<T: Send>(
    python: Python,
    job: impl FnOnce(&AtomicBool) -> medphrase_api::Result<T> + Send,
) -> PyResult<T> {
    let stop = AtomicBool::new(false);
    let pool = pool(python)?;
    python.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = channel::<()>();
            let worker = scope.spawn(|| {
                let _dropped_at_the_end = running;
                pool.install(|| job(&stop))
            });
            let mut interruption = Ok(());
            while interruption.is_ok()
                && ended.recv_timeout(CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout)
            {
                interruption = Python::attach(|python| python.check_signals());
            }
            stop.store(interruption.is_err(), Relaxed);
            let result = worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            interruption.and_then(|()| result.map_err(raised))
        })
    })
}
