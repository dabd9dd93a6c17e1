//! The review page, on which a reviewer judges the ranked phrases, and the local server behind it.
//!
//! A [`Server`] serves the list and the decisions of a [`Desk`]. It listens on the loopback address only.
//!
//! ```
//! use std::io::{Read, Write};
//!
//! use medphrase_review::{Desk, Server};
//! # use medphrase_pipeline::{Observer, Request, Stage, Unit};
//! # struct Silent;
//! # impl Observer for Silent {
//! #     fn started(&self, _: &'static str, _: u64, _: Unit) {}
//! #     fn advanced(&self, _: u64) {}
//! #     fn finished(&self, _: Stage, _: &str, _: Option<f64>) {}
//! #     fn note(&self, _: &str) {}
//! #     fn warn(&self, _: &str) {}
//! # }
//! # let folder = tempfile::tempdir()?;
//! # let work = folder.path().join("work");
//! # let mut request = Request::default();
//! # request.flags.inputs = Some(vec![concat!(env!("CARGO_MANIFEST_DIR"), "/../../sample").into()]);
//! # request.flags.work = Some(work.clone());
//! # medphrase_pipeline::run(&request, Stage::Export, &Silent)?;
//!
//! // `work` is the folder of a finished run.
//! let desk = Desk::open(&work)?;
//! let server = Server::bind(0)?;
//! let url = server.url();
//! std::thread::spawn(move || server.serve(desk, "curator1".into()));
//!
//! // A browser would open `url`. This asks one of the page's questions directly.
//! let address = url.trim_start_matches("http://").trim_end_matches('/');
//! let mut socket = std::net::TcpStream::connect(address)?;
//! socket.write_all(b"GET /api/progress HTTP/1.0\r\nHost: localhost\r\n\r\n")?;
//! let mut answer = String::new();
//! socket.read_to_string(&mut answer)?;
//! assert!(answer.contains(r#""reviewer":"curator1""#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//!
//! The list is read in place, so a page of rows costs only those rows, and a new filter costs one pass over the index.
//! The decisions are held in memory, and so is the type-ahead's index of the lexicon, which is built in the background.

mod claims;
mod files;
mod guard;
mod refusal;
mod routes;
mod server;
mod session;

pub use medphrase_exports::{Desk, Error};
#[doc(hidden)]
pub use medphrase_exports::{Export, FirstId, Format, Imported, Loss, Written};
pub use server::Server;
