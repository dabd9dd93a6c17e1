use std::io;

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

/// Has Ctrl-C and SIGTERM stop the outside taggers and then end the process at once. Nothing needs saving,
/// since a run survives being killed at any moment.
pub(crate) fn stop_taggers_on_signal() -> io::Result<()> {
    // With SIGXFSZ caught, a write beyond a quota is an error with a message rather than a silent death.
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            medphrase_pipeline::stop_taggers(|| {
                drop(signal_hook::low_level::emulate_default_handler(signal))
            });
        }
    });
    Ok(())
}
