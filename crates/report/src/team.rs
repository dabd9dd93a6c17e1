//! The report's section on the reviewers' votes, as they stood when the run began.

use maud::{Markup, html};
use medphrase_decisions::Agreement;
use medphrase_work::{counted, thousands};

/// There is none unless votes have been given.
pub(crate) fn section(agreement: &Agreement) -> Markup {
    let number = |count: usize| thousands(count as u64);
    html! {
        @if agreement.phrases + agreement.pending > 0 {
            section #team {
                h2 { "How the reviewers agree" }
                p {
                    "They agree on " (number(agreement.agreed)) " of the "
                    (counted(agreement.phrases as u64, "phrase")) " with several votes."
                    @if let Some(kappa) = agreement.kappa { " Kappa is " (format!("{kappa:.2}")) "." }
                }
                p {
                    "This run learned nothing from the " (number(agreement.disputed.len())) " in dispute or the "
                    (number(agreement.pending)) " that lack votes. " code { "medphrase agreement" } " has today's figures."
                }
            }
        }
    }
}
