"""Mines biomedical text for the terms that a vocabulary lacks, and puts the results to work.

project = medphrase.run("records.ris", lexicon="terms.obo", work="work")
frame = pandas.DataFrame.from_arrow(project.candidates(top=100))
mentions = project.annotate(["Septic shock followed."])
"""

import json
import os
from collections.abc import Iterable

from . import _native
from ._mention import Mention
from ._native import Annotator, Error, InputError, Project, SettingsError, Table, WorkFolderError

__all__ = [
    "Annotator",
    "Error",
    "InputError",
    "Mention",
    "Project",
    "SettingsError",
    "Table",
    "WorkFolderError",
    "open",
    "run",
    "terms",
]
__version__ = _native.VERSION

_Path = str | os.PathLike[str]


def _paths(paths: _Path | Iterable[_Path]) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def _plain(value: object) -> object:
    """A setting's value as JSON can hold it, if it is a path, one of NumPy's numbers, or a set."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return sorted(value)
    raise SettingsError(f"no setting can be {value!r}")


def run(
    inputs: _Path | Iterable[_Path] = (),
    lexicon: _Path | Iterable[_Path] = (),
    work: _Path | None = None,
    *,
    config: _Path | None = None,
    progress: bool = True,
    **settings: object,
) -> Project:
    """Ranks the phrases of some files or folders of records, as `medphrase run` does.

    `settings` are the other keys of `pipeline.toml`, as in `min_count=5` or `memory="4G"`. That file, or `config`,
    gives whatever is not set here. Progress and warnings go to standard error. After Ctrl-C, the same call goes on
    from where it stopped.
    """
    given = {"lexicon": _paths(lexicon) or None, "work": work, **settings}
    return _native.run(_paths(inputs), config, json.dumps(given, default=_plain), progress)


def open(work: _Path = "work") -> Project:
    """Opens a work folder that holds a finished run."""
    return _native.open(work)


def terms(
    texts: Iterable[str] = (),
    *,
    top: int | None = None,
    inputs: _Path | Iterable[_Path] = (),
    lexicon: _Path | Iterable[_Path] = (),
    background: _Path | None = None,
) -> Table:
    """Ranks the terms of some texts on one topic, as `medphrase terms` does. `inputs` adds files of records.

    It gives the terms with a score of one half or more, unless `top` says how many.
    """
    return _native.terms(texts, _paths(inputs), _paths(lexicon), background, top)
