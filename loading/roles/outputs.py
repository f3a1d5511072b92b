"""Which columns hold what the model said, where a table may hold several models and many features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.loading.lexicon.names import OWN, SCORE
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import Options
from cutline.loading.roles import evidence
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.roles.score_sets import ScoreSet, chosen_set, score_sets
from cutline.loading.roles.truth import FEATURE, STRONG, named_predictions, truth_hint
from cutline.metrics.errors import InputError, listed, quoted

NO_SCORES = ScoreSet(())
_UNRELATED, _UNSURE, _BY_VALUES, _NAMED, _UNMISTAKABLE = range(5)


@dataclass(frozen=True)
class Model:
    prediction: Column | None
    scores: ScoreSet

    @property
    def options(self) -> dict[str, tuple[str, ...]]:
        return {
            "prediction": (self.prediction.title,) if self.prediction else (),
            "scores": self.scores.titles,
        }


def _holds_scores(column: Column, truth: Column) -> bool:
    """Whether a column that is named as a prediction holds scores rather than labels."""
    if column.has_fractions:
        return not truth.has_fractions
    if column.name.has("score") and column.is_numeric:
        return truth.distinct <= 2 or column.overlap(truth) < 0.5
    return column.is_numeric and truth.is_yes_or_no and len(column.labels - truth.labels) > 2


def find_predictions(profile: Profile, truth: Column, options: Options) -> list[Column]:
    """The columns of predicted labels, the likeliest first."""
    if options.prediction is not None:
        if len(options.prediction) > 1:
            raise InputError("One truth column takes one prediction column. To compare several, use compare.")
        for one in map(profile.__getitem__, options.prediction):
            if one.has_fractions and not truth.has_fractions:
                raise InputError(
                    f"Column {quoted(one.title)} holds fractions, not classes. Choose it as the score."
                )
        return [profile[title] for title in options.prediction]
    free = profile.besides([*options.columns, truth.title])
    named = [one for one in named_predictions(free) if not _holds_scores(one, truth)]
    found = [one for one in named if one.holds_lists or one.overlap(truth)]
    found = (
        found
        or _by_values(free, truth)
        or [one for one in named if not one.name.stem]
        or [one for one in named if one.could_be_labels and not one.is_numeric]
    )
    found.sort(key=lambda one: (bool(one.name.stem), one.name.has("id")))
    if len(found) > 1 and not truth.holds_lists:
        first = max(found, key=lambda one: evidence.agreement(one, truth).strength)
        same = {one: np.mean(np.equal(*evidence.in_common(one, first))[first.codes >= 0]) for one in found}
        # A second guess never equals the first, and a copy always does.
        found = [
            one
            for one in found
            if one is first or 0 < same[one] < 1 or (same[one] == 1 and one.name.stem and first.name.stem)
        ]
    return found


def _by_values(free: Sequence[Column], truth: Column) -> list[Column]:
    """Columns that no name marks, but that give the truth's classes as only a prediction would."""
    scores = [one for one in free if one.has_fractions and (one.name.is_output or one.name.is_made_up)][:4]
    labelled = [
        one
        for one in free
        if one.could_be_labels
        and not one.name.is_output
        and not one.name.has("derived", "fold", "correct", "weight", "count")
    ]
    found = []
    for one in labelled:
        if (
            not (one.overlap(truth) >= 0.5 or (one.holds_lists and truth.holds_lists))
            or not min(truth.distinct, 2) <= one.distinct <= 3 * truth.distinct + 2
        ):
            continue
        hint, fit = truth_hint(one), evidence.agreement(one, truth)
        hinted = (
            hint >= STRONG
            or one.name.has("model", "algorithm", "output")
            or (one.name.is_made_up and truth.name.is_made_up)
            or "top" in one.name.words
        )
        if hint >= STRONG and fit.strength == 1 and one.size > 20 and not one.name.is_only("label", "actual"):
            continue  # the truth again
        own_words = not one.is_numeric and not one.is_yes_or_no
        lone = len(labelled) == 1 and not any(other.has_fractions for other in free) and hint > FEATURE
        cut = one.size > 20 and any(evidence.is_cut(score, one) for score in scores)
        many = truth.distinct > 2 and fit.is_clear and fit.strength > 0.4
        if hinted or cut or many or (own_words and not fit.is_ruled_out) or (lone and not fit.is_ruled_out):
            found.append(one)
    return found


def _standing(scores: ScoreSet, truth: Column, predictions: Sequence[Column]) -> int:
    """How surely these columns are a model's scores."""
    one, name = scores.columns[0], scores.columns[0].name
    if scores.is_for_each_class or scores.classes:
        if one.holds_vectors and not name.is_output and predictions:
            return _UNRELATED
        return _NAMED if scores.topic and not name.is_output else _UNMISTAKABLE
    marked = name.is_output or name.has("output")
    if marked and not scores.topic:
        return _UNMISTAKABLE
    of_a_model = name.has("model", "algorithm") or any(
        other.name.stem == scores.topic for other in (truth, *predictions)
    )
    if one.is_yes_or_no and not (of_a_model and name.has("probability")):  # a tree's is 0 or 1
        return _UNRELATED
    if not marked and (one.distinct < 2 or (one.is_id and one.size > 20)):
        return _UNRELATED
    fit = _fit(scores, truth, predictions)
    if marked and of_a_model:
        return _NAMED
    if predictions:
        is_share = one.within_0_and_1 and one.has_fractions
        confident = one.within_0_and_1 and np.nanmin(one.numbers) >= 1 / max(truth.distinct, 2)
        tied = any(evidence.is_cut(one, said) for said in predictions) or (
            confident and (fit.is_clear or marked or name.is_made_up)
        )
        if (
            tied
            or (name.has("probability", "confidence") and fit.is_clear)
            or (name.has("probability") and is_share and not fit.is_ruled_out)
            or (of_a_model and is_share and not fit.is_ruled_out)
            or (name.is_made_up and one.has_fractions and truth.name.is_made_up)
        ):
            return _NAMED if marked else _BY_VALUES
        # Where no name marks the prediction either, it may be one more model's score.
        unmarked = is_share and fit.is_clear and not any(said.name.is_output for said in predictions)
        return _UNSURE if unmarked or (name.has(*SCORE) and not fit.is_ruled_out) else _UNRELATED
    if marked:
        return _NAMED if one.within_0_and_1 or not fit.is_ruled_out else _UNSURE
    if (one.within_0_and_1 or name.is_made_up or of_a_model) and one.has_fractions:
        return _BY_VALUES if not fit.is_ruled_out or of_a_model else _UNSURE
    return _UNSURE if not fit.is_ruled_out else _UNRELATED


def _fit(scores: ScoreSet, truth: Column, predictions: Sequence[Column]) -> evidence.Fit:
    if scores.is_for_each_class:
        return evidence.Fit(1, 0)
    (one,) = scores.columns
    fits = [evidence.rightness(one, truth, said) for said in predictions[:4]]
    return evidence.best([*fits, evidence.ranking(one, truth)])


def find_models(
    profile: Profile,
    truth: Column,
    predictions: Sequence[Column],
    classes: Sequence[str],
    options: Options,
    notes: Notes,
) -> list[Model]:
    """The model to read, and then any others in the table."""
    standings = {}
    if options.scores is None or options.prediction is None:
        taken = [truth.title, options.weight, options.count, *(one.title for one in predictions)]
        free = [one for one in profile.besides(taken) if not one.title.startswith(OWN)]
        sets = score_sets(free, classes, has_guesses=bool(predictions))
        standings = {one: _standing(one, truth, predictions) for one in sets}
    if options.scores is None:
        chosen = _choose(standings, truth, predictions, options, notes)
        least = standings.get(chosen, _NAMED)
    else:
        chosen = chosen_set([profile[title] for title in options.scores], classes)
        least = max(standings.values(), default=_UNRELATED)
    good = [one for one in standings if standings[one] >= max(min(least, _NAMED), _BY_VALUES)]
    others = [
        one
        for one in _best_of_each_topic(good if chosen.columns else [], truth, predictions)
        if _is_rival(one, chosen, is_as_sure=standings[one] == standings.get(chosen, _NAMED))
    ]

    def model_of(scores: ScoreSet) -> Model:
        is_told = options.prediction is not None and scores is chosen
        own = [one for one in predictions if one.name.stem == scores.topic or is_told]
        shared = not scores.topic or len(classes) > 2 or (not others and len(predictions) == 1)
        if not own and not shared and len(scores.columns) == 1:
            spare = [one for one in predictions if all(one.name.stem != other.topic for other in good)]
            own = [one for one in spare if evidence.is_cut(scores.columns[0], one)]
        return Model(next(iter(own or (predictions if shared or not others else ())), None), scores)

    first = model_of(chosen)
    if first.prediction is None and not chosen.columns:
        found = f"No column looks like a prediction or a score. Found {listed(profile.columns, 30)}."
        raise notes.stop(Doubt(found, "prediction"))
    if others or options.prediction is not None or (said := first.prediction) is None:
        return [first, *map(model_of, others)]
    tied = [one.title for one in predictions if bool(one.name.stem) == bool(said.name.stem)]
    if len(tied) > 1 and not (chosen.topic and said.name.stem == chosen.topic):
        text = f"There are several predictions: {listed(tied)}. Pick one, or compare them."
        notes.ask(Doubt(text, "prediction", tuple(tied), (truth.title, *tied[:6])))
    return [first, *(Model(one, NO_SCORES) for one in predictions if one is not said and not chosen.columns)]


def _is_rival(one: ScoreSet, chosen: ScoreSet, *, is_as_sure: bool) -> bool:
    """Whether these are another model's scores, and not the chosen model's in another form."""
    if one.is_for_each_class != chosen.is_for_each_class or set(one.titles) & set(chosen.titles):
        return False
    if one.topic == chosen.topic and one.columns[0].name.kinds != chosen.columns[0].name.kinds:
        return False
    return one.columns[0].within_0_and_1 or (is_as_sure and (bool(chosen.topic) or not one.topic))


def _merit(scores: ScoreSet, truth: Column, predictions: Sequence[Column]) -> tuple[bool, bool, bool, int]:
    one = scores.columns[0]
    is_share = one.within_0_and_1 or (one.holds_vectors and bool(np.nanmin(one.vectors, initial=0) >= 0))
    return (
        scores.is_for_each_class,
        not _fit(scores, truth, predictions).is_ruled_out,
        is_share,
        one.name.score_rank,
    )


def _best_of_each_topic(
    sets: Sequence[ScoreSet], truth: Column, predictions: Sequence[Column]
) -> list[ScoreSet]:
    """A probability and a logit of one model are one model. Two equally good columns are two."""
    if len(sets) < 2:
        return list(sets)
    merits = {one: _merit(one, truth, predictions) for one in sets}
    kept = [
        one for one in sets if merits[one] == max(merits[other] for other in sets if other.topic == one.topic)
    ]

    def is_copy(one: ScoreSet, other: ScoreSet) -> bool:
        return (
            not one.topic
            and not other.topic
            and np.array_equal(one.columns[0].numbers, other.columns[0].numbers, equal_nan=True)
            and not one.is_for_each_class
        )

    return [one for at, one in enumerate(kept) if not any(is_copy(one, other) for other in kept[:at])]


def _choose(
    standings: dict[ScoreSet, int],
    truth: Column,
    predictions: Sequence[Column],
    options: Options,
    notes: Notes,
) -> ScoreSet:
    def ask(text: str, sets: Sequence[ScoreSet]) -> ScoreSet:
        shown = (
            truth.title,
            *(one.title for one in predictions[:1]),
            *(title for one in sets[:6] for title in one.titles[:1]),
        )
        notes.ask(Doubt(text, "scores", tuple(one.titles for one in sets), shown))
        return sets[0]

    top = max(standings.values(), default=_UNRELATED)
    if top == _UNRELATED:
        for unused in (one.titles[0] for one in standings if one.columns[0].name.has(*SCORE) and predictions):
            notes.tell(f"Column {quoted(unused)} is not used: it does not go with the predictions.")
        measures = [one for one in standings if one.columns[0].has_fractions]
        return (
            NO_SCORES
            if predictions or not measures
            else ask(f"No name marks a score. It could be {_named(measures)}.", measures)
        )
    best = _best_of_each_topic(
        [one for one, standing in standings.items() if standing == top], truth, predictions
    )
    best = [one for one in best if one.is_for_each_class] or best
    told = predictions[0].name.stem if options.prediction else None
    if own := [one for one in standings if one.topic == told and standings[one] > _UNSURE]:
        return _best_of_each_topic(own, truth, predictions)[0]
    if top == _UNSURE:
        best.sort(key=lambda one: _fit(one, truth, predictions), reverse=True)
        text = f"{_named(best)} could be the model’s score, or one of its inputs."
        likely = not predictions or _fit(best[0], truth, predictions).is_clear
        return ask(text, [*best, *[NO_SCORES] * bool(predictions)] if likely else [NO_SCORES, *best])
    if len(best) > 1:
        best.sort(key=lambda one: _fit(one, truth, predictions).is_ruled_out)
        return ask(f"There are several scores: {_named(best)}. Pick one, or compare them.", best)
    (chosen,) = best
    if _fit(chosen, truth, predictions).is_ruled_out:
        named = [one for one in standings if standings[one] >= _NAMED]
        if better := [one for one in named if _fit(one, truth, predictions).is_clear]:
            return ask(
                f"{_named(best)} does not go with the truth, and {_named(better)} does.", [*better, chosen]
            )
    is_nameless = not (chosen.is_for_each_class or chosen.columns[0].name.has("model", "algorithm"))
    if top == _BY_VALUES and not predictions and is_nameless:
        # Among scaled features, one that goes with the truth is no sign of a score.
        scaled = [one for one in standings if one.columns[0].has_fractions and one.columns[0].within_0_and_1]
        if len(scaled) > 1:
            scaled = list(dict.fromkeys([chosen, *scaled]))
            return ask(f"No name marks a score. It could be {_named(scaled)}.", scaled)
    if top < _UNMISTAKABLE and chosen.classes is None:
        notes.tell(f"Took {listed(chosen.titles, 3)} for the model’s score.")
    return chosen


def _named(sets: Sequence[ScoreSet]) -> str:
    return listed(one.titles[0] for one in sets)
