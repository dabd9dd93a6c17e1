//! Reads the file of decisions and adds to it, for any number of processes at once.
//!
//! The file is tab-separated, with a decision a line. Writers take turns by a lock, and sync before they return.
//!
//! A [`DecisionsFile`] keeps the bytes that it has read. When the file changes it compares them, which takes about a
//! millisecond for 50,000 lines, and parses only what was added. A file that differs in any old byte is parsed anew.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use medphrase_store::{IoContext, sync_folder_of};

use crate::header::{HEADER, SHORT_WIDTH};
use crate::parser::{Opening, Parser};
use crate::{Appender, Decision, Error, Update, rearranged, torn};

/// How many bytes are compared, or searched for the header, at a time.
const CHUNK_BYTES: usize = 1 << 16;

/// Makes the file, if there is none or it has no bytes.
pub fn create(path: &Path) -> Result<(), Error> {
    if path
        .metadata()
        .is_ok_and(|file| file.len() > 0 || !file.is_file())
    {
        Ok(())
    } else {
        DecisionsFile::at(path).lock()?.0.append(&[])
    }
}

/// Every decision in the file. One that is absent has none.
pub fn read(path: &Path) -> Result<Vec<Decision>, Error> {
    Ok(DecisionsFile::at(path).catch_up()?.decisions)
}

/// Whether a file begins as a file of decisions does.
pub fn has_our_header(path: &Path) -> bool {
    let mut start = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(CHUNK_BYTES as u64).read_to_end(&mut start));
    read.is_ok() && matches!(Opening::of(&start), Opening::Header(_))
}

/// What the file system says of a file. While this stays the same, so does the file.
#[derive(Clone, Copy, PartialEq, Eq)]
struct FileState {
    /// Its device and its inode.
    identity: (u64, u64),
    bytes: u64,
    /// Its `ctime`, in seconds and nanoseconds. Copying tools restore the time of modification, but cannot restore
    /// this.
    changed: (i64, i64),
}

impl From<Metadata> for FileState {
    fn from(file: Metadata) -> Self {
        Self {
            identity: (file.dev(), file.ino()),
            bytes: file.len(),
            changed: (file.ctime(), file.ctime_nsec()),
        }
    }
}

/// A file of decisions, which is followed as it changes.
pub struct DecisionsFile {
    path: PathBuf,
    is_wanted: Box<dyn Fn(&str) -> bool + Send>,
    /// The file as it was last read.
    bytes: Vec<u8>,
    state: Option<FileState>,
    /// Where reading goes on, if the file has our header and was read without a fault.
    parser: Option<Box<Parser>>,
}

impl DecisionsFile {
    /// The file at `path`, of which nothing is read yet.
    pub fn at(path: &Path) -> Self {
        Self {
            path: path.into(),
            is_wanted: Box::new(|_| true),
            bytes: Vec::new(),
            state: None,
            parser: None,
        }
    }

    /// Leaves the lines on other phrases out of every [`Update`], which spares most of their cost. They are still
    /// checked. The test may be given a phrase with its spacing as it was typed.
    pub fn only_phrases(self, is_wanted: impl Fn(&str) -> bool + Send + 'static) -> Self {
        Self {
            is_wanted: Box::new(is_wanted),
            ..self
        }
    }

    /// Reads what is new. If nothing is, it costs a look at the file's size and time.
    pub fn catch_up(&mut self) -> Result<Update, Error> {
        if self.state.is_some() && self.path.metadata().ok().map(FileState::from) == self.state {
            return Ok(Update::default());
        }
        let file = match File::open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                self.state = None;
                self.parser = None;
                return Ok(Update {
                    starts_over: true,
                    ..Update::default()
                });
            }
            file => file.trying_to("read", &self.path)?,
        };
        file.lock_shared().trying_to("lock", &self.path)?;
        self.read_from(&file)
    }

    /// Waits until no other process reads or writes, and reads what is new. The file is made if it is absent.
    pub fn lock(&mut self) -> Result<(Appender, Update), Error> {
        let file = open_locked(&self.path)?;
        let update = self.read_from(&file)?;
        let preamble = match &self.parser {
            Some(parser) => Some(parser.closing(&self.bytes)),
            None if !matches!(Opening::of(&self.bytes), Opening::Blank) => None,
            None if matches!(self.bytes.last(), None | Some(b'\n' | b'\r')) => {
                Some(format!("{HEADER}\n"))
            }
            None => Some(format!("{}{HEADER}\n", torn::closing())),
        };
        Ok((
            Appender {
                path: self.path.clone(),
                file,
                length: self.bytes.len() as u64,
                preamble,
                width: self.parser.as_deref().map_or(SHORT_WIDTH, Parser::width),
            },
            update,
        ))
    }

    fn read_from(&mut self, mut file: &File) -> Result<Update, Error> {
        // These two are put back only on success, so after a fault the next reading starts over.
        self.state = None;
        let parser = self.parser.take();

        let state = file.metadata().trying_to("read", &self.path)?.into();
        let has_only_grown =
            parser.is_some() && begins_with(file, &self.bytes).trying_to("read", &self.path)?;
        if !has_only_grown {
            self.bytes.clear();
            if parser.is_some() {
                file.rewind().trying_to("read", &self.path)?;
            }
        }
        file.read_to_end(&mut self.bytes)
            .trying_to("read", &self.path)?;

        let resumed = parser.filter(|parser| has_only_grown && parser.can_resume(&self.bytes));
        let starts_over = resumed.is_none();
        let update = match resumed.map_or_else(|| Opening::of(&self.bytes), Opening::Header) {
            Opening::Header(mut parser) => {
                let update = parser.read_on(&self.path, &self.bytes, &self.is_wanted)?;
                self.parser = Some(parser);
                update
            }
            Opening::Blank => Update::default(),
            Opening::Other => rearranged::read(&self.path, &self.bytes, &self.is_wanted)?,
        };
        self.state = Some(state);
        Ok(Update {
            starts_over,
            ..update
        })
    }
}

/// Whether a file that was just opened begins with `known`. If it does, it is left just after them.
fn begins_with(mut file: &File, known: &[u8]) -> io::Result<bool> {
    let mut buffer = vec![0; CHUNK_BYTES];
    for expected in known.chunks(CHUNK_BYTES) {
        let found = &mut buffer[..expected.len()];
        match file.read_exact(found) {
            Err(error) if error.kind() != ErrorKind::UnexpectedEof => return Err(error),
            Ok(()) if found == expected => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

fn open_locked(path: &Path) -> Result<File, Error> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let is_absent = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
    let new_folders = Vec::from_iter(folder.ancestors().take_while(is_absent));
    fs::create_dir_all(folder).trying_to("create", folder)?;
    new_folders.into_iter().try_for_each(sync_folder_of)?;
    loop {
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)
            .trying_to("write", path)?;
        file.lock().trying_to("lock", path)?;
        // While we waited, an editor may have put a new file in its place. What the old one gained would be lost.
        let locked = FileState::from(file.metadata().trying_to("read", path)?);
        if path
            .metadata()
            .is_ok_and(|current| FileState::from(current).identity == locked.identity)
        {
            return Ok(file);
        }
    }
}
