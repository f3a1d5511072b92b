"""Which columns belong together as one model's scores, and which class each is named after."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cutline.loading.lexicon.labels import ClassFinder
from cutline.loading.lexicon.names import CLASS, SCORE, TRUTH, name_of
from cutline.loading.roles.evidence import move_together, side_by_side, sum_to_one
from cutline.loading.roles.profile import Column

_PIECE = re.compile(r"[^\W\d_]+|\d+|.")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[\u3040-\u9fff])")


@dataclass(frozen=True)
class ScoreSet:
    """One model's score columns, with the class that each names, where they do."""

    columns: tuple[Column, ...]
    classes: tuple[str, ...] | None = None
    topic: str = ""
    """What the names say beyond role and class: a model, or perhaps a feature."""

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(one.title for one in self.columns)

    @property
    def is_for_each_class(self) -> bool:
        return len(self.columns) > 1 or any(one.holds_vectors for one in self.columns)


def _splits(name: str) -> Iterator[tuple[str, str, str]]:
    """Each way to see a name as a prefix, a class and a suffix."""
    edges = {match.start() for pattern in (_PIECE, _HUMP) for match in pattern.finditer(name)} | {len(name)}
    ordered = sorted(edges) if len(edges) < 40 else [0, len(name)]
    for at, start in enumerate(ordered):
        for end in ordered[at + 1 :]:
            yield name[:start], name[start:end], name[end:]


def families(titles: Sequence[str], classes: Sequence[str]) -> dict[tuple[str, str], dict[str, str]]:
    """Columns whose names differ only by a class: {(prefix, suffix): {column: class}}, the fullest first."""
    finder = ClassFinder(classes)
    found: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for title in titles:
        for prefix, middle, suffix in _splits(title):
            if (label := finder.get(middle)) is not None:
                found[prefix, suffix][title] = label
    whole = {around: one for around, one in found.items() if len(set(one.values())) == len(one)}
    return dict(sorted(whole.items(), key=lambda item: (-len(item[1]), -len("".join(item[0])))))


def with_siblings(around: tuple[str, str], family: dict[str, str], titles: Sequence[str]) -> dict[str, str]:
    """Also the columns that are named alike, after classes that no row has."""
    prefix, suffix = around
    alike = (title for title in titles if title.startswith(prefix) and title.endswith(suffix))
    return {title: title[len(prefix) : len(title) - len(suffix)] for title in alike} | family


def _runners_up(numeric: Sequence[Column]) -> list[Column]:
    """Of scores such as top1, top2 and top3, which fall from each to the next: all but the first."""
    numbered = defaultdict(list)
    for one in numeric:
        if len(digits := re.findall(r"\d+", one.title)) == 1 and one.is_numeric and one.has_fractions:
            numbered[re.sub(r"\d+", "", one.title)].append((int(digits[0]), one))
    later = []
    for group in numbered.values():
        columns = [one for _, one in sorted(group, key=lambda pair: pair[0])]
        ranked = name_of(columns[0].title).words.count("top") or min(group, key=lambda pair: pair[0])[0] == 1
        if (
            len(columns) > 1
            and ranked
            and len(rows := side_by_side(columns)) > 7
            and (np.diff(rows) <= 0).all()
        ):
            later += columns[1:]
    return later


def score_sets(free: Sequence[Column], classes: Sequence[str], *, has_guesses: bool) -> list[ScoreSet]:
    """Every numeric column that could be a score, alone or with those of the other classes."""
    numeric = {
        one.title: one
        for one in free
        if one.holds_vectors
        or one.is_numeric
        or (one.name.has(*SCORE) and (one.is_in_words or not one.name.stem))
    }
    if has_guesses:
        later = _runners_up(list(numeric.values()))
        numeric = {title: one for title, one in numeric.items() if one not in later}
        ranked = {re.sub(r"\d+", "", one.title) for one in later}
    else:
        ranked = set()
    sets = [ScoreSet((numeric.pop(title),)) for title in list(numeric) if re.sub(r"\d+", "", title) in ranked]
    for around, family in families(
        [title for title, one in numeric.items() if not one.holds_vectors], classes
    ).items():
        if family.keys() <= numeric.keys() and (found := _family_set(around, family, numeric, len(classes))):
            sets.append(found)
            numeric = {title: one for title, one in numeric.items() if one not in found.columns}
    alike = defaultdict(list)
    for one in numeric.values():
        # The score of the true class is worked out from the truth.
        if not one.name.has("derived", "weight", "fold", "id", "count", "correct", *TRUTH):
            alike[one.name.kinds & {*SCORE, "prediction", "output"}].append(one)
    for kinds, group in alike.items():
        parts = [one for one in group if kinds or (one.within_0_and_1 and one.has_fractions)]
        one_each = (
            kinds
            and len(parts) == len(classes) > 2
            and all(one.is_numeric for one in parts)
            and not move_together(parts)
        )
        if one_each or sum_to_one(parts):
            sets.append(ScoreSet(tuple(parts)))
        else:
            sets += [ScoreSet((one,), None, one.name.stem) for one in group]
    return sets


def _family_set(
    around: tuple[str, str], family: dict[str, str], numeric: dict[str, Column], classes: int
) -> ScoreSet | None:
    name, members = name_of(" ".join(around)), [numeric[title] for title in family]
    everyone = with_siblings(around, family, list(numeric))
    siblings = [
        numeric[title]
        for title in everyone
        if name.is_output or title in family or numeric[title].within_0_and_1
    ]
    bare = not name.words or name.is_only(*CLASS)
    if name.has("derived", "weight", "correct", *TRUTH) or not (
        name.is_output or any(one.has_fractions for one in members)
    ):
        return None
    if not (
        name.is_output or bare or sum_to_one(members) or (name.has("model", "algorithm") and len(members) > 1)
    ):
        return None
    numbered = all(label.isdigit() for label in family.values())
    if not sum_to_one(members) and len(siblings) > len(members):
        if sum_to_one(siblings) and len(siblings) == classes > len(members):  # as from 1 for 0 to k - 1
            return ScoreSet(tuple(siblings), None, name.stem)
        absent = all(one.name.stem for one in siblings) and name.is_output and len(members) == classes > 1
        if sum_to_one(siblings) or (absent and not move_together(siblings)):
            return ScoreSet(tuple(siblings), tuple(everyone[one.title] for one in siblings), name.stem)
    if (
        numbered
        and len(siblings) > 1
        and not sum_to_one(members)
        and (len(members) == 1 or move_together(members) or name.has("model"))
    ):
        return None  # score_0 and score_1 are two models
    return ScoreSet(tuple(members), tuple(family.values()), name.stem)


def chosen_set(columns: Sequence[Column], classes: Sequence[str]) -> ScoreSet:
    """The user's own score columns, matched to classes by name where all of them allow it."""
    titles = [one.title for one in columns]
    for around, family in families(titles, classes).items():
        named, name = with_siblings(around, family, titles), name_of(" ".join(around))
        of_a_model = len(titles) == 1 and (
            (name.has("model", "algorithm") and family[titles[0]].isdigit())
            or not (name.is_output or not name.words)
        )
        if len(named) == len(titles) and len(family) == min(len(titles), len(classes)) and not of_a_model:
            return ScoreSet(tuple(columns), tuple(named[title] for title in titles), name.stem)
    return ScoreSet(tuple(columns), None, columns[0].name.stem if len(columns) == 1 else "")
