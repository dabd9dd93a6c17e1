//! The HTTP server that the `review` command starts. It listens on loopback only.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::middleware::from_fn;
use medphrase_exports::{Desk, Error};

use crate::session::Session;
use crate::{files, guard, routes};

/// A server that has its port, and is yet to answer.
pub struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Takes a port of the loopback address. With 0, the system picks one.
    pub fn bind(port: u16) -> Result<Self, Error> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|listener| {
            listener.set_nonblocking(true)?;
            Ok(Self {
                port: listener.local_addr()?.port(),
                listener,
            })
        });
        bound.map_err(|cause| Error::Port { port, cause })
    }

    /// Where the page is.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers until the process ends. Decisions are kept under the name of `reviewer`, unless the page gives another.
    pub fn serve(self, desk: Desk, reviewer: String) -> Result<(), Error> {
        let session = Arc::new(Session::new(desk, reviewer));
        // The first visit starts the background work. If it fails, so will the page's, which shows why.
        drop(session.clone().visit(""));
        let routes = routes::all()
            .merge(files::all())
            .layer(from_fn(guard::protect))
            .with_state(session);
        let serving =
            async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        runtime
            .and_then(|runtime| runtime.block_on(serving))
            .map_err(|cause| Error::Port {
                port: self.port,
                cause,
            })
    }
}
