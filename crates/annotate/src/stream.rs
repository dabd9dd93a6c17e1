//! Streams files of records through the marker, on all threads, and writes them in the order of the input.
//!
//! One thread reads. It gives each batch to the workers together with a channel for its output, and gives that
//! channel's other end to the writer. The writer's queue is short, which bounds the batches in memory.

use std::fs::Metadata;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};

use medphrase_ingest::{Found, STANDARD_INPUT, read_texts};
use medphrase_io::{Encoding, TextFile, extension_of};
use medphrase_work::{Error, Observer, Result, SettingsError, Unit, files_of_records};

use crate::annotator::{Annotator, BATCH_BYTES};
use crate::formats::Format;
use crate::marker::{Document, Marker};

/// The first batch has this many bytes and each later one twice as many, so that the output begins at once.
const FIRST_BATCH_BYTES: usize = 16 << 10;

/// JSON Lines with a large lexicon take about this many bytes for each of the text. Pages that are not used cost nothing.
const OUTPUT_FOR_EACH_BYTE: usize = 8;

#[derive(Default)]
struct Batch {
    documents: Vec<Document>,
    bytes: usize,
    is_verbatim: bool,
}

type Output = Result<Vec<u8>>;

/// The reader's ends of the two queues.
struct Dispatcher {
    jobs: SyncSender<(Batch, SyncSender<Output>)>,
    outputs: SyncSender<Receiver<Output>>,
}

impl Dispatcher {
    /// It is false once the writer has stopped.
    fn send(&self, batch: Batch) -> bool {
        let (sender, receiver) = sync_channel(1);
        batch.documents.is_empty()
            || self.outputs.send(receiver).is_ok() && self.jobs.send((batch, sender)).is_ok()
    }

    fn read(
        self,
        files: &[PathBuf],
        encoding: Option<Encoding>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut wanted_bytes = FIRST_BATCH_BYTES;
        for path in files {
            let is_standard_input = path == Path::new(STANDARD_INPUT);
            let name = if is_standard_input {
                "stdin".into()
            } else {
                path.file_name().unwrap_or_default().to_string_lossy()
            };
            // XML declares its own encoding.
            let file = TextFile {
                path,
                encoding: encoding.filter(|_| extension_of(path) != "xml"),
            };
            let mut batch = Batch::default();
            let mut is_wanted = true;
            let mut last_line = 0;
            let read = read_texts(file, &|bytes| observer.advanced(bytes), &mut |found| {
                match found {
                    Found::Remark(remark) => observer.warn(&format!("{name} {remark}")),
                    Found::Text(record) => {
                        let id = record
                            .id
                            .unwrap_or_else(|| format!("{name}:{}", record.line));
                        let sections = record
                            .sections
                            .iter()
                            .map(String::as_str)
                            .filter(|section| !section.is_empty());
                        let mut document = Document::new(id, &record.title, sections);
                        if record.is_verbatim {
                            document.blank_lines_above =
                                record.line - 1 - std::mem::replace(&mut last_line, record.line);
                        }
                        batch.is_verbatim = record.is_verbatim;
                        batch.bytes += document.text.len() + size_of::<Document>();
                        batch.documents.push(document);
                    }
                }
                if batch.bytes >= wanted_bytes {
                    wanted_bytes = BATCH_BYTES.min(2 * wanted_bytes);
                    is_wanted = self.send(std::mem::take(&mut batch));
                }
                is_wanted
            });
            // The records above a fault are written before it is reported.
            if !is_wanted || !self.send(batch) {
                break;
            }
            read.map_err(|cause| Error::BadInput {
                path: path.clone(),
                cause: cause.into(),
            })?;
        }
        Ok(())
    }
}

impl Annotator {
    /// Writes every record of some files or folders with its mentions. The path `-` stands for standard input.
    pub fn write(
        &self,
        inputs: &[PathBuf],
        encoding: Option<Encoding>,
        format: Format,
        output: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<()> {
        if format == Format::Text && self.overlaps {
            return Err(SettingsError::OverlapsInText.into());
        }
        let mut files = Vec::new();
        for input in inputs {
            // A pipe can be read only once, so it is not listed or looked at beforehand.
            let is_stream = input == Path::new(STANDARD_INPUT)
                || input.exists() && !input.is_file() && !input.is_dir();
            files.extend(if is_stream {
                vec![input.clone()]
            } else {
                files_of_records(std::slice::from_ref(input), &[])?
            });
        }
        if let Some(sizes) = files
            .iter()
            .map(|file| file.metadata().ok().filter(Metadata::is_file))
            .collect::<Option<Vec<_>>>()
        {
            observer.started(
                "annotate",
                sizes.iter().map(Metadata::len).sum(),
                Unit::Bytes,
            );
        }

        let threads = rayon::current_num_threads();
        let (jobs, queued_jobs) = sync_channel::<(Batch, SyncSender<Output>)>(threads);
        let (outputs, queued_outputs) = sync_channel(threads + 1);
        let queued_jobs = Mutex::new(queued_jobs);
        let work = || {
            let mut marker = Marker::new(&self.vocabulary, self.overlaps);
            let next_job = || {
                queued_jobs
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .recv()
            };
            while let Ok((batch, sender)) = next_job() {
                let mut bytes = Vec::with_capacity(OUTPUT_FOR_EACH_BYTE * batch.bytes);
                let marked = marker.mark(&batch.documents, |document, marks| {
                    format.write(document, marks, batch.is_verbatim, &mut bytes);
                });
                // If the writer has stopped, nobody wants it.
                let _ = sender.send(marked.map(|()| bytes));
            }
        };
        std::thread::scope(|scope| {
            let reader =
                scope.spawn(|| Dispatcher { jobs, outputs }.read(&files, encoding, observer));
            (0..threads).for_each(|_| drop(scope.spawn(work)));
            for bytes in queued_outputs.into_iter().flat_map(|batch| batch.recv()) {
                output.write_all(&bytes?)?;
                output.flush()?;
            }
            reader
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
