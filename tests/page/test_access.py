"""The page at 200% zoom, and what axe-core finds in it and in the report."""

import os
from pathlib import Path

import pytest
from harness import ROOT, serving
from playwright.sync_api import expect
from reviewing import decisions, go_to, judged_elsewhere, open_at, phrases, press, read, says, shows

AXE = Path(os.environ.get("AXE_CORE", ROOT / "target/tools/node/node_modules/axe-core/axe.min.js"))
SERIOUS_FAULTS = """async () => (await axe.run()).violations
  .filter((fault) => ["serious", "critical"].includes(fault.impact))
  .flatMap((fault) => fault.nodes.map((node) => `${fault.id}: ${node.html} ${node.failureSummary}`))"""


def test_the_page_can_be_used_at_twice_the_size(new_page, work):
    page, listed = new_page(viewport={"width": 683, "height": 325}), phrases(work)
    with serving(work) as url:
        page.goto(url)
        shows(page, listed[0])
        for part in ("#evidence h2", "tr[aria-selected=true]", "#reviewer", "#status", "#note"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        for button in page.locator("#decisions button:visible").all():
            expect(button).to_be_in_viewport(ratio=0.99)
        assert page.locator("#evidence").bounding_box()["height"] > 180
        assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
            683,
            325,
        ]
        read(page)
        page.get_by_role("button", name="Synonym", exact=True).click()
        page.keyboard.type("velvet ra")
        expect(option := page.get_by_role("option", name="velvet rash")).to_be_in_viewport(ratio=0.99)
        option.click()
        says(page, "Saved")
        assert decisions(work, "concept") == [(listed[0], "synonym", "EX:4")]


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core, which .ci/run installs")
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault(new_page, work, scheme):
    page, listed, faults = new_page(color_scheme=scheme), phrases(work), {}

    def check(state):
        page.evaluate(AXE.read_text() + ";0")
        if found := page.evaluate(SERIOUS_FAULTS):
            faults[state] = found

    with serving(work, 0, "--opinions", "2") as url:
        judged_elsewhere(work, "Ann", "accept", *listed[:60])
        judged_elsewhere(work, "Bo", "accept", *listed[2:40])
        judged_elsewhere(work, "Bo", "out of scope", *listed[:2])
        open_at(page, url, "copper lantern sign")
        page.get_by_role("button", name="Filters").click()
        check("a row")
        press(page, "s", "copper lantern sign")
        page.keyboard.type("fever")
        expect(page.get_by_role("option").first).to_contain_text("pyrexia")
        check("the picker")
        page.keyboard.press("Escape")
        for dialog, text in [("Progress", "kappa"), ("Export", "decided"), ("Help", "score"), ("Recording", "name")]:
            page.get_by_role("button", name=dialog).click()
            expect(page.get_by_role("dialog")).to_contain_text(text)
            check(dialog)
            page.keyboard.press("Escape")
        for tab in ("Variants", "Disputes", "Decided"):
            go_to(page, tab)
            read(page)
            check(tab)
        page.goto(f"{url}#min_count=x")
        expect(page.locator("#filter-fault")).to_be_visible()
        check("a fault")
    page.goto((work / "out/report.html").as_uri())
    check("the report")
    assert faults == {}
