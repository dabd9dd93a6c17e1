//! The `medphrase` command: it parses the flags, calls the library crates, and prints what they return.
//!
//! Results go to stdout, and progress, warnings and errors to stderr. A program's `main` needs only [`main`]. To give
//! the arguments yourself, call [`run`]:
//!
//! ```
//! use std::process::ExitCode;
//!
//! assert_eq!(medphrase_cli::run(["medphrase", "completions", "bash"]), ExitCode::SUCCESS);
//! ```
//!
//! # Cost
//!
//! The crate computes nothing itself, so a command costs what the library call behind it does.

mod agreement;
mod allocator;
mod applying;
mod arguments;
mod dispatch;
mod explanation;
mod failure;
mod filter_flags;
mod flags;
mod init;
mod learning;
mod manual;
mod print;
mod progress;
mod reviewing;
mod run_flags;
mod signals;
mod terminal;
mod terms;
mod trends;

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;
use crate::dispatch::execute;
use crate::failure::Failure;
#[doc(hidden)]
pub use crate::progress::Progress;
use crate::terminal::Printable;

const OUTPUT_BUFFER_BYTES: usize = 1 << 16;

/// Sets up the allocator and runs the command that the process was given. Call it before any thread is started.
pub fn main() -> ExitCode {
    exit_status_of(std::env::args_os()).into()
}

/// The same for a process that another program has started, as Python starts that of the package's command.
#[doc(hidden)]
pub fn exit_status_of(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    allocator::map_large_buffers();
    parse_and_execute(arguments)
}

/// Runs a command line, whose first word is the program's name.
///
/// It acts as the whole program: `--help` and wrong flags end the process, and some commands install signal handlers.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    parse_and_execute(arguments).into()
}

fn parse_and_execute(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let Arguments { command, quiet } = Arguments::parse_from(arguments);
    progress::set_quiet(quiet);
    let mut output = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout().lock());
    let outcome = if quiet && command.prints_only_a_summary() {
        execute(command, &mut io::sink())
    } else if command.prints_for_programs() && !io::stdout().is_terminal() {
        // A program that reads them needs the records' text unchanged, control characters included.
        execute(command, &mut output)
    } else {
        execute(command, &mut Printable(&mut output))
    };
    match outcome.and(output.flush().map_err(Failure::from)) {
        Ok(()) => 0,
        Err(failure) if failure.is_broken_pipe() => 0,
        Err(failure) => {
            // If stderr is closed too, only the exit code can tell of the failure.
            let _ = writeln!(io::stderr(), "error: {}", failure.message());
            failure.exit_code()
        }
    }
}
