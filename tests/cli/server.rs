//! The review server, over a plain socket.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::placements::{last_line, mined};
use crate::support::{Scratch, files_under};

/// It is killed when dropped.
pub struct Server {
    process: Child,
    address: String,
}

impl Server {
    pub fn start(scratch: &Scratch) -> Self {
        Self::start_with(scratch, "")
    }

    pub fn start_with(scratch: &Scratch, flags: &str) -> Self {
        let mut process = scratch
            .command(format!("review --port 0 {flags}").trim())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(process.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self {
            address: line.split('/').nth(2).unwrap().into(),
            process,
        }
    }

    fn request(&self, start: &str, headers: &str, body: &str) -> String {
        let mut socket = TcpStream::connect(&self.address).unwrap();
        let mut answer = String::new();
        let request = format!(
            "{start} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        socket.write_all(request.as_bytes()).unwrap();
        socket.read_to_string(&mut answer).unwrap();
        answer["HTTP/1.1 ".len()..].into()
    }

    /// The status and the body of the answer to a route under `/api`. With a body of its own, the request is posted.
    pub fn call(&self, route: &str, body: Option<Value>) -> (u16, String) {
        let method = if body.is_some() { "POST" } else { "GET" };
        let body = body.map_or(String::new(), |body| body.to_string());
        let start = format!("{method} /api/{}", route.replace(' ', "+"));
        let answer = self.request(
            &start,
            "Host: localhost\r\nContent-Type: application/json",
            &body,
        );
        (
            answer[..3].parse().unwrap(),
            answer.split_once("\r\n\r\n").unwrap().1.into(),
        )
    }

    #[track_caller]
    pub fn json(&self, route: &str, body: Option<Value>) -> Value {
        let (status, answer) = self.call(route, body);
        assert_eq!(status, 200, "{answer}");
        serde_json::from_str(&answer).unwrap()
    }

    fn accept(&self, phrase: &str, origin: &str) -> String {
        self.decide(json!({"phrase": phrase, "decision": "accept"}), origin)
    }

    fn decide(&self, body: Value, origin: &str) -> String {
        let headers = format!(
            "Host: {}\r\nOrigin: {origin}\r\nContent-Type: application/json",
            self.address
        );
        self.request("POST /api/decide", &headers, &body.to_string())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn a_damaged_index_is_not_taken_for_one_that_lacks_the_phrase() {
    let scratch = Scratch::new();
    scratch.write("pipeline.toml", "trees = 0\nepochs = 0");
    scratch.ok("run sample.xml");
    let phrase = &scratch.column("work", "phrase")[0];
    let path = files_under(&scratch.path("work/index")).remove(0);
    let mut bytes = std::fs::read(&path).unwrap();
    let (rest, trailer) = bytes.split_at(bytes.len() - 16);
    let start = u64::from_le_bytes(trailer[..8].try_into().unwrap());
    let contents: Value = serde_json::from_slice(&rest[start as usize..]).unwrap();
    for (name, section) in contents.as_object().unwrap() {
        if name.ends_with("/rows") {
            bytes[section["offset"].as_u64().unwrap() as usize] ^= 1;
        }
    }
    std::fs::write(&path, bytes).unwrap();

    let decision = json!({"phrase": phrase, "decision": "accept"});
    let (status, answer) = Server::start(&scratch).call("decide", Some(decision));
    assert!(status == 500 && answer.contains("is damaged"), "{answer}");

    scratch.write("sheet.tsv", format!("phrase\tdecision\n{phrase}\taccept\n"));
    scratch.fails("import sheet.tsv", 1, &["is damaged"]);
}

#[test]
fn only_its_own_page_is_answered() {
    let scratch = Scratch::new();
    scratch.ok("run sample.xml");
    let server = Server::start(&scratch);
    let phrase = &scratch.column("work", "phrase")[0];
    assert!(server.address.starts_with("127.0.0.1:"));
    for (host, status) in [
        ("localhost:9", "200"),
        ("example.org", "403"),
        ("localhost.example.org:80", "403"),
    ] {
        assert!(
            server
                .request("GET /api/queue", &format!("Host: {host}"), "")
                .starts_with(status),
            "{host}"
        );
    }
    for origin in ["http://example.org", "null", "http://127.0.0.1:9"] {
        assert!(server.accept(phrase, origin).starts_with("403"), "{origin}");
    }
    assert!(
        server
            .accept("no such phrase", &format!("http://{}", server.address))
            .starts_with("400")
    );
    assert_eq!(scratch.read("work-decisions.tsv").lines().count(), 1);
}

#[test]
fn two_tabs_and_imports_at_once_lose_nothing_to_a_kill() {
    let scratch = Scratch::new();
    scratch.ok("run sample.xml");
    let server = Server::start(&scratch);
    let mut phrases = scratch.column("work", "phrase")[..90].to_vec();
    let origin = format!("http://{}", server.address);
    std::thread::scope(|scope| {
        for tab in phrases[..80].chunks(40) {
            scope.spawn(|| {
                tab.iter()
                    .for_each(|phrase| assert!(server.accept(phrase, &origin).starts_with("200")))
            });
        }
        for phrase in &phrases[80..] {
            scratch.write("sheet.csv", format!("phrase,decision\n{phrase},accept\n"));
            scratch.ok("import sheet.csv");
        }
    });
    drop(server);
    scratch.ok("export --format lexicon --output terms.txt");
    let mut kept = Vec::from_iter(scratch.read("terms.txt").lines().map(String::from));
    kept.sort();
    phrases.sort();
    assert_eq!(kept, phrases);
}

#[test]
fn the_page_follows_a_file_that_grows_or_is_edited() {
    let scratch = Scratch::new();
    scratch.ok("run sample.xml");
    let server = Server::start(&scratch);
    let phrases = scratch.column("work", "phrase");
    let ask = |path: &str| {
        let answer = server.request(&format!("GET /api/{path}"), "Host: localhost", "");
        serde_json::from_str::<Value>(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    };
    let has_judged = |count: usize| {
        let queue = ask("queue");
        assert_eq!(queue["total"], phrases.len() - count);
        assert_eq!(queue["rows"][0]["phrase"], phrases[count]);
        assert_eq!(ask("queue?min_words=1")["total"], queue["total"]);
        assert_eq!(ask("progress")["counts"]["accept"], count);
        assert_eq!(ask("decided")["rows"][0]["phrase"], phrases[count - 1]);
    };
    assert!(
        server
            .accept(&phrases[0], &format!("http://{}", server.address))
            .starts_with("200")
    );
    has_judged(1);
    let first = scratch.read("work-decisions.tsv");
    let rows = String::from_iter(
        phrases[1..40]
            .iter()
            .map(|phrase| format!("{phrase}\taccept\n")),
    );
    scratch.write("work-decisions.tsv", format!("{first}{rows}"));
    has_judged(40);
    assert_eq!(ask("decided?after=30")["rows"][9]["phrase"], phrases[0]);
    scratch.write(
        "work-decisions.tsv",
        format!("{first}{rows}{}\tundo\n", phrases[39]),
    );
    has_judged(39);
    scratch.write("work-decisions.tsv", first);
    has_judged(1);
}

#[test]
fn a_decision_may_bring_a_label_parents_or_a_concept() {
    let scratch = mined();
    let server = Server::start(&scratch);
    let decide = |body: Value| server.decide(body, &format!("http://{}", server.address));
    let accept = |more: Value| {
        let mut body = json!({"phrase": "zebra lanterns", "decision": "accept"});
        body.as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        decide(body)
    };
    assert!(accept(json!({"label": "zebra lamp", "parents": ["ex:1", "toy"]})).starts_with("200"));
    assert_eq!(last_line(&scratch)[8..], ["EX:1|EX:2", "zebra lamp"]);
    assert!(accept(json!({"parents": "toy"})).starts_with("200"));
    assert_eq!(last_line(&scratch)[8..], ["EX:2", "zebra lamp"]);
    let refusal = accept(json!({"parents": ["glow"]}));
    assert!(
        refusal.starts_with("400") && refusal.contains("ambiguous"),
        "{refusal}"
    );

    let synonym = |field: &str, text: &str| {
        decide(json!({"phrase": "amber kite", "decision": "synonym", field: text}))
    };
    assert!(synonym("concept", "EX:99").starts_with("400"));
    assert!(synonym("synonym_of", "glow").contains("doubt"));
    for (field, text) in [("concept", "EX:3"), ("synonym_of", "paper kites")] {
        assert!(synonym(field, text).starts_with("200"));
        let line = last_line(&scratch);
        assert_eq!([&line[2], &line[7]], ["paper kite", "EX:3"]);
    }
}
