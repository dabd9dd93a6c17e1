//! Makes single requests for the client: it chooses the trusted certificates and the proxy, and follows redirects.

use std::sync::Arc;
use std::time::Duration;

use oxiri::Iri;
use ureq::http::{Response, Uri, header};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::Fault;
use crate::proxy::proxy_for;

const MOST_REDIRECTS: usize = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(60);
/// A body that takes longer is only cut, and goes on in the next request.
const BODY_TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) struct Connection(Agent);

impl Connection {
    /// Trusts the system's certificate store, or in its place `SSL_CERT_FILE` and `SSL_CERT_DIR`. That is where an
    /// institution whose proxy opens encrypted traffic puts its own authority. `log` is told of unreadable ones.
    pub fn new(log: &dyn Fn(&str)) -> Self {
        let store = rustls_native_certs::load_native_certs();
        store.errors.iter().for_each(|error| {
            log(&format!(
                "some trusted certificates are not loaded: {error}"
            ))
        });
        let roots = RootCerts::from(
            store
                .certs
                .iter()
                .map(|root| Certificate::from_der(root).to_owned()),
        );

        // `ring` compiles in a fraction of the time of the default provider.
        #[expect(
            deprecated,
            reason = "it lacks post-quantum key exchange, and the files that it fetches are public"
        )]
        let tls = TlsConfig::builder()
            .root_certs(roots)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_recv_response(Some(RESPONSE_TIMEOUT))
            .timeout_recv_body(Some(BODY_TIMEOUT))
            .user_agent(concat!("medphrase/", env!("CARGO_PKG_VERSION")));
        Self(config.build().into())
    }

    /// Asks for what is at `url`, from a byte offset on.
    ///
    /// Redirects are followed here and not by `ureq`, because another scheme or host may need another proxy.
    pub fn get(&self, url: &str, from: u64) -> Result<Response<Body>, Fault> {
        let mut url = url.to_owned();
        for _ in 0..=MOST_REDIRECTS {
            let address: Uri = url.parse().map_err(|_| ureq::Error::BadUri(url.clone()))?;
            let mut request = self
                .0
                .get(&address)
                .config()
                .proxy(proxy_for(&address)?)
                .build();
            if from > 0 {
                request = request.header(header::RANGE, format!("bytes={from}-"));
            }
            let response = request.call().map_err(fault_of)?;
            if !response.status().is_redirection() {
                return Ok(response);
            }
            url = redirect_target(&url, &response).ok_or(ureq::Error::RedirectFailed)?;
        }
        Err(ureq::Error::TooManyRedirects.into())
    }
}

fn redirect_target(url: &str, response: &Response<Body>) -> Option<String> {
    let location = response.headers().get(header::LOCATION)?.to_str().ok()?;
    Some(Iri::parse(url).ok()?.resolve(location).ok()?.into_inner())
}

/// Tells a certificate that was refused from the other ways in which a connection fails, since waiting will not help.
fn fault_of(error: ureq::Error) -> Fault {
    let tls_error = match &error {
        ureq::Error::Rustls(error) => Some(error),
        ureq::Error::Io(error) => error.get_ref().and_then(|cause| cause.downcast_ref()),
        _ => None,
    };
    match tls_error {
        Some(rustls::Error::InvalidCertificate(cause)) => Fault::Certificate(cause.clone()),
        _ => error.into(),
    }
}
