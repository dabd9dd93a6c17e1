//! `fetch`, against a loopback server that misbehaves on request.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use crate::support::{Desk, gzip, record, set};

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
}

impl Site {
    fn publish(&mut self, desk: &Desk, part: &str, year: u64, number: u64) {
        let (name, bytes) =
            (format!("pubmed{year}n{number:04}.xml.gz"), gzip(set(&record(100 * year + number, "", ""))));
        desk.write("scratch", &bytes);
        let md5 = medphrase_ingest::md5_of(&desk.path("scratch")).unwrap();
        self.files.insert(format!("/{part}/{name}.md5"), format!("MD5({name})= {md5}\n").into());
        self.files.insert(format!("/{part}/{name}"), bytes);
    }

    fn answer(&mut self, mut stream: TcpStream) {
        let head: Vec<String> =
            BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let path = head[0].split(' ').nth(1).unwrap();
        let from = head
            .iter()
            .find_map(|line| {
                line.to_lowercase().strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok()
            })
            .unwrap_or(0);
        let links = self
            .files
            .keys()
            .filter_map(|file| file.strip_prefix(path))
            .map(|name| format!("<a href=\"{name}\">{name}</a>\n"));
        let mut body = self
            .files
            .get(path)
            .map_or_else(|| links.collect::<String>().into(), |bytes| bytes[from..].to_vec());
        let (mut status, length) = (if from > 0 { 206 } else { 200 }, body.len());
        if path.ends_with(".gz") {
            self.requests.push((path.into(), from));
            match self.troubles.pop() {
                Some(Trouble::Busy) => status = 503,
                Some(Trouble::Cut) => body.truncate(40),
                Some(Trouble::WrongBytes) => body[0] ^= 1,
                None => {}
            }
        }
        let head = format!("HTTP/1.1 {status} X\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
        stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
    }
}

/// A site with two baseline files and an update, and the flag that points to it.
fn serve(desk: &Desk) -> (Arc<Mutex<Site>>, String) {
    let (listener, mut site) = (TcpListener::bind("127.0.0.1:0").unwrap(), Site::default());
    [("baseline", 1), ("baseline", 2), ("updatefiles", 3)]
        .iter()
        .for_each(|(part, number)| site.publish(desk, part, 25, *number));
    let (site, flag) =
        (Arc::new(Mutex::new(site)), format!("--url http://{}", listener.local_addr().unwrap()));
    let served = Arc::clone(&site);
    std::thread::spawn(move || {
        listener.incoming().for_each(|stream| served.lock().unwrap().answer(stream.unwrap()))
    });
    (site, flag)
}

fn ids(desk: &Desk) -> Vec<String> {
    desk.ok("run mirror --until ingest");
    desk.documents("work").iter().map(|document| document["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_troubled_download_is_resumed_checked_and_not_repeated() {
    let desk = Desk::new();
    let (site, url) = serve(&desk);
    site.lock().unwrap().troubles = vec![Trouble::WrongBytes, Trouble::Cut, Trouble::Busy];
    desk.ok(&format!("fetch mirror {url}"));
    let offsets: Vec<usize> = site.lock().unwrap().requests.drain(..).map(|request| request.1).collect();
    assert_eq!(offsets, [0, 0, 40, 0, 0, 0]);
    assert_eq!(ids(&desk), ["2501", "2502", "2503"]);

    site.lock().unwrap().publish(&desk, "updatefiles", 25, 4);
    desk.ok(&format!("fetch mirror {url}"));
    assert_eq!(site.lock().unwrap().requests, [("/updatefiles/pubmed25n0004.xml.gz".into(), 0)]);
}

#[test]
fn last_takes_the_newest_files() {
    let desk = Desk::new();
    let (_site, url) = serve(&desk);
    desk.ok(&format!("fetch mirror --last 2 {url}"));
    assert_eq!(ids(&desk), ["2502", "2503"]);
    desk.fails(&format!("fetch mirror {url}/nowhere"), 1, &["lists no MEDLINE files"]);
}

#[test]
fn last_years_files_move_aside_only_when_the_new_baseline_is_whole() {
    let desk = Desk::new();
    let (site, url) = serve(&desk);
    desk.ok(&format!("fetch mirror {url}"));
    site.lock().unwrap().files.clear();
    (1..=3).for_each(|number| site.lock().unwrap().publish(&desk, "baseline", 26, number));
    desk.ok(&format!("fetch mirror --last 2 {url}"));
    assert_eq!(ids(&desk), ["2501", "2502", "2503"]);
    assert!(desk.ok(&format!("fetch mirror {url}")).stdout.contains("Downloaded: 1."));
    assert_eq!(ids(&desk), ["2601", "2602", "2603"]);
    assert!(desk.path("mirror/.previous/updatefiles/pubmed25n0003.xml.gz").exists());
}

#[test]
fn a_baseline_that_the_server_is_still_copying_replaces_nothing() {
    let desk = Desk::new();
    let (site, url) = serve(&desk);
    let offer = |year, last| {
        site.lock().unwrap().files.clear();
        (1..=last).for_each(|number| site.lock().unwrap().publish(&desk, "baseline", year, number));
    };
    offer(25, 6);
    desk.ok(&format!("fetch mirror {url}"));
    desk.ok(&format!("fetch few --last 1 {url}"));
    offer(26, 2);
    assert!(desk.ok(&format!("fetch mirror {url}")).stderr.contains("only a part"));
    assert_eq!(ids(&desk).len(), 6);
    desk.ok(&format!("fetch few --last 1 {url}"));
    assert!(desk.path("few/baseline/pubmed26n0002.xml.gz").exists());
}
