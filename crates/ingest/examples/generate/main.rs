//! Writes invented MEDLINE files of any size: `generate FOLDER WORDS [UPDATE_WORDS=0] [SEED=1]`
//!
//! `FOLDER/baseline` gets about WORDS words. `FOLDER/updatefiles` gets about UPDATE_WORDS, in records of which
//! a third revise earlier ones, and some deletions. The same arguments give the same bytes. The headings that
//! records may have are printed, as a list of known terms.

mod language;

use std::error::Error;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use fastrand::Rng;
use flate2::Compression;
use flate2::write::GzEncoder;

use self::language::{push_sentence, push_stem, push_term, rank};

const WORDS_A_RECORD: u64 = 180;
const RECORDS_A_FILE: u64 = 30_000;
/// Every second one of this many commonest terms is a heading.
const HEADED_TERMS: u64 = 60_000;

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

/// Authors and references, which are most of a real file's bytes.
fn push_apparatus(
    random: &mut Rng,
    authors: &mut String,
    references: &mut String,
) -> std::fmt::Result {
    for _ in 0..random.usize(2..10) {
        authors.push_str("\n          <Author ValidYN=\"Y\">\n            <LastName>");
        push_stem(rank(random, 1e5, 1.0), authors);
        authors.push_str(
            "</LastName>\n            <AffiliationInfo>\n              <Affiliation>Department of ",
        );
        push_term(rank(random, 300.0, 1.0), authors);
        write!(
            authors,
            ", {}.</Affiliation>\n            </AffiliationInfo>\n          </Author>",
            random.u32(..100_000)
        )?;
    }
    for _ in 0..random.usize(..19) {
        references.push_str("\n        <Reference>\n          <Citation>");
        push_term(rank(random, 300.0, 1.0), references);
        write!(
            references,
            ". {};{}:{}</Citation>",
            random.u16(1950..2026),
            random.u8(..),
            random.u16(..2000)
        )?;
        write!(
            references,
            "\n          <ArticleId IdType=\"pubmed\">{}</ArticleId>\n        </Reference>",
            random.u32(..40_000_000)
        )?;
    }
    Ok(())
}

fn is_heading(term: u64) -> bool {
    term.is_multiple_of(2) && term < HEADED_TERMS
}

fn write_record(pmid: u64, random: &mut Rng, file: &mut impl Write) -> Outcome {
    let topic: Vec<u64> = (0..5).map(|_| rank(random, 3000.0, 0.45)).collect();
    let [
        mut title,
        mut text,
        mut headings,
        mut authors,
        mut references,
    ] = Default::default();
    let mut words = push_sentence(random, &topic, &mut title);
    let length = random.usize(..2 * WORDS_A_RECORD as usize - 24);
    while words < length {
        words += push_sentence(random, &topic, &mut text);
    }
    for &term in topic.iter().filter(|&&term| is_heading(term)) {
        String::push_str(&mut headings, "<MeshHeading><DescriptorName>");
        push_term(term, &mut headings);
        headings.push_str("</DescriptorName></MeshHeading>");
    }
    push_apparatus(random, &mut authors, &mut references)?;
    let record = format!(
        "  <PubmedArticle>\n    <MedlineCitation>\n      <PMID Version=\"1\">{pmid}</PMID>\n      <Article>\n        \
         <Journal><JournalIssue><PubDate><Year>{}</Year></PubDate></JournalIssue></Journal>\n        \
         <ArticleTitle>{title}</ArticleTitle>\n        <Abstract><AbstractText>{text}</AbstractText></Abstract>\n        \
         <AuthorList>{authors}</AuthorList>\n      </Article>\n      <MeshHeadingList>{headings}</MeshHeadingList>\n    \
         </MedlineCitation>\n    <PubmedData><ReferenceList>{references}</ReferenceList></PubmedData>\n  </PubmedArticle>\n",
        random.u16(1970..2026)
    );
    Ok(file.write_all(record.as_bytes())?)
}

/// Writes the records with `pmids`. If there is an earlier PMID up to `revises`, some stand in for those.
fn write_file(
    folder: &Path,
    number: u64,
    pmids: std::ops::Range<u64>,
    revises: u64,
    seed: u64,
) -> Outcome {
    fs::create_dir_all(folder)?;
    let mut file = GzEncoder::new(
        File::create(folder.join(format!("pubmed00n{number:04}.xml.gz")))?,
        Compression::new(3),
    );
    let mut random = Rng::with_seed(seed << 32 | number);
    writeln!(
        file,
        "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<PubmedArticleSet>"
    )?;
    for pmid in pmids.clone() {
        let pmid = if revises > 0 && random.u8(..3) == 0 {
            random.u64(1..=revises)
        } else {
            pmid
        };
        write_record(pmid, &mut random, &mut file)?;
    }
    if revises > 0 {
        let deleted = pmids
            .step_by(100)
            .map(|_| format!("<PMID Version=\"1\">{}</PMID>", random.u64(1..=revises)));
        writeln!(
            file,
            "  <DeleteCitation>{}</DeleteCitation>",
            deleted.collect::<String>()
        )?;
    }
    writeln!(file, "</PubmedArticleSet>")?;
    Ok(file.finish().map(drop)?)
}

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, words, rest @ ..] = arguments.as_slice() else {
        return Err("usage: generate FOLDER WORDS [UPDATE_WORDS] [SEED]".into());
    };
    let optional = |place: usize, default| {
        rest.get(place)
            .map_or(Ok(default), |number| number.parse::<u64>())
    };
    let baseline = words.parse::<u64>()? / WORDS_A_RECORD;
    let updates = optional(0, 0)? / WORDS_A_RECORD;
    let seed = optional(1, 1)?;
    let mut headings = String::new();
    for term in (0..HEADED_TERMS).filter(|&term| is_heading(term)) {
        push_term(term, &mut headings);
        headings.push('\n');
    }
    std::io::stdout().write_all(headings.as_bytes())?;
    let parts = [
        ("baseline", 1..baseline + 1, 0),
        (
            "updatefiles",
            baseline + 1..baseline + updates + 1,
            baseline,
        ),
    ];
    let files = parts.into_iter().flat_map(|(part, pmids, revises)| {
        let starts = pmids.clone().step_by(RECORDS_A_FILE as usize);
        starts.map(move |start| (part, start..pmids.end.min(start + RECORDS_A_FILE), revises))
    });
    let queue = std::sync::Mutex::new(files.zip(1..));
    let work = || -> Outcome {
        let next = || queue.lock().ok()?.next();
        std::iter::from_fn(next).try_for_each(|((part, pmids, revises), number)| {
            write_file(&Path::new(folder).join(part), number, pmids, revises, seed)
        })
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..std::thread::available_parallelism()?.get())
            .map(|_| scope.spawn(work))
            .collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().map_err(|_| "a thread failed")?)
    })
}
