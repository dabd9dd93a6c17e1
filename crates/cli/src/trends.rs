//! The `trends` command. It prints the terms of a finished run that are rising.

use std::io::Write;
use std::num::NonZeroUsize;

use clap::Args;
use medphrase_pipeline::{Filter, List, Observer, counted, thousands};
use medphrase_results::trends::Question;

use crate::failure::Failure;
use crate::filter_flags::PhraseFilters;
use crate::flags::WorkFlags;
use crate::progress::Progress;

#[derive(Args)]
pub(crate) struct Trends {
    #[command(flatten)]
    work_flags: WorkFlags,
    /// Compare the records of this year and later with the earlier ones [default: two years before the records end]
    #[arg(long, value_name = "YEAR")]
    since: Option<u16>,
    /// The most terms to print
    #[arg(long, value_name = "N", default_value = "200")]
    top: NonZeroUsize,
    /// Count only the records with this MeSH heading
    #[arg(long, value_name = "NAME")]
    heading: Option<String>,
    #[command(flatten, next_help_heading = "Filters")]
    filters: PhraseFilters,
}

impl Trends {
    pub fn execute(self, output: &mut impl Write) -> Result<(), Failure> {
        let question = Question {
            since: self.since,
            heading: self.heading,
            top: self.top.get(),
        };
        let filter = Filter::from(self.filters);
        let found = List::open(&self.work_flags.folder()?)?.trends(&question, &filter)?;
        let progress = Progress::new();
        let [before, after] = found.periods.records;
        progress.note(&format!(
            "comparing {} since {} with {} before",
            counted(after, "record"),
            found.periods.since,
            thousands(before)
        ));
        for doubt in found.periods.thinness() {
            progress.warn(&doubt.to_string());
        }
        if found.rising.is_empty() {
            let which = if filter == Filter::default() {
                ""
            } else {
                " that passes the filters"
            };
            progress.warn(&format!(
                "no term{which} has risen by more than chance would explain"
            ));
        }
        Ok(found.write_table(output)?)
    }
}
