//! Writes an export: sheets of the phrases that await a decision, or the accepted terms and the synonyms.
//!
//! It chooses the rows, has `replacing` check that no output would destroy someone's work, and hands the rows to the
//! writer of the format. A new format is a variant of [`Format`] and a writer in `sheet` or `ontology`.

mod accepted;
mod cells;
mod dealing;
mod disputes;
mod log;
mod ontology;
mod options;
mod replacing;
mod sheet;
mod target;
mod terms;
mod written;

use self::disputes::Disputes;
use self::log::ExportLog;
pub use self::options::{Export, Format};
use self::replacing::CheckContext;
use self::sheet::Sheet;
use self::target::Target;
pub use self::written::Written;
use crate::desk::Desk;
use crate::error::{Error, Result};

impl Desk {
    /// Writes the files of an export, each whole or not at all. If one of them may not be replaced, none is written.
    pub fn export(&self, export: &Export) -> Result<Vec<Written>> {
        let open = self.open_list()?;
        let mut decisions = open.decisions()?;
        let log = ExportLog::in_folder(self.work());
        let list = &open.list;
        if !export.format.is_sheet() {
            return Ok(vec![terms::export(export, list, &mut decisions, &log)?]);
        }

        let context = CheckContext {
            export,
            list,
            decisions: &decisions,
            log: &log,
            new_text: "",
        };
        let rows = dealing::chosen_rows(export, &open, &decisions)?;
        let disputes = Disputes::of(&decisions, export.disputes);
        let batches = dealing::deal(export, rows, &decisions)?;
        for (target, rows) in &batches {
            if export.format == Format::Xlsx && rows.len() > sheet::MOST_ROWS {
                return Err(Error::TooManyRows { rows: rows.len() });
            }
            replacing::check(target, &context)?;
        }
        // Writing is slow and needs no decisions, so other users of the desk need not wait for it.
        drop(decisions);
        let write_batch = |(target, rows): (Target, Vec<u32>)| {
            let sheet = Sheet {
                list,
                rows: &rows,
                disputes: &disputes,
            };
            target.write(|file| sheet.write(export.format, &target.path, file))?;
            Ok(Written::to(target, rows.len()))
        };
        batches.into_iter().map(write_batch).collect()
    }
}
