//! The filters of the list, through `export` and `trends`, on invented records.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::{Scratch, record, set, table};

/// The phrases that `export` gives under some flags, in order.
fn exported(scratch: &Scratch, flags: &str) -> Vec<String> {
    scratch.ok(&format!("export --force --output rows.tsv {flags}"));
    let sheet = scratch.read("rows.tsv");
    Vec::from_iter(table(&sheet).iter().map(|row| row["phrase"].to_owned()))
}

/// An invented record. Its year is 0 if it has none.
struct Paper {
    year: u16,
    headings: Vec<usize>,
    phrases: Vec<String>,
}

impl Paper {
    fn xml(&self, pmid: u64) -> String {
        let date = match self.year {
            0 => String::new(),
            year => format!(
                "<Journal><JournalIssue><PubDate><Year>{year}</Year></PubDate></JournalIssue></Journal>"
            ),
        };
        let text = String::from_iter(self.phrases.iter().map(|one| format!("It was {one}. ")));
        let headings = String::from_iter(self.headings.iter().map(|number| {
            format!("<MeshHeading><DescriptorName>Topic {number}</DescriptorName></MeshHeading>")
        }));
        record(
            pmid,
            &format!("{date}<ArticleTitle>{text}</ArticleTitle>"),
            &format!("<MeshHeadingList>{headings}</MeshHeadingList>"),
        )
    }
}

fn write_papers(scratch: &Scratch, papers: &[Paper]) {
    let records = (700_000..).zip(papers).map(|(pmid, paper)| paper.xml(pmid));
    scratch.write("papers.xml", set(&String::from_iter(records)));
}

/// A word that no other number has, and that no rule folds.
fn word(number: usize) -> String {
    let letter = |digit: usize| char::from(b"bdfgkmnptv"[digit % 10]);
    let [one, two, three] = [number / 100, number / 10, number].map(letter);
    format!("zo{one}a{two}o{three}")
}

/// Rare and frequent words, with enough of them in one year for its set to be stored as bits, and enough headings for
/// their ids to take two bytes.
fn random_papers() -> Vec<Paper> {
    let mut random = fastrand::Rng::with_seed(17);
    let mut skewed = |limit: usize| random.usize(..limit).min(random.usize(..limit));
    let paper = |number: usize| Paper {
        year: [2030, 2030, 2030, 0, 2031, 2035, 1890][skewed(7)],
        // A heading may come twice, as it does with two qualifiers.
        headings: Vec::from_iter((0..number % 4).map(|place| skewed([3, 6, 300][place]))),
        phrases: Vec::from_iter((0..4).map(|_| word(skewed(900)))),
    };
    (0..1500).map(paper).collect()
}

#[test]
fn years_headings_and_counts_select_what_a_plain_count_does() {
    let scratch = Scratch::new();
    let mut papers = random_papers();
    write_papers(&scratch, &papers);
    scratch.write(
        "update.xml",
        set("<DeleteCitation><PMID>700000</PMID></DeleteCitation>"),
    );
    papers.remove(0);
    scratch.ok("run sample.xml papers.xml update.xml --link-rows 0");
    let mut holders = BTreeMap::<&str, BTreeSet<usize>>::new();
    for (number, paper) in papers.iter().enumerate() {
        for phrase in &paper.phrases {
            holders.entry(phrase).or_default().insert(number);
        }
    }
    let mut listed = scratch.column("work", "phrase");
    listed.retain(|phrase| holders.contains_key(phrase.as_str()));
    assert!(listed.len() > 600, "{}", listed.len());

    let agrees = |flags: &str, passes: &dyn Fn(&str, &[&Paper]) -> bool| {
        let mut expected = listed.clone();
        expected.retain(|phrase| {
            let holding = holders[phrase.as_str()].iter().map(|&at| &papers[at]);
            passes(phrase, &Vec::from_iter(holding))
        });
        assert!((1..listed.len()).contains(&expected.len()), "{flags}");
        let mut found = exported(&scratch, flags);
        found.retain(|phrase| holders.contains_key(phrase.as_str()));
        assert_eq!(found, expected, "{flags}");
    };
    let in_years =
        |papers: &[&Paper], years: &[u16]| papers.iter().any(|paper| years.contains(&paper.year));
    let goes_with = |papers: &[&Paper], heading: usize| {
        let indexed = papers.iter().filter(|paper| !paper.headings.is_empty());
        let with = indexed
            .clone()
            .filter(|one| one.headings.contains(&heading));
        with.count() * 5 >= indexed.count().max(1)
    };
    agrees("--from-year 2030 --to-year 2030", &|_, papers| {
        in_years(papers, &[2030])
    });
    agrees("--from-year 2031", &|_, papers| {
        in_years(papers, &[2031, 2035])
    });
    agrees("--to-year 2029", &|_, papers| in_years(papers, &[1890]));
    agrees("--from-year 2032 --undated", &|_, papers| {
        in_years(papers, &[0, 2035])
    });
    // The rarest heading that some row goes with has one of the last ids.
    let uses = |heading: &usize| {
        papers
            .iter()
            .filter(|one| one.headings.contains(heading))
            .count()
    };
    let is_of_use = |&heading: &usize| {
        let mut holding = listed.iter().map(|phrase| &holders[phrase.as_str()]);
        holding.any(|all| goes_with(&Vec::from_iter(all.iter().map(|&at| &papers[at])), heading))
    };
    let rarest = (0..300).filter(is_of_use).min_by_key(uses).unwrap();
    for heading in [0, 2, 4, rarest] {
        agrees(&format!("--heading 'topic {heading}'"), &|_, papers| {
            goes_with(papers, heading)
        });
    }
    agrees(
        "--heading 'Topic 1' --from-year 2031 --min-count 6 --max-words 1 --search zod",
        &|phrase, papers| {
            let all = papers.iter().flat_map(|paper| &paper.phrases);
            goes_with(papers, 1)
                && in_years(papers, &[2031, 2035])
                && all.filter(|&one| one == phrase).count() >= 6
                && phrase.starts_with("zod")
        },
    );
}

#[test]
fn a_search_finds_any_spelling_at_any_stage_of_typing() {
    let scratch = Scratch::new();
    let phrases = [
        "haemic quoll",
        "ischaemic quoll",
        "chemical quoll",
        "orthopaedic quoll",
        "shaped quoll",
        "pediatric quoll",
        "esophageal quoll",
        "tumor quoll",
        "sulfur quoll",
        "quoll artery",
        "quoll mice",
        "IL-13 quoll",
        "QX7 quoll",
        "beta-blocker quoll",
        "betamimetic quoll",
        "JAK2/STAT3 quoll",
        "PI3K-AKT quoll",
        "type II quoll",
        "velvet quoll syndrome (VQSy)",
        "quollase",
    ];
    let text = String::from_iter(phrases.map(|phrase| format!("It was {phrase}.\n")));
    scratch.write("more.txt", text.repeat(4));
    scratch.ok("run sample.xml more.txt --link-rows 0");
    let finds = |search: &str, expected: &[&str]| {
        let found = exported(
            &scratch,
            &format!("--search '{search} quoll' --min-words 2"),
        );
        let whole = found.iter().filter(|found| {
            let mut named = phrases.iter().filter_map(|one| one.split(" (").next());
            named.any(|phrase| phrase == found.as_str())
        });
        assert_eq!(
            BTreeSet::from_iter(whole.map(String::as_str)),
            BTreeSet::from_iter(expected.iter().copied()),
            "{search}"
        );
    };
    finds("haem", &["haemic quoll", "ischaemic quoll"]);
    finds("paed", &["orthopaedic quoll", "pediatric quoll"]);
    for (searches, phrase) in [
        (&["oes", "oesoph"][..], "esophageal quoll"),
        (&["tumou", "Tumours"], "tumor quoll"),
        (&["sulp"], "sulfur quoll"),
        (&["arteri"], "quoll artery"),
        (&["mice", "mouse"], "quoll mice"),
        (&["IL13", "il1", "IL 13"], "IL-13 quoll"),
        (&["QX-7", "qx 7"], "QX7 quoll"),
        (&["betablockers", "βblo"], "beta-blocker quoll"),
        (&["beta-mimetic"], "betamimetic quoll"),
        (&["JAK2-STAT3", "jak2stat"], "JAK2/STAT3 quoll"),
        (&["PI3K/AKT"], "PI3K-AKT quoll"),
        (&["type II", "type 2"], "type II quoll"),
        (&["VQSy", "vqs"], "velvet quoll syndrome"),
    ] {
        searches.iter().for_each(|search| finds(search, &[phrase]));
    }
    finds("IL14", &[]);
    assert_eq!(
        exported(&scratch, "--search VQSy --min-words 2"),
        ["velvet quoll syndrome"]
    );
    assert_eq!(
        exported(&scratch, "--search quolla --max-words 1"),
        ["quollase"]
    );
    assert_eq!(exported(&scratch, "--search ?!"), [""; 0]);
}

/// From 2030 to 2033, `lagoon rash` is steady. Three others begin in 2031 or 2033. The sample has no years here.
fn rising_project() -> Scratch {
    let paper = |number: usize| {
        let year = 2030 + (number / 200) as u16;
        let uses = [
            ("lagoon rash", true),
            ("marsh ague", year >= 2031 && number.is_multiple_of(2)),
            (
                "velvet reef fever",
                year >= 2033 && number.is_multiple_of(3),
            ),
            ("quollosis", year >= 2033 && number.is_multiple_of(4)),
        ];
        let used = uses.iter().filter(|(_, is_used)| *is_used);
        Paper {
            year,
            headings: vec![number % 2],
            phrases: used.map(|&(phrase, _)| phrase.into()).collect(),
        }
    };
    let scratch = Scratch::new();
    write_papers(&scratch, &Vec::from_iter((0..800).map(paper)));
    scratch.write(
        "undated.xml",
        crate::support::SAMPLE
            .replace("Year>", "Season>")
            .replace("MedlineDate>", "Season>"),
    );
    scratch.ok("run undated.xml papers.xml --link-rows 0");
    scratch
}

fn rising(scratch: &Scratch, flags: &str) -> Vec<String> {
    let output = scratch.ok(&format!("trends {flags}")).stdout;
    Vec::from_iter(table(&output).iter().map(|row| row["phrase"].to_owned()))
}

#[test]
fn the_rising_rows_are_those_of_trends_and_both_can_be_filtered() {
    let scratch = rising_project();
    let listed = scratch.column("work", "phrase");
    for since in ["--since 2031", "--since 2033"] {
        let mut expected = listed.clone();
        let trends = rising(&scratch, since);
        expected.retain(|phrase| trends.contains(phrase));
        assert_eq!(exported(&scratch, since), expected, "{since}");
    }

    // Whatever they scored, these are now terms.
    scratch.write(
        "sheet.csv",
        "phrase,decision\nlagoon rash,a\nmarsh ague,a\nvelvet reef fever,a\nquollosis,a\n",
    );
    scratch.ok("import sheet.csv");
    let accepted = |flags: &str| {
        scratch.ok(&format!(
            "export --force --format lexicon -o terms.txt {flags}"
        ));
        Vec::from_iter(scratch.read("terms.txt").lines().map(String::from))
    };
    assert_eq!(
        BTreeSet::from_iter(accepted("--since 2033")),
        ["quollosis", "velvet reef fever"].map(String::from).into()
    );
    assert!(accepted("--rising").contains(&"marsh ague".into()));
    assert_eq!(accepted("--since 2033 --max-words 1"), ["quollosis"]);
    assert_eq!(
        accepted("--since 2033 --heading 'Topic 1'"),
        ["velvet reef fever"]
    );

    assert_eq!(
        rising(&scratch, "--since 2033 --top 1"),
        ["velvet reef fever"]
    );
    for flags in ["--max-words 1", "--search quoll", "--max-count 50"] {
        let flags = format!("--since 2033 --top 1 {flags}");
        assert_eq!(rising(&scratch, &flags), ["quollosis"], "{flags}");
    }
    scratch.fails("export -o none.tsv --since 2040", 1, &["from 2031 to 2033"]);
    scratch.ok("run undated.xml --work undated --link-rows 0");
    scratch.fails(
        "export --work undated -o none.tsv --rising",
        1,
        &["none of the records has a year"],
    );
}

#[test]
fn a_folder_of_the_first_release_is_filtered_without_a_digest() {
    let scratch = Scratch::new();
    scratch.copy_in(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/1"),
        "",
    );
    scratch.ok("export --output all.jsonl");
    let rows = scratch.read("all.jsonl");
    let rows = rows.lines().map(|line| serde_json::from_str(line).unwrap());
    let rows: Vec<serde_json::Value> = rows.collect();
    let phrases = |passes: &dyn Fn(&serde_json::Value) -> bool| {
        let passing = rows.iter().filter(|row| passes(row));
        Vec::from_iter(passing.map(|row| row["phrase"].as_str().unwrap()))
    };
    let years = rows[0]["years"].as_object().unwrap();
    let year = years.keys().next_back().unwrap();
    let of_year = phrases(&|row| row["years"].get(year).is_some());
    assert!(of_year.len() < rows.len());
    assert_eq!(
        exported(&scratch, &format!("--from-year {year} --to-year {year}")),
        of_year
    );

    let phrase = phrases(&|row| row["phrase"].as_str().unwrap().contains(' '))[0];
    let joined = phrase.replace(' ', "");
    assert!(exported(&scratch, &format!("--search {joined}")).contains(&phrase.into()));

    let headed = rows
        .iter()
        .find(|row| row["headings"][0].is_object())
        .unwrap();
    let heading = headed["headings"][0]["name"].as_str().unwrap();
    let found = exported(&scratch, &format!("--heading '{heading}'"));
    assert!(found.len() < rows.len() && found.iter().any(|one| headed["phrase"] == *one));

    let trends = rising(&scratch, "");
    assert_eq!(
        exported(&scratch, "--rising"),
        phrases(&|row| trends.iter().any(|one| row["phrase"] == *one))
    );
}
