//! The [`Observer`] that the commands pass to the libraries. It shows their progress, notes and warnings on stderr:
//! as a bar on a terminal, and as timed lines in a log.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{
    HumanCount, HumanDuration, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle,
};
use medphrase_pipeline::{Observer, Stage, Unit};
use medphrase_text::printable;

/// A log gets its first line on a stage after this long. The wait then doubles each time, up to [`LONGEST_WAIT`].
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// A rate is worked out over at least this many seconds, so that it never divides by zero.
const LEAST_SECONDS: f64 = 1e-3;
const BYTES_PER_MB: f64 = 1e6;

static IS_QUIET: AtomicBool = AtomicBool::new(false);

/// Sets whether progress and notes are hidden, so that only warnings show.
pub(crate) fn set_quiet(is_quiet: bool) {
    IS_QUIET.store(is_quiet, Relaxed);
}

/// Shows progress, notes and warnings on stderr.
pub struct Progress {
    /// Whether only warnings show.
    is_quiet: bool,
    start: Instant,
    is_terminal: bool,
    current: Mutex<Option<Activity>>,
}

/// The piece of work whose progress is on show.
struct Activity {
    name: &'static str,
    unit: Unit,
    bar: ProgressBar,
    /// How far into the work the log's next line is due.
    next_line: Duration,
}

/// The speed and the time left, such as `12.5 MB/s, 3 minutes left`.
fn pace(done: u64, total: u64, elapsed: Duration, unit: Unit) -> String {
    if done == 0 {
        return "starting".into();
    }
    let rate = done as f64 / elapsed.as_secs_f64().max(LEAST_SECONDS);
    let throughput = match unit {
        Unit::Bytes => format!("{:.1} MB/s", rate / BYTES_PER_MB),
        Unit::Tokens => format!("{} tokens/s", HumanCount(rate as u64)),
        Unit::Words => format!("{} words/s", HumanCount(rate as u64)),
        Unit::Rows => format!("{} rows/s", HumanCount(rate as u64)),
        Unit::Steps => format!("{done} of {total} steps"),
    };
    format!(
        "{throughput}, {} left",
        HumanDuration(Duration::from_secs_f64(
            total.saturating_sub(done) as f64 / rate
        ))
    )
}

impl Progress {
    pub(crate) fn new() -> Self {
        Self::shown(!IS_QUIET.load(Relaxed))
    }

    /// One that shows everything, or only the warnings.
    pub fn shown(is_shown: bool) -> Self {
        Self {
            is_quiet: !is_shown,
            start: Instant::now(),
            is_terminal: io::stderr().is_terminal(),
            current: Mutex::default(),
        }
    }

    fn replace(&self, next: Option<Activity>) {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(previous) = std::mem::replace(&mut *current, next) {
            previous.bar.finish_and_clear();
        }
    }

    /// Takes the bar away, so that results can be printed.
    pub fn clear(&self) {
        self.replace(None);
    }

    fn above_bar(&self, text: &str) {
        let bar = self
            .current
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .as_ref()
            .map(|current| current.bar.clone());
        bar.unwrap_or_else(ProgressBar::hidden)
            .suspend(|| self.line(text));
    }

    fn line(&self, text: &str) {
        let seconds = self.start.elapsed().as_secs();
        let time = format!(
            "[{}:{:02}:{:02}] ",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        );
        let text = printable(text);
        // A write error is ignored, since a closed log must not end a run of many hours.
        let _ = writeln!(
            io::stderr(),
            "{}{text}",
            if self.is_terminal { "" } else { &time }
        );
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.replace(None);
    }
}

impl Observer for Progress {
    fn started(&self, name: &'static str, total: u64, unit: Unit) {
        if self.is_quiet {
            return;
        }
        let show_pace = move |state: &ProgressState, text: &mut dyn std::fmt::Write| {
            let _ = text.write_str(&pace(state.pos(), total, state.elapsed(), unit));
        };
        let style = ProgressStyle::with_template("{prefix:10} {bar:30} {percent:>3}% {pace}");
        let style = style
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .with_key("pace", show_pace);
        let target = if self.is_terminal {
            ProgressDrawTarget::stderr()
        } else {
            ProgressDrawTarget::hidden()
        };
        self.clear();
        let bar = ProgressBar::with_draw_target(Some(total), target)
            .with_style(style)
            .with_prefix(name);
        self.replace(Some(Activity {
            name,
            unit,
            bar,
            next_line: FIRST_WAIT,
        }));
    }

    fn advanced(&self, amount: u64) {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(Activity {
            name,
            unit,
            bar,
            next_line,
        }) = &mut *current
        else {
            return;
        };
        bar.inc(amount);
        let done = bar.position();
        let total = bar.length().unwrap_or(0);
        let elapsed = bar.elapsed();
        if !self.is_terminal && elapsed >= *next_line && done < total {
            *next_line = elapsed + elapsed.min(LONGEST_WAIT);
            self.line(&format!(
                "{name:10} {:>6}%  {}",
                100 * done / total,
                pace(done, total, elapsed, *unit)
            ));
        }
    }

    fn finished(&self, stage: Stage, summary: &str, seconds: Option<f64>) {
        self.clear();
        let time = seconds.map_or("reused".into(), |seconds| format!("{seconds:.1} s"));
        self.note(&format!("{stage:10} {time:>7}  {summary}"));
    }

    fn warn(&self, warning: &str) {
        self.above_bar(&format!("warning: {warning}"));
    }

    fn note(&self, note: &str) {
        if !self.is_quiet {
            self.above_bar(note);
        }
    }
}
