//! The `agreement` command: how well the reviewers of a work folder agree.

use std::io::{self, Write};

use clap::Args;
use medphrase_decisions::{Agreement, KappaMethod};
use medphrase_pipeline::{counted, thousands};

use crate::failure::Failure;
use crate::flags::WorkFlags;
use crate::print;
use crate::reviewing::open_desk;

/// `--json` lists them all.
const DISPUTES_SHOWN: usize = 20;

#[derive(Args)]
pub(crate) struct ShowAgreement {
    #[command(flatten)]
    work_flags: WorkFlags,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl ShowAgreement {
    pub fn execute(self, output: &mut impl Write) -> Result<(), Failure> {
        let agreement = open_desk(self.work_flags)?.agreement()?;
        if self.json {
            print::json(&agreement, output)?;
        } else {
            write_summary(&agreement, output)?;
        }
        Ok(())
    }
}

fn write_summary(agreement: &Agreement, output: &mut impl Write) -> io::Result<()> {
    let number = |count: usize| thousands(count as u64);
    if agreement.phrases == 0 {
        writeln!(
            output,
            "No phrase has two votes yet. They count under --opinions 2, from reviewers with different names."
        )?;
    } else {
        let method = match agreement.method {
            KappaMethod::Cohen => "Cohen's kappa ",
            KappaMethod::Fleiss => "Fleiss's kappa",
        };
        let kappa = agreement.kappa.map_or(
            "none, since every vote has the same decision".into(),
            |kappa| format!("{kappa:.3}"),
        );
        let percent = 100.0 * agreement.agreed as f64 / agreement.phrases as f64;
        writeln!(output, "Reviewers       {}", agreement.reviewers.join(", "))?;
        writeln!(
            output,
            "Compared        {} with two votes or more",
            counted(agreement.phrases as u64, "phrase")
        )?;
        writeln!(
            output,
            "Agreed          {} ({percent:.1}%)",
            number(agreement.agreed)
        )?;
        writeln!(output, "{method}  {kappa}")?;
        writeln!(output, "Settled         {}", number(agreement.settled))?;
        writeln!(
            output,
            "Disputed        {}",
            number(agreement.disputed.len())
        )?;
    }
    if agreement.pending > 0 {
        writeln!(output, "Lacking votes   {}", number(agreement.pending))?;
    }
    if !agreement.disputed.is_empty() {
        writeln!(
            output,
            "\nSettle these on the page of `medphrase review`, or in a sheet from `export --disputes`:"
        )?;
        for phrase in agreement.disputed.iter().take(DISPUTES_SHOWN) {
            writeln!(output, "  {phrase}")?;
        }
        if let Some(others @ 1..) = agreement.disputed.len().checked_sub(DISPUTES_SHOWN) {
            writeln!(output, "  and {} more", number(others))?;
        }
    }
    Ok(())
}
