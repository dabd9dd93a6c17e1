//! How many reviewers are to judge each phrase, and the line of the file that remembers it.

use std::fmt;
use std::num::NonZeroU8;
use std::str::FromStr;

use jiff::Timestamp;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::Role;

/// What stands in the column `decision` of the line that sets them. No start of it is short for a verdict.
pub(crate) const TEAM: &str = "team";
/// What stands in its column `phrase`.
pub(crate) const EVERY_PHRASE: &str = "*";

/// A share of the phrases, from 0 to 1. It is typed as `0.2` or as `20%`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Share(f64);

impl Share {
    /// Every phrase.
    pub const ALL: Self = Self(1.0);

    /// Whether a key is among them. A larger share holds every key that a smaller one does.
    fn holds(self, key: &str) -> bool {
        self == Self::ALL || (xxh3_64(key.as_bytes()) as f64) < self.0 * u64::MAX as f64
    }
}

/// Some text is no [`Share`].
#[derive(Debug, thiserror::Error)]
#[error("a share is a number from 0 to 1, such as 0.2, or a percentage, such as 20%")]
pub struct NotAShare;

impl FromStr for Share {
    type Err = NotAShare;

    fn from_str(text: &str) -> Result<Self, NotAShare> {
        let text = text.trim().replace(',', ".");
        let share = match text.strip_suffix('%') {
            Some(percent) => percent.trim().parse().map(|percent: f64| percent / 100.0),
            None => text.parse(),
        };
        let share = share.ok().filter(|share| (0.0..=1.0).contains(share));
        share.map(Self).ok_or(NotAShare)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// How many votes a phrase needs. The default is one, and a later decision then overrules an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Opinions {
    /// The votes that a phrase in the share needs. The others need one.
    pub count: NonZeroU8,
    /// The phrases that need `count` votes, which are picked by a hash of their keys.
    pub share: Share,
}

impl Default for Opinions {
    fn default() -> Self {
        Self {
            count: NonZeroU8::MIN,
            share: Share::ALL,
        }
    }
}

impl Opinions {
    /// Whether decisions are votes, so that reviewers who differ have a dispute.
    pub fn are_several(self) -> bool {
        self.count.get() > 1
    }

    /// The votes that a key needs.
    pub fn wanted_for(self, key: &str) -> NonZeroU8 {
        if self.share.holds(key) {
            self.count
        } else {
            NonZeroU8::MIN
        }
    }

    /// The role of a new decision on a key.
    pub fn role_for(self, key: &str) -> Role {
        if self.are_several() {
            Role::Vote(self.wanted_for(key))
        } else {
            Role::Sole
        }
    }

    /// These opinions, with what a user has asked for. A share alone asks for a second opinion, and a new count
    /// without a share is for every phrase.
    pub fn changed(self, count: Option<NonZeroU8>, share: Option<Share>) -> Self {
        const TWO: NonZeroU8 = NonZeroU8::MIN.saturating_add(1);
        let count = count.unwrap_or(share.map_or(self.count, |_| self.count.max(TWO)));
        let kept = (count == self.count).then_some(self.share);
        Self {
            count,
            share: share.or(kept).unwrap_or(Share::ALL),
        }
    }
}

impl fmt::Display for Opinions {
    fn fmt(&self, clause: &mut fmt::Formatter) -> fmt::Result {
        match self.count.get() {
            1 => write!(clause, "each phrase needs one decision"),
            count if self.share == Share::ALL => write!(clause, "each phrase needs {count} votes"),
            count => {
                let percent = (self.share.0 * 1e4).round() / 100.0;
                write!(
                    clause,
                    "{percent}% of the phrases need {count} votes, and the others one"
                )
            }
        }
    }
}

/// The line by which someone asked for a number of opinions. The latest holds.
#[derive(Clone, Debug, PartialEq)]
pub struct OpinionsAsked {
    /// What was asked for.
    pub opinions: Opinions,
    /// Who asked.
    pub reviewer: String,
    /// When.
    pub time: Timestamp,
}
