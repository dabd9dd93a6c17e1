//! Concepts, labels and parents on their way from a sheet to the file of decisions.

use crate::support::{Output, Scratch};

/// It links no row, so that what the tests expect does not hang on what the linker proposes.
pub const RUN: &str = "run sample.xml more.txt --lexicon known.obo --lexicon bare.txt --lexicon ids.tsv --link-rows 0";
const ONTOLOGY: &str = r#"format-version: 1.2

[Term]
id: EX:1
name: lantern
synonym: "glow" EXACT []

[Term]
id: EX:2
name: toy
synonym: "glow" EXACT []

[Term]
id: EX:3
name: paper kite
synonym: "toy" EXACT []
is_a: EX:2

[Term]
id: MixedCase:4
name: lamp, portable
"#;

/// A run whose lexicon has concepts with ids of several kinds, and a term without one.
pub fn mined() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("known.obo", ONTOLOGY);
    // A run needs some known terms that occur, to learn from.
    let colours = "red blue green grey pink brown teal gold olive coral plum rust".split(' ');
    let known = String::from_iter(colours.map(|colour| format!("{colour} pebble\n")));
    scratch.write("bare.txt", format!("harbour light\n{known}"));
    scratch.write("ids.tsv", "id\tterm\nD999001\tsignal fire\n");
    let text = "Two zebra lanterns were lit. An amber kite was seen. The velvet torch was out. OCT4 was high.\n";
    scratch.write(
        "more.txt",
        (known.replace('\n', " was found. ") + text).repeat(3),
    );
    scratch.ok(RUN);
    scratch
}

/// Imports rows of `phrase`, `decision`, `synonym_of`, `label` and `parents`.
pub fn import(scratch: &Scratch, rows: &str) -> Output {
    scratch.write(
        "back.tsv",
        format!("phrase\tdecision\tsynonym_of\tlabel\tparents\n{rows}\n"),
    );
    scratch.ok("import back.tsv")
}

pub fn last_line(scratch: &Scratch) -> Vec<String> {
    let decisions = scratch.read("work-decisions.tsv");
    decisions
        .lines()
        .last()
        .unwrap()
        .split('\t')
        .map(String::from)
        .collect()
}

#[test]
fn ids_and_names_become_ids_and_the_rest_is_reported_with_its_place() {
    let scratch = mined();
    for (typed, ids) in [
        ("ex:1", "EX:1"),
        ("Lanterns | toy", "EX:1|EX:2"),
        ("paper kite (EX EX:3)", "EX:3"),
        ("lamp, portable", "MixedCase:4"),
        ("MIXEDCASE:4; mesh:d999001", "MixedCase:4|D999001"),
        ("None", "owl:Thing"),
    ] {
        assert_eq!(
            import(&scratch, &format!("zebra lanterns\taccept\t\t\t{typed}")).stderr,
            ""
        );
        assert_eq!(last_line(&scratch)[8], ids);
    }
    let rows =
        "velvet torch\taccept\t\t\tEX:1|nonesuch\namber kite\tsynonym\tglow\nOCT4\t\t\tOct-4";
    let output = import(&scratch, rows);
    for remark in [
        "line 2: the parent `nonesuch` is not a known term",
        "line 3: `amber kite` is a synonym of `glow`, which is ambiguous",
        "lantern (EX:1)",
        "line 4: there is a label or a parent but no decision",
    ] {
        assert!(output.stderr.contains(remark), "{}", output.stderr);
    }
    // An id mends the ambiguous name, but another id then contradicts it.
    assert_eq!(import(&scratch, "amber kite\ts\tex:2").stderr, "");
    let line = last_line(&scratch);
    assert_eq!([&line[2], &line[7]], ["toy", "EX:2"]);
    assert!(
        import(&scratch, "amber kite\ts\ttoys")
            .stdout
            .contains("1 already there")
    );
    assert!(
        import(&scratch, "amber kite\ts\tEX:1")
            .stdout
            .contains("1 conflict,")
    );
}

#[test]
fn a_second_accept_corrects_the_first_and_an_old_sheet_does_not_take_that_back() {
    let scratch = mined();
    let first = "zebra lanterns\taccept\t\tzebra lamp\tEX:1";
    import(&scratch, first);
    assert!(scratch.ok(RUN).stages_run().contains(&"rank"));
    import(&scratch, "zebra lanterns\taccept\t\tstriped lamp");
    assert_eq!(last_line(&scratch)[8..], ["EX:1", "striped lamp"]);
    import(&scratch, "zebra lanterns\taccept\t\t\tEX:2");
    assert_eq!(last_line(&scratch)[8..], ["EX:2", "striped lamp"]);
    assert!(import(&scratch, first).stderr.contains("changed since"));
    scratch.ok("import back.tsv --overrule");
    assert_eq!(last_line(&scratch)[8..], ["EX:1", "zebra lamp"]);

    import(&scratch, "zebra lanterns\taccept\t\t\tEX:3");
    scratch.ok("export --output terms.obo");
    assert!(!scratch.ok(RUN).stages_run().contains(&"rank"));
}

#[test]
fn an_empty_cell_takes_the_proposal_only_if_it_is_of_the_same_kind() {
    let scratch = mined();
    let header = "phrase,decision,relation,concept";
    for (row, concept_and_parents) in [
        ("zebra lanterns,accept,narrower,EX:1", ["", "EX:1"]),
        ("amber kite,synonym,variant,EX:3", ["EX:3", ""]),
        ("velvet torch,accept,synonym,EX:1", ["", ""]),
        ("OCT4,synonym,narrower,EX:1", ["", ""]),
    ] {
        scratch.write("back.csv", format!("{header}\n{row}\n"));
        scratch.ok("import back.csv");
        assert_eq!(last_line(&scratch)[7..9], concept_and_parents, "{row}");
    }
}

#[test]
fn a_sheet_is_kept_until_its_label_and_parents_are_imported() {
    let scratch = mined();
    let export = "export --search amber --output sheet.tsv";
    scratch.ok(export);
    let sheet = scratch.read("sheet.tsv");
    let [header, row] =
        [0, 1].map(|line| Vec::from_iter(sheet.lines().nth(line).unwrap().split('\t')));
    assert_eq!(
        header[20..].join(" "),
        "lowered_by relation concept concept_label confidence type why label parents reviewer disputed_votes"
    );

    // A sheet of the first release is the same without the new columns.
    scratch.write(
        "sheet.tsv",
        format!("{}\n{}\n", header[..21].join("\t"), row[..21].join("\t")),
    );
    scratch.ok(export);

    import(&scratch, &format!("{}\taccept", row[1]));
    for (column, typed) in [(27, "amber glider"), (28, "paper kites")] {
        let mut row = row.clone();
        row[2] = "accept";
        row[column] = typed;
        scratch.write(
            "sheet.tsv",
            format!("{}\n{}\n", header.join("\t"), row.join("\t")),
        );
        scratch.fails(export, 1, &["not imported (line 2)"]);
        scratch.ok("import sheet.tsv");
        scratch.ok(export);
    }
}
