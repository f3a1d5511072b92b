"""From the texts in the truth and prediction columns to one list of classes."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal, InvalidOperation
from functools import cached_property

import numpy as np

from cutline.loading import limits
from cutline.loading.cells import NO, PLAIN_NUMBER, YES, is_missing, tidy
from cutline.loading.choices import Doubt, Findings
from cutline.loading.names import loose
from cutline.metrics.arrays import Ints
from cutline.metrics.errors import InputError, counted, listed, quoted

Coded = tuple[Ints, list[str]]
_NUMBER = re.compile(PLAIN_NUMBER)
_CODE = re.compile(r"0\d|\d{1,3}[eE]\d{2}")
_NUMBERED = re.compile(r"\d+:(\D.*)")
_BOOLEANS = {"true": "1", "false": "0"}


def number_in(label: str) -> Decimal | None:
    """The value of a label that is a number, such as 1, 1.0, 1e0 or 1,0."""
    text = re.sub(r",(0{1,2})$", r".\1", unicodedata.normalize("NFKC", label))
    try:
        value = Decimal(text) if len(text) < 40 and _NUMBER.fullmatch(text) else None
    except InvalidOperation:
        return None
    return value if value is not None and abs(value.adjusted()) < 25 else None


def spelling(text: str) -> str:
    """One spelling for texts that are always the same class. Codes such as 007 keep theirs."""
    label = tidy(text)
    value = number_in(label)
    if value is not None and value == int(value) and not _CODE.match(label):
        return str(int(value))
    return label.capitalize() if label.lower() in _BOOLEANS else label


def likeness(label: str) -> str:
    """Equal for spellings that may be one class: 1.1 and 1.10, 1 and True, "Spam." and "spam"."""
    value = number_in(label.removeprefix("LABEL_"))  # what some tools call a class that has no name
    if value is not None:
        return format(value.normalize() + 0, "f")
    folded = unicodedata.normalize("NFKC", label).casefold()
    return _BOOLEANS.get(folded, folded.removesuffix(".") or folded)


def says_yes(label: str) -> bool | None:
    key = likeness(label)
    return True if key in YES else False if key in NO else None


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

    def require(self, text: str) -> str:
        label = self.get(text)
        if label is None and says_yes(text) is not None:
            label = next((one for one in self.classes if says_yes(one) == says_yes(text)), None)
        if label is None:
            raise InputError(f"There is no class {quoted(text)}. Pick one of {listed(self.classes)}.")
        return label


def _loose_name(text: str) -> str:
    """A column's name may have "_" for a class's space, but -1 is never 1."""
    return loose(text) if any(map(str.isalpha, text)) else ""


def require_few_classes(column: str, distinct: int) -> None:
    remedy = f"Column {quoted(column)} looks like an id, a text or a measurement; pick the column of classes."
    limits.require_within(distinct, limits.MAX_CLASSES, "classes", remedy)


def encode(
    columns: Sequence[tuple[str, Coded]], variants: str | None, named: Collection[str], findings: Findings
) -> tuple[list[str], list[Ints]]:
    """The classes, and each column as positions among them, with -1 where a label is missing.

    `named` holds what the score columns are named after, which makes even "NA" a class.
    """
    counts = []
    for name, (codes, texts) in columns:
        require_few_classes(name, len(texts) // 2)
        tally: Counter[str] = Counter()
        for text, cases in zip(texts, _occurrences(codes, len(texts)), strict=True):
            tally[spelling(text)] += cases
        counts.append(+tally)
        require_few_classes(name, len(counts[-1]))
    missing = _missing(counts, named)
    counts = [Counter({label: n for label, n in tally.items() if label not in missing}) for tally in counts]
    renamed = _without_numbering({label for tally in counts for label in tally})
    counts = [Counter({renamed[label]: n for label, n in tally.items()}) for tally in counts]
    merged = _merge_spellings(counts, variants, findings)
    merged |= _merge_yes_and_no([{merged[label] for label in tally} for tally in counts], merged, findings)
    classes = in_order(set(merged.values()))
    require_few_classes(columns[-1][0], len(classes))
    position = {label: code for code, label in enumerate(classes)}
    encoded = []
    for _, (codes, texts) in columns:
        labels = (merged.get(renamed.get(spelling(text), ""), "") for text in texts)
        lookup = np.array([position.get(label, -1) for label in labels], np.int16)
        encoded.append(codes if np.array_equal(lookup, np.arange(len(lookup))) else lookup[codes])
    return classes, encoded


def _occurrences(codes: Ints, size: int) -> list[int]:
    if size == 2:  # the common case, without bincount's copy
        return [len(codes) - (ones := int(np.count_nonzero(codes))), ones]
    occurrences: list[int] = np.bincount(codes, minlength=size).tolist()
    return occurrences


def _missing(counts: list[Counter[str]], named: Collection[str]) -> set[str]:
    """ "NA" is a class where the model gives it too, and never among numbers or yes and no."""
    labels = {label for tally in counts for label in tally}
    suspects = {label for label in labels if is_missing(label)}
    others = labels - suspects
    if others == {"+"}:
        return suspects - {"-"}
    if all(number_in(label) is not None or label.lower() in (*_BOOLEANS, "yes", "no") for label in others):
        return suspects if others or len(counts) < 2 else {""}
    predicted = {label for label in suspects if len(counts) > 1 and all(label in tally for tally in counts)}
    return suspects - predicted - {label for label in suspects if loose(label) in named} | {""}


def _without_numbering(labels: set[str]) -> dict[str, str]:
    """Some tools write "2:name" for each class."""
    bare = {label: match[1] for label in labels if (match := _NUMBERED.fullmatch(label))}
    return bare if len(set(bare.values())) == len(labels) else {label: label for label in labels}


def _merge_spellings(counts: list[Counter[str]], variants: str | None, findings: Findings) -> dict[str, str]:
    """Spellings are one class unless a column uses several, as the file's own distinct classes."""
    total = sum(counts, Counter())
    alike = defaultdict(list)
    for label in total:
        alike[likeness(label)].append(label)
    merged = {label: label for label in total}
    clashes = [labels for labels in alike.values() if len(labels) > 1]
    mixed = [labels for labels in clashes if any(sum(one in tally for one in labels) > 1 for tally in counts)]
    case_matters = False
    for labels in mixed:
        usual = max(labels, key=total.__getitem__)
        for label in labels:
            if label == usual:
                continue
            word_and_digit = (number_in(label) is None) != (number_in(usual) is None)
            everywhere = len(counts) > 1 and all(label in tally for tally in counts)
            rare = total[label] <= (total[usual] / 50 if everywhere else max(2, total[usual] / 10))
            stray = rare and total[label] < total[usual] and number_in(label) is None and len(label) > 1
            if word_and_digit or (variants == "merge" and number_in(label) is None):
                merged[label] = usual
                findings.notices.append(f"Counted {quoted(label)} as {quoted(usual)}.")
            elif stray and variants is None:
                seen = (
                    f"{quoted(label)} occurs {counted(total[label], 'time')} beside {total[usual]:,} of "
                    f"{quoted(usual)}"
                )
                findings.doubts.append(Doubt(f"{seen}. Are they one class?", "variants", "merge|keep"))
            else:
                case_matters = case_matters or number_in(label) is None
    for labels in clashes:
        in_words = all(number_in(label) is None for label in labels)
        if labels not in mixed and not (in_words and (case_matters or variants == "keep")):
            merged |= dict.fromkeys(labels, labels[0])  # the truth's spelling
            if in_words:
                findings.notices.append(f"Counted {listed(labels[1:])} as {quoted(labels[0])}.")
    return merged


def _merge_yes_and_no(columns: list[set[str]], merged: dict[str, str], findings: Findings) -> dict[str, str]:
    """Truth as yes and no, with predictions as 1 and 0."""
    answers = [{says_yes(label): label for label in labels} for labels in columns]
    plain = all(
        None not in side and len(side) == len(own) for side, own in zip(answers, columns, strict=True)
    )
    if len(columns) != 2 or not plain:
        return {}
    truth, said = answers
    same = {label: truth[answer] for answer, label in said.items() if truth.get(answer, label) != label}
    findings.notices += [f"Counted the prediction {quoted(a)} as {quoted(b)}." for a, b in same.items()]
    return {label: same[target] for label, target in merged.items() if target in same}
