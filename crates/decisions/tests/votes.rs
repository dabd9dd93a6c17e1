//! Votes, disputes and settlements, through the file.

use std::fs;

use medphrase_decisions::{
    Agreement, CurrentDecisions, Decision, DecisionsFile, KappaMethod, Opinions, Role, Status,
    Verdict,
};

const HEADER: &str = "phrase\tdecision\tsynonym_of\treviewer\ttime\tnote\tminted_id\tconcept\tparents\tlabel\topinions_share\topinions\n";
const PHRASE: &str = "velvet rash";

fn read(text: &str) -> CurrentDecisions {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("decisions.tsv");
    fs::write(&path, text).unwrap();
    CurrentDecisions::of_file(DecisionsFile::at(&path).catch_up().unwrap(), str::to_owned)
}

/// Each step is a reviewer, a decision and the cell `opinions`. `* 2` asks for two opinions.
fn file_of(phrase: &str, steps: &str) -> String {
    String::from_iter(steps.split(", ").map(|step| {
        let words = Vec::from_iter(step.split(' ').chain([""]));
        match words[..] {
            ["*", count, ..] => format!("*\tteam{}{count}\n", "\t".repeat(10)),
            _ => format!(
                "{phrase}\t{}\t\t{}{}{}\n",
                words[1],
                words[0],
                "\t".repeat(8),
                words[2]
            ),
        }
    }))
}

#[test]
fn a_phrase_is_decided_once_it_has_its_votes_and_they_agree_or_are_settled() {
    use Status::*;
    for (steps, status, verdict) in [
        ("Ann accept, Bo malformed", Decided, "malformed"),
        ("Ann accept 2", Pending, ""),
        ("Ann accept 2, ANN accept 2", Pending, ""),
        ("Ann accept 2, Bo unsure 2", Pending, ""),
        ("Ann accept 2, Bo accept 2", Decided, "accept"),
        ("Ann accept 2, Bo malformed 2", Disputed, ""),
        ("Ann accept 2, Bo malformed 2, Cy accept 2", Disputed, ""),
        ("Ann accept 3, Bo malformed 3", Pending, ""),
        (
            "Ann accept 2, Bo malformed 2, Bo accept 2",
            Decided,
            "accept",
        ),
        (
            "Ann accept 2, Bo malformed 2, Cy oos settled, Di accept 2",
            Decided,
            "out of scope",
        ),
        (
            "Ann accept 2, Bo malformed 2, Cy oos settled, Cy undo 2",
            Disputed,
            "",
        ),
        ("Ann accept 2, Bo undo 2", Pending, ""),
        (
            "Ann accept 2, Bo malformed 2, Ann undo 2, Cy malformed 2",
            Decided,
            "malformed",
        ),
        // What was decided with one opinion stands, and counts as a vote.
        ("Ann accept, * 2", Decided, "accept"),
        ("Ann accept, * 2, Ann malformed 2", Decided, "malformed"),
        ("Ann accept, * 2, Bo malformed 2", Disputed, ""),
        // Asking for fewer opinions releases what was pending for good, but settles nothing.
        ("* 2, Ann accept 2, * 1, * 2", Decided, "accept"),
        ("* 2, Ann accept 2, Bo malformed 2, * 1", Disputed, ""),
        // A line that does not say what it counts as overrules nobody.
        ("* 2, Ann accept 2, Bo malformed", Disputed, ""),
        ("Ann unsure", Open, ""),
        ("Bo unsure, Ann accept, Bo undo", Decided, "accept"),
        ("Ann accept, Bo unsure, Ann undo", Open, ""),
    ] {
        let current = read(&(HEADER.to_owned() + &file_of(PHRASE, steps)));
        let in_force = current
            .get(PHRASE)
            .map_or("", |decision| decision.verdict.name());
        assert_eq!(
            (current.ballot(PHRASE).status(), in_force),
            (status, verdict),
            "{steps}"
        );
        assert_eq!(
            current.count_with(Disputed),
            usize::from(status == Disputed),
            "{steps}"
        );
        assert_eq!(
            current.iter().count(),
            usize::from(status == Decided),
            "{steps}"
        );
    }
}

#[test]
fn votes_that_agree_add_up_their_placements_and_other_parents_are_a_dispute() {
    let outcome = |placements: [(&str, &[&str]); 2]| {
        let votes =
            [("Ann", placements[0]), ("Bo", placements[1])].map(|(reviewer, (label, parents))| {
                Decision {
                    reviewer: reviewer.into(),
                    role: Role::Vote(2.try_into().unwrap()),
                    label: label.into(),
                    parents: parents.iter().map(|&id| id.into()).collect(),
                    ..Decision::new(PHRASE, Verdict::Accept)
                }
            });
        let current = CurrentDecisions::new(&votes, str::to_owned);
        current
            .get(PHRASE)
            .map(|agreed| format!("{} {}", agreed.label, agreed.parents.join("|")))
    };
    assert_eq!(
        outcome([("rash", &[]), ("", &["X:1"])]).unwrap(),
        "rash X:1"
    );
    assert_eq!(
        outcome([("Rash", &["X:1", "X:2"]), ("rash", &["X:2", "X:1"])]).unwrap(),
        "rash X:2|X:1"
    );
    assert_eq!(outcome([("", &["X:2"]), ("", &["X:1"])]), None);
    assert_eq!(outcome([("rash", &[]), ("spots", &[])]), None);
}

#[test]
fn a_share_picks_about_that_many_keys_and_a_larger_one_keeps_them() {
    let picked = |share: &str| {
        let opinions = Opinions::default().changed(None, Some(share.parse().unwrap()));
        Vec::from_iter(
            (0..5000).filter(|key| opinions.wanted_for(&format!("phrase {key}")).get() == 2),
        )
    };
    assert!((900..1100).contains(&picked("20%").len()));
    assert_eq!(picked("20%"), picked("0,2"));
    assert!(picked("0.01").iter().all(|key| picked("0.2").contains(key)));
    assert_eq!([picked("0").len(), picked("1").len()], [0, 5000]);
}

#[test]
fn votes_and_the_setting_outlast_a_crash_at_any_byte_and_a_joining_of_copies() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("decisions.tsv");
    let current =
        || CurrentDecisions::of_file(DecisionsFile::at(&path).catch_up().unwrap(), str::to_owned);
    let vote = |phrase: &str, reviewer: &str, verdict| {
        let current = current();
        let line = Decision {
            reviewer: reviewer.into(),
            time: current.next_time(phrase),
            role: current.role_for(phrase),
            ..Decision::new(phrase, verdict)
        };
        DecisionsFile::at(&path)
            .lock()
            .unwrap()
            .0
            .append(&[line])
            .unwrap();
    };
    vote("copper stent", "Ann", Verdict::Accept);
    let before_team = fs::read(&path).unwrap();
    let opinions = Opinions::default().changed(None, Some("0.999".parse().unwrap()));
    let asked = current().asking_for(opinions, "Ann");
    DecisionsFile::at(&path)
        .lock()
        .unwrap()
        .0
        .ask(&asked)
        .unwrap();
    vote(PHRASE, "Ann", Verdict::Accept);
    vote(PHRASE, "Bo", Verdict::Malformed);
    let whole = fs::read(&path).unwrap();

    for copies in [
        [&whole, &before_team],
        [&before_team, &whole],
        [&whole, &whole],
    ] {
        fs::write(&path, [&copies[0][..], copies[1]].concat()).unwrap();
        vote("amber kite", "Cy", Verdict::Accept);
        let statuses =
            ["copper stent", PHRASE, "amber kite"].map(|key| current().ballot(key).status());
        assert_eq!(
            statuses,
            [Status::Decided, Status::Disputed, Status::Pending]
        );
        assert_eq!(current().opinions(), opinions);
    }
    for length in before_team.len()..whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        // A time that was cut short may still be read as an earlier one.
        let is_inside_time = whole[..length]
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap()
            .split(|&byte| byte == b'\t')
            .count()
            == 5;
        vote("amber kite", "Cy", Verdict::Accept);
        let current = current();
        assert!(is_inside_time || current.get(PHRASE).is_none(), "{length}");
        assert!([Opinions::default(), opinions].contains(&current.opinions()));
        assert_eq!(current.lines("amber kite").len(), 1);
    }
}

#[test]
fn a_note_or_a_label_may_be_the_mark_of_a_torn_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("decisions.tsv");
    let lines = [
        ("[cut short]", ""),
        ("it was [cut short]", ""),
        ("", "[cut short]"),
    ]
    .map(|(note, label)| Decision {
        note: note.into(),
        label: label.into(),
        ..Decision::new(PHRASE, Verdict::Accept)
    });
    DecisionsFile::at(&path)
        .lock()
        .unwrap()
        .0
        .append(&lines)
        .unwrap();
    assert_eq!(medphrase_decisions::read(&path).unwrap(), lines);
}

#[test]
fn kappa_is_taken_from_the_votes_and_not_from_their_settlement() {
    // Both accept 20, both reject 15, and they differ on 5 one way and 10 the other: (0.7 - 0.5) / (1 - 0.5).
    let mut text = HEADER.to_owned();
    for (steps, phrases) in [
        ("Ann accept 2, Bo accept 2", 20),
        ("Ann malformed 2, Bo malformed 2, Cy unsure 2", 15),
        ("Ann accept 2, Bo malformed 2", 5),
        ("Ann malformed 2, Bo accept 2, Ann accept settled", 10),
        ("Cy accept 2", 3),
    ] {
        (0..phrases).for_each(|number| text += &file_of(&format!("{steps} {number}"), steps));
    }
    let agreement = Agreement::of(&read(&text));
    let counts = [
        agreement.phrases,
        agreement.agreed,
        agreement.disputed.len(),
        agreement.settled,
        agreement.pending,
    ];
    assert_eq!(
        (counts, agreement.method),
        ([50, 35, 5, 10, 3], KappaMethod::Cohen)
    );
    assert!((agreement.kappa.unwrap() - 0.4).abs() < 1e-12);
    let all_alike = HEADER.to_owned() + &file_of(PHRASE, "Ann accept 2, Bo accept 2");
    assert_eq!(Agreement::of(&read(&all_alike)).kappa, None);
}
