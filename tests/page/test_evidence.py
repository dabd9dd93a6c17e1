"""The evidence says no more than is known, and the page explains itself."""

import re

from harness import serving
from playwright.sync_api import expect
from reviewing import open_at, phrases, press, shows


def test_thin_evidence_is_not_dressed_up(page, work):
    with serving(work) as url:
        open_at(page, url, "copper lantern sign")
        evidence = page.locator("#evidence")
        expect(evidence).not_to_contain_text("Lanterns")
        expect(page.locator(".undated")).to_have_text("2 of its 3 records have no year, so the chart lacks them.")
        assert len(set(page.locator("blockquote small").all_text_contents())) == 3
        reasons = page.locator("section", has=page.locator("h3", has_text="What speaks")).locator("li")
        assert reasons.count() > 0
        assert not [text for text in reasons.all_text_contents() if re.search(r"\d\.\d|\bfold\b|\bf\d", text)]
        open_at(page, url, "KB-42 receptor")
        expect(page.locator(".twin")).to_contain_text("The known term KB42 receptor")


def test_a_filter_of_years_says_what_it_passes_over(page, work):
    with serving(work) as url:
        page.goto(f"{url}#search=distal+amber+reflex&from_year=1900")
        expect(page.locator("#remarks")).to_contain_text("have no year")
        expect(page.locator(".total")).to_have_text("0 to review")
        page.get_by_role("button", name="Keep their phrases").click()
        shows(page, "distal amber reflex")


def test_search_finds_other_spellings_and_says_why_a_phrase_is_absent(page, work):
    with serving(work) as url:
        for typed, phrase in [
            ("haem glow paed", "paediatric haemorrhagic glow"),
            ("QX13 ligand", "QX-13 ligand"),
            ("DAR", "distal amber reflex"),
        ]:
            page.goto(f"{url}#search={typed}")
            expect(page.locator(".phrase").get_by_text(phrase, exact=True)).to_be_visible()
        page.get_by_label("Search").fill("Marsh agues")
        expect(page.locator("#remarks")).to_contain_text("it is a known term (lagoon fever, EX:3)")


def test_the_help_explains_the_decisions_the_score_and_every_key(page, work):
    with serving(work) as url:
        page.goto(url)
        press(page, "?", phrases(work)[0])
        guide = page.get_by_role("dialog")
        for text in ("Accept", "Synonym", "Malformed", "Out of scope", "share of known terms"):
            expect(guide).to_contain_text(text)
        keys = {button.get_attribute("data-key") for button in page.locator("[data-key]").all()}
        assert keys <= set(guide.locator("kbd").all_text_contents())


def test_the_report_stands_alone_and_names_what_was_read(page, work):
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto((work / "out/report.html").as_uri())
    expect(page.locator("#best tr").nth(1)).to_contain_text(phrases(work)[0])
    expect(page.locator("#funnel tr", has_text="Listed")).to_contain_text(f"{len(phrases(work)):,}")
    for name in ("more.jsonl", "known.obo", "min_count"):
        expect(page.locator("body")).to_contain_text(name)
    expect(page.locator("#verdict")).to_contain_text("known terms")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
