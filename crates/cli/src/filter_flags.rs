//! The flags that choose rows of the list, and the [`Filter`] that they stand for.

use clap::Args;
use medphrase_exports::Queue;
use medphrase_pipeline::Filter;

use crate::flags::enum_parser;

#[derive(Args)]
#[command(next_help_heading = "Filters")]
pub(crate) struct Filters {
    /// Phrases of this queue, in its order
    #[arg(long, value_parser = enum_parser::<Queue>(&Queue::ALL.map(Queue::name)), ignore_case = true)]
    queue: Option<Queue>,
    #[command(flatten)]
    phrase: PhraseFilters,
    /// Phrases that go with this MeSH heading
    #[arg(long, value_name = "NAME")]
    heading: Option<String>,
    /// Phrases that occur in this year or later
    #[arg(long, value_name = "YEAR")]
    from_year: Option<u16>,
    /// Phrases that occur in this year or earlier
    #[arg(long, value_name = "YEAR")]
    to_year: Option<u16>,
    /// Phrases that the list before this one lacked
    #[arg(long)]
    new: bool,
    /// With --from-year or --to-year, also phrases that occur in a record without a year
    #[arg(long)]
    undated: bool,
    /// Phrases whose use is rising, as `trends` finds them
    #[arg(long)]
    rising: bool,
    /// Phrases whose use is rising since this year [default for --rising: two years before the corpus ends]
    #[arg(long, value_name = "YEAR")]
    since: Option<u16>,
}

impl From<Filters> for Filter {
    fn from(flags: Filters) -> Self {
        let mut filter = Self::from(flags.phrase);
        filter.heading = flags.heading.unwrap_or_default();
        filter.from_year = flags.from_year;
        filter.to_year = flags.to_year;
        filter.new = flags.new;
        filter.queue = flags.queue;
        filter.undated = flags.undated;
        filter.rising = flags.rising;
        filter.since = flags.since;
        filter
    }
}

// The filters that ask only about a phrase itself, and so suit `trends` too.
#[derive(Args)]
pub(crate) struct PhraseFilters {
    /// Phrases that hold these words or parts of words, or have this abbreviation
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// At least this many occurrences
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// At most this many occurrences
    #[arg(long, value_name = "N")]
    max_count: Option<u64>,
    /// At least this many words
    #[arg(long, value_name = "N")]
    min_words: Option<u64>,
    /// At most this many words
    #[arg(long, value_name = "N")]
    max_words: Option<u64>,
}

impl From<PhraseFilters> for Filter {
    fn from(flags: PhraseFilters) -> Self {
        let mut filter = Self::default();
        filter.search = flags.search.unwrap_or_default();
        filter.min_count = flags.min_count;
        filter.max_count = flags.max_count;
        filter.min_words = flags.min_words;
        filter.max_words = flags.max_words;
        filter
    }
}
