//! Sheets that come back.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use medphrase_decisions::{Columns, Decision, Standing, Verdict};
use medphrase_pipeline::List;
use medphrase_table::{Row, Table};
use medphrase_text::Lines;
use serde_json::{Map, Value};

use crate::Desk;
use crate::error::Result;

/// What came of a sheet. Each remark begins with its place in the sheet.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    /// How many decisions were added.
    pub added: usize,
    /// How many were there already.
    pub unchanged: usize,
    /// The rows that were left out because another decision is at odds with them.
    pub conflicts: Vec<String>,
    /// The rows that were left out because they could not be read.
    pub unreadable: Vec<String>,
    /// The rows that were added, though they may hold a slip.
    pub doubts: Vec<String>,
}

/// A row that is filled in: its place, and its decision or what is wrong with it.
pub(crate) type Filled = (String, Result<Decision, String>);

pub(crate) fn read_sheet(path: &Path, list: &List) -> Result<Vec<Filled>> {
    let starts_an_object = |(_, line): (u64, &str)| line.trim_start().starts_with('{');
    if !medphrase_table::is_workbook(path) && Lines::open(path)?.next_line()?.is_some_and(starts_an_object) {
        return read_json_lines(path);
    }
    let mut filled = Vec::new();
    for Table { sheet, header, rows } in
        medphrase_table::read(path, Columns::WANTED, |row| Columns::of(row).is_some())?
    {
        // Another file of decisions is a history, of which only the outcome matters.
        if header.columns(&["time", "reviewer", "synonym_of"]).len() == 3
            && header.column(&["score"]).is_none()
            && let Ok(lines) = medphrase_decisions::read(path)
        {
            let standing = Standing::new(&lines, |phrase| list.family_of(phrase));
            return Ok(standing
                .iter()
                .map(|(_, decision)| (format!("at {:.0}", decision.time), Ok(decision.clone())))
                .collect());
        }
        let (Some(columns), unit) =
            (Columns::of(&header), sheet.map_or("line".into(), |name| format!("sheet `{name}`, row")))
        else {
            continue;
        };
        for row in rows {
            let row = row?;
            filled.extend(
                columns.read(&row).transpose().map(|decision| (format!("{unit} {}", row.line), decision)),
            );
        }
    }
    Ok(filled)
}

fn read_json_lines(path: &Path) -> Result<Vec<Filled>> {
    let decision = |line: &str| {
        let object: Map<String, Value> = serde_json::from_str(line).map_err(|_| "it is not a JSON object")?;
        let cell = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| if value.is_null() { String::new() } else { value.to_string() }, String::from)
        };
        let header = Row { line: 0, cells: object.keys().cloned().collect() };
        let row = Row { line: 0, cells: object.values().map(cell).collect() };
        Columns::of(&header).ok_or("it lacks `phrase` or `decision`")?.read(&row)
    };
    let (mut lines, mut filled) = (Lines::open(path)?, Vec::new());
    while let Some((number, line)) = lines.next_line()? {
        let decision = if line.trim().is_empty() { None } else { decision(line).transpose() };
        filled.extend(decision.map(|decision| (format!("line {number}"), decision)));
    }
    Ok(filled)
}

fn are_at_odds(a: &Decision, b: &Decision, list: &List) -> bool {
    let terms = [a, b].map(|decision| list.family_of(&decision.synonym_of));
    a.verdict != b.verdict || terms[0] != terms[1] && !terms.contains(&String::new())
}

fn described(decision: &Decision) -> String {
    match decision.synonym_of.as_str() {
        "" => format!("`{}`", decision.verdict),
        term => format!("`{}` of `{term}`", decision.verdict),
    }
}

/// A row of a sheet that holds a judgement.
struct Judgement {
    place: String,
    family: String,
    decision: Decision,
}

impl Judgement {
    fn remark(&self, remark: &str) -> String {
        format!("{}: `{}` {remark}", self.place, self.decision.phrase)
    }

    fn conflict(&self, other: &str) -> String {
        self.remark(&format!("is {} here, but {other}", described(&self.decision)))
    }

    fn doubt(&self, list: &List) -> Result<Option<String>> {
        let Decision { phrase, verdict, synonym_of, .. } = &self.decision;
        Ok(match verdict {
            _ if list.row_of(phrase).is_none() => {
                Some(self.remark("is not a phrase of this list; was it edited?"))
            }
            Verdict::Synonym if synonym_of.is_empty() => {
                Some(self.remark("is a synonym, but `synonym_of` is empty"))
            }
            Verdict::Synonym if list.known_term(synonym_of)?.is_none() => {
                Some(self.remark(&format!("is a synonym of `{synonym_of}`, which is not a known term")))
            }
            _ => None,
        })
    }
}

impl Imported {
    /// The rows that can be read, less those that contradict each other, as their order means nothing.
    fn sift(&mut self, filled: Vec<Filled>, list: &List) -> Vec<Judgement> {
        let mut rows = Vec::new();
        for (place, decision) in filled {
            match decision {
                Ok(decision) if decision.verdict == Verdict::Undo => {
                    self.unreadable.push(format!("{place}: a sheet cannot undo; use the page"))
                }
                Ok(decision) => {
                    rows.push(Judgement { place, family: list.family_of(&decision.phrase), decision })
                }
                Err(fault) => self.unreadable.push(format!("{place}: {fault}")),
            }
        }
        let (mut firsts, mut disputed) = (HashMap::new(), HashSet::new());
        for row in &rows {
            let first: &mut &Judgement = firsts.entry(&row.family).or_insert(row);
            if are_at_odds(&first.decision, &row.decision, list) {
                self.conflicts.push(row.conflict(&format!(
                    "{} in {}, so neither is taken",
                    described(&first.decision),
                    first.place
                )));
                disputed.insert(row.family.clone());
            }
        }
        rows.retain(|row| !disputed.contains(&row.family));
        rows
    }
}

impl Desk {
    /// Adds a sheet's decisions, all at once. Rows that name no reviewer are by `reviewer`. Where an earlier decision
    /// is at odds with a row, it stands unless `overrule` is set.
    pub fn import(&self, sheet: &Path, reviewer: &str, overrule: bool) -> Result<Imported> {
        let (view, mut imported) = (self.view()?, Imported::default());
        let list = &view.list;
        let rows = imported.sift(read_sheet(sheet, list)?, list);
        let gist = |decision: &Decision| {
            (
                list.family_of(&decision.phrase),
                decision.verdict,
                decision.synonym_of.clone(),
                decision.note.clone(),
            )
        };
        view.append(|lines, mut standing| {
            let (mut said, mut added): (HashSet<_>, _) = (lines.iter().map(gist).collect(), Vec::new());
            for row in &rows {
                let (is_repeat, decision) = (!said.insert(gist(&row.decision)), &row.decision);
                let adds_nothing = |current: &Decision| {
                    is_repeat
                        || decision.note.is_empty()
                            && (decision.synonym_of.is_empty() || !current.synonym_of.is_empty())
                };
                match standing.get(&row.family) {
                    Some(current) if !are_at_odds(current, decision, list) && adds_nothing(current) => {
                        imported.unchanged += 1
                    }
                    Some(current) if are_at_odds(current, decision, list) && !overrule => {
                        let by = if current.reviewer.is_empty() {
                            String::new()
                        } else {
                            format!(" by {}", current.reviewer)
                        };
                        imported.conflicts.push(row.conflict(&format!(
                            "was judged {}{by} on {}",
                            described(current),
                            current.time.strftime("%F")
                        )));
                    }
                    None if is_repeat && !overrule => {
                        imported.conflicts.push(row.conflict("that decision was undone"))
                    }
                    _ => {
                        imported.doubts.extend(row.doubt(list)?);
                        let reviewer =
                            if decision.reviewer.is_empty() { reviewer } else { &decision.reviewer }.into();
                        added.push(
                            standing.add(row.family.clone(), Decision { reviewer, ..decision.clone() }),
                        );
                    }
                }
            }
            imported.added = added.len();
            Ok(added)
        })?;
        Ok(imported)
    }
}
