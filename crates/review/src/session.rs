//! What the server keeps between requests, and what each request is given of it.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use medphrase_exports::{Desk, OpenList};
use medphrase_typeahead::TypeAhead;

use crate::claims::Claims;
use crate::refusal::{Refusal, Result};

const LONGEST_NAME: usize = 80;

/// A type-ahead that is built by the first thread to ask for it. The others wait for that one.
type LazyTypeAhead = LazyLock<TypeAhead, Box<dyn FnOnce() -> TypeAhead + Send>>;

pub(crate) struct Session {
    pub desk: Desk,
    /// The name that the server was started with.
    pub default_reviewer: String,
    pub claims: Claims,
    /// That of the latest list, with the list's edition.
    type_ahead: Mutex<Option<(String, Arc<LazyTypeAhead>)>>,
}

/// One request's view of the session.
pub(crate) struct Visit {
    pub session: Arc<Session>,
    pub open: Arc<OpenList>,
    /// Who asks.
    pub reviewer: String,
    pub type_ahead: Arc<LazyTypeAhead>,
}

impl Session {
    pub fn new(desk: Desk, default_reviewer: String) -> Self {
        Self {
            claims: Claims::in_folder(desk.work()),
            desk,
            default_reviewer,
            type_ahead: Mutex::default(),
        }
    }

    /// Opens the latest list for a reviewer. An empty name stands for the server's own.
    pub fn visit(self: Arc<Self>, reviewer: &str) -> Result<Visit> {
        // The file of decisions keeps a name with single spaces, and it must be recognised when it is read back.
        let words = reviewer.split(|letter: char| letter.is_whitespace() || letter.is_control());
        let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        if name.chars().count() > LONGEST_NAME {
            return Err(Refusal::Malformed(format!(
                "a reviewer's name has at most {LONGEST_NAME} letters"
            )));
        }
        let open = self.desk.open_list()?;
        Ok(Visit {
            reviewer: if name.is_empty() {
                self.default_reviewer.clone()
            } else {
                name
            },
            type_ahead: self.prepare(&open)?,
            open,
            session: self,
        })
    }

    /// On the first sight of a list, starts the work that would otherwise hold up its first filter or type-ahead.
    fn prepare(&self, open: &OpenList) -> Result<Arc<LazyTypeAhead>> {
        let mut latest = self
            .type_ahead
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let edition = open.list.edition();
        if let Some((_, type_ahead)) = latest.as_ref().filter(|(prepared, _)| *prepared == edition)
        {
            return Ok(type_ahead.clone());
        }
        let list = open.list.clone();
        let concepts = list.concepts()?;
        let rule = list.word_rule();
        let type_ahead = Arc::new(LazyTypeAhead::new(Box::new(|| {
            TypeAhead::new(concepts, rule)
        })));
        *latest = Some((edition, type_ahead.clone()));
        let to_build = type_ahead.clone();
        std::thread::spawn(move || {
            list.warm_up();
            LazyLock::force(&to_build);
        });
        Ok(type_ahead)
    }
}
