//! Reads a sheet that a reviewer has returned, and gives the rows that are filled in to `import`.
//!
//! The sheet may be a workbook, a delimited table, JSON Lines, or someone else's file of decisions.

use std::path::Path;

use medphrase_decisions::{
    Ballot, Columns, CurrentDecisions, Decision, DecisionsFile, MintedId, Opinions, Role, Update,
    Verdict, reviewer_key,
};
use medphrase_io::Lines;
use medphrase_results::List;
use medphrase_table::Table;

use crate::error::Result;
use crate::list_decisions::with_families;
use crate::rows::{json_row, place_of};

/// A row that a reviewer has filled in.
pub(super) struct FilledRow {
    /// Where it is in the sheet, as a message shows it.
    pub place: String,
    /// Its decision, or why that cannot be read.
    pub decision: Result<Decision, String>,
    pub origin: Origin,
    /// The reviewer of its worksheet, if that names just one, in whichever row.
    pub signature: Option<String>,
}

/// Gives the filled rows of a worksheet the name that it is signed with. `names` are the cells of its `reviewer`.
fn sign(rows: &mut [FilledRow], names: &[String]) {
    let mut names = names.iter().filter(|name| !name.is_empty());
    let only = names
        .next()
        .filter(|first| names.all(|name| reviewer_key(name) == reviewer_key(first)));
    rows.iter_mut()
        .for_each(|row| row.signature = only.cloned());
}

/// Where a row comes from.
pub(super) enum Origin {
    /// A sheet, which proposed this relation to this concept. Both may be empty.
    Sheet([String; 2]),
    /// A file of decisions. Its parents are ids already, and are kept even if this lexicon lacks them.
    DecisionsFile,
}

/// The columns that a file of decisions has. A sheet may have them too, but it also has `score`.
const DECISIONS_FILE_COLUMNS: [&str; 3] = ["time", "reviewer", "synonym_of"];

/// What a file gives to `import`. Only a file of decisions has ids and a number of opinions.
#[derive(Default)]
pub(super) struct Returned {
    pub rows: Vec<FilledRow>,
    pub minted: Vec<MintedId>,
    pub opinions: Option<Opinions>,
}

pub(super) fn read_sheet(path: &Path, list: &List) -> Result<Returned> {
    // A file of decisions goes to its own reader first. A crash may have left half a line in it, which that reader
    // passes over and the reader of tables would refuse.
    if medphrase_decisions::has_our_header(path)
        && let Ok(lines) = DecisionsFile::at(path).catch_up()
    {
        return Ok(of_decisions_file(lines, list));
    }
    let starts_an_object = |(_, line): (u64, &str)| line.trim_start().starts_with('{');
    if !medphrase_table::is_workbook(path)
        && Lines::open(path)?
            .next_line()?
            .is_some_and(starts_an_object)
    {
        return Ok(Returned {
            rows: read_json_lines(path)?,
            ..Returned::default()
        });
    }
    let mut filled = Vec::new();
    for Table {
        sheet,
        header,
        rows,
    } in medphrase_table::read(path, Columns::WANTED, |row| Columns::of(row).is_some())?
    {
        // A spreadsheet may have rearranged a file of decisions.
        if header.columns(&DECISIONS_FILE_COLUMNS).len() == DECISIONS_FILE_COLUMNS.len()
            && header.column(&["score"]).is_none()
            && let Ok(lines) = DecisionsFile::at(path).catch_up()
        {
            return Ok(of_decisions_file(lines, list));
        }
        let Some(columns) = Columns::of(&header) else {
            continue;
        };
        let first = filled.len();
        let mut names = Vec::new();
        for row in rows {
            let row = row?;
            // Batches that were joined have the header more than once.
            names.extend((row.cells != header.cells).then(|| columns.reviewer_in(&row)));
            filled.extend(columns.read(&row).transpose().map(|decision| FilledRow {
                place: place_of(sheet.as_deref(), row.line),
                decision,
                origin: Origin::Sheet(columns.proposal(&row)),
                signature: None,
            }));
        }
        sign(&mut filled[first..], &names);
    }
    Ok(Returned {
        rows: filled,
        ..Returned::default()
    })
}

/// What still counts in another file of decisions. What was undone or overruled there is left out.
fn of_decisions_file(lines: Update, list: &List) -> Returned {
    let mut theirs = CurrentDecisions::default();
    theirs.ask(lines.asked);
    with_families(list, lines.decisions).for_each(|(family, line)| theirs.insert(family, line));
    let rows = theirs
        .ballots()
        .flat_map(|(_, ballot)| lines_that_count(ballot));
    let rows = rows.map(|decision| FilledRow {
        place: format!("at {:.0}", decision.time),
        decision: Ok(decision.clone()),
        origin: Origin::DecisionsFile,
        signature: None,
    });
    Returned {
        rows: rows.collect(),
        minted: lines.minted,
        opinions: theirs.opinions_asked(),
    }
}

fn lines_that_count(ballot: &Ballot) -> Vec<&Decision> {
    let mut lines = match ballot.decision() {
        Some(decision) if decision.role == Role::Sole => return vec![decision],
        _ => ballot.votes(),
    };
    lines.extend(
        ballot
            .decision()
            .filter(|decision| decision.role == Role::Settlement),
    );
    let doubts = ballot
        .unwithdrawn()
        .filter(|line| line.verdict == Verdict::Unsure);
    lines.extend(doubts.filter(|line| ballot.is_set_aside_by(&line.reviewer)));
    lines
}

fn read_json_lines(path: &Path) -> Result<Vec<FilledRow>> {
    let mut names = Vec::new();
    let mut read = |number: u64, line: &str| -> Result<_, String> {
        let (header, row) = json_row(number, line).ok_or("it is not a JSON object")?;
        let columns = Columns::of(&header).ok_or("it lacks `phrase` or `decision`")?;
        names.push(columns.reviewer_in(&row));
        Ok(columns
            .read(&row)?
            .map(|decision| (decision, columns.proposal(&row))))
    };
    let mut lines = Lines::open(path)?;
    let mut filled = Vec::new();
    while let Some((number, line)) = lines.next_line()? {
        let (decision, proposal) = match read(number, line) {
            Ok(Some((decision, proposal))) => (Ok(decision), proposal),
            Err(fault) if !line.trim().is_empty() => (Err(fault), Default::default()),
            _ => continue,
        };
        filled.push(FilledRow {
            place: place_of(None, number),
            decision,
            origin: Origin::Sheet(proposal),
            signature: None,
        });
    }
    sign(&mut filled, &names);
    Ok(filled)
}
