//! What one row of the file of decisions means, once it is cut into cells. Both parsers of the file end here.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use medphrase_table::Row;

use crate::columns::text_in;
use crate::header::{SHORT_WIDTH, WIDTHS, header_of};
use crate::minted::MINTED;
use crate::opinions::TEAM;
use crate::update::Line;
use crate::{Columns, Decision, MintedId, Opinions, OpinionsAsked, Role, Verdict};

/// The last cell of a line that a crash left unfinished, and that was therefore never confirmed.
pub(crate) const CUT_SHORT: &str = "[cut short]";
/// What version control leaves around the two sides of a conflict. The decisions on both sides are read.
const MERGE_MARKS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// Reads the rows below a header, from the top down.
#[derive(Debug)]
pub(crate) struct RowReader {
    columns: Columns,
    time_column: Option<usize>,
    id_column: Option<usize>,
    opinions_column: Option<usize>,
    share_column: Option<usize>,
    /// How many columns the header has, if it is one that this crate writes. Otherwise that of the shortest.
    pub width: usize,
    /// The latest of the lines so far that set the number of opinions.
    asked: Option<OpinionsAsked>,
    /// The latest time of the rows so far.
    latest: Timestamp,
}

impl RowReader {
    /// `None` if the row is no header.
    pub fn below(header: &Row) -> Option<Self> {
        let columns = Columns::of(header)?;
        Some(Self {
            columns,
            time_column: header.column(&["time"]),
            id_column: header.column(&["minted_id"]),
            opinions_column: header.column(&["opinions"]),
            share_column: header.column(&["opinions_share"]),
            width: width_of(header).unwrap_or(SHORT_WIDTH),
            asked: None,
            latest: Timestamp::default(),
        })
    }

    /// What a row says. A merge mark, another header and a line that is marked as cut short say nothing.
    pub fn read(&mut self, row: &Row) -> Result<Option<Line>, String> {
        let is_merge_mark = MERGE_MARKS
            .iter()
            .any(|mark| row.cell(Some(0)).starts_with(mark));
        let is_cut_short = row.cells.last().is_some_and(|cell| cell == CUT_SHORT)
            && !self.is_whole(row.cells.join("\t").as_bytes());
        if is_merge_mark || is_cut_short {
            return Ok(None);
        }
        if let Some(later) = Self::below(row) {
            // A shorter header changes nothing, since a merge may put it above lines of any length.
            let is_shorter = row.filled_cells().count() <= SHORT_WIDTH
                || width_of(row).is_some_and(|width| width < self.width);
            if !is_shorter && later.columns.agrees_with(&self.columns) {
                *self = Self {
                    latest: self.latest,
                    asked: self.asked.take(),
                    ..later
                };
            }
            return Ok(None);
        }
        if self.columns.says(row, MINTED) {
            return Ok(Some(Line::Minted(self.read_minted(row)?)));
        }
        if self.columns.says(row, TEAM) {
            return Ok(Some(Line::Asked(self.read_asked(row)?)));
        }
        let decision = self
            .columns
            .read(row)?
            .ok_or("there is no decision; a tab must part it from the phrase")?;
        let time = self.time_of(row)?;
        let opinions = row.cell(self.opinions_column);
        let role = self.role_of(opinions, time).ok_or_else(|| {
            format!("`{opinions:.40}` under `opinions` is neither a number of votes nor `settled`")
        })?;
        Ok(Some(Line::Decision(Decision {
            time,
            role,
            ..decision
        })))
    }

    /// Whether a line that ends in the mark of a torn one is whole all the same, and has that text as its note or label.
    ///
    /// A decision that is whole as far as its time is never marked, unless it ends in zeros or inside a letter.
    pub fn is_whole(&self, line: &[u8]) -> bool {
        let text = str::from_utf8(line)
            .ok()
            .filter(|text| !text.contains('\0'));
        let cells = Vec::from_iter(text.unwrap_or_default().split('\t'));
        let time = self.time_column.and_then(|column| cells.get(column));
        WIDTHS.contains(&cells.len())
            && Verdict::ALL.map(Verdict::name).contains(&cells[1])
            && self.opinions_column != Some(cells.len() - 1)
            && time.is_some_and(|time| time.parse::<Timestamp>().is_ok())
    }

    /// What a decision counts as. One that does not say is a vote if votes had been asked for by its time, so that
    /// neither a line that someone typed nor one that a crash cut short overrules the others.
    pub fn role_of(&self, cell: &str, time: Timestamp) -> Option<Role> {
        match &self.asked {
            _ if !cell.is_empty() => Role::from_cell(cell),
            Some(asked) if asked.time < time && asked.opinions.are_several() => {
                Some(Role::Vote(asked.opinions.count))
            }
            _ => Some(Role::Sole),
        }
    }

    fn read_asked(&mut self, row: &Row) -> Result<OpinionsAsked, String> {
        let count = row.cell(self.opinions_column).parse();
        let share = Some(row.cell(self.share_column)).filter(|cell| !cell.is_empty());
        let (Ok(count), Ok(share)) = (count, share.map(str::parse).transpose()) else {
            return Err("a `team` line needs a number under `opinions`, and a share from 0 to 1 or none under `opinions_share`".into());
        };
        let asked = OpinionsAsked {
            opinions: Opinions::default().changed(Some(count), share),
            reviewer: self.columns.reviewer_in(row),
            time: self.time_of(row)?,
        };
        if self
            .asked
            .as_ref()
            .is_none_or(|earlier| earlier.time <= asked.time)
        {
            self.asked = Some(asked.clone());
        }
        Ok(asked)
    }

    fn read_minted(&mut self, row: &Row) -> Result<MintedId, String> {
        let [phrase, label] = self.columns.names(row);
        let id = text_in(row, self.id_column);
        if phrase.is_empty() || id.is_empty() {
            return Err(
                "an `id` line needs a phrase, and its id under a header with `minted_id`".into(),
            );
        }
        let time = self.time_of(row)?;
        Ok(MintedId {
            phrase,
            id,
            label,
            time,
        })
    }

    /// Whether a row ends in a minted id. If no line end follows either, digits of the id may be missing.
    pub fn ends_in_minted_id(&self, row: &Row) -> bool {
        self.columns.says(row, MINTED) && self.id_column == row.cells.len().checked_sub(1)
    }

    fn time_of(&mut self, row: &Row) -> Result<Timestamp, String> {
        let cell = row.cell(self.time_column);
        self.read_time(cell)
            .ok_or_else(|| format!("`{cell:.40}` is not a time such as 2030-01-31T09:00:00Z"))
    }

    /// The time of the next row. One without a time, as people add them, comes just after the latest above it.
    pub fn read_time(&mut self, cell: &str) -> Option<Timestamp> {
        let time = if cell.is_empty() {
            self.latest.checked_add(SignedDuration::from_micros(1))
        } else {
            cell.parse()
                .or_else(|_| TimeZone::UTC.to_timestamp(cell.parse::<DateTime>()?))
        };
        time.ok()
            .inspect(|&time| self.latest = self.latest.max(time))
    }
}

/// How many columns a header has, if it is one that this crate writes.
fn width_of(header: &Row) -> Option<usize> {
    let text = header.cells.join("\t");
    WIDTHS
        .into_iter()
        .find(|&width| text.trim_end() == header_of(width))
}

/// Whether an unreadable row could be the start of a sound line, as opposed to being mistyped.
pub(crate) fn could_be_cut_short(row: &Row) -> bool {
    let mut words = Verdict::ALL
        .map(Verdict::name)
        .into_iter()
        .chain([MINTED, TEAM]);
    words.any(|word| word.starts_with(row.cell(Some(1))))
}
