"""Which model's columns to read, where a table may hold several."""

from dataclasses import replace

from cutline.loading import names
from cutline.loading.choices import Doubt, UnsureError
from cutline.loading.draft import Draft
from cutline.loading.score_columns import ScoreSet, chosen_set, score_sets
from cutline.loading.summary_format import CEILING
from cutline.metrics.errors import listed, quoted


def choose_model(draft: Draft, classes: list[str]) -> ScoreSet:
    """Settle the prediction and score columns, and note any other model's."""
    choices, findings = draft.choices, draft.findings
    taken = {*(choices.truth or ()), *draft.predictions, choices.weight, choices.count, CEILING}
    free = [one for name, one in draft.profiles.items() if name not in taken]
    settled = choices.scores is not None and choices.prediction is not None
    sets = [] if settled else score_sets(free, classes, bool(draft.predictions))
    by_topic: dict[str, ScoreSet] = {}
    for one in sets:
        if (
            one.rank[:2] == sets[0].rank[:2]
            and one.topic in by_topic
            and one.rank == by_topic[one.topic].rank
        ):
            by_topic[one.columns[0]] = one
        elif (
            not one.topic or one.rank[:2] == sets[0].rank[:2] or draft.profiles[one.columns[0]].within_0_and_1
        ):
            by_topic.setdefault(one.topic, one)
    sets = [one for one in by_topic.values() if (len(one.columns) > 1) == (len(sets[0].columns) > 1)]
    if choices.scores is not None:
        chosen = chosen_set(choices.scores, classes) if choices.scores else ScoreSet(())
    else:
        own = [one for one in sets if choices.prediction and one.topic == names.stem(choices.prediction[0])]
        chosen = (own or sets or [ScoreSet(())])[0]
        tied = [one.columns[0] for one in sets if one.rank[:2] == chosen.rank[:2] and not own]
        if chosen.unsure or len(tied) > 1:
            text = chosen.unsure or f"There are several scores: {listed(tied)}. Pick one, or compare them."
            findings.doubts.append(Doubt(text, "score"))
        elif chosen.topic and chosen.classes is None and not own:
            _check_named_score(draft, chosen.columns[0])

    def prediction_for(scores: ScoreSet, lone: bool) -> tuple[str, ...]:
        own = [name for name in draft.predictions if names.stem(name) == scores.topic]
        return tuple((own or (draft.predictions if lone else ()))[:1])

    others = [one for one in sets if one.columns != chosen.columns]
    if choices.prediction is None:
        lone = not others or len(classes) > 2 or not chosen.topic
        draft.settle(prediction=prediction_for(chosen, lone))
        tied = [
            name
            for name in draft.predictions
            if bool(names.stem(name)) == bool(names.stem(draft.predictions[0]))
        ]
        if len(tied) > 1 and not others:
            text = f"There are several predictions: {listed(tied)}. Pick one, or compare them."
            findings.doubts.append(Doubt(text, "prediction"))
    draft.settle(scores=chosen.columns)
    if not chosen.columns and not draft.choices.prediction:
        found = f"No column looks like a prediction or a score. Found {listed(draft.table.columns, 30)}."
        raise UnsureError(Doubt(found, "prediction", "COLUMN or --score COLUMN"))
    draft.rivals = [
        replace(choices, scores=one.columns, prediction=prediction_for(one, len(classes) > 2), score_of=None)
        for one in others
        if not one.unsure
    ] or [
        replace(choices, scores=(), prediction=(name,), score_of=None)
        for name in draft.predictions
        if not chosen.columns and (name,) != draft.choices.prediction
    ]
    return chosen


def _check_named_score(draft: Draft, column: str) -> None:
    """`xgb_score` is a model's score, but `credit_score` beside a prediction is likelier a feature."""
    profile = draft.profiles[column]
    if draft.predictions and not profile.within_0_and_1 and names.score_rank(column) in (1, 3):
        text = f"{quoted(column)} could be the model's score, or one of its inputs."
        draft.findings.doubts.append(Doubt(text, "score", 'COLUMN (or "" for none)'))
    else:
        draft.findings.notices.append(f"Took {quoted(column)} for the model's score.")
