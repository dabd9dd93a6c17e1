"""The main path in Firefox. Playwright drives only its own build of that, so this goes through WebDriver."""

import shutil

import pytest
from harness import serving
from reviewing import READ, decisions, phrases, table
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
DRIVER = shutil.which("geckodriver")

pytestmark = pytest.mark.skipif(not (FIREFOX and DRIVER), reason="needs Firefox and geckodriver")


@pytest.fixture
def firefox(tmp_path):
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        yield driver


def test_judge_undo_reload_place_and_export(firefox, work, tmp_path):
    listed, variants = phrases(work), table(work / "out/variants.tsv")
    until = WebDriverWait(firefox, 20, 0.05, ignored_exceptions=[StaleElementReferenceException]).until

    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def has(selector, text):
        until(lambda _: text in find(selector).text, f"{selector} lacks {text}")

    def type_in(keys):
        webdriver.ActionChains(firefox).send_keys(keys).perform()

    def press(key, phrase):
        has("#evidence h2", phrase)
        firefox.execute_script(f"return ({READ})(500)")
        type_in(key)

    with serving(work) as url:
        firefox.get(f"{url}#queue=variants")
        press("y", variants[0]["phrase"])
        has("#status", "Saved")
        find("[role=tab]").click()
        first, second, third = [phrase for phrase in listed if phrase != variants[0]["phrase"]][:3]
        press("m", first)
        press("o", second)
        press("u", third)
        has("#evidence h2", second)
        firefox.refresh()
        press("/acute lagoon fev" + Keys.ENTER, second)
        press("p", "acute lagoon fever")
        type_in("velvte rash")
        has("[role=option]", "velvet rash")
        find("[role=option]").click()
        press("a", "acute lagoon fever")
        has("#status", "Saved. “acute lagoon fever”")
        firefox.back()
        has("#evidence h2", second)
        find("[data-opens=export-dialog]").click()
        find("#export-dialog form button").click()
        template = tmp_path / "template.tsv"
        until(lambda _: template.exists() and "acute lagoon fever" in template.read_text())
    assert decisions(work, "concept", "parents") == [
        (variants[0]["phrase"], "synonym", variants[0]["concept"], ""),
        (first, "malformed", "", ""),
        (second, "out of scope", "", ""),
        (second, "undo", "", ""),
        ("acute lagoon fever", "accept", "", "EX:4"),
    ]
