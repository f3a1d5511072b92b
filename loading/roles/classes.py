"""From the texts in the truth and the prediction, and how often each occurs, to one list of classes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from cutline.loading import limits
from cutline.loading.lexicon.cells import NOTHING, is_blank, is_missing, is_total
from cutline.loading.lexicon.labels import (
    ClassFinder,
    in_order,
    likeness,
    natural_positive,
    number_in,
    partner,
    says_yes,
    spelling,
    unnumbered,
)
from cutline.loading.lexicon.lists import Items
from cutline.loading.lexicon.words import loose
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import Options
from cutline.metrics.errors import InputError, counted, listed, quoted

Tally = Counter[str]
Spelt = dict[str, dict[str, str]]
"""For each column, the label of each text, or "" if it has none."""


@dataclass(frozen=True)
class Classes:
    labels: tuple[str, ...]
    of_text: Mapping[str, Mapping[str, str]]
    """For the truth's column and the prediction's: the class of each text that has one."""
    sizes: Mapping[str, int]
    """How many rows of the truth each class has."""


def require_few_classes(column: str, distinct: int) -> None:
    remedy = f"Column {quoted(column)} looks like an id, a text or a measurement; pick the column of classes."
    limits.require_within(distinct, limits.MAX_CLASSES, "classes", remedy)


def find_classes(
    tallies: Mapping[str, Tally],
    options: Options,
    named: Collection[str],
    known: Sequence[str],
    separator: str | None,
    notes: Notes,
) -> Classes:
    """The truth's tally comes first. `named` by score columns, or `known` to a decision, is a class for sure.

    With a `separator`, each cell is a list whose first item counts.
    """
    spelt: Spelt = {}
    for column, tally in tallies.items():
        require_few_classes(column, 0 if separator else len(tally) // 2)
        texts = Items.of(list(tally), separator).firsts() if separator else tally
        labels = ["" if is_blank(text) else spelling(text) for text in texts]
        spelt[column] = dict(zip(tally, labels, strict=True))
    if all(unnumbered(label) != label for label in _labels(spelt)):
        spelt = _renamed(spelt, {label: unnumbered(label) for label in _labels(spelt)})
    spelt = _with_gaps_settled(spelt, tallies, options, {*named, *map(loose, known)} - {""}, notes)
    spelt = _renamed(spelt, _merged_spellings(_counts(spelt, tallies), options.variants, notes))
    spelt = _renamed(spelt, _merged_answers(_counts(spelt, tallies), notes))
    if known:
        finder = ClassFinder(known)
        spelt = _renamed(spelt, {label: finder.meant_by(label) or label for label in _labels(spelt)})
    counts, labels = _counts(spelt, tallies), in_order({*known, *_labels(spelt)})
    require_few_classes(list(tallies)[-1], len(labels))
    _require_shared_classes(counts, labels)
    of_text = {column: {text: label for text, label in own.items() if label} for column, own in spelt.items()}
    return Classes(tuple(labels), of_text, next(iter(counts.values())))


def _labels(spelt: Spelt) -> set[str]:
    return {label for own in spelt.values() for label in own.values()} - {""}


def _renamed(spelt: Spelt, names: Mapping[str, str]) -> Spelt:
    return {
        column: {text: names.get(label, label) for text, label in own.items()}
        for column, own in spelt.items()
    }


def _counts(spelt: Spelt, tallies: Mapping[str, Tally]) -> dict[str, Tally]:
    counts: dict[str, Tally] = {column: Counter() for column in tallies}
    for column, tally in tallies.items():
        for text, rows in tally.items():
            if label := spelt[column][text]:
                counts[column][label] += rows
    return counts


def _with_gaps_settled(
    spelt: Spelt, tallies: Mapping[str, Tally], options: Options, sure: Collection[str], notes: Notes
) -> Spelt:
    """Empty cells, and words such as "none": each becomes a class or stays out, and some are a question."""
    counts = list(_counts(spelt, tallies).values())
    true, words = counts[0], set(filter(is_missing, _labels(spelt)))
    totals = {
        label
        for label in filter(is_total, _labels(spelt))
        if true[label] * 20 < true.total() and sum(label in tally for tally in counts) == 1
    }
    others = _labels(spelt) - words - totals
    in_words = any(number_in(label) is None and says_yes(label) is None for label in others)

    def is_class(word: str) -> bool:
        if loose(word) in sure or options.blank_truth == "unlabelled":
            return loose(word) in sure
        if (in_words or not others) and len(counts) > 1 and all(word in tally for tally in counts):
            return True
        is_one_of_two = len(others) == 1 and (in_words or others == {"+"})
        is_plain_word = in_words and word.isalpha() and word != "None"  # Python writes None for a gap
        return word in true and word.lower() in NOTHING and (is_one_of_two or is_plain_word)

    classes = set(filter(is_class, words))
    real = in_order((others | classes) & true.keys())
    settled = _renamed(spelt, dict.fromkeys((words - classes) | totals, ""))
    for at, (column, own) in enumerate(settled.items()):
        gaps = tuple(text for text, label in own.items() if not label and spelt[column][text] not in totals)
        seen, option = set(own.values()) - {""}, "blank_prediction" if at else "blank_truth"
        answer, rows = getattr(options, option), sum(tallies[column][text] for text in gaps)
        wordy = [spelt[column][text] for text in gaps if spelt[column][text]]
        if gaps and answer is None:
            shown = f"{counted(rows, 'cell that is', 'cells that are')} {listed(wordy, 2) or 'empty'}"
            other = "unanswered" if at else "unlabelled"
            if len(seen) == 1 and (rows > 1 or not at) and natural_positive([*seen, "none"]):
                text = f"holds only {listed(seen)}, and {shown}. Are those negative, or {other}?"
                answers = "negative", other
            elif not at and in_words and "None" in wordy:
                text = f'holds {shown}. Is "None" a class of negative cases, or are they unlabelled?'
                answers = other, "negative"
            else:
                continue
            notes.ask(Doubt(f"{quoted(column)} {text}", option, answers, (column,), gaps))
            answer = answers[0]
        if gaps and answer == "negative":
            known = in_order(_labels(settled)) if at or len(real) < 2 else real
            own |= dict.fromkeys(gaps, _negative(known, seen, wordy))
    return settled


def _negative(classes: Sequence[str], seen: Collection[str], words: Sequence[str]) -> str:
    """The class of the cells that are negative by being empty."""
    positive = next(iter(seen)) if len(seen) == 1 else natural_positive(classes)
    if positive is not None and len(classes) == 2:
        return classes[1 - classes.index(positive)]
    if positive is not None and (other := partner(positive)):
        return other
    return words[0] if words else f"not {positive}" if positive else "none"


def _merged_spellings(counts: Mapping[str, Tally], variants: str | None, notes: Notes) -> dict[str, str]:
    """Spellings are one class unless a column uses several, as the file's own distinct classes."""
    tallies, total = list(counts.values()), sum(counts.values(), Counter())
    alike = defaultdict(list)
    for label in total:
        alike[likeness(label)].append(label)
    merged, strays = {}, {}
    clashes = [labels for labels in alike.values() if len(labels) > 1]
    mixed = [
        labels for labels in clashes if any(sum(one in tally for one in labels) > 1 for tally in tallies)
    ]
    case_matters = False
    for labels in mixed:
        usual = max(labels, key=total.__getitem__)
        for label in (label for label in labels if label != usual):
            is_word = number_in(label) is None
            everywhere = len(tallies) > 1 and all(label in tally for tally in tallies)
            rare = total[label] <= (total[usual] / 50 if everywhere else max(2, total[usual] / 10))
            # A language model answers "Spam" or "spam." where the truth has only "spam".
            model_only = is_word and label not in tallies[0] and sum(one in tallies[0] for one in labels) == 1
            if (
                is_word != (number_in(usual) is None)
                or (is_word and variants == "merge")
                or (model_only and variants is None)
            ):
                merged[label] = usual
                notes.tell(f"Counted {quoted(label)} as {quoted(usual)}.")
            elif is_word and variants is None and rare and total[label] < total[usual] and len(label) > 1:
                merged[label] = strays[label] = usual
            else:
                case_matters = case_matters or is_word
    if strays:
        label, usual = next(iter(strays.items()))
        column = next(column for column, tally in counts.items() if label in tally)
        seen = f"{counted(total[label], 'time')} beside {total[usual]:,} of {quoted(usual)}"
        more = f", and {counted(len(strays) - 1, 'other spelling')} likewise" * (len(strays) > 1)
        text = f"{quoted(label)} occurs {seen}{more}. Are they one class?"
        notes.ask(Doubt(text, "variants", ("merge", "keep"), (column,), tuple(strays)))
    for labels in (labels for labels in clashes if labels not in mixed):
        in_words = all(number_in(label) is None for label in labels)
        if not (in_words and (case_matters or variants == "keep")):
            merged |= dict.fromkeys(labels, labels[0])  # the truth's spelling
            if in_words:
                notes.tell(f"Counted {listed(labels[1:])} as {quoted(labels[0])}.")
    return merged


def _merged_answers(counts: Mapping[str, Tally], notes: Notes) -> dict[str, str]:
    """Truth as yes and no, with predictions as 1 and 0."""
    answers = [{says_yes(label): label for label in tally} for tally in counts.values()]
    plain = all(
        None not in side and len(side) == len(own) for side, own in zip(answers, counts.values(), strict=True)
    )
    if len(answers) != 2 or not plain:
        return {}
    truth, said = answers
    same = {label: truth[answer] for answer, label in said.items() if truth.get(answer, label) != label}
    for label, meant in same.items():
        notes.tell(f"Counted the prediction {quoted(label)} as {quoted(meant)}.")
    return same


def _require_shared_classes(counts: Mapping[str, Tally], labels: Sequence[str]) -> None:
    """Wholly different labels mean a wrong column or another coding, not a model that is always wrong."""
    if len(counts) < 2 or not all(counts.values()):
        return
    (truth, true), (prediction, said) = counts.items()
    if true.keys().isdisjoint(said) and not (
        len(labels) <= 2 and (natural_positive(labels) or true.total() < 5)
    ):
        raise InputError(
            f"The truth {quoted(truth)} ({listed(in_order(true), 3)}) and the prediction "
            f"{quoted(prediction)} ({listed(in_order(said), 3)}) have no class in common. "
            "Pick other columns, or code both alike."
        )
