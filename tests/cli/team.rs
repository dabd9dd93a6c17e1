//! Several reviewers on one work folder, by sheets and through the server.

use serde_json::{Value, json};

use crate::server::Server;
use crate::support::{Scratch, table};

/// A finished run, and its first phrases.
fn mined() -> (Scratch, Vec<String>) {
    let scratch = Scratch::new();
    scratch.ok("run sample.xml --link-rows 0");
    let phrases = scratch.column("work", "phrase")[..40].to_vec();
    (scratch, phrases)
}

/// Writes a sheet with a decision on each of the first phrases. A dot stands for none.
fn write_sheet(scratch: &Scratch, reviewer: &str, phrases: &[String], decisions: &str) {
    let rows = phrases
        .iter()
        .zip(decisions.split(' '))
        .filter(|(_, decision)| *decision != ".");
    let rows = String::from_iter(
        rows.map(|(phrase, decision)| format!("{phrase}\t{decision}\t{reviewer}\n")),
    );
    scratch.write(
        &format!("{reviewer}.tsv"),
        format!("phrase\tdecision\treviewer\n{rows}"),
    );
}

fn exported(scratch: &Scratch) -> Vec<String> {
    scratch.ok("export --format lexicon -o terms.txt");
    let mut terms = Vec::from_iter(scratch.read("terms.txt").lines().map(String::from));
    terms.sort();
    terms
}

fn sorted(phrases: &[&String]) -> Vec<String> {
    let mut phrases = Vec::from_iter(phrases.iter().copied().cloned());
    phrases.sort();
    phrases
}

fn phrases_in(scratch: &Scratch, sheet: &str) -> Vec<String> {
    Vec::from_iter(
        table(&scratch.read(sheet))
            .iter()
            .map(|row| row["phrase"].to_owned()),
    )
}

#[test]
fn two_sheets_keep_both_votes_and_only_what_is_agreed_or_settled_counts() {
    let (scratch, p) = mined();
    let untouched = scratch.list("work");
    write_sheet(&scratch, "Ann", &p, ". a a a unsure");
    write_sheet(&scratch, "Bo", &p, ". m . unsure m");
    scratch.ok("import Ann.tsv --opinions 2");
    assert!(
        scratch
            .ok("import Bo.tsv")
            .stdout
            .contains("Lacking votes: 3 phrases. Disputed: 1 phrase.")
    );
    // Nothing is decided, so nothing is trained on.
    assert_eq!(
        scratch.ok("run sample.xml --link-rows 0").stages_run(),
        [""; 0]
    );
    assert_eq!(
        (scratch.list("work"), exported(&scratch)),
        (untouched, vec![])
    );

    write_sheet(&scratch, "Ann", &p, "a a a a unsure");
    write_sheet(&scratch, "Bo", &p, "a m . unsure m");
    scratch.ok("import Ann.tsv Bo.tsv");
    let before = scratch.read("work-decisions.tsv");
    assert!(
        scratch
            .ok("import Ann.tsv Bo.tsv --opinions 2 --overrule")
            .stdout
            .contains("0 decisions by Bo added")
    );
    assert_eq!(scratch.read("work-decisions.tsv"), before);
    let agreement = scratch.json("agreement --json");
    assert_eq!(
        ["phrases", "agreed", "disputed", "kappa"].map(|field| &agreement[field]),
        [&json!(2), &json!(1), &json!([p[1]]), &json!(0.0)]
    );
    assert_eq!(exported(&scratch), [p[0].clone()]);

    scratch.ok("export --top 3 -o any.tsv");
    scratch.ok("export --top 3 --reviewer bo -o bo.tsv");
    assert_eq!(phrases_in(&scratch, "any.tsv"), p[2..5]);
    assert_eq!(
        phrases_in(&scratch, "bo.tsv"),
        [2, 5, 6].map(|row| p[row].clone())
    );
    assert!(!scratch.read("any.tsv").contains("Ann"));

    scratch.ok("export --disputes -o disputes.tsv");
    let sheet = scratch.read("disputes.tsv");
    assert_eq!(
        table(&sheet)[0]["disputed_votes"],
        "Ann: accept | Bo: malformed"
    );
    scratch.write(
        "disputes.tsv",
        sheet.replacen(&format!("\t{}\t", p[1]), &format!("\t{}\taccept", p[1]), 1),
    );
    scratch.fails("export --disputes -o disputes.tsv", 1, &["--force"]);
    scratch.ok("import disputes.tsv --reviewer Ann");
    assert_eq!(exported(&scratch), sorted(&[&p[0], &p[1]]));
    assert_eq!(scratch.json("agreement --json")["agreed"], 1);

    // The votes and the setting outlast the work folder, and can be taken into another file.
    std::fs::remove_dir_all(scratch.path("work")).unwrap();
    std::fs::rename(scratch.path("work-decisions.tsv"), scratch.path("old.tsv")).unwrap();
    scratch.ok("run sample.xml --link-rows 0");
    scratch.ok("import old.tsv");
    write_sheet(&scratch, "Cy", &p, ". . . a . a");
    scratch.ok("import Cy.tsv");
    assert_eq!(exported(&scratch), sorted(&[&p[0], &p[1], &p[3]]));
    scratch.ok("run sample.xml --link-rows 0");
    assert!(
        scratch
            .read("work/out/report.html")
            .contains("They agree on 2 of the 3 phrases")
    );
    let listed = scratch.column("work", "phrase");
    assert_eq!(
        Vec::from_iter(p[..6].iter().map(|phrase| listed.contains(phrase))),
        [false, false, true, false, true, true]
    );
}

#[test]
fn a_voter_overrules_only_their_own_vote_and_another_settles() {
    let (scratch, p) = mined();
    write_sheet(&scratch, "Ann", &p, "a a");
    write_sheet(&scratch, "Bo", &p, "m m");
    scratch.ok("import Ann.tsv Bo.tsv --opinions 2");
    write_sheet(&scratch, "Bo", &p, "a o");
    assert!(scratch.ok("import Bo.tsv").stdout.contains("2 conflicts"));
    scratch.ok("import Bo.tsv --overrule");
    assert_eq!(scratch.json("agreement --json")["disputed"], json!([p[1]]));
    write_sheet(&scratch, "Cy", &p, ". a");
    scratch.ok("import Cy.tsv --overrule");
    assert_eq!(exported(&scratch), sorted(&[&p[0], &p[1]]));
    for flags in [
        "review --opinions 0",
        "review --opinions-share 1.5",
        "export --disputes -o terms.obo",
    ] {
        scratch.fails(flags, 2, &[]);
    }
}

#[test]
fn a_name_in_any_row_signs_its_worksheet_and_two_nameless_sheets_are_refused() {
    let (scratch, p) = mined();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, decision) in [("Ann", "accept"), ("Bo", "malformed")] {
        let rows = [
            ["phrase", "decision", "reviewer"],
            [&p[0], "", name],
            [&p[1], decision, ""],
        ];
        workbook
            .add_worksheet()
            .write_row_matrix(0, 0, rows)
            .unwrap();
        scratch.write(
            &format!("{name}.csv"),
            format!("phrase,decision\n{},{decision}\n", p[2]),
        );
    }
    workbook.save(scratch.path("both.xlsx")).unwrap();
    assert!(
        scratch
            .ok("import both.xlsx --opinions 2")
            .stdout
            .contains("2 decisions by Ann and Bo added")
    );
    scratch.fails("import Ann.csv Bo.csv", 2, &["neither Ann.csv nor Bo.csv"]);
    let agreement = scratch.json("agreement --json");
    assert_eq!(
        [&agreement["disputed"], &agreement["pending"]],
        [&json!([p[1]]), &json!(0)]
    );
}

#[test]
fn an_empty_cell_does_not_dispute_the_parent_that_another_typed() {
    let scratch = crate::placements::mined();
    let header = "phrase,decision,relation,concept,parents,reviewer";
    scratch.write(
        "votes.csv",
        format!("{header}\namber kite,a,narrower,EX:1,,Ann\namber kite,a,narrower,EX:1,EX:3,Bo\n"),
    );
    scratch.ok("import votes.csv --opinions 2");
    scratch.ok("export -o terms.obo");
    let terms = scratch.read("terms.obo");
    assert!(
        terms.contains("is_a: EX:3") && !terms.contains("is_a: EX:1"),
        "{terms}"
    );
}

#[test]
fn a_page_that_is_behind_neither_replaces_a_vote_nor_reopens_a_phrase() {
    let (scratch, p) = mined();
    let server = Server::start_with(&scratch, "--opinions 2");
    let vote = |reviewer: &str, decision: &str| {
        judge(
            &server,
            reviewer,
            json!({"phrase": p[0], "decision": decision}),
        )
        .0
    };
    let statuses = [
        vote("Ann", "accept"),
        vote("ann", "malformed"),
        vote("Bo", "accept"),
        vote("Cy", "malformed"),
    ];
    assert_eq!(
        (statuses, exported(&scratch)),
        ([200, 409, 200, 409], vec![p[0].clone()])
    );
}

#[test]
fn batches_give_each_phrase_to_as_many_reviewers_as_it_lacks() {
    let (scratch, p) = mined();
    write_sheet(&scratch, "Ann", &p, "a");
    scratch.ok("import Ann.tsv --opinions 2");
    scratch.ok("export --top 4 --batches 3 -o sheet.tsv");
    let dealt = [1, 2, 3].map(|batch| phrases_in(&scratch, &format!("sheet-{batch}.tsv")));
    let expected: [&[usize]; 3] = [&[0, 2, 3], &[1, 2], &[1, 3]];
    assert_eq!(
        dealt,
        expected.map(|rows| Vec::from_iter(rows.iter().map(|&row| p[row].clone())))
    );
}

fn judge(server: &Server, reviewer: &str, decision: Value) -> (u16, String) {
    server.call(
        &format!("judge?reviewer={reviewer}"),
        Some(json!({"decisions": [decision]})),
    )
}

#[test]
fn a_vote_is_hidden_by_every_route_until_ones_own_is_given() {
    let (scratch, p) = mined();
    let server = Server::start_with(&scratch, "--opinions 3");
    judge(
        &server,
        "Ann",
        json!({"phrase": p[0], "decision": "malformed", "note": "secret"}),
    );
    let evidence = format!("evidence?text={}&reviewer=Bo", p[0]);
    for route in [
        &evidence,
        "queue?reviewer=Bo",
        "decided?view=decided&reviewer=Bo",
        "decided?text=secret",
        "outlook",
    ] {
        let answer = server.json(route, None).to_string();
        assert!(
            !answer.contains("Ann") && !answer.contains("secret"),
            "{route}"
        );
    }
    assert_eq!(
        server.json("queue?reviewer=Bo", None)["rows"][0]["phrase"],
        p[0]
    );
    assert_eq!(
        server.json("queue?reviewer=ann", None)["rows"][0]["phrase"],
        p[1]
    );
    judge(&server, "Bo", json!({"phrase": p[0], "decision": "accept"}));
    assert_eq!(
        server.json(&evidence, None)["ballot"]["votes"][0]["note"],
        "secret"
    );
    assert_eq!(
        server.json("outlook?reviewer=Cy", None)["agreement"]["disputed"],
        json!([])
    );
}

#[test]
fn nobody_undoes_or_overrules_unseen_what_another_decided() {
    let (scratch, p) = mined();
    let server = Server::start(&scratch);
    let saved: Value = serde_json::from_str(
        &judge(
            &server,
            "Ann",
            json!({"phrase": p[0], "decision": "accept"}),
        )
        .1,
    )
    .unwrap();
    let time = &saved["saved"][0]["line"]["time"];
    let undo = |reviewer: &str| {
        let twice =
            json!({"decisions": [{"phrase": p[0], "time": time}, {"phrase": p[0], "time": time}]});
        server.json(&format!("undo?reviewer={reviewer}"), Some(twice))["undone"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(undo("Bo"), 0);
    for decision in ["accept", "malformed", "unsure"] {
        assert_eq!(
            judge(&server, "Bo", json!({"phrase": p[0], "decision": decision})).0,
            409
        );
    }
    assert_eq!(
        judge(
            &server,
            "Bo",
            json!({"phrase": p[0], "decision": "malformed", "seen": time})
        )
        .0,
        200
    );
    assert_eq!(undo("Ann"), 0);
    // The first release's route still withdraws the decision that its caller has seen.
    let seen = &server.json(&format!("evidence?text={}", p[0]), None)["decision"]["time"];
    assert_eq!(
        server.json(
            "decide",
            Some(json!({"phrase": p[0], "decision": "undo", "seen": seen}))
        ),
        json!({"kept": true})
    );
    assert_eq!(undo("Ann"), 1);
    assert_eq!(exported(&scratch), [""; 0]);
    assert!(
        scratch
            .read("work-decisions.tsv")
            .lines()
            .all(|line| line.split('\t').count() == 6)
    );
}

#[test]
fn servers_on_one_folder_hand_a_row_to_as_many_reviewers_as_it_needs() {
    let (scratch, p) = mined();
    let servers = [
        Server::start_with(&scratch, "--opinions 2"),
        Server::start(&scratch),
    ];
    let claim = |server: usize, reviewer: &str| {
        let rows = servers[server].json(
            &format!("claim?reviewer={reviewer}"),
            Some(json!({"phrases": p[..4], "wanted": 2})),
        );
        Vec::from_iter(
            rows.as_array()
                .unwrap()
                .iter()
                .map(|row| row["state"].as_str().unwrap().to_owned()),
        )
        .join(" ")
    };
    assert_eq!(claim(0, "Ann"), "free free free free");
    assert_eq!(claim(1, "Bo"), "free free free free");
    assert_eq!(claim(0, "Cy"), "held held free free");
    judge(
        &servers[0],
        "Ann",
        json!({"phrase": p[0], "decision": "accept"}),
    );
    judge(
        &servers[0],
        "Ann",
        json!({"phrase": p[1], "decision": "unsure"}),
    );
    assert_eq!(claim(1, "Cy"), "held free free free");
    assert_eq!(claim(1, "Ann"), "done done free free");
}

#[test]
fn a_share_of_the_phrases_waits_for_a_second_vote() {
    let (scratch, p) = mined();
    write_sheet(&scratch, "Ann", &p, &["a"; 40].join(" "));
    scratch.ok("import Ann.tsv --opinions-share 50%");
    let pending = scratch.json("agreement --json")["pending"]
        .as_u64()
        .unwrap() as usize;
    assert!((10..30).contains(&pending));
    assert_eq!(exported(&scratch).len(), 40 - pending);
    scratch.ok("import Ann.tsv --opinions 1");
    assert_eq!(exported(&scratch).len(), 40);
}
