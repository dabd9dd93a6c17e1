//! Who is at which phrases, so that two people who work at once are handed different rows.
//!
//! A claim is only advice, and lapses unless its page renews it. Servers on one work folder share their claims through
//! a small file in it. One that cannot write there still keeps its own reviewers apart.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use jiff::{SignedDuration, Timestamp};
use medphrase_decisions::reviewer_key;
use serde::{Deserialize, Serialize};

const FILE_NAME: &str = "medphrase.claims";
const LIFETIME: SignedDuration = SignedDuration::from_secs(60);

/// The phrases that one reviewer is at.
#[derive(Serialize, Deserialize)]
pub(crate) struct Claim {
    pub reviewer: String,
    pub families: Vec<String>,
    renewed: Timestamp,
}

pub(crate) struct Claims {
    path: PathBuf,
    by_reviewer: Mutex<BTreeMap<String, Claim>>,
}

impl Claims {
    pub fn in_folder(work: &Path) -> Self {
        Self {
            path: work.join(FILE_NAME),
            by_reviewer: Mutex::default(),
        }
    }

    /// Replaces a reviewer's claim with the families that `choose` picks, given the others' claims.
    pub fn renew(&self, reviewer: &str, choose: impl FnOnce(&[&Claim]) -> Vec<String>) {
        let mut claims = self
            .by_reviewer
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let file = self.locked_file().ok();
        if let Some(Ok(shared)) = file
            .as_ref()
            .map(|file| serde_json::from_reader(BufReader::new(file)))
        {
            *claims = shared;
        }
        let now = Timestamp::now();
        let own_key = reviewer_key(reviewer);
        // Another machine's clock may be ahead, which must not make its claims last for ever.
        claims.retain(|key, claim| {
            *key != own_key && now.duration_since(claim.renewed).abs() < LIFETIME
        });
        let families = choose(&Vec::from_iter(claims.values()));
        claims.insert(
            own_key,
            Claim {
                reviewer: reviewer.into(),
                families,
                renewed: now,
            },
        );
        if let (Some(file), Ok(bytes)) = (file, serde_json::to_vec(&*claims)) {
            // If this fails, the file cannot be parsed, and each server goes on with the claims that it knows.
            let _ = file.set_len(0).and_then(|()| file.write_all_at(&bytes, 0));
        }
    }

    /// It does not wait long for the lock, since a server that was paused while it held that must not stop the others.
    fn locked_file(&self) -> io::Result<File> {
        const TRIES: usize = 20;
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&self.path)?;
        for _ in 0..TRIES {
            if file.try_lock().is_ok() {
                return Ok(file);
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        Err(io::ErrorKind::WouldBlock.into())
    }
}
