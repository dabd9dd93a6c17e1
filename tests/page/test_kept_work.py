"""Nothing that a reviewer typed, picked or reached is lost, and the page reports no state that is not so."""

from urllib.parse import urlsplit

import pytest
from harness import serving
from playwright.sync_api import expect
from reviewing import HOLD_REQUESTS, decisions, go_to, open_at, phrases, press, read, says, shows

# It presses a key in the very moment at which the picker closes, before the browser has drawn another frame.
PRESS_ON_CLOSING = """(key) => new MutationObserver((_, observer) => {
  observer.disconnect();
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}).observe(document.querySelector("#picker"), { attributeFilter: ["open"] })"""


def test_a_note_waits_with_its_phrase_and_may_say_anything(page, work):
    listed = phrases(work)
    with serving(work) as url:
        page.goto(url)
        press(page, "n", listed[0])
        page.keyboard.type("[cut short]\nj")
        press(page, "n", listed[1])
        page.keyboard.type("<b>this</b> was [cut short]\nk")
        shows(page, listed[0])
        page.reload()
        expect(page.get_by_label("Note")).to_have_value("[cut short]")
        press(page, "m", listed[0])
        press(page, "m", listed[1])
        press(page, "o", listed[2])
        shows(page, listed[3])
        assert [line[2] for line in decisions(work, "note")] == ["[cut short]", "<b>this</b> was [cut short]", ""]
        expect(page.locator("#counts")).to_contain_text("2 malformed")
        open_at(page, f"{url}?", listed[3])
        go_to(page, "Decided")
        page.locator("tbody tr", has_text=listed[1]).first.click()
        expect(page.locator(".standing")).to_contain_text("<b>this</b> was [cut short]")


def test_a_picked_known_term_outlasts_the_next_key(page, work):
    phrase = "acute lagoon fever"
    with serving(work) as url:
        open_at(page, url, phrase)
        page.get_by_title("Pick “lagoon fever” as what it is a synonym of").first.click()
        press(page, "a", phrase)
        says(page, "You picked “lagoon fever”")
        page.keyboard.press("j")
        expect(page.locator(".picked")).to_have_count(0)
        page.keyboard.press("k")
        press(page, "s", phrase)
        page.keyboard.press("Enter")
        says(page, "Saved")
        assert decisions(work, "concept") == [(phrase, "synonym", "EX:3")]


def test_an_undo_gives_back_the_picked_parent_and_a_correction_keeps_the_note(page, work):
    phrase = "acute lagoon fever"
    with serving(work) as url:
        open_at(page, url, phrase)
        page.keyboard.type("pvelvet rash\n")
        expect(page.locator(".chip")).to_contain_text("velvet rash")
        page.keyboard.type("nsee the atlas\n")
        press(page, "a", phrase)
        says(page, "Saved")
        read(page)
        page.keyboard.press("u")
        says(page, "Undid")
        press(page, "a", phrase)
        says(page, "Saved")
        go_to(page, "Decided")
        press(page, "l", phrase)
        page.keyboard.type(" attack\n")
        press(page, "a", phrase)
        expect(page.locator(".standing")).to_contain_text("fever attack")
        assert decisions(work, "parents", "note")[2:] == [(phrase, "accept", "EX:4", "see the atlas")] * 2


@pytest.mark.parametrize("closing_key", ["Enter", "Escape"])
def test_a_key_right_after_the_picker_closes_is_not_lost(page, work, closing_key):
    with serving(work) as url:
        open_at(page, url, "acute lagoon fever")
        # The search answers only after the closing key, as it does for a quick typist.
        page.evaluate(HOLD_REQUESTS)
        page.keyboard.type("pvelvet rash")
        page.evaluate(PRESS_ON_CLOSING, "n")
        page.keyboard.press(closing_key)
        page.evaluate("release()")
        expect(page.get_by_label("Note")).to_be_focused()


def test_a_reload_keeps_the_place_and_back_stays_in_the_app(page, work):
    listed = phrases(work)
    with serving(work) as url:
        page.goto(url)
        for place in range(0, 120, 10):
            shows(page, listed[place])
            page.keyboard.press("PageDown")
        shows(page, listed[120])
        page.reload()
        shows(page, listed[120])
        page.keyboard.press("PageUp")
        shows(page, listed[110])
        go_to(page, "Variants")
        page.go_back()
        shows(page, listed[110])
        open_at(page, url, "acute lagoon fever")
        page.get_by_role("button", name="lagoon fever: Show its evidence", exact=True).click()
        expect(page.locator("#evidence h2")).to_have_text("lagoon feverknown")
        page.go_back()
        shows(page, "acute lagoon fever")


def test_after_an_outage_the_error_goes_and_the_rows_come_back(page, work):
    listed = phrases(work)
    with serving(work) as url:
        page.goto(url)
        shows(page, listed[0])
    press(page, "m", listed[0])
    says(page, "Not saved")
    page.get_by_label("Search").fill("copper lantern sign")
    expect(page.locator("#empty")).to_contain_text("once the server answers")
    page.get_by_label("Note").fill("typed in the dark")
    expect(page.locator(".total")).to_be_hidden()
    with serving(work, urlsplit(url).port):
        expect(page.locator("#outage")).to_be_hidden()
        shows(page, "copper lantern sign")
        says(page, "The server is back")
        expect(page.get_by_label("Note")).to_have_value("typed in the dark")
        assert decisions(work) == []


def test_a_bad_filter_is_named_in_plain_words(page, work):
    with serving(work) as url:
        for filters, fault in [
            ("min_count=2.5", "Fewest occurrences must be a whole number such as 3, not “2.5”."),
            ("max_count=1e99", "Most occurrences must be a whole number such as 3, not “1e99”."),
            ("from_year=70000", "From year must be a year such as 2020, not “70000”."),
            ("min_words=3&max_words=2", "Fewest words is above “Most words”, so no phrase can match."),
            ("heading=Lanturns", "No record has the MeSH heading “Lanturns”; did you mean “Lanterns”?"),
        ]:
            page.goto(f"{url}#{filters}")
            expect(page.locator("#filter-fault")).to_have_text(fault)
            expect(page.locator(".total")).to_be_hidden()
        page.goto(f"{url}#queue=nonsense&view=constructor&new=false&max_count=1,000")
        shows(page, phrases(work)[0])
        expect(page.locator("#filter-fault")).to_be_hidden()
