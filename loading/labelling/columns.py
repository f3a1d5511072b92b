"""Which columns hold the model's output, where there is no truth to try them against."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from cutline.loading.lexicon.cells import is_missing
from cutline.loading.lexicon.names import CLASS, SCORE, name_of
from cutline.loading.notes import Doubt, UnsureError
from cutline.loading.options import Options
from cutline.loading.roles.evidence import agreement, ranking, sum_to_one
from cutline.loading.roles.find import with_real_names
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.roles.score_sets import score_sets
from cutline.loading.roles.truth import STRONG, WEAK, named_predictions, truth_hint
from cutline.metrics.errors import listed, quoted

_FEW, _TELLING_ROWS = 12, 100


def with_outputs(profile: Profile, options: Options) -> Options:
    """Settles `prediction` and `scores`, or asks."""
    options = with_real_names(options, list(profile.columns))
    if options.prediction is None:
        options = replace(options, prediction=_prediction(profile.besides(options.columns)))
    if not options.scores:
        options = replace(options, scores=_scores(profile, options))
    return options


def has_scores(profile: Profile) -> bool:
    return any(_is_named_score(one) or _is_a_share(one) for one in profile.columns.values())


def _is_named_score(column: Column) -> bool:
    measured = column.is_numeric or column.is_in_words or column.holds_vectors
    return measured and column.name.is_output and (column.name.has(*SCORE) or column.has_fractions)


def _is_a_share(column: Column) -> bool:
    return column.has_fractions and column.within_0_and_1


def _prediction(free: Sequence[Column]) -> tuple[str, ...]:
    found = [one.title for one in named_predictions(free) if not _is_named_score(one)]
    if len(found) > 1:
        text = f"There are several predictions: {listed(found)}. Pick one."
        raise UnsureError([Doubt(text, "prediction", tuple(found), tuple(found[:6]))])
    # A pipeline writes its answer as "label" beside "score", and an annotator writes the truth so.
    unsure = [one.title for one in free if one.name.is_only(*CLASS) and one.distinct > 1 and _is_full(one)]
    if unsure and not found:
        text = f"{quoted(unsure[0])} could be the model’s prediction, or something else."
        raise UnsureError([Doubt(text, "prediction", (unsure[0], ""), tuple(unsure[:1]))])
    return tuple(found)


def _is_full(column: Column) -> bool:
    return column.could_be_labels and bool((column.codes >= 0).mean() > 0.9)


def _scores(profile: Profile, options: Options) -> tuple[str, ...]:
    free = profile.besides(options.columns)
    for parts in ([one for one in free if fits(one)] for fits in (_is_named_score, _is_a_share)):
        if len(parts) > 1 and all(one.is_numeric for one in parts) and sum_to_one(parts):
            return tuple(one.title for one in parts)
    classes = sorted(profile[options.prediction[0]].labels) if options.prediction else []
    sets = score_sets(free, classes, has_guesses=bool(classes))
    named = [one.titles for one in sets if _is_named_score(one.columns[0])]
    measured = [one.titles for one in sets if one.columns[0].has_fractions or one.columns[0].holds_vectors]
    measured.sort(key=lambda titles: not _is_a_share(profile[titles[0]]))
    if len(named) == 1 or len(measured) == len(profile.columns) == 1:
        return (named or measured)[0]
    firsts = tuple(titles[0] for titles in named or measured)
    if named:
        text = f"There are several scores: {listed(firsts)}. Pick one."
    elif measured:
        text = f"No name marks a score. It could be {listed(firsts)}."
    else:
        text = f"No column looks like a score. Found {listed(profile.columns, 30)}."
    raise UnsureError([Doubt(text, "scores", tuple(named or measured), firsts[:6])])


def classes_named_by(titles: Sequence[str]) -> tuple[str, ...]:
    """
    >>> classes_named_by(["p_cat", "p_cow"]), classes_named_by(["cat score", "hat score"])
    (('cat', 'cow'), ('cat', 'hat'))
    """

    def shared_start(texts: Sequence[str], step: int) -> int:
        alike = takewhile(lambda chars: len(set(chars)) == 1, zip(*texts, strict=False))
        common = "".join(chars[0] for chars in alike)
        if name_of(common[::step]).is_only(*SCORE, *CLASS, "prediction"):
            return len(common)
        return max((at + 1 for at, char in enumerate(common) if not char.isalnum()), default=0)

    rests = [title[shared_start(titles, 1) :] for title in titles]
    ending = shared_start([rest[::-1] for rest in rests], -1)
    return tuple(rest[: len(rest) - ending] or title for rest, title in zip(rests, titles, strict=True))


def truth_columns(profile: Profile, options: Options) -> list[Column]:
    """Those that seem to hold the truth, or to wait for it."""
    named = [one for one in profile.besides(options.columns) if truth_hint(one) >= STRONG]
    return [
        *(profile[title] for title in options.truth or ()),
        *(one for one in named if one.distinct <= 100 and (one.could_be_labels or not one.distinct)),
    ]


def telling_columns(profile: Profile) -> list[str]:
    """Those that would give the model's opinion away."""
    return [
        one.title
        for one in profile.columns.values()
        if _is_named_score(one) or (one.name.is_output and one.could_be_labels)
    ]


def may_lack_a_truth(profile: Profile, options: Options) -> bool:
    """Whether the table has scores, and no labels under a name that means the truth."""
    labels = (text for one in truth_columns(profile, options) for text in profile.whole.tally(one.title))
    return has_scores(profile) and all(map(is_missing, labels))


def lacks_a_truth(profile: Profile, options: Options) -> bool:
    """Whether, beyond that, its truth is an empty column, or no name or value points at one."""
    if not may_lack_a_truth(profile, options):
        return False
    columns = profile.besides(options.columns)
    outputs = [one for one in profile.columns.values() if one.name.is_output or _is_a_share(one)][:_FEW]

    def could_be_it(one: Column) -> bool:
        fits = (
            ranking(output, one) if output.has_fractions or output.is_in_words else agreement(one, output)
            for output in outputs
        )
        too_few_to_tell = one.size < _TELLING_ROWS
        return truth_hint(one) >= WEAK or too_few_to_tell or any(fit.is_clear for fit in fits)

    others = (one for one in columns if one.could_be_labels and one.distinct > 1 and one not in outputs)
    return bool(truth_columns(profile, options)) or not any(map(could_be_it, others))
