"""The one score that the threshold cuts, as an expression: what `Predictions` works out from arrays."""

from typing import Any

import narwhals as nw
import numpy as np

from cutline.loading.options import PREDICTED
from cutline.loading.roles.roles import Roles
from cutline.loading.summary.remote import Remote
from cutline.metrics.errors import InputError
from cutline.metrics.predictions import NATURAL_CUT, Scale, scale_of

SCORE, ANSWER, _GAPS = "cutline_score", "cutline_answer", "cutline_gaps"


def with_the_cut_score(remote: Remote, roles: Roles) -> tuple[Any, str, bool]:
    """The frame with `SCORE`; whose score that is; and whether `ANSWER` has the top class's position."""
    options, classes, frame = roles.options, roles.classes, remote.frame
    scores = dict(zip(options.score_of or (), map(remote.number, options.scores or ()), strict=True))
    flags, said = options.mode == "flag", (options.prediction or ("",))[0]
    answers = not said and (len(classes) > 2 or not flags) and (len(scores) > 1 or not flags)

    def predicts(label: str) -> Any:
        if not said:
            return nw.col(ANSWER) == classes.index(label)
        return remote.among(said, [text for text, own in roles.of_text[said].items() if own == label])

    wanted = str(options.positive) if flags else PREDICTED
    if len(scores) == 1 and wanted not in scores:
        ((owner, score),) = scores.items()
        scale = _scale(remote, roles)
        # Rounded as `opposite` rounds, so that a threshold of 0.2 accepts 1 - 0.8.
        places = 1e7 if remote.is_narrow((options.scores or ())[0]) else 1e14
        other = ((1 - score) * places + 0.5).floor() / places if scale == "probability" else score * -1
        if answers:
            code = classes.index(owner)
            frame = frame.with_columns(
                nw.when(score >= NATURAL_CUT[scale])
                .then(nw.lit(code))
                .otherwise(nw.lit(1 - code))
                .alias(ANSWER)
            )
        cut = (
            other
            if flags and owner != PREDICTED
            else nw.when(predicts(wanted if flags else owner)).then(score).otherwise(other)
        )
        return frame.with_columns(cut.alias(SCORE)), wanted, answers
    if answers:
        frame = frame.with_columns(nw.max_horizontal(*scores.values()).alias(SCORE))
        tops = (
            nw.when(score == nw.col(SCORE)).then(nw.lit(classes.index(label)))
            for label, score in scores.items()
        )
        frame = frame.with_columns(nw.min_horizontal(*tops).alias(ANSWER))
    if wanted in scores:
        cut = scores[wanted]
    elif flags:
        raise InputError(f'No column holds a score for "{wanted}". Pick another class.')
    else:
        cut = (
            nw.col(SCORE)
            if answers
            else nw.max_horizontal(*(nw.when(predicts(label)).then(score) for label, score in scores.items()))
        )
    if len(scores) > 1:
        gaps = nw.max_horizontal(*(score.is_null().cast(nw.Int8) for score in scores.values()))
        frame = frame.with_columns(cut.alias(SCORE), gaps.alias(_GAPS))  # Dask cannot nest these
        cut = nw.when(nw.col(_GAPS) == 0).then(nw.col(SCORE))
    return frame.with_columns(cut.alias(SCORE)), wanted, answers


def _scale(remote: Remote, roles: Roles) -> Scale:
    """Of a lone score that must stand for the other class too."""
    options = roles.options
    low, high = remote.extremes((options.scores or ())[0])
    scale = scale_of(np.array([low, high]))
    is_confidence = options.score_of == (PREDICTED,)
    if len(roles.classes) > 2 or (is_confidence and low < 0) or (options.mode != "flag" and scale == "other"):
        raise InputError(
            "A summary needs the score that the threshold cuts, and this one is not it for every case. "
            f"Use {'automate' if is_confidence else 'flag'} mode."
        )
    return scale
