#!/usr/bin/env python3
"""Takes the README's picture of the review page, on the bundled sample.

usage: cargo build --release && scripts/screenshot.py
needs: chromium, playwright
"""

import tempfile
from pathlib import Path

from browser import chromium
from harness import ROOT, SAMPLE, run, serving

with tempfile.TemporaryDirectory() as scratch:
    run(work := Path(scratch, "work"), SAMPLE)
    with serving(work) as url, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        page.goto(url, wait_until="networkidle")
        # The page takes no decision on a row that was not shown for a moment.
        for key in "aaj":
            page.wait_for_timeout(1000)
            page.keyboard.press(key)
        page.wait_for_timeout(1000)
        page.screenshot(path=ROOT / "docs/review.png")
