"""Tables with no classes: a true value beside an extracted one, or a right-or-wrong column."""

import re
from dataclasses import replace

import numpy as np

from cutline.loading.lexicon.names import CLASS
from cutline.loading.lexicon.values import is_empty, is_right, same_values, trimmed
from cutline.loading.limits import MAX_CLASSES
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import PREDICTED, Options
from cutline.loading.roles.evidence import agreement, sum_to_one
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.roles.roles import Roles
from cutline.loading.roles.truth import STRONG, named_predictions, truth_hint
from cutline.metrics.errors import listed, quoted
from cutline.metrics.predictions import VERDICTS

_EXTRACTING = {"extracted", "extraction", "ocr", "captured", "parsed", "transcribed", "transcription"}
_TELLING_ROWS = 30


def find_extraction(profile: Profile, options: Options, notes: Notes) -> Roles | None:
    told = options.labels == "none"
    if not told and (options.labels or options.positive or options.mode == "flag"):
        return None
    if max(len(options.truth or ()), len(options.prediction or ()), len(options.scores or ())) > 1:
        return None
    scores = _confidences(profile, options)
    pair = _values(profile, options, told=told, has_score=bool(scores))
    if pair is None and (verdict := _verdict(profile, options, told=told)) and (told or len(scores) == 1):
        truth, said = verdict, None
        guesses = named_predictions(profile.besides([verdict.title]))
        if not told and any(verdict.overlap(one) == 1 for one in guesses if one.could_be_labels):
            text = (
                f"Does {quoted(verdict.title)} say whether each prediction is right (none), "
                "or hold the true class (one)?"
            )
            notes.ask(Doubt(text, "labels", ("none", "one"), (verdict.title, guesses[0].title)))
    elif pair is not None:
        truth, said = pair
    elif told:
        text = "Which columns hold the true and the extracted value, or which says right or wrong?"
        raise notes.stop(Doubt(text, "prediction" if options.truth else "truth"))
    else:
        return None
    if len(scores) > 1:
        text = f"Each of {listed([one.title for one in scores])} could be the confidence."
        notes.ask(
            Doubt(text, "scores", tuple((one.title,) for one in scores), tuple(one.title for one in scores))
        )
    settled = replace(
        options,
        truth=(truth.title,),
        prediction=(said.title,) if said else (),
        scores=tuple(one.title for one in scores[:1]),
        score_of=(PREDICTED,) * bool(scores),
        labels="none",
        mode="automate",
    )
    return Roles(_with_blanks_settled(settled, truth, said, notes) if said else settled, VERDICTS)


def _confidences(profile: Profile, options: Options) -> list[Column]:
    if options.scores is not None:
        return [profile[title] for title in options.scores]
    named = [
        one
        for one in profile.besides(options.columns)
        if one.name.is_output and one.name.score_rank > 2 and (one.is_numeric or one.is_in_words)
    ]
    return [one for one in named if one.name.has("confidence")] or named


def _values(
    profile: Profile, options: Options, *, told: bool, has_score: bool
) -> tuple[Column, Column] | None:
    """True and extracted values. Unlike classes they seldom repeat, and unlike estimates they agree."""
    free = profile.besides(options.columns)
    truths = [profile[title] for title in options.truth or ()]
    truths = truths or [one for one in free if truth_hint(one) >= STRONG or _is_correct_value(one)]
    said = [profile[title] for title in options.prediction or ()]
    if options.prediction is None:
        said = [one for one in free if one in named_predictions([one]) or _says_extracted(one)]
    pairs = [
        (float(same_values(trimmed(truth.cells), trimmed(one.cells)).mean()), truth, one)
        for truth in truths[:5]
        for one in said[:5]
        if one is not truth and (told or _are_values(truth, one, has_score=has_score))
    ]
    if not pairs:
        return None
    agreement, truth, one = max(pairs, key=lambda pair: pair[0])
    return (truth, one) if told or agreement >= 0.2 or _says_extracted(one) else None


def _are_values(truth: Column, said: Column, *, has_score: bool) -> bool:
    if _says_extracted(said) and (has_score or not said.could_be_labels):
        return truth.distinct * 10 > truth.size
    if not has_score or truth.size < _TELLING_ROWS or truth.distinct * 2 <= truth.size:
        return False
    if truth.holds_lists and _labels_repeat(truth):
        return False
    if truth.never_repeats or truth.distinct > MAX_CLASSES:
        return True
    # A wrong class is another row's true one. A misread value seldom is.
    true, answers = trimmed(truth.cells), trimmed(said.cells)
    wrong = answers.filter(~same_values(true, answers)).to_pylist()
    return not truth.name.has(*CLASS) and len(set(wrong) & set(true.to_pylist())) * 4 < len(set(wrong))


def _labels_repeat(column: Column) -> bool:
    """As in lists of labels, and not in addresses or amounts with commas."""
    parts = [part.strip(" []'\"") for text in column.coded.texts[:500] for part in re.split("[,;|]", text)]
    return len(set(parts)) * 3 < len(parts)


def _says_extracted(column: Column) -> bool:
    return not _EXTRACTING.isdisjoint(column.name.words) and column.name.score_rank <= 2


def _is_correct_value(column: Column) -> bool:
    return (column.name.has("correct") or "corrected" in column.name.words) and not column.is_yes_or_no


def _verdict(profile: Profile, options: Options, *, told: bool) -> Column | None:
    """A right-or-wrong column, unless the table also has the truth that it was worked out from."""
    if options.truth:
        column = profile[options.truth[0]]
        return column if not options.prediction and _holds_verdicts(column, is_named=told) else None
    free = profile.besides(options.columns)
    verdicts = [one for one in free if _holds_verdicts(one, is_named=False)]
    has_truth = any(truth_hint(one) >= STRONG and one not in verdicts for one in free)
    if len(verdicts) != 1 or has_truth:
        return None
    # OpenML calls the true class "correct". Then the predictions go with it, or each class has a score.
    is_class = any(agreement(verdicts[0], one).strength >= 0.3 for one in named_predictions(free))
    return None if not told and (is_class or sum_to_one(_confidences(profile, options))) else verdicts[0]


def _holds_verdicts(column: Column, *, is_named: bool) -> bool:
    if column.distinct > 4 or not column.distinct:
        return False
    if column.is_yes_or_no:
        return is_named or (column.name.has("correct") and column.name.is_only("correct", "prediction"))
    return all(is_right(label) is not None for label in column.labels)


def _with_blanks_settled(options: Options, truth: Column, said: Column, notes: Notes) -> Options:
    blank_truth, blank_said = (is_empty(trimmed(one.cells)) for one in (truth, said))
    if options.blank_truth is None and blank_truth.any():
        both = np.mean(blank_said[blank_truth]) > 0.5
        answers = ("negative", "unlabelled") if both else ("unlabelled", "negative")
        text = (
            f"Some cells of {quoted(truth.title)} are empty. Is the field really empty there (negative), "
            "or has no one checked it (unlabelled)?"
        )
        notes.ask(Doubt(text, "blank_truth", answers, (truth.title, said.title), ("",)))
        options = replace(options, blank_truth=answers[0])
    if options.blank_prediction is None and options.blank_truth == "negative":
        options = replace(
            options, blank_prediction="negative"
        )  # where a field can be empty, so can its answer
    return options
