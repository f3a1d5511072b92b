"""Which columns hold scores, and which class each is named after."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cutline.loading import names
from cutline.loading.labels import ClassFinder
from cutline.loading.profile import Profile
from cutline.loading.roles import is_unnamed
from cutline.metrics.errors import listed, quoted

_PIECE = re.compile(r"[^\W\d_]+|\d+|.")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True)
class ScoreSet:
    """One model's score columns, with the class that each names, where they do."""

    columns: tuple[str, ...]
    classes: tuple[str, ...] | None = None
    topic: str = ""
    """What the names say beyond role and class: a model, or perhaps a feature."""
    unsure: str | None = None

    @property
    def rank(self) -> tuple[bool, bool, int]:
        return len(self.columns) > 1, not self.topic, names.score_rank(self.columns[0])


def _splits(name: str) -> Iterator[tuple[str, str, str]]:
    """Each way to see a name as a prefix, a class and a suffix."""
    edges = {match.start() for pattern in (_PIECE, _HUMP) for match in pattern.finditer(name)} | {len(name)}
    ordered = sorted(edges) if len(edges) < 40 else [0, len(name)]
    for at, start in enumerate(ordered):
        for end in ordered[at + 1 :]:
            yield name[:start], name[start:end], name[end:]


def families(
    columns: Sequence[str], finder: ClassFinder, *, chosen: bool = False
) -> dict[tuple[str, str], dict[str, str]]:
    """Columns whose names differ only by a class: {(prefix, suffix): {column: class}}, the fullest first."""
    found: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for name in columns:
        for prefix, middle, suffix in _splits(name):
            around = f"{prefix} {suffix}"
            bare = not names.words(around) or names.words(around) == ("class",)
            if (chosen or bare or names.is_output(around)) and (label := finder.get(middle)) is not None:
                found[prefix, suffix][name] = label
    whole = {around: one for around, one in found.items() if len(set(one.values())) == len(one)}
    return dict(sorted(whole.items(), key=lambda item: (-len(item[1]), -len("".join(item[0])))))


def _sum_to_one(columns: Sequence[Profile]) -> bool:
    if len(columns) < 2 or not all(one.within_0_and_1 for one in columns):
        return False
    sums = [sum(row) for row in zip(*(one.numbers for one in columns), strict=False)]
    return bool(np.median(np.abs(np.array(sums) - 1)) < 0.011)


def score_sets(free: Sequence[Profile], classes: Sequence[str], has_prediction: bool) -> list[ScoreSet]:
    """Every model's scores among these columns, the likeliest first."""
    numeric = {one.name: one for one in free if one.holds_vectors or one.numbers or _is_blank_score(one)}
    sets: list[ScoreSet] = []
    for (prefix, suffix), family in families(list(numeric), ClassFinder(classes)).items():
        if not family.keys() <= numeric.keys():
            continue
        around = prefix + " " + suffix
        siblings = [name for name in numeric if name.startswith(prefix) and name.endswith(suffix)]
        if not names.is_output(around):
            siblings = [name for name in siblings if name in family or numeric[name].within_0_and_1]
            if not any(numeric[name].has_fractions for name in family):
                continue
        whole = _sum_to_one([numeric[name] for name in siblings]) and not _sum_to_one(
            [numeric[n] for n in family]
        )
        covers = len(family) == len(classes) > 1
        if whole and not covers and len(siblings) == len(classes):
            found = ScoreSet(
                tuple(siblings), None, names.stem(around)
            )  # numbered from 1, say, for 0 to k - 1
        elif (whole and covers) or (
            covers and names.is_output(around) and _are_alike(siblings, family, numeric)
        ):
            absent = {name: name[len(prefix) : len(name) - len(suffix)] for name in siblings}
            found = ScoreSet(tuple(siblings), tuple((absent | family).values()), names.stem(around))
        elif len(family) > 1 or len(siblings) == 1 or not next(iter(family.values())).isdigit():
            found = ScoreSet(tuple(family), tuple(family.values()), names.stem(around))
        else:
            continue  # score_1 beside score_2 is a model's number, not the class 1
        sets.append(found)
        numeric = {name: one for name, one in numeric.items() if name not in found.columns}

    named = [
        one for one in numeric.values() if names.is_output(one.name) and not names.has(one.name, names.ID)
    ]
    by_word = defaultdict(list)
    for one in named:
        by_word[
            tuple(word for word in names.words(one.name) if word in names.SCORE | names.PREDICTION)
        ].append(one)
    for group in by_word.values():
        if _sum_to_one(group) or (
            len(group) == len(classes) > 2 and not any(one.holds_vectors for one in group)
        ):
            sets.append(ScoreSet(tuple(one.name for one in group)))
        else:
            sets += [ScoreSet((one.name,), None, names.stem(one.name)) for one in group]
    return sorted(sets, key=lambda one: one.rank, reverse=True) or _unnamed(
        list(numeric.values()), has_prediction
    )


def _is_blank_score(column: Profile) -> bool:
    """Words at the top of a column called "score" are a fault to report, not a reason to skip it."""
    return names.has(column.name, names.SCORE) and not names.stem(column.name)


def _are_alike(siblings: list[str], family: dict[str, str], numeric: dict[str, Profile]) -> bool:
    """Whether the siblings are scores of classes that never occur, and not, say, `prob_max`."""
    extra = [name for name in siblings if name not in family]
    return not _sum_to_one([numeric[name] for name in family]) and all(map(names.stem, extra))


def _unnamed(numeric: list[Profile], has_prediction: bool) -> list[ScoreSet]:
    """Where no name says "score": a lone column of probabilities is taken, and anything else is a doubt."""
    measures = [
        one
        for one in numeric
        if not names.has(one.name, names.NEVER_AN_OUTPUT | names.ID | names.FOLD)
        if one.holds_vectors or one.has_fractions or not (one.is_id or one.is_yes_or_no)
    ]
    if has_prediction:
        measures = [one for one in measures if is_unnamed(one) and (one.has_fractions or one.holds_vectors)]
    if _sum_to_one(measures):
        return [ScoreSet(tuple(one.name for one in measures))]
    unsure = f"No name marks a score. It could be {listed(one.name for one in measures)}."
    if len(measures) == 1:
        (only,) = measures
        if only.within_0_and_1 or only.holds_vectors or (is_unnamed(only) and only.has_fractions):
            return [ScoreSet((only.name,), None, only.name)]
        unsure = f"No name marks a score, and {quoted(only.name)} could as well be a feature."
    measures.sort(key=lambda one: not one.within_0_and_1)
    return [ScoreSet((one.name,), None, one.name, unsure) for one in measures]


def chosen_set(columns: Sequence[str], classes: Sequence[str]) -> ScoreSet:
    """The user's own score columns, matched to classes by name where all of them allow it."""
    for (prefix, suffix), family in families(columns, ClassFinder(classes), chosen=len(columns) > 1).items():
        fits = all(name.startswith(prefix) and name.endswith(suffix) for name in columns)
        if fits and len(family) == min(len(columns), len(classes)):
            named = {name: name[len(prefix) : len(name) - len(suffix)] for name in columns} | family
            return ScoreSet(tuple(columns), tuple(named.values()), names.stem(f"{prefix} {suffix}"))
    return ScoreSet(tuple(columns), None, names.stem(columns[0]) if len(columns) == 1 else "")
