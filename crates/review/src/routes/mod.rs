//! The routes under `/api`. Each is a plain function from a [`Visit`] and the request's parameters to an answer.
//!
//! Every route takes the parameter `reviewer`, which is the server's own name if it is left out.

mod claim;
mod concepts;
mod decided;
mod download;
mod evidence;
mod judging;
mod paging;
mod progress;
mod queue;
mod undoing;

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::refusal::{Refusal, Result};
use crate::session::{Session, Visit};

pub(crate) fn all() -> Router<Arc<Session>> {
    let queue = |State(session), uri: Uri| {
        answer(session, uri, |visit, uri| {
            queue::queue(visit, &query(uri)?, &query(uri)?).map(Json)
        })
    };
    let download = |State(session), uri: Uri, Json(wanted)| {
        answer(session, uri, |visit, uri| {
            download::download(visit, query(uri)?, wanted)
        })
    };
    Router::new()
        .route("/api/queue", get(queue))
        .route("/api/decided", asked(decided::decided))
        .route("/api/evidence", asked(evidence::evidence))
        .route("/api/headings", asked(concepts::headings))
        .route("/api/concepts", asked(concepts::concepts))
        .route("/api/progress", asked(progress::progress))
        .route("/api/outlook", asked(progress::outlook))
        .route("/api/claim", posted(claim::claim))
        .route("/api/decide", posted(judging::decide))
        .route("/api/judge", posted(judging::judge))
        .route("/api/undo", posted(undoing::undo))
        .route("/api/export", post(download))
}

type Route<Input> = fn(&Visit, Input) -> Result<serde_json::Value>;

/// A route whose input is the query string.
fn asked<Input: DeserializeOwned + 'static>(route: Route<Input>) -> MethodRouter<Arc<Session>> {
    get(move |State(session), uri: Uri| {
        answer(session, uri, move |visit, uri| {
            route(visit, query(uri)?).map(Json)
        })
    })
}

/// A route whose input is a body of JSON.
fn posted<Input: DeserializeOwned + Send + 'static>(
    route: Route<Input>,
) -> MethodRouter<Arc<Session>> {
    post(move |State(session), uri: Uri, Json(input)| {
        answer(session, uri, move |visit, _| route(visit, input).map(Json))
    })
}

fn query<T: DeserializeOwned>(uri: &Uri) -> Result<T> {
    let parsed = Query::try_from_uri(uri).map(|Query(parameters)| parameters);
    parsed.map_err(|rejection| {
        let cause =
            std::error::Error::source(&rejection).map_or(String::new(), ToString::to_string);
        Refusal::Malformed(format!(
            "a filter has a value that it cannot take ({cause})"
        ))
    })
}

/// Works out a reply on another thread, since it reads files.
async fn answer<Reply: IntoResponse>(
    session: Arc<Session>,
    uri: Uri,
    route: impl FnOnce(&Visit, &Uri) -> Result<Reply> + Send + 'static,
) -> Response {
    #[derive(Deserialize)]
    struct Who {
        #[serde(default)]
        reviewer: String,
    }
    let reply = move || route(&session.visit(&query::<Who>(&uri)?.reviewer)?, &uri);
    let task = tokio::task::spawn_blocking(|| reply().into_response());
    task.await.unwrap_or_else(|failure| {
        (StatusCode::INTERNAL_SERVER_ERROR, failure.to_string()).into_response()
    })
}
