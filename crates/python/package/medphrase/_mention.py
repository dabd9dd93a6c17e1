"""The type of what `annotate` finds."""

from typing import Literal, TypedDict


class _Place(TypedDict):
    field: Literal["abstract"]
    start: int
    end: int
    text: str
    phrase: str
    status: Literal["known", "accepted", "candidate"]


class Mention(_Place, total=False):
    """A place at which a text names a term. It has `concept` and `score` only where the term has them."""

    concept: str
    score: float
