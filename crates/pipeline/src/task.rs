//! The tasks of a plan, and their names.

use std::fmt;

use medphrase_store::Share;
use medphrase_work::{Settings, SettingsError, Stage};
use serde::{Serialize, Serializer};

use crate::stages::{Step, definition};

#[derive(Clone, Copy)]
pub(crate) enum Task {
    /// Does some of a stage's work ahead. It is named as `count-2-of-8` or `rank-score-2-of-8`, or as
    /// `features-words` if the step is not shared.
    Step(Stage, &'static Step, Share),
    /// An ordinary run through a stage, which finds the steps' files and makes up for any that it lacks.
    Through(Stage),
}

impl fmt::Display for Task {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (stage, step, share) = match self {
            Self::Through(stage) => return write!(formatter, "{stage}"),
            Self::Step(stage, step, share) => (stage, step, share),
        };
        write!(formatter, "{stage}")?;
        if !step.name.is_empty() {
            write!(formatter, "-{}", step.name)?;
        }
        if step.most_shares > 1 {
            write!(formatter, "-{}-of-{}", share.number, share.of)?;
        }
        Ok(())
    }
}

impl Serialize for Task {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Task {
    /// The task with this name, under the settings of a plan.
    pub fn named(id: &str, settings: &Settings) -> Result<Self, SettingsError> {
        let name = id.trim().to_lowercase();
        let share = match Vec::from_iter(name.split('-'))[..] {
            [.., number, "of", of] => Share {
                number: number.parse().unwrap_or(0),
                of: of.parse().unwrap_or(0),
            },
            _ => Share::WHOLE,
        };
        let of_stage = |stage| {
            let steps = (definition(stage).steps)(settings).iter();
            let steps = steps.map(move |step| Self::Step(stage, step, share));
            steps.chain([Self::Through(stage)])
        };
        let mut tasks = Stage::ALL.into_iter().flat_map(of_stage);
        tasks
            .find(|task| task.to_string() == name && (1..=share.of).contains(&share.number))
            .ok_or_else(|| SettingsError::NoSuchTask(id.into()))
    }
}
