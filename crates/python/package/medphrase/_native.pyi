import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, final

from ._mention import Mention

__all__ = [
    "VERSION",
    "Annotator",
    "Error",
    "InputError",
    "Project",
    "SettingsError",
    "Table",
    "WorkFolderError",
    "command",
    "open",
    "run",
    "terms",
]

VERSION: str

class Error(Exception): ...
class SettingsError(Error): ...
class InputError(Error): ...
class WorkFolderError(Error): ...

@final
class Table:
    @property
    def column_names(self) -> list[str]: ...
    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...
    def __len__(self) -> int: ...

@final
class Annotator:
    def annotate(self, texts: Iterable[str]) -> list[list[Mention]]: ...

@final
class Project:
    @property
    def work(self) -> Path: ...
    def candidates(self, top: int | None = None) -> Table: ...
    def explain(self, phrase: str) -> dict[str, Any]: ...
    def score(self, phrases: Iterable[str]) -> Table: ...
    def annotator(self, *, top: int | None = None, overlaps: bool = False) -> Annotator: ...
    def annotate(
        self, texts: Iterable[str], *, top: int | None = None, overlaps: bool = False
    ) -> list[list[Mention]]: ...

def run(inputs: list[str], config: str | os.PathLike[str] | None, settings: str, progress: bool) -> Project: ...
def open(work: str | os.PathLike[str]) -> Project: ...
def terms(
    texts: Iterable[str],
    inputs: list[str],
    lexicon: list[str],
    background: str | os.PathLike[str] | None,
    top: int | None,
) -> Table: ...
def command(arguments: list[str]) -> int: ...
