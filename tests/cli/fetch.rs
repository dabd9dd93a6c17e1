//! `fetch`, against a loopback server that misbehaves on request.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::support::{Scratch, gzip, record, set};

#[derive(Clone, Copy)]
enum Trouble {
    Busy,
    Cut,
    WrongBytes,
}

#[derive(Default)]
struct Site {
    files: BTreeMap<String, Vec<u8>>,
    /// What happens to the next requests for data, last first.
    troubles: Vec<Trouble>,
    /// Each request for data, with the offset that it asked for.
    requests: Vec<(String, usize)>,
    /// The address that takes the place of `/moved`.
    moved_to: String,
}

impl Site {
    fn publish(&mut self, scratch: &Scratch, part: &str, year: u64, number: u64) {
        let name = format!("pubmed{year}n{number:04}.xml.gz");
        let bytes = gzip(set(&record(100 * year + number, "", "")));
        scratch.write("scratch", &bytes);
        let md5 = medphrase_ingest::md5_of(&scratch.path("scratch")).unwrap();
        self.files.insert(
            format!("/{part}/{name}.md5"),
            format!("MD5({name})= {md5}\n").into(),
        );
        self.files.insert(format!("/{part}/{name}"), bytes);
    }

    fn answer(&mut self, mut stream: impl Read + Write) {
        let head: Vec<String> = BufReader::new(&mut stream)
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let path = head[0].split(' ').nth(1).unwrap();
        if let Some(rest) = path.strip_prefix("/moved") {
            let head = format!(
                "HTTP/1.1 301 X\r\nLocation: {}{rest}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
                self.moved_to
            );
            return stream.write_all(head.as_bytes()).unwrap();
        }
        let from = head
            .iter()
            .find_map(|line| {
                line.to_lowercase()
                    .strip_prefix("range: bytes=")?
                    .strip_suffix('-')?
                    .parse()
                    .ok()
            })
            .unwrap_or(0);
        let links = self
            .files
            .keys()
            .filter_map(|file| file.strip_prefix(path))
            .map(|name| format!("<a href=\"{name}\">{name}</a>\n"));
        let mut body = self.files.get(path).map_or_else(
            || links.collect::<String>().into(),
            |bytes| bytes[from..].to_vec(),
        );
        let mut status = if from > 0 { 206 } else { 200 };
        let length = body.len();
        if path.ends_with(".gz") {
            self.requests.push((path.into(), from));
            match self.troubles.pop() {
                Some(Trouble::Busy) => status = 503,
                Some(Trouble::Cut) => body.truncate(40),
                Some(Trouble::WrongBytes) => body[0] ^= 1,
                None => {}
            }
        }
        let head =
            format!("HTTP/1.1 {status} X\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
        stream
            .write_all(&[head.as_bytes(), &body].concat())
            .unwrap();
    }
}

/// A site with two baseline files and an update, and the flag that points to it.
fn serve(scratch: &Scratch) -> (Arc<Mutex<Site>>, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut site = Site::default();
    [("baseline", 1), ("baseline", 2), ("updatefiles", 3)]
        .iter()
        .for_each(|(part, number)| site.publish(scratch, part, 25, *number));
    let site = Arc::new(Mutex::new(site));
    let flag = format!("--url http://{}", listener.local_addr().unwrap());
    let served = Arc::clone(&site);
    std::thread::spawn(move || {
        listener
            .incoming()
            .for_each(|stream| served.lock().unwrap().answer(stream.unwrap()))
    });
    (site, flag)
}

fn ids(scratch: &Scratch) -> Vec<String> {
    scratch.ok("run mirror --until ingest");
    scratch
        .documents("work")
        .iter()
        .map(|document| document["id"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_troubled_download_is_resumed_checked_and_not_repeated() {
    let scratch = Scratch::new();
    let (site, url) = serve(&scratch);
    site.lock().unwrap().troubles = vec![Trouble::WrongBytes, Trouble::Cut, Trouble::Busy];
    scratch.ok(&format!("fetch mirror {url}"));
    let offsets: Vec<usize> = site
        .lock()
        .unwrap()
        .requests
        .drain(..)
        .map(|request| request.1)
        .collect();
    assert_eq!(offsets, [0, 0, 40, 0, 0, 0]);
    assert_eq!(ids(&scratch), ["2501", "2502", "2503"]);

    site.lock().unwrap().publish(&scratch, "updatefiles", 25, 4);
    scratch.ok(&format!("fetch mirror {url}"));
    assert_eq!(
        site.lock().unwrap().requests,
        [("/updatefiles/pubmed25n0004.xml.gz".into(), 0)]
    );
}

#[test]
fn last_takes_the_newest_files() {
    let scratch = Scratch::new();
    let (_site, url) = serve(&scratch);
    scratch.ok(&format!("fetch mirror --last 2 {url}"));
    assert_eq!(ids(&scratch), ["2502", "2503"]);
    scratch.fails(
        &format!("fetch mirror {url}/nowhere"),
        1,
        &["lists no MEDLINE files"],
    );
}

#[test]
fn last_years_files_move_aside_only_when_the_new_baseline_is_whole() {
    let scratch = Scratch::new();
    let (site, url) = serve(&scratch);
    scratch.ok(&format!("fetch mirror {url}"));
    site.lock().unwrap().files.clear();
    (1..=3).for_each(|number| {
        site.lock()
            .unwrap()
            .publish(&scratch, "baseline", 26, number)
    });
    scratch.ok(&format!("fetch mirror --last 2 {url}"));
    assert_eq!(ids(&scratch), ["2501", "2502", "2503"]);
    assert!(
        scratch
            .ok(&format!("fetch mirror {url}"))
            .stdout
            .contains("Downloaded: 1.")
    );
    assert_eq!(ids(&scratch), ["2601", "2602", "2603"]);
    assert!(
        scratch
            .path("mirror/.previous/updatefiles/pubmed25n0003.xml.gz")
            .exists()
    );
}

#[test]
fn a_baseline_that_the_server_is_still_copying_replaces_nothing() {
    let scratch = Scratch::new();
    let (site, url) = serve(&scratch);
    let offer = |year, last| {
        site.lock().unwrap().files.clear();
        (1..=last).for_each(|number| {
            site.lock()
                .unwrap()
                .publish(&scratch, "baseline", year, number)
        });
    };
    offer(25, 6);
    scratch.ok(&format!("fetch mirror {url}"));
    scratch.ok(&format!("fetch few --last 1 {url}"));
    offer(26, 2);
    assert!(
        scratch
            .ok(&format!("fetch mirror {url}"))
            .stderr
            .contains("only a part")
    );
    assert_eq!(ids(&scratch).len(), 6);
    scratch.ok(&format!("fetch few --last 1 {url}"));
    assert!(scratch.path("few/baseline/pubmed26n0002.xml.gz").exists());
}

/// A server on the loopback address that counts its connections.
struct Listener {
    address: String,
    connections: Arc<AtomicUsize>,
}

impl Listener {
    fn start(answer: impl Fn(TcpStream) + Send + 'static) -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = socket.local_addr().unwrap().to_string();
        let connections = Arc::new(AtomicUsize::new(0));
        let counted = Arc::clone(&connections);
        std::thread::spawn(move || {
            for stream in socket.incoming() {
                counted.fetch_add(1, SeqCst);
                answer(stream.unwrap());
            }
        });
        Self {
            address,
            connections,
        }
    }

    /// The connections since this was last asked.
    fn take_count(&self) -> usize {
        self.connections.swap(0, SeqCst)
    }
}

/// Fetches the newest file with no variables but these, and returns whether that worked, and the log.
fn fetch_with(scratch: &Scratch, url: &str, variables: &[(&str, &str)]) -> (bool, String) {
    let mut command = scratch.command(&format!("fetch mirror --last 1 --url {url}"));
    let output = command
        .env_clear()
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    (
        output.status.success(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn a_private_authority_is_trusted_once_it_is_named_and_a_refusal_is_not_retried() {
    let scratch = Scratch::new();
    let (site, _) = serve(&scratch);
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    scratch.write("authorities/own.pem", identity.cert.pem());
    let key = PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
    #[expect(deprecated, reason = "it is the provider that `fetch` uses")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.der().clone()], key);
    let config = Arc::new(config.unwrap());
    let server = Listener::start(move |mut stream| {
        let mut session = ServerConnection::new(Arc::clone(&config)).unwrap();
        if session.complete_io(&mut stream).is_ok() {
            site.lock()
                .unwrap()
                .answer(StreamOwned::new(session, stream));
        }
    });
    let url = format!("https://{}", server.address);

    let (is_fetched, log) = fetch_with(&scratch, &url, &[]);
    assert!(
        !is_fetched && log.contains("not trusted") && log.contains("SSL_CERT_FILE"),
        "{log}"
    );
    assert_eq!(server.take_count(), 1);
    for variable in [
        ("SSL_CERT_FILE", "authorities/own.pem"),
        ("SSL_CERT_DIR", "authorities"),
    ] {
        let (is_fetched, log) = fetch_with(&scratch, &url, &[variable]);
        assert!(is_fetched, "{log}");
    }
    assert_eq!(ids(&scratch), ["2503"]);
}

#[test]
fn a_proxy_that_is_set_is_used_or_refused() {
    let scratch = Scratch::new();
    let (site, _) = serve(&scratch);
    // Each proxy opens its tunnel and then plays the site, so that it connects to nothing.
    let served = Arc::clone(&site);
    let origin = Listener::start(move |stream| served.lock().unwrap().answer(stream));
    let served = Arc::clone(&site);
    let http = Listener::start(move |mut stream| {
        BufReader::new(&stream)
            .lines()
            .find(|line| line.as_ref().unwrap().is_empty());
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        served.lock().unwrap().answer(stream);
    });
    let served = Arc::clone(&site);
    let socks = Listener::start(move |mut stream| {
        // SOCKS 5 has a greeting and then a request. The answers ask for no password, and report success.
        for answer in [&[5, 0][..], &[5, 0, 0, 1, 127, 0, 0, 1, 0, 0]] {
            assert!(stream.read(&mut [0; 64]).unwrap() > 0);
            stream.write_all(answer).unwrap();
        }
        served.lock().unwrap().answer(stream);
    });
    let url = format!("http://{}", origin.address);
    let socks_url = &*format!("socks5://{}", socks.address);
    let contacted = |url: &str, variables: &[(&str, &str)]| {
        let (is_fetched, log) = fetch_with(&scratch, url, variables);
        assert!(is_fetched, "{variables:?}: {log}");
        let servers = [("origin", &origin), ("http", &http), ("socks", &socks)];
        Vec::from_iter(
            servers
                .into_iter()
                .filter(|(_, server)| server.take_count() > 0)
                .map(|(name, _)| name),
        )
    };
    assert_eq!(contacted(&url, &[("ALL_PROXY", socks_url)]), ["socks"]);
    assert_eq!(
        contacted(
            &url,
            &[("ALL_PROXY", socks_url), ("http_proxy", &http.address)]
        ),
        ["http"]
    );
    assert_eq!(
        contacted(
            &url,
            &[
                ("HTTP_PROXY", &http.address),
                ("https_proxy", &http.address)
            ]
        ),
        ["origin"]
    );
    let excepted = [("ALL_PROXY", socks_url), ("NO_PROXY", "127.0.0.1")];
    assert_eq!(contacted(&url, &excepted), ["origin"]);

    // The exception does not follow a redirect to another host.
    site.lock().unwrap().moved_to = url.replace("127.0.0.1", "localhost");
    let excepted = [("http_proxy", &*http.address), ("NO_PROXY", "127.0.0.1")];
    assert_eq!(
        contacted(&format!("{url}/moved"), &excepted),
        ["origin", "http"]
    );

    let (is_fetched, log) = fetch_with(
        &scratch,
        &url,
        &[("ALL_PROXY", "gopher://me:secret@127.0.0.1")],
    );
    assert!(
        !is_fetched
            && log.contains("ALL_PROXY")
            && !log.contains("secret")
            && !log.contains("trying again"),
        "{log}"
    );
    assert_eq!(origin.take_count(), 0);
}
