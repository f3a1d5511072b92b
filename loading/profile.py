"""What a column's first cells say about its role."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from cutline.loading import names
from cutline.loading.cells import is_missing, is_number, is_vector
from cutline.loading.labels import likeness, says_yes, spelling
from cutline.loading.table import Table

_DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?([ T].*)?|\d{4}-\d\d|\d\d?([-/.])\d\d?\2\d{4}( .*)?")


class Profile:
    def __init__(self, name: str, cells: Sequence[str]) -> None:
        self.name = name
        self._all_cells = cells

    @cached_property
    def cells(self) -> list[str]:
        return [cell for cell in self._all_cells if not is_missing(cell)]

    @cached_property
    def labels(self) -> set[str]:
        return {likeness(spelling(cell)) for cell in set(self.cells)}

    @cached_property
    def numbers(self) -> list[float]:
        """Roughly, and only if the column is mostly numbers: a stray word is reported when it is read."""
        cells = self.cells[:100]
        numbers = [_roughly(cell) for cell in cells if is_number(cell)]
        return numbers if len(numbers) * 2 >= len(cells) else []

    @cached_property
    def has_fractions(self) -> bool:
        return any(number % 1 > 0 for number in self.numbers)

    @property
    def within_0_and_1(self) -> bool:
        return bool(self.numbers) and min(self.numbers) >= 0 and max(self.numbers) <= 1

    @cached_property
    def holds_vectors(self) -> bool:
        cells = self.cells[:20]
        return sum(map(is_vector, cells)) * 2 > len(cells) and any("." in cell for cell in cells)

    @cached_property
    def holds_dates(self) -> bool:
        return bool(self.cells) and all(map(_DATE.fullmatch, self.cells))

    @property
    def is_yes_or_no(self) -> bool:
        return 0 < len(self.labels) <= 2 and all(says_yes(label) is not None for label in self.labels)

    @property
    def never_repeats(self) -> bool:
        return len(set(self.cells)) == len(self.cells) > 2

    @property
    def is_id(self) -> bool:
        return self.never_repeats and (names.has(self.name, names.ID) or not self.has_fractions)

    @property
    def could_be_labels(self) -> bool:
        measured = self.has_fractions and len(self.labels) * 2 > len(self.cells)
        return bool(self.cells) and not measured and not self.holds_vectors

    def overlap(self, other: "Profile") -> float:
        """The share of the smaller set of labels that the other column has too."""
        if self.is_yes_or_no and other.is_yes_or_no:
            return 1.0
        return len(self.labels & other.labels) / max(min(len(self.labels), len(other.labels)), 1)


def _roughly(cell: str) -> float:
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    digits = re.sub(r"[%' ]|\.(?=.*\.)", "", text.replace(",", "."))
    return float(digits) / (100 if text.endswith("%") else 1)


def profiles_of(table: Table) -> dict[str, Profile]:
    return {name: Profile(name, cells) for name, cells in table.head.items()}
