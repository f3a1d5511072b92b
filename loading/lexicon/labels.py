"""When two texts are one class, and how classes are ordered and found."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal, InvalidOperation
from functools import cached_property, lru_cache

from cutline.loading.lexicon.cells import PLAIN_NUMBER, tidy
from cutline.loading.lexicon.words import listed_under, loose
from cutline.metrics.errors import InputError, listed, quoted

_YES, _NO = listed_under("cells", "yes"), listed_under("cells", "no")
_NUMBER = re.compile(PLAIN_NUMBER)
_CODE = re.compile(r"0\d|\d{1,3}[eE]\d{2}")
_WRAPPED = re.compile(r"(?:tensor|array|np\.\w+)\(\[?([-\d.]+)\]?(?:, ?\w+=.*)?\)|b'([^']*)'")
_BOOLEANS = {"true": "1", "false": "0"}
_PAIRS = (("0", "1"), ("False", "True"), ("no", "yes"), ("No", "Yes"), ("N", "Y"), ("-1", "1"))


def number_in(label: str) -> Decimal | None:
    """The value of a label that is a number, such as 1, 1.0, 1e0 or 1,0."""
    text = re.sub(r",(0{1,2})$", r".\1", unicodedata.normalize("NFKC", label))
    try:
        value = Decimal(text) if len(text) < 40 and _NUMBER.fullmatch(text) else None
    except InvalidOperation:
        return None
    return value if value is not None and abs(value.adjusted()) < 25 else None


@lru_cache(maxsize=1 << 14)
def spelling(text: str) -> str:
    """One spelling for texts that are always the same class. Codes such as 007 keep theirs."""
    label = tidy(text)
    if wrapped := _WRAPPED.fullmatch(label):  # as Python prints a tensor or bytes
        label = wrapped[1] or wrapped[2]
    value = number_in(label)
    if value is not None and value == int(value) and not _CODE.match(label):
        return str(int(value))
    return label.capitalize() if label.lower() in _BOOLEANS else label


@lru_cache(maxsize=1 << 14)
def likeness(label: str) -> str:
    """Equal for spellings that may be one class: 1.1 and 1.10, 1 and True, "Spam." and "spam"."""
    value = number_in(re.sub("^(LABEL|__label_)_", "", label))  # what tools call a class with no name
    if value is not None:
        return format(value.normalize() + 0, "f")
    folded = unicodedata.normalize("NFKC", label).casefold()
    return _BOOLEANS.get(folded, folded.removesuffix(".") or folded)


def unnumbered(label: str) -> str:
    """Weka writes "2:name" for a class."""
    return spelling(found[1]) if (found := re.fullmatch(r"\d+:(\D.*|\d)", label)) else label


def says_yes(label: str) -> bool | None:
    key = likeness(label)
    return True if key in _YES else False if key in _NO else None


def natural_positive(classes: Sequence[str]) -> str | None:
    """Of two classes, the one called 1, true or yes, or the one whose opposite is "not" it or "none"."""
    for label, other in (classes, classes[::-1]) if len(classes) == 2 else ():
        denied = loose(other) in {no + loose(label) for no in ("no", "not", "non")}
        # In the labels 1 and 2, nothing says that 1 is the event.
        counted = number_in(label) is not None and number_in(other) is not None and says_yes(other) is None
        if denied or (says_yes(label) and not says_yes(other) and not counted):
            return label
        if likeness(other) in ("0", "no", "false", "negative", "none") and says_yes(label) is not False:
            return label
    return None


def partner(label: str) -> str | None:
    """The other of 0 and 1, or of no and yes."""
    return next((pair[1 - pair.index(label)] for pair in _PAIRS if label in pair), None)


def in_order(labels: Iterable[str]) -> list[str]:
    """Numbers by value, then texts as scikit-learn sorts them."""
    values = {label: number_in(label) for label in labels}
    return sorted(values, key=lambda label: (values[label] is None, values[label] or 0, label))


class ClassFinder:
    """Finds the class that an option or a column's name refers to."""

    def __init__(self, classes: Sequence[str]) -> None:
        self.classes = classes

    @cached_property
    def _indexes(self) -> list[tuple[Callable[[str], object], dict[object, str | None]]]:
        indexes = []
        keys: tuple[Callable[[str], object], ...] = (spelling, lambda text: likeness(tidy(text)), _loose_name)
        for key in keys:
            index: dict[object, str | None] = {}
            for label in self.classes:
                index[key(label)] = None if key(label) in index else label
            indexes.append((key, index))
        return indexes

    def get(self, text: str) -> str | None:
        found = (index.get(key(text)) for key, index in self._indexes if key(text))
        return next((label for label in found if label is not None), None)

    def meant_by(self, text: str) -> str | None:
        """As `get`, and 1 for "yes" as well."""
        label, answer = self.get(text), says_yes(spelling(text))
        alike = [] if label or answer is None else [one for one in self.classes if says_yes(one) == answer]
        return alike[0] if len(alike) == 1 else label

    def require(self, text: str) -> str:
        if (label := self.meant_by(text)) is None:
            raise InputError(f"There is no class {quoted(text)}. Pick one of {listed(self.classes)}.")
        return label


def _loose_name(text: str) -> str:
    """A column's name may have "_" for a class's space, but -1 is never 1."""
    return loose(text) if any(map(str.isalpha, text)) else ""
