//! How a run tells of its progress.

use medphrase_store::Workload;

use crate::stage::Stage;

/// What a stage measures its work in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Unit {
    Bytes,
    Tokens,
    Words,
    Rows,
    Steps,
}

/// Hears of a run as it goes, from any thread.
pub trait Observer: Sync {
    /// A stage, a part of one or a command begins `total` units of work.
    fn started(&self, name: &'static str, total: u64, unit: Unit);

    /// Some more units are done.
    fn advanced(&self, amount: u64);

    /// A stage has ended. `seconds` is `None` if an earlier run's result still holds.
    fn finished(&self, stage: Stage, summary: &str, seconds: Option<f64>);

    /// What a command is doing or has found, beside its results.
    fn note(&self, note: &str);

    /// Something that the user should know of, though the run goes on.
    fn warn(&self, warning: &str);
}

/// An observer that drops all it hears.
pub struct Silent;

impl Observer for Silent {
    fn started(&self, _: &'static str, _: u64, _: Unit) {}
    fn advanced(&self, _: u64) {}
    fn finished(&self, _: Stage, _: &str, _: Option<f64>) {}
    fn note(&self, _: &str) {}
    fn warn(&self, _: &str) {}
}

/// Some work that a stage announces, as an [`Observer`] is told of it.
pub fn total_and_unit(workload: Workload) -> (u64, Unit) {
    match workload {
        Workload::Tokens(total) => (total, Unit::Tokens),
        Workload::Rows(total) => (total, Unit::Rows),
        Workload::Steps(total) => (total, Unit::Steps),
    }
}
