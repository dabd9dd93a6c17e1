"""A decision is made only on a row that the reviewer has seen."""

import signal

from harness import serving, serving_process
from playwright.sync_api import expect
from reviewing import HOLD_REQUESTS, decisions, go_to, judged_elsewhere, phrases, press, read, says, shows

# It presses a key in the very moment at which the next phrase appears.
PRESS_ON_ARRIVAL = """(key) => new MutationObserver((_, observer) => {
  observer.disconnect();
  const press = () => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  requestAnimationFrame(() => setTimeout(press));
}).observe(document.querySelector("#evidence"), { childList: true })"""


def test_quick_keys_do_not_overrule_someone_who_judged_the_row_meanwhile(page, work):
    first = phrases(work)[0]
    with serving(work) as url:
        page.goto(url)
        shows(page, first)
        judged_elsewhere(work, "Ann", "malformed", first)
        page.keyboard.type("aaa", delay=60)
        expect(page.locator(".standing")).to_contain_text("malformed by Ann")
        press(page, "a", first)
        says(page, "Press x to overrule")
        assert decisions(work) == [(first, "malformed")]
        press(page, "x", first)
        page.keyboard.press("o")
        says(page, "Saved")
        assert decisions(work) == [(first, "malformed"), (first, "out of scope")]


def test_keys_are_not_queued_and_a_row_that_has_only_just_come_is_not_judged(page, work):
    listed = phrases(work)
    with serving(work) as url:
        page.goto(url)
        shows(page, listed[0])
        read(page)
        page.evaluate(HOLD_REQUESTS)
        page.keyboard.type("maomu")
        page.evaluate("release()")
        shows(page, listed[1])
        read(page)
        page.evaluate(PRESS_ON_ARRIVAL, "m")
        page.keyboard.press("m")
        says(page, f"“{listed[2]}” had only just appeared")
        assert decisions(work) == [(listed[0], "malformed"), (listed[1], "malformed")]


def test_a_name_that_was_meant_for_a_field_which_did_not_open_judges_nothing(page, work):
    listed = phrases(work)
    with serving(work) as url:
        page.goto(url)
        shows(page, listed[0])
        read(page)
        page.evaluate(HOLD_REQUESTS)
        page.keyboard.type("ms")
        page.evaluate("release()")
        press(page, "a", listed[1])
        press(page, "u", listed[1])
        says(page, "Press Esc")
        press(page, "Escape", listed[1])
        press(page, "o", listed[1])
        shows(page, listed[2])
        assert decisions(work) == [(listed[0], "malformed"), (listed[1], "out of scope")]


def test_keys_after_a_rejected_synonym_judge_nothing(page, work):
    with serving(work) as url:
        page.goto(url)
        press(page, "s", phrases(work)[0])
        page.keyboard.type("zzqq xxww\n")
        expect(page.locator("#picker-hint")).to_contain_text("No known concept")
        page.keyboard.type("aaa")
        expect(page.get_by_role("combobox", name="Known concept")).to_have_value("zzqq xxwwaaa")
        assert decisions(work) == []


def test_a_double_click_or_a_key_on_the_clicked_button_judges_one_row(page, work):
    listed = phrases(work)
    with serving(work) as url:
        page.goto(url)
        shows(page, listed[0])
        read(page)
        page.get_by_role("button", name="Malformed").hover()
        page.mouse.down()
        page.mouse.up()
        shows(page, listed[1])
        # However slow the second click is, the browser counts it as a part of the first.
        read(page)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        for key in ("Space", "Enter"):
            press(page, key, listed[1])
        page.get_by_role("button", name="Out of scope").focus()
        page.keyboard.press("Enter")
        press(page, "Enter", listed[2])
        read(page)
        assert decisions(work) == [(listed[0], "malformed"), (listed[1], "out of scope")]


def test_a_paused_server_is_announced_and_wakes_to_no_blind_decisions(page, work):
    listed = phrases(work)
    with serving_process(work) as (url, server):
        page.goto(url)
        shows(page, listed[0])
        read(page)
        server.send_signal(signal.SIGSTOP)
        page.keyboard.type("majo")
        expect(page.locator("#outage")).to_contain_text("not answering")
        page.keyboard.type("aaa", delay=500)
        server.send_signal(signal.SIGCONT)
        shows(page, listed[1])
        expect(page.locator("#outage")).to_be_hidden()
        read(page)
        assert decisions(work) == [(listed[0], "malformed")]


def test_undo_names_its_phrase_and_leaves_another_reviewers_decision(page, work):
    listed = phrases(work)
    with serving(work) as url:
        page.goto(url)
        press(page, "m", listed[0])
        shows(page, listed[1])
        judged_elsewhere(work, "Ann", "out of scope", listed[5])
        go_to(page, "Decided")
        press(page, "u", listed[5])
        says(page, "someone else’s decision")
        page.keyboard.press("j")
        press(page, "u", listed[0])
        says(page, f"Undid your “malformed” on “{listed[0]}”")
        assert decisions(work)[2:] == [(listed[0], "undo")]
