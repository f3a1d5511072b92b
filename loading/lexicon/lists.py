"""Several labels in one cell."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.loading.lexicon.cells import is_missing
from cutline.loading.lexicon.coded import Coded
from cutline.loading.lexicon.labels import spelling
from cutline.loading.lexicon.words import loose
from cutline.metrics.arrays import Ints, count_by

BRACKETS = "[]"
_SEPARATORS = ";|, "
_BRACKETED = r"""^(?:\[.*\]|\{.*\}|\((?:['"].*|[\d, ]*)\))$"""
_BETWEEN = "\x1f"


@dataclass(frozen=True, eq=False)
class Items:
    """The labels in some cells, all in one column."""

    labels: Coded
    cells: Ints
    """The cell that each label stands in."""
    sizes: Ints
    """How many labels each cell has."""

    @classmethod
    def of(cls, texts: Sequence[str], separator: str) -> Items:
        """Brackets make a list whatever the separator. Equally long lists of 0 and 1 mark positions."""
        text = pc.utf8_trim_whitespace(pa.array(texts, pa.string()))
        inside = pc.replace_substring_regex(pc.utf8_slice_codeunits(text, 1, -1), r"np\.\w+\((.*?)\)", r"\1")
        inside = pc.case_when(
            pc.make_struct(
                pc.match_substring_regex(inside, "['\"]"), pc.match_substring_regex(inside, r"^[-\d.\s]*$")
            ),
            pc.replace_substring_regex(inside, r"""['"][\s,;|]+['"]|^\s*['"]|['"],?\s*$""", _BETWEEN),
            pc.replace_substring_regex(inside, r"\s+", _BETWEEN),  # as NumPy prints numbers
            pc.replace_substring_regex(inside, "[,;|]", _BETWEEN),
        )
        plain = pc.replace_substring(text, separator, _BETWEEN)
        lists = pc.split_pattern(
            pc.if_else(pc.match_substring_regex(text, _BRACKETED), inside, plain), _BETWEEN
        )
        items, cells = Coded.of(lists.flatten()), np.asarray(pc.list_parent_indices(lists))
        alone = np.asarray(pc.list_value_length(lists))[cells] == 1
        labels = [spelling(item) for item in items.texts]
        empty = items.through(np.array([not label for label in labels], bool))
        empty = empty | (alone & items.through(np.array([is_missing(label) for label in labels], bool)))
        found = cls(Coded(items.codes[~empty], labels), cells[~empty], count_by(cells[~empty], len(texts)))
        return found._as_positions()

    def _as_positions(self) -> Items:
        widths = set(self.sizes.tolist()) - {0}
        if len(widths) != 1 or widths == {1} or not self.labels.tally.keys() <= {"0", "1"}:
            return self
        (width,) = widths
        marked = np.flatnonzero(self.labels.through(np.array([text == "1" for text in self.labels.texts])))
        cells = self.cells[marked]
        return Items(
            Coded(marked % width, list(map(str, range(width)))), cells, count_by(cells, len(self.sizes))
        )

    def firsts(self) -> list[str]:
        """Each cell's first label, or ""."""
        places = np.where(self.sizes > 0, self.sizes.cumsum() - self.sizes, -1)
        first = self.labels.take(places) if len(self.cells) else Coded(np.zeros(len(places), int), [""])
        return [first.texts[code] for code in first.codes.tolist()]


def separator_in(texts: Sequence[str], named: Collection[str] = (), *, told: bool = False) -> str | None:
    """What parts the labels in these distinct cells, or None where each cell is one label.

    "Paris, France" is one label, unless its parts stand alone too, are `named` by scores, or mix freely.
    """
    cells = [text.strip() for text in texts[:2000] if not is_missing(text)]
    if cells and pc.all(pc.match_substring_regex(pa.array(cells), _BRACKETED)).as_py():
        quoted = all(set("'\"") & set(cell) for cell in cells)
        parted = any("," in cell or " " in cell for cell in cells)
        return BRACKETS if told or quoted or parted or (Items.of(cells, BRACKETS).sizes != 1).any() else None
    alone = set(map(spelling, cells))
    for separator in _SEPARATORS:
        if lists := [cell for cell in cells if separator in cell and not (named and loose(cell) in named)]:
            items = Items.of(lists, separator)
            parts, spaced = items.labels.tally, separator == " "
            known = [part for part in parts if loose(part) in named or (not spaced and part in alone)]
            varied = np.ptp(items.sizes) > 0 and len(lists) > 2 * len(parts)
            long = items.sizes.mean() >= (8 if spaced else 4) and len(items.cells) > 3 * len(parts)
            if len(known) * 2 > len(parts) > 1 or varied or long or (told and not spaced):
                return separator
    return "," if told else None
