"""What the search for roles may know of a table: a sample of its rows, and a few totals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.loading.lexicon.cells import DATE, is_blank, is_missing, is_number, is_vector
from cutline.loading.lexicon.coded import Coded, texts_in
from cutline.loading.lexicon.labels import likeness, says_yes, spelling, unnumbered
from cutline.loading.lexicon.lists import separator_in
from cutline.loading.lexicon.names import name_of
from cutline.loading.lexicon.numbers import numbers_in, rank_of, vectors_in
from cutline.metrics.arrays import Floats, Ints

_FEW = 30
_LONGEST_LABEL = 200


class Whole(Protocol):
    """A table, or a frame that lives elsewhere."""

    @property
    def sample(self) -> Mapping[str, Any]: ...
    def expect(self, labels: Iterable[str] = (), values: Iterable[str] = ()) -> None: ...
    def tally(self, name: str) -> Counter[str]: ...
    def extremes(self, name: str) -> tuple[float, float]: ...
    def rows_with(self, name: str, texts: Collection[str], columns: Sequence[str]) -> Mapping[str, Any]: ...
    def share_repeated(self, name: str) -> float: ...


class Column:
    """One column of the sample."""

    def __init__(self, title: str, cells: Any) -> None:
        self.title, self.name, self.cells = title, name_of(title), cells
        self.size = len(cells)

    @cached_property
    def examples(self) -> list[str]:
        """The first distinct cells that are not missing."""
        cells = self.cells.drop_null()
        cells = cells[:_FEW] if pa.types.is_nested(cells.type) else pc.unique(cells)[: _FEW + 9]
        return [text.strip() for text in texts_in(cells) if not is_missing(text)][:_FEW]

    @cached_property
    def coded(self) -> Coded:
        return Coded.of(self.cells)

    @cached_property
    def distinct(self) -> int:
        if pa.types.is_nested(self.cells.type) or len(self.examples) < _FEW:
            return len(self.labels)
        return len(pc.unique(self.cells))

    @cached_property
    def _keys(self) -> list[str]:
        """For each text: what it has in common with other spellings of its class, or "" if it is missing."""
        keys = ["" if is_blank(text) else likeness(unnumbered(spelling(text))) for text in self.coded.texts]
        others = {key for key in keys if not is_missing(key)}
        return [key if key in others or (len(others) < 2 and key) else "" for key in keys]

    @cached_property
    def labels(self) -> set[str]:
        return {self._keys[code] for code in np.unique(self.coded.codes).tolist()} - {""}

    def codes_among(self, labels: Mapping[str, int]) -> Ints:
        """Each row's label as a position, or -1. Yes and no are one with 1 and 0."""
        keys = (
            [str(int(bool(says_yes(key)))) if key else "" for key in self._keys]
            if self.is_yes_or_no
            else self._keys
        )
        return self.coded.through(np.array([labels.get(key, -1) for key in keys], np.int32))

    @cached_property
    def shared_labels(self) -> set[str]:
        return {str(int(bool(says_yes(key)))) for key in self.labels} if self.is_yes_or_no else self.labels

    @cached_property
    def codes(self) -> Ints:
        return self.codes_among({label: at for at, label in enumerate(sorted(self.shared_labels))})

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly: a stray word is reported when the column is read."""
        return sum(map(is_number, self.examples)) * 2 >= len(self.examples) > 0

    @cached_property
    def is_in_words(self) -> bool:
        """Such as low, medium and high."""
        return len(self.examples) > 1 and all(map(rank_of, self.examples))

    @cached_property
    def holds_vectors(self) -> bool:
        vectors = sum(map(is_vector, self.examples)) * 2 > len(self.examples)
        return vectors and any(
            set("123456789") & set(cell.partition(".")[2].replace(" 1", "").replace(",1", ""))
            for cell in self.examples
        )

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a cell is none."""
        return (
            numbers_in(self.cells, lambda *_: None)
            if self.is_numeric or self.is_in_words
            else np.full(self.size, np.nan)
        )

    @cached_property
    def vectors(self) -> Floats:
        return vectors_in(self.cells, lambda *_: None)

    @cached_property
    def _finite(self) -> Floats:
        return self.numbers[np.isfinite(self.numbers)]

    @cached_property
    def has_fractions(self) -> bool:
        return self.is_numeric and bool((self._finite % 1).any())

    @cached_property
    def within_0_and_1(self) -> bool:
        return (
            self.is_numeric
            and len(self._finite) > 0
            and bool(self._finite.min() >= 0 and self._finite.max() <= 1)
        )

    @cached_property
    def holds_dates(self) -> bool:
        return bool(self.examples) and all(map(DATE.fullmatch, self.examples))

    @property
    def holds_prose(self) -> bool:
        return sum(map(len, self.examples)) > _LONGEST_LABEL * len(self.examples)

    @cached_property
    def holds_lists(self) -> bool:
        if self.is_numeric or self.holds_vectors:
            return False
        return separator_in(self.coded.texts[: 50 if self.holds_prose else 300]) is not None

    @cached_property
    def is_yes_or_no(self) -> bool:
        if len(self.examples) > 8:
            return False
        answers = [says_yes(label) for label in self.labels if label == "-" or not is_missing(label)]
        return (
            0 < len(answers) == len(self.labels)
            and None not in answers
            and (len(answers) <= 2 or not self.is_numeric)
        )

    @property
    def never_repeats(self) -> bool:
        return self.size > 2 and self.distinct > self.size * 0.95

    @property
    def is_id(self) -> bool:
        return self.never_repeats and (self.name.has("id") or not (self.has_fractions or self.holds_vectors))

    @property
    def is_row_number(self) -> bool:
        return (
            self.is_numeric and self.numbers[0] in (0, 1) and bool((np.diff(self.numbers[:500]) == 1).all())
        )

    @property
    def could_be_labels(self) -> bool:
        measured = self.has_fractions and self.distinct * 2 > min(self.size, 400)
        many = self.is_id and self.size > 20 and not self.holds_lists
        return self.distinct > 0 and not (measured or many or self.holds_vectors or self.holds_dates)

    def overlap(self, other: Column) -> float:
        """The share of the smaller set of labels that the other column has too."""
        ours, theirs = (
            (self.shared_labels, other.shared_labels)
            if self.is_yes_or_no == other.is_yes_or_no
            else (self.labels, other.labels)
        )
        return len(ours & theirs) / max(min(len(ours), len(theirs)), 1)


_SEEN: WeakKeyDictionary[Whole, dict[str, Column]] = WeakKeyDictionary()
"""Each step of the reading asks about the same sample."""


class Profile:
    def __init__(self, whole: Whole, sample: Mapping[str, Any] | None = None) -> None:
        self.whole, self._sample = whole, whole.sample if sample is None else sample
        columns = {title: Column(title, cells) for title, cells in self._sample.items()}
        self.columns = _SEEN.setdefault(whole, columns) if sample is None else columns

    def __getitem__(self, title: str) -> Column:
        return self.columns[title]

    def besides(self, taken: Iterable[str | None]) -> list[Column]:
        titles = set(taken)
        return [column for title, column in self.columns.items() if title not in titles]

    def with_rare(self, title: str, others: Sequence[str]) -> Profile:
        """These columns, with more rows of the labels that the table has and the sample all but lacks."""
        seen, tally = self[title].coded.tally, self.whole.tally(title)
        rare = [text for text, rows in tally.items() if seen[text] < min(rows, _FEW) and not is_blank(text)]
        if not rare or len(tally) > _FEW:
            return self
        more = self.whole.rows_with(title, rare, [title, *others])
        return Profile(
            self.whole,
            {name: pa.array([*texts_in(self._sample[name]), *texts_in(more[name])]) for name in more},
        )
