//! Writes lines at the end of the file of decisions, which [`DecisionsFile::lock`](crate::DecisionsFile::lock) has
//! locked and read.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use medphrase_io::inert_cell;
use medphrase_store::{IoContext, sync_folder_of};

use crate::decision::PARENT_SEPARATOR;
use crate::header::{COLUMNS, WIDTHS, header_of};
use crate::minted::MINTED;
use crate::opinions::{EVERY_PHRASE, TEAM};
use crate::{Decision, Error, MintedId, OpinionsAsked};

type Cells = [String; COLUMNS.len()];

/// The sole right to add to the file, until it is used or dropped.
pub struct Appender {
    pub(crate) path: PathBuf,
    pub(crate) file: File,
    pub(crate) length: u64,
    /// What must come before the first new line: a header, a line end or the mark of a torn line. `None` if the
    /// file's columns or encoding were changed, so that new lines would not fit it.
    pub(crate) preamble: Option<String>,
    /// How many columns the header has that holds at the end of the file.
    pub(crate) width: usize,
}

fn cells_of_decision(decision: &Decision) -> Cells {
    // In a bare list an id is a spelling, which may hold the separator. It names the same term without it.
    let parents = decision.parents.iter();
    let parents = Vec::from_iter(parents.map(|id| id.replace(PARENT_SEPARATOR, " ")));
    [
        inert_cell(&decision.phrase),
        decision.verdict.name().into(),
        inert_cell(&decision.synonym_of),
        inert_cell(&decision.reviewer),
        format!("{:.6}", decision.time),
        inert_cell(&decision.note),
        String::new(),
        inert_cell(&decision.concept),
        inert_cell(&parents.join(PARENT_SEPARATOR)),
        inert_cell(&decision.label),
        String::new(),
        decision.role.to_cell(),
    ]
}

fn cells_of_minted(minted: &MintedId) -> Cells {
    [
        inert_cell(&minted.phrase),
        MINTED.into(),
        String::new(),
        String::new(),
        format!("{:.6}", minted.time),
        String::new(),
        inert_cell(&minted.id),
        String::new(),
        String::new(),
        inert_cell(&minted.label),
        String::new(),
        String::new(),
    ]
}

fn cells_of_asked(asked: &OpinionsAsked) -> Cells {
    let mut cells = Cells::default();
    let [phrase, word, _, reviewer, time, .., share, count] = &mut cells;
    *phrase = EVERY_PHRASE.into();
    *word = TEAM.into();
    *reviewer = inert_cell(&asked.reviewer);
    *time = format!("{:.6}", asked.time);
    *share = asked.opinions.share.to_string();
    *count = asked.opinions.count.to_string();
    cells
}

impl Appender {
    /// Adds decisions, all or none. They are on disk when it returns.
    pub fn append(self, decisions: &[Decision]) -> Result<(), Error> {
        self.append_with_ids(decisions, &[])
    }

    /// Adds decisions and minted ids, all or none.
    pub fn append_with_ids(self, decisions: &[Decision], minted: &[MintedId]) -> Result<(), Error> {
        let lines = decisions.iter().map(cells_of_decision);
        self.write(lines.chain(minted.iter().map(cells_of_minted)))
    }

    /// Adds the line that sets the number of opinions.
    pub fn ask(self, asked: &OpinionsAsked) -> Result<(), Error> {
        self.write([cells_of_asked(asked)].into_iter())
    }

    fn write(mut self, lines: impl Iterator<Item = Cells>) -> Result<(), Error> {
        let mut lines = lines.peekable();
        let is_new_file = self.length == 0;
        if lines.peek().is_none() && !is_new_file {
            return Ok(());
        }
        let mut text = self
            .preamble
            .ok_or_else(|| Error::Rearranged(self.path.clone()))?;
        for cells in lines {
            let holds_line = |&width: &usize| cells[width..].iter().all(String::is_empty);
            if !holds_line(&self.width) {
                self.width = WIDTHS.into_iter().find(holds_line).unwrap_or(cells.len());
                text.extend([&header_of(self.width), "\n"]);
            }
            text.extend([&cells[..self.width].join("\t"), "\n"]);
        }
        let written = self
            .file
            .write_all(text.as_bytes())
            .and_then(|()| self.file.sync_all());
        // If this fails too, the next reader passes over the unfinished line.
        written
            .inspect_err(|_| drop(self.file.set_len(self.length)))
            .trying_to("write", &self.path)?;
        if is_new_file {
            // A crash could otherwise take the file's name, and with it all that the file holds.
            sync_folder_of(&self.path.canonicalize().trying_to("find", &self.path)?)?;
        }
        Ok(())
    }
}
