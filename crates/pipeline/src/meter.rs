//! Measures a stage's time and anonymous memory.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(25);

/// `None` where the system has no `/proc`.
fn anonymous_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("RssAnon:")?.1.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

/// Returns the job's outcome, its seconds, and the most memory that was seen while it ran.
pub(crate) fn measure<T>(job: impl FnOnce() -> T) -> (T, f64, Option<u64>) {
    let (start, (running, ended)) = (Instant::now(), channel::<()>());
    let watcher = std::thread::spawn(move || {
        let mut peak = anonymous_memory();
        while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            peak = peak.max(anonymous_memory());
        }
        peak
    });
    let outcome = job();
    drop(running);
    (outcome, start.elapsed().as_secs_f64(), watcher.join().ok().flatten())
}
