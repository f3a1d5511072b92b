"""What an answer means, and a batch as it comes back from a spreadsheet."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from cutline.loading.labelling.stand_in import UNNAMED
from cutline.loading.labelling.unlabelled import Unlabelled
from cutline.loading.lexicon.cells import is_blank, is_missing, tidy
from cutline.loading.lexicon.coded import texts_in
from cutline.loading.lexicon.labels import likeness, number_in, says_yes, spelling
from cutline.loading.lexicon.words import loose
from cutline.loading.options import Options
from cutline.loading.tables.formats import open_table
from cutline.loading.tables.source import Source
from cutline.loading.tables.table import Table
from cutline.metrics.errors import InputError, quoted
from cutline.metrics.labelling.outcomes import HIT, MISS, SKIPPED

KEY, QUESTION, ANSWER = "cutline_case", "cutline_question", "cutline_answer"
_KEY = re.compile(r"row-(\d{1,12})-[0-9a-f]{6}")
_HEADINGS = 1 << 16
_SKIPS = frozenset({"skip", "skipped", "?", "unsure", "not sure", "unknown", "n/a", "na", "-"})
_VERDICTS = {"right": HIT, "correct": HIT, "wrong": MISS, "incorrect": MISS}


def key_of(cases: Unlabelled, seed: int, row: int) -> str:
    """A row's name in a batch. No spreadsheet takes it for a number or a date, and no other pool has it."""
    check = hashlib.sha256(f"{cases.fingerprint} {seed} {row}".encode()).hexdigest()[:6]
    return f"row-{row + 1}-{check}"


class Meaning:
    """Turns what was written about a row into its outcome."""

    def __init__(self, cases: Unlabelled) -> None:
        self._cases = cases
        # Only case and the form of a number are overlooked: "C++" must never pass for "C".
        self._known = {likeness(label): label for label in cases.classes} | {
            one: one for one in cases.classes
        }
        sides = {says_yes(label): label for label in cases.classes}
        self._by_side = sides if len(cases.classes) <= 2 and None not in sides else {}

    def _class(self, text: str) -> str | None:
        label = spelling(text)
        return self._known.get(label) or self._known.get(likeness(label))

    def of_class(self, row: int, text: str) -> int | None:
        """For a true class. None where it cannot be told from the positive class."""
        cases, label = self._cases, self._class(text) or self._by_side.get(says_yes(spelling(text)))
        if label is None and is_missing(text):
            return SKIPPED
        if cases.mode == "automate":
            return HIT if label is not None and label == cases.prediction(row) else MISS
        true_for_a_word = likeness(spelling(text)) == "1" and number_in(cases.positive or "") is None
        if label is None and (cases.positive == UNNAMED or true_for_a_word):
            return None
        return HIT if label == cases.positive else MISS

    def of_truths(self, texts: Mapping[int, str]) -> dict[int, int | None]:
        """By row: for true classes, or where the model gives values, for true values."""
        if not self._cases.is_classless:
            return {row: self.of_class(row, text) for row, text in texts.items()}
        (title,) = self._cases.stored_columns["prediction"]
        said = self._cases.cells(np.array(list(texts)))[title]
        return {
            row: SKIPPED if not text else HIT if tidy(text) == tidy(value) else MISS
            for (row, text), value in zip(texts.items(), said, strict=True)
        }

    def of_answer(self, row: int, text: str) -> int | None:
        """For what a person wrote under the question. None where that is unclear."""
        word, yes = tidy(text).casefold().rstrip(".!"), says_yes(spelling(text))
        if self._class(text) is not None:
            # "Is it 'no'?" cannot be answered with "no".
            asked_of_no = self._cases.mode == "flag" and says_yes(self._cases.positive or "") is False
            return None if asked_of_no and number_in(word) is None else self.of_class(row, text)
        if word in _SKIPS:
            return SKIPPED
        if self._cases.mode == "flag":
            return None if yes is None else HIT if yes else MISS
        if word in _VERDICTS:
            return _VERDICTS[word]
        if yes is None:
            return MISS
        return None if self._by_side else HIT if yes and not self._is_number_among_numbers(word) else MISS

    def _is_number_among_numbers(self, word: str) -> bool:
        return number_in(word) is not None and any(number_in(one) is not None for one in self._cases.classes)


@dataclass
class Filled:
    """A batch that has come back."""

    outcomes: dict[int, int] = field(default_factory=dict)
    texts: dict[int, str] = field(default_factory=dict)
    blank: int = 0
    notices: list[str] = field(default_factory=list)


def open_batch(source: Source) -> Table:
    """The heading shows the separator, which long texts full of commas and line ends could hide."""
    start = source.read(0, _HEADINGS).replace(b"\0", b"").replace(b'"', b"").lower()
    found = re.search(rb"%s *([,;\t|])|([,;\t|]) *%s" % (KEY.encode(), KEY.encode()), start)
    return open_table(source, Options(separator=(found[1] or found[2]).decode() if found else None))


def is_batch(table: Table) -> bool:
    return _column(table, KEY) is not None


def _column(table: Table, name: str) -> str | None:
    return next((title for title in table.columns if loose(title) == loose(name)), None)


def read_batch(table: Table, cases: Unlabelled, seed: int) -> Filled:
    """In any order of rows and columns. Nothing is taken from a batch with a fault."""
    keys, answers = _keys_and_answers(table)
    meaning, filled = Meaning(cases), Filled()
    filled.notices += table.notices
    opposite = _opposite(meaning, cases, answers)
    if opposite is not None:
        filled.notices.append(f"Took {quoted(opposite)} to mean no.")
    for at, (key, text) in enumerate(zip(keys, answers, strict=True)):
        found = _KEY.fullmatch(key := key.strip().lower())
        if not key and not text.strip():
            continue
        if found is None:
            raise _fault(table, at, f"{quoted(key)} is not a case’s name. Put back what {quoted(KEY)} held.")
        if key != key_of(cases, seed, row := int(found[1]) - 1):
            raise _fault(
                table,
                at,
                f"{quoted(key)} is not a case of {quoted(cases.table.name)} as it is now. "
                "Give the file of scores that this batch was made from.",
            )
        if is_blank(text) and text.strip() != "?":
            filled.blank += 1
            continue
        outcome = MISS if likeness(spelling(text)) == opposite else meaning.of_answer(row, text)
        if outcome is None:
            choices = "yes, no or skip" if cases.mode == "flag" else "right, wrong or skip"
            raise _fault(table, at, f"{quoted(text)} is not a clear answer. Write {choices}.")
        if filled.outcomes.setdefault(row, outcome) != outcome:
            raise _fault(table, at, f"{quoted(key)} has two different answers. Keep one.")
        filled.texts[row] = tidy(text)
    return filled


def _fault(table: Table, at: int, cause: str) -> InputError:
    return InputError(f"{quoted(table.name)}, {table.place(at)}: {cause} No answer was taken from it.")


def _keys_and_answers(table: Table) -> tuple[list[str], list[str]]:
    key, answer = _column(table, KEY), _column(table, ANSWER)
    if key is None or answer is None:
        raise InputError(
            f"{quoted(table.name)} has no column {quoted(ANSWER if key else KEY)}. "
            "Give a batch that Cutline wrote, with its headings as they were."
        )
    found = table.found([key, answer], np.arange(table.size))
    return texts_in(found[key]), texts_in(found[answer])


def _opposite(meaning: Meaning, cases: Unlabelled, answers: Iterable[str]) -> str | None:
    """Such as "ham", in a batch whose only other answer is "spam". One slip of the keys is no class."""
    if cases.mode != "flag" or cases.positive == UNNAMED:
        return None
    written = [likeness(spelling(text)) for text in answers if not is_blank(text)]
    others = [text for text in written if meaning.of_answer(0, text) in (None, MISS)]
    named = likeness(cases.positive or "") in written
    is_one_word = len(others) > 1 and len(set(others)) == 1 and meaning.of_answer(0, others[0]) is None
    return others[0] if named and is_one_word else None
