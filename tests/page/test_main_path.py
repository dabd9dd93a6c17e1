"""Curating concepts on the page, from the first key to the export."""

from urllib.parse import urlsplit

from harness import list_of, serving
from playwright.sync_api import expect
from reviewing import ODD, decisions, go_to, mine, open_at, phrases, press, read, says, shows, table


def test_judge_undo_reload_and_place(page, work):
    listed, variants = phrases(work), table(work / "out/variants.tsv")
    with serving(work) as url:
        page.goto(url)
        press(page, "m", listed[0])
        press(page, "o", listed[1])
        press(page, "u", listed[2])
        says(page, f"Undid your “out of scope” on “{listed[1]}”")
        shows(page, listed[1])
        page.reload()
        shows(page, listed[1])

        page.keyboard.type("/acute lagoon fev\n")
        press(page, "p", "acute lagoon fever")
        page.keyboard.type("marhs ague")
        option = page.get_by_role("option").first
        for text in ("lagoon fever EX:3", "disorder › fever", "brackish pyrexia"):
            expect(option).to_contain_text(text)
        option.click()
        press(page, "l", "acute lagoon fever")
        page.get_by_label("If accepted, label").fill("lagoon fever, acute")
        page.keyboard.press("Enter")
        press(page, "a", "acute lagoon fever")
        says(page, "Saved")

        page.get_by_label("Search").fill("")
        page.keyboard.press("Enter")
        go_to(page, "Variants")
        variant = next(row for row in variants if row["phrase"] != listed[0])
        press(page, "y", variant["phrase"])
        says(page, f"synonym of {variant['concept_label']}")
    assert decisions(work, "concept", "parents", "label") == [
        (listed[0], "malformed", "", "", ""),
        (listed[1], "out of scope", "", "", ""),
        (listed[1], "undo", "", "", ""),
        ("acute lagoon fever", "accept", "", "EX:3", "lagoon fever, acute"),
        (variant["phrase"], "synonym", variant["concept"], "", ""),
    ]


def test_one_key_accepts_the_proposed_parent_and_the_export_is_a_download(page, work):
    queued = table(work / "out/new-concepts.tsv")
    row = next(row for row in queued if row["relation"] == "narrower")
    with serving(work) as url:
        page.goto(url)
        go_to(page, "New concepts")
        shows(page, queued[0]["phrase"])
        assert page.locator(".phrase").all_text_contents()[:10] == [row["phrase"] for row in queued[:10]]
        open_at(page, url, row["phrase"])
        press(page, "y", row["phrase"])
        says(page, "Saved")
        assert decisions(work, "parents") == [(row["phrase"], "accept", row["concept"])]

        page.get_by_role("button", name="Export").click()
        page.get_by_label("First new id").fill("nine")
        page.get_by_role("button", name="Download").click()
        expect(page.locator("#export-result")).to_contain_text("a prefix and a number")
        page.get_by_label("First new id").fill("EX:900")
        texts = {}
        for kind in ("obo", "tsv"):
            page.get_by_label("What", exact=False).last.select_option(kind)
            with page.expect_download() as download:
                page.get_by_role("button", name="Download").click()
            texts[download.value.suggested_filename] = download.value.path()
        assert "id: EX:900" in (obo := texts["terms.obo"].read_text()) and f"is_a: {row['concept']}" in obo
        awaiting = [phrase for phrase in phrases(work) if phrase != row["phrase"]]
        assert [row["phrase"].lstrip("'") for row in table(texts["sheet.tsv"])] == awaiting[:500]


def test_a_screenful_of_variants_is_only_what_is_on_screen_and_has_one_undo(page, work):
    queued = table(work / "out/variants.tsv")
    with serving(work) as url:
        page.goto(f"{url}#queue=variants")
        shows(page, queued[0]["phrase"])
        bottom = page.locator("#controls").bounding_box()["y"]
        boxes = [row.bounding_box() for row in page.locator("tbody tr").all()]
        on_screen = sum(box["y"] + box["height"] <= bottom + 1 for box in boxes)
        assert 5 < on_screen < len(queued)
        page.get_by_role("checkbox", name="with the screenful").nth(1).uncheck()
        read(page, 900)
        page.keyboard.type("vv")
        shows(page, queued[1]["phrase"])
        taken = [row for place, row in enumerate(queued[:on_screen]) if place != 1]
        assert decisions(work, "concept") == [(row["phrase"], "synonym", row["concept"]) for row in taken]
        press(page, "u", queued[1]["phrase"])
        says(page, f"Undid your {len(taken)} decisions")
        expect(page.locator(".total")).to_have_text(f"{len(queued)} to review")
        expect(page.get_by_role("checkbox", name="with the screenful").nth(1)).not_to_be_checked()


def test_filters_survive_a_reload_and_text_stays_text(page, work):
    rows = table(list_of(work))
    with serving(work) as url:
        page.goto(url)
        page.get_by_role("button", name="Filters").click()
        page.get_by_label("One word").check()
        page.get_by_label("Fewest occurrences").fill("5")
        wanted = [row for row in rows if int(row["occurrences"]) >= 5 and row["form"] == "word"]
        for _ in range(2):
            expect(page.locator(".total")).to_have_text(f"{len(wanted)} to review")
            page.reload()
        page.goto(f"{url}#")
        shows(page, rows[0]["phrase"])
        page.keyboard.type("/gene sept\n")
        shows(page, "SEPT2 gene")
        expect(page.locator("blockquote").first).to_contain_text(ODD)
        expect(page.locator("mark").first).to_have_text("SEPT2 gene")


def test_the_page_outlasts_a_restart_and_a_run_and_offers_the_newer_list(page, work, mined):
    listed = phrases(work)
    (more := work.with_name("more.txt")).write_text("The zebra lantern was lit.\n" * 3)
    with serving(work) as url:
        page.goto(url)
        press(page, "o", listed[0])
        says(page, "Saved")
    with serving(work, urlsplit(url).port):
        page.reload()
        press(page, "u", listed[1])
        shows(page, listed[0])
        mine(mined, work, more)
        press(page, "m", listed[0])
        page.get_by_role("button", name="Show it", exact=True).click()
        assert decisions(work)[1:] == [(listed[0], "undo"), (listed[0], "malformed")]
        page.get_by_role("button", name="Filters").click()
        page.get_by_label("New", exact=True).check()
        expect(page.locator("tbody")).to_contain_text("zebra lantern")
        expect(page.locator("tbody tr:not(:has(.badge.new))")).to_have_count(0)
