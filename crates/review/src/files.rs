//! The page's files, which are built into the program.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

/// The path and the text of each of some files in `page/`.
macro_rules! page_files {
    ($($name:literal),* $(,)?) => {
        [$((concat!("/", $name), include_str!(concat!("../page/", $name)))),*]
    };
}

pub(crate) fn all<State: Clone + Send + Sync + 'static>() -> Router<State> {
    let scripts = page_files![
        "address.js",
        "charts.js",
        "connection.js",
        "desk.js",
        "download.js",
        "drafts.js",
        "evidence.js",
        "filters.js",
        "header.js",
        "judging.js",
        "keys.js",
        "outlook.js",
        "parts.js",
        "picker.js",
        "placement.js",
        "reviewer.js",
        "selection.js",
        "table.js",
    ];
    let others = [
        (
            "/",
            "text/html; charset=utf-8",
            include_str!("../page/index.html"),
        ),
        (
            "/style.css",
            "text/css; charset=utf-8",
            include_str!("../page/style.css"),
        ),
    ];
    let scripts = scripts.map(|(path, text)| (path, "text/javascript; charset=utf-8", text));
    let add = |routes: Router<State>, (path, kind, text)| {
        routes.route(path, get(([(CONTENT_TYPE, kind)], text)))
    };
    others.into_iter().chain(scripts).fold(Router::new(), add)
}
