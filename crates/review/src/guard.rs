//! Refuses requests that come from any page but our own, and keeps that page from loading anything foreign.

use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// The page may load only its own files, and no other page may frame it.
const SECURITY_POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Whether `Host` names this machine and `Origin`, if there is one, is that same host.
///
/// Another site can make the browser send requests to loopback, but they carry that site's name in one of the two
/// headers. Any port is accepted, since an SSH tunnel may change it.
fn is_from_our_page(headers: &HeaderMap) -> bool {
    let host = headers
        .get(HOST)
        .and_then(|host| host.to_str().ok())
        .unwrap_or_default()
        .to_ascii_lowercase();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host.as_str(), |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].contains(&name)
        && headers
            .get_all(ORIGIN)
            .iter()
            .all(|origin| *origin == format!("http://{host}"))
}

/// Refuses other sites' requests, and adds the security headers to every other response.
pub(crate) async fn protect(request: Request, next: Next) -> Response {
    if !is_from_our_page(request.headers()) {
        return (
            StatusCode::FORBIDDEN,
            "MedPhrase answers only its own page, at 127.0.0.1 or localhost\n",
        )
            .into_response();
    }
    let headers = [
        (CONTENT_SECURITY_POLICY, SECURITY_POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
        (CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}
