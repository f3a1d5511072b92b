"""What a column's name hints at."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from cutline.loading.lexicon.cells import tidy
from cutline.loading.lexicon.words import TABLES, loose, unaccented
from cutline.metrics.errors import InputError, listed, quoted

SCORE = ("probability", "confidence", "score", "raw")
TRUTH = ("true", "actual")
CLASS = ("label", "target")
OWN = "cutline_"
"""The start of the columns that Cutline writes."""
_ROLES = frozenset({*SCORE, *TRUTH, *CLASS, "prediction", "output", "model", "filler"})

_KINDS = {unaccented(word): kind for kind, words in TABLES["names"].items() for word in words.split()}
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af"
_UNSPACED_WORD = re.compile(
    f"({'|'.join(sorted((word for word in _KINDS if re.match(f'[{_UNSPACED}]', word)), key=len)[::-1])})"
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_REPEAT = re.compile(r" \(\d+\)$")
_LONGEST_ENDING = 4


@dataclass(frozen=True)
class Name:
    words: tuple[str, ...]
    kinds: frozenset[str]
    """The lists of `words.toml` that its words are in."""
    stem: str
    """Its other words: what it is about, such as a model or a label."""

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def is_only(self, *kinds: str) -> bool:
        """Whether it has one of these kinds of word, and says nothing else."""
        allowed = {*kinds, "filler", "id"}
        return self.has(*kinds) and all(_kind_of(word) in allowed for word in self.words)

    @property
    def is_output(self) -> bool:
        p_value = self.words[-2:] in (("p", "value"), ("p", "val"))
        return self.has("prediction", *SCORE) and not self.has("derived", "weight", "correct") and not p_value

    @property
    def is_made_up(self) -> bool:
        """As for a column with no header."""
        return re.fullmatch(r"(column|unnamed|v|x|arr)?\d*", "".join(self.words)) is not None

    @property
    def score_rank(self) -> int:
        """Among one model's scores: probabilities first and raw ones last."""
        ranks = (
            ("raw", 1),
            ("probability", 5),
            ("confidence", 4),
            ("score", 3),
            ("prediction", 2),
            ("output", 2),
        )
        return next((rank for kind, rank in ranks if kind in self.kinds), 0)


@lru_cache(maxsize=1 << 16)
def name_of(text: str) -> Name:
    """
    >>> name_of("rawPrediction_2").words, name_of("Vorhersagewert").words, name_of("预测标签").words
    (('raw', 'prediction', '2'), ('vorhersage', 'wert'), ('预测', '标签'))
    """
    spaced = _UNSPACED_WORD.sub(r" \1 ", _HUMP.sub(" ", unaccented(_REPEAT.sub("", text[:200]))))
    runs = ("".join(run).lower() for kind, run in groupby(spaced, _kind_of_character) if kind)
    words = tuple(word for run in runs for word in _compound(run) or (run,))
    kinds = [_kind_of(word) for word in words]
    stem = "".join(word for word, kind in zip(words, kinds, strict=True) if kind not in _ROLES)
    return Name(words, frozenset(filter(None, kinds)), stem)


def _kind_of_character(char: str) -> str:
    return {"L": "letter", "M": "letter", "N": "digit"}.get(unicodedata.category(char)[0], "")


def _kind_of(word: str) -> str | None:
    stems = (f"{word[: len(word) - ending]}*" for ending in range(_LONGEST_ENDING + 1))
    return next((_KINDS[form] for form in (word, *stems) if form in _KINDS), None)


@lru_cache(maxsize=1 << 12)
def _compound(run: str) -> tuple[str, ...]:
    """A run of letters as known words and nothing else, such as "ytrue"; or nothing."""
    if run in _KINDS or len(run) > 40:
        return (run,)
    for end in range(len(run) - 2, 0, -1):
        head, tail = run[:end], run[end:]
        may_join = (end > 2 or head == "y") and (len(tail) > 2 or tail == "id")
        if may_join and _kind_of(head) and (rest := _compound(tail)):
            return (head, *rest)
    return (run,) if _kind_of(run) else ()


def header_likeness(cell: str) -> int:
    """2 for a cell of role words alone, 1 for one that has some."""
    if len(cell) > 60 or not (name := name_of(cell)).has(*_ROLES - {"model", "filler"}, "topic", "id"):
        return 0
    return 1 if name.stem else 2


def part_of(text: str) -> str | None:
    """Which part of a data set a cell or a sheet's name means: "test", "validation" or "train"."""
    words = set(name_of(text).words) | {text.strip().lower()}
    parts = [part for part, known in TABLES["parts"].items() if not words.isdisjoint(known.split())]
    return parts[0] if len(parts) == 1 else None


def find_column(name: str, columns: Collection[str], prefix: str = "") -> str:
    """The column that the user means. In two joined files, `prefix` tells a shared name apart."""
    for wanted in (name, tidy(name), f"{prefix} {name}"):
        if wanted in columns:
            return wanted
    alike = [column for column in columns if loose(column) == loose(name)]
    if not alike and f"{OWN}count" in columns:
        raise InputError(
            f"This summary has no column {quoted(name)}. To keep it, summarize the rows again by it."
        )
    if len(alike) != 1:
        raise InputError(f"There is no column {quoted(name)}. Pick one of {listed(columns, 30)}.")
    return alike[0]
