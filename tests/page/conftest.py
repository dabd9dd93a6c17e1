"""The review page and the report in real browsers, on the bundled sample and an invented vocabulary."""

import shutil
from urllib.parse import urlsplit

import pytest
from browser import chromium
from playwright.sync_api import expect
from reviewing import mine

# The page learns of others' work every two seconds, and the machine may be busy with other tests.
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs the program chromium, which is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def mined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    mine(folder)
    return folder


@pytest.fixture
def work(mined, tmp_path):
    shutil.copy(mined / "work-decisions.tsv", tmp_path)
    return shutil.copytree(mined / "work", tmp_path / "work")


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser of its own. A script's error, an alert or a request to another host fails the test."""
    pages, faults = [], []

    def new_page(**options):
        page = browser.new_context(**options).new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda sent: urlsplit(sent.url).hostname in ("127.0.0.1", None) or faults.append(sent))
        pages.append(page)
        return page

    yield new_page
    for page in pages:
        page.context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
