#!/usr/bin/env python3
"""Passes each kind of sheet through LibreOffice, and checks that text stays text and decisions come back.

usage: cargo build --release && scripts/check_libreoffice.py
needs: libreoffice-calc, openpyxl
"""

import tempfile
from pathlib import Path

import openpyxl
from harness import BINARY, SAMPLE, output, run

SENTENCES = ['=1+1 was "the" <script> SEPT2 gene.', "Then came SEPT2; then came 1-2.", "@SUM(1) or -1+1 kinase."]
PHRASES = ["SEPT2 gene", "Oct-4"]


def resave(file: Path, folder: Path) -> Path:
    separator = {".csv": 44, ".tsv": 9}.get(file.suffix)
    # As UTF-8, with dates detected and formulas evaluated.
    flags = [f"--infilter=CSV:{separator},34,76,1,,1033,false,true,false,false,false,0,true"] if separator else []
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    output("soffice", profile, "--headless", *flags, "--convert-to", "xlsx", "--outdir", folder, file)
    return folder / f"{file.stem}.xlsx"


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    work, text = scratch / "work", scratch / "odd.txt"
    text.write_text("\n".join([*SENTENCES, "With Oct-4, it was."] * 3))
    run(work, SAMPLE, text)
    for kind in ("csv", "tsv", "xlsx"):
        output(BINARY, "export", "--work", work, "--output", sheet := scratch / f"sheet.{kind}")
        book = openpyxl.load_workbook(resave(sheet, scratch / kind))
        header, *rows = book.active.rows
        numeric = {"rank", "score", "occurrences", "documents"}
        texts = [cell for row in rows for top, cell in zip(header, row, strict=True) if top.value not in numeric]
        changed = [cell.value for cell in texts if cell.value is not None and cell.data_type != "s"]
        assert not changed, (kind, changed)
        assert any('=1+1 was "the" <script> [[SEPT2 gene]]' in (cell.value or "") for cell in texts), kind
        assert set(PHRASES) <= {row[1].value.lstrip("'") for row in rows}, kind

    assert "out of scope" in book.active.data_validations.dataValidation[0].formula1
    for row in rows:
        row[2].value = "accept" if row[1].value in PHRASES else None
    book.save(scratch / "filled.xlsx")
    output(BINARY, "import", resave(scratch / "filled.xlsx", scratch / "back"), "--work", work)
    output(BINARY, "export", "--work", work, "--format", "lexicon", "--output", scratch / "terms.txt")
    assert set((scratch / "terms.txt").read_text().splitlines()) == set(PHRASES)
    print(f"{len(rows)} rows stayed text in three formats, and the decisions came back.")
