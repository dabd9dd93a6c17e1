//! Passes a job's progress to the caller's observer, and stops the job when the caller asks.
//!
//! Every long loop reports its progress, so that is where a job is stopped: the report unwinds, as a panic would but
//! without a message, and the unwinding is caught where the job was started. A work folder is safe from a kill at any
//! moment, so it is safe from this.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use medphrase_pipeline::{Observer, Stage, Unit};
use medphrase_work::Silent;

use crate::error::{Error, ErrorKind, Result};

#[derive(Clone, Copy)]
pub(crate) struct Watch<'a> {
    pub observer: &'a dyn Observer,
    pub stop: Option<&'a AtomicBool>,
}

impl Default for Watch<'_> {
    fn default() -> Self {
        Self {
            observer: &Silent,
            stop: None,
        }
    }
}

impl Watch<'_> {
    fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Relaxed))
    }

    fn unwind_if_stopped(&self) {
        if self.is_stopped() && !std::thread::panicking() {
            resume_unwind(Box::new(()));
        }
    }

    /// Does a job that reports to this watch.
    pub fn over<T>(&self, job: impl FnOnce(&dyn Observer) -> Result<T>) -> Result<T> {
        // Nothing that the job was changing is looked at again: its files have temporary names.
        match catch_unwind(AssertUnwindSafe(|| job(self))) {
            Ok(result) => result,
            Err(_) if self.is_stopped() => {
                Err(Error::new(ErrorKind::Stopped, "it was asked to stop"))
            }
            Err(panic) => resume_unwind(panic),
        }
    }
}

impl Observer for Watch<'_> {
    fn started(&self, name: &'static str, total: u64, unit: Unit) {
        self.unwind_if_stopped();
        self.observer.started(name, total, unit);
    }

    fn advanced(&self, amount: u64) {
        self.unwind_if_stopped();
        self.observer.advanced(amount);
    }

    fn finished(&self, stage: Stage, summary: &str, seconds: Option<f64>) {
        self.observer.finished(stage, summary, seconds);
    }

    fn note(&self, note: &str) {
        self.observer.note(note);
    }

    fn warn(&self, warning: &str) {
        self.observer.warn(warning);
    }
}
