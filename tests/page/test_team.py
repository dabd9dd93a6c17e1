"""Several reviewers at once, and what the page says of their progress."""

import json

from harness import BINARY, output, serving
from playwright.sync_api import expect
from reviewing import decisions, go_to, judged_elsewhere, phrases, press, rename, says, shows


def test_two_people_on_their_own_servers_are_handed_different_rows(new_page, work):
    listed, ann, bo = phrases(work), new_page(), new_page()
    with serving(work, 0, "--reviewer", "Ann") as one, serving(work, 0, "--reviewer", "Bo") as other:
        ann.goto(one)
        shows(ann, listed[0])
        bo.goto(other)
        shows(bo, listed[5])
        expect(bo.locator("tbody tr").first).to_contain_text("with Ann")
        press(bo, "d", listed[5])
        says(bo, "set aside")
        go_to(bo, "Set aside")
        shows(bo, listed[5])
        expect(ann.locator(".total")).to_have_text(f"{len(listed):,} to review")
        press(bo, "m", listed[5])
        expect(ann.locator(".total")).to_have_text(f"{len(listed) - 1:,} to review")


def test_two_people_share_a_server_vote_blind_and_settle_their_dispute(new_page, work):
    listed, ann, bo = phrases(work), new_page(), new_page()
    with serving(work, 0, "--opinions", "2") as url:
        for page, name in ((ann, "Ann"), (bo, "Bo")):
            page.goto(url)
            expect(page.locator("#reviewer")).to_have_text("Recording as tester")
            rename(page, name)
        press(ann, "m", listed[0])
        press(ann, "o", listed[1])
        says(ann, f"“{listed[1]}”: out of scope. It awaits another vote")
        bo.reload()
        expect(bo.locator(".standing")).to_contain_text("needs 1 more vote")
        expect(bo.locator("#evidence")).not_to_contain_text("Ann")
        press(bo, "m", listed[0])
        press(bo, "m", listed[1])
        says(bo, "it goes to Disputes")

        go_to(ann, "Disputes")
        shows(ann, listed[1])
        expect(ann.locator(".standing")).to_contain_text("malformed by Bo")
        press(ann, "o", listed[1])
        expect(ann.locator("#empty")).to_have_text("No dispute awaits settling.")
        ann.get_by_role("button", name="Progress").click()
        expect(ann.locator("#outlook")).to_contain_text("agree on 1 of the 2 phrases")
        expect(ann.locator("#outlook")).to_contain_text("Cohen’s kappa is 0.00")
    assert decisions(work, "reviewer", "opinions")[-2:] == [
        (listed[1], "malformed", "Bo", "2"),
        (listed[1], "out of scope", "Ann", "settled"),
    ]
    assert json.loads(output(BINARY, "agreement", "--json", "--work", work))["settled"] == 1


def test_a_settlement_starts_from_the_votes_and_the_tab_follows_new_disputes(page, work):
    phrase, sheet = "acute lagoon fever", work.with_name("votes.csv")
    rows = (f"{phrase},accept,acute ague,{parent},{name}\n" for parent, name in (("EX:4", "Ann"), ("EX:5", "Bo")))
    sheet.write_text("phrase,decision,label,parents,reviewer\n" + "".join(rows))
    with serving(work, 0, "--opinions", "2") as url:
        page.goto(f"{url}#view=disputes")
        expect(page.locator("#empty")).to_have_text("No dispute awaits settling.")
        expect(page.locator("#whose")).to_contain_text("Are you tester?")
        output(BINARY, "import", sheet, "--work", work)
        press(page, "a", phrase)
        says(page, "The votes name different parents")
        page.get_by_title("Start from the vote of Ann").click()
        press(page, "a", phrase)
        says(page, "Saved")
    assert decisions(work, "label", "parents", "opinions")[-1] == (phrase, "accept", "acute ague", "EX:4", "settled")


def test_the_page_says_when_to_stop(page, work):
    listed = phrases(work)[:200]
    is_good = [place * 7 % 200 > place for place in range(200)]
    for decision, wanted in (("accept", True), ("malformed", False)):
        judged_elsewhere(work, "Ann", decision, *(p for p, good in zip(listed, is_good, strict=True) if good == wanted))
    with serving(work) as url:
        page.goto(url)
        page.get_by_role("button", name="Progress").click()
        expect(page.locator("#outlook")).to_contain_text("good")
        dots = page.locator("#outlook circle title").all_text_contents()
        assert sum(int(dot.split()[-4]) for dot in dots) == sum(is_good)
