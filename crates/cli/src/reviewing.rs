//! The flags of `review`, `export` and `import`, and the calls that they make on a work folder's [`Desk`].

use std::io::Write;
use std::num::{NonZeroU8, NonZeroUsize};
use std::path::PathBuf;

use clap::Args;
use medphrase_decisions::Share;
use medphrase_exports::{Desk, FirstId, Format};
use medphrase_pipeline::{Filter, Observer, counted, thousands};
use medphrase_review::Server;

use crate::failure::{Failure, UsageError};
use crate::filter_flags::Filters;
use crate::flags::{WorkFlags, enum_parser};
use crate::progress::Progress;
use crate::{allocator, signals};

/// The port that is tried first. If it is taken, the system picks a free one.
const DEFAULT_PORT: u16 = 8642;

pub(crate) fn open_desk(work_flags: WorkFlags) -> Result<Desk, Failure> {
    let desk = Desk::open(&work_flags.folder()?)?;
    if desk.lacks_decisions_file() {
        Progress::new().warn(&format!(
            "{} is gone, so any phrases that were judged since the last run come back; put it back to keep those decisions",
            desk.decisions_path().display()
        ));
    }
    Ok(desk)
}

#[derive(Args)]
struct Reviewer {
    /// The name under which decisions are kept [default: your login name]
    #[arg(long, value_name = "NAME")]
    reviewer: Option<String>,
}

impl Reviewer {
    fn name(self) -> String {
        let name = self
            .reviewer
            .or_else(|| whoami::username().ok())
            .unwrap_or_default();
        Vec::from_iter(name.split_whitespace()).join(" ")
    }
}

#[derive(Args)]
struct Team {
    /// How many reviewers must vote on a phrase; later commands remember it [default: 1]
    #[arg(long, value_name = "N")]
    opinions: Option<NonZeroU8>,
    /// Ask for that many on only this share of the phrases, such as 0.2 or 20%
    #[arg(long, value_name = "SHARE")]
    opinions_share: Option<Share>,
}

impl Team {
    /// Records the flags in the file of decisions, if any were given.
    fn record(&self, desk: &Desk, reviewer: &str) -> Result<(), Failure> {
        if self.opinions.is_some() || self.opinions_share.is_some() {
            desk.ask_for_opinions(self.opinions, self.opinions_share, reviewer)?;
        }
        Ok(())
    }
}

#[derive(Args)]
pub(crate) struct Review {
    #[command(flatten)]
    work_flags: WorkFlags,
    /// The port, on this machine alone [default: 8642, or any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    reviewer: Reviewer,
    #[command(flatten)]
    team: Team,
}

impl Review {
    pub fn execute(self, output: &mut impl Write) -> Result<(), Failure> {
        let desk = open_desk(self.work_flags)?;
        allocator::reuse_large_buffers();
        desk.read_decisions()?;
        let server = self.port.map_or_else(
            || Server::bind(DEFAULT_PORT).or_else(|_| Server::bind(0)),
            Server::bind,
        )?;
        let reviewer = self.reviewer.name();
        self.team.record(&desk, &reviewer)?;
        let opinions = desk.open_list()?.decisions()?.current().opinions();
        writeln!(output, "Review at {}", server.url())?;
        if opinions.are_several() {
            writeln!(output, "As was asked, {opinions}.")?;
        }
        writeln!(
            output,
            "Each decision is saved at once in {}. Ctrl-C stops.",
            desk.decisions_path().display()
        )?;
        output.flush()?;
        Ok(server.serve(desk, reviewer)?)
    }
}

#[derive(Args)]
pub(crate) struct Export {
    #[command(flatten)]
    work_flags: WorkFlags,
    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// A sheet of what awaits a decision; or, from robot on, the accepted terms and synonyms [default: by FILE's name]
    #[arg(long, value_parser = enum_parser::<Format>(&Format::ALL.map(Format::name)), ignore_case = true)]
    format: Option<Format>,
    /// Only the first N phrases
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    /// Deal the phrases out to N numbered sheets, one for each reviewer
    #[arg(long, value_name = "N")]
    batches: Option<NonZeroUsize>,
    /// Where the ids of new terms begin; a term keeps its id [default: after the latest given, or TEMP:0000001]
    #[arg(long, value_name = "ID")]
    first_id: Option<FirstId>,
    /// Replace FILE even if it is not an earlier export, or holds work that was not imported
    #[arg(long)]
    force: bool,
    /// Leave out of a sheet the phrases that this reviewer has voted on or set aside
    #[arg(long, value_name = "NAME")]
    reviewer: Option<String>,
    /// Write a sheet of the disputed phrases with their votes, in which to settle them
    #[arg(long)]
    disputes: bool,
    #[command(flatten)]
    filters: Filters,
}

impl Export {
    pub fn execute(self, output: &mut impl Write) -> Result<(), Failure> {
        let format = self
            .format
            .or_else(|| Format::of_path(&self.output))
            .ok_or(UsageError::NoFormat)?;
        let is_sheet = format.is_sheet();
        if self.batches.is_some() && !is_sheet {
            return Err(UsageError::BatchesOfTerms.into());
        }
        if self.first_id.is_some() && !format.mints_ids() {
            return Err(UsageError::FirstIdWithoutIds.into());
        }
        for (flag, is_given) in [
            ("--reviewer", self.reviewer.is_some()),
            ("--disputes", self.disputes),
        ] {
            if is_given && !is_sheet {
                return Err(UsageError::Inapplicable {
                    flag,
                    condition: "a sheet",
                }
                .into());
            }
        }
        let mut export = medphrase_exports::Export::new(format, self.output);
        export.filter = self.filters.into();
        export.top = self.top;
        export.batches = self.batches;
        export.first_id = self.first_id;
        export.force = self.force;
        export.reviewer = self.reviewer.map(|name| {
            Reviewer {
                reviewer: Some(name),
            }
            .name()
        });
        export.disputes = self.disputes;
        signals::discard_unfinished_on_signal()?;
        let desk = open_desk(self.work_flags)?;
        warn_of_undated_records(&desk, &export.filter)?;
        for written in desk.export(&export)? {
            let noun = match format {
                Format::Sssom => "mapping",
                _ if is_sheet => "phrase",
                _ => "accepted term",
            };
            let mut rows = counted(written.rows as u64, noun);
            if written.synonyms > 0 {
                rows += &format!(" and {}", counted(written.synonyms as u64, "synonym"));
            }
            let progress = Progress::new();
            written
                .remarks
                .iter()
                .for_each(|remark| progress.warn(remark));
            // A stream may be stdout itself, where this line would end up inside the export.
            if !written.is_stream {
                writeln!(output, "Wrote {rows} to {}", written.path.display())?;
            }
        }
        Ok(())
    }
}

fn warn_of_undated_records(desk: &Desk, filter: &Filter) -> Result<(), Failure> {
    if filter.from_year.or(filter.to_year).is_some()
        && !filter.undated
        && let [undated, records] = desk.open_list()?.list.undated_records()
        && undated > 0
    {
        Progress::new().warn(&format!(
            "the filter of years passes over {} of {}, for having no year; --undated keeps their phrases",
            thousands(undated),
            counted(records, "record")
        ));
    }
    Ok(())
}

#[derive(Args)]
pub(crate) struct Import {
    /// Sheets that reviewers have filled in: xlsx, CSV, TSV or JSON Lines
    #[arg(value_name = "FILE", required = true)]
    sheets: Vec<PathBuf>,
    #[command(flatten)]
    work_flags: WorkFlags,
    #[command(flatten)]
    reviewer: Reviewer,
    /// Let a sheet replace the earlier decisions that it conflicts with
    #[arg(long)]
    overrule: bool,
    #[command(flatten)]
    team: Team,
}

/// Two sheets that name nobody would become one reviewer's, and the second's votes would be lost.
fn refuse_unsigned(desk: &Desk, sheets: &[PathBuf]) -> Result<(), Failure> {
    let mut first = None;
    for sheet in sheets {
        if desk.has_unsigned_votes(sheet)?
            && let Some(first) = first.replace(sheet)
        {
            return Err(UsageError::UnsignedSheets([first.clone(), sheet.clone()]).into());
        }
    }
    Ok(())
}

impl Import {
    pub fn execute(self, output: &mut impl Write) -> Result<(), Failure> {
        let desk = open_desk(self.work_flags)?;
        let is_named = self.reviewer.reviewer.is_some();
        let reviewer = self.reviewer.name();
        self.team.record(&desk, &reviewer)?;
        if self.sheets.len() > 1 && !is_named {
            refuse_unsigned(&desk, &self.sheets)?;
        }
        let progress = Progress::new();
        let mut unread = None;
        let mut has_votes = false;
        for sheet in self.sheets {
            let imported = desk.import(&sheet, &reviewer, self.overrule)?;
            let name = sheet.display();
            let conflicts = imported.conflicts.len();
            let unreadable = imported.unreadable.len();
            for (kind, remarks) in [
                ("conflict", &imported.conflicts),
                ("unreadable", &imported.unreadable),
                ("added", &imported.doubts),
            ] {
                remarks
                    .iter()
                    .for_each(|remark| progress.warn(&format!("{kind}: {name}, {remark}")));
            }
            let added = counted(imported.added as u64, "decision");
            let left_out = [(conflicts, "conflict"), (unreadable, "unreadable row")]
                .map(|(count, noun)| counted(count as u64, noun));
            let voters = Vec::from_iter(imported.voters.iter().map(String::as_str)).join(" and ");
            let added = if voters.is_empty() {
                added
            } else {
                format!("{added} by {voters}")
            };
            writeln!(
                output,
                "{name}: {added} added, {} already there, {}",
                imported.unchanged,
                left_out.join(", ")
            )?;
            if conflicts > 0 && !self.overrule {
                writeln!(output, "Earlier decisions stand; --overrule replaces them.")?;
            }
            has_votes |= !imported.voters.is_empty();
            if unreadable > 0 && imported.added + imported.unchanged + conflicts == 0 {
                unread = Some(sheet);
            }
        }
        if has_votes {
            let agreement = desk.agreement()?;
            writeln!(
                output,
                "Lacking votes: {}. Disputed: {}. `medphrase agreement` says more.",
                counted(agreement.pending as u64, "phrase"),
                counted(agreement.disputed.len() as u64, "phrase")
            )?;
        }
        unread.map_or(Ok(()), |sheet| Err(Failure::NothingRead(sheet)))
    }
}
