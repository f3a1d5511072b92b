"""Which column holds the truth. An unmistakable name stands; among weaker ones the values decide."""

from collections.abc import Sequence

import numpy as np

from cutline.loading.lexicon.names import CLASS, SCORE, TRUTH
from cutline.loading.lexicon.words import loose
from cutline.loading.notes import Doubt, Notes
from cutline.loading.options import Options
from cutline.loading.roles import evidence
from cutline.loading.roles.evidence import Fit
from cutline.loading.roles.profile import Column, Profile
from cutline.metrics.errors import listed, quoted

NEVER, FEATURE, NO_HINT, WEAK, STRONG, UNMISTAKABLE = range(-2, 4)
_MOST_OUTPUTS = 12


def truth_hint(column: Column) -> int:
    """How surely its name alone means the truth."""
    name = column.name
    if name.has("derived", "weight", "fold") or (name.has("model", "algorithm") and not name.has(*TRUTH)):
        return NEVER
    if name.is_output and not (name.has(*TRUTH) and not name.has("prediction") and not column.has_fractions):
        return NEVER
    held_out = name.words in (("y", "test"), ("y", "val")) or (
        name.has("correct") and name.has(*CLASS, "topic")
    )
    if held_out or (name.is_only(*TRUTH, *CLASS, "topic", "task", "output", "score") and name.has(*TRUTH)):
        return UNMISTAKABLE
    if name.has(*TRUTH) or name.is_only(*CLASS):
        return STRONG
    if name.has("feature", "split"):
        return FEATURE
    return (
        WEAK
        if name.has(*CLASS, "topic", "task", "output", "correct") or name.words[:1] == ("is",)
        else NO_HINT
    )


def named_predictions(columns: Sequence[Column]) -> list[Column]:
    return [
        one
        for one in columns
        if one.name.is_output
        and one.name.has("prediction")
        and not one.name.has("probability", "confidence", "raw")
        if one.distinct and not one.holds_vectors and not one.holds_dates
    ]


class _Outputs:
    """What the model may have said, as evidence of which column it was asked about."""

    def __init__(self, profile: Profile, options: Options) -> None:
        free = profile.besides(options.columns)
        said = (
            named_predictions(free)
            if options.prediction is None
            else [profile[one] for one in options.prediction]
        )
        self.said = [
            one for one in said if (one.could_be_labels and not one.within_0_and_1) or one.is_yes_or_no
        ][:_MOST_OUTPUTS]
        measures = [
            one
            for one in free
            if one.name.is_output and one not in self.said and (one.is_numeric or one.is_in_words)
        ]
        if options.scores is not None:
            measures = [profile[title] for title in options.scores]
        elif not measures and not self.said:
            measures = [
                one for one in free[:200] if one.has_fractions and (one.within_0_and_1 or one.name.is_made_up)
            ]
        self.scores = measures[:_MOST_OUTPUTS]
        outputs = [one for one in profile.columns.values() if one.name.is_output]
        self._topics = {one.name.stem for one in outputs} - {""}
        self._headings = {
            loose(title) for title, one in profile.columns.items() if one.is_numeric
        } | self._topics

    def point_at(self, column: Column) -> bool:
        """As "Prediction (churn)" and "P_churn1" do at a column "churn", and "p_cat" at one of cats."""
        stem = column.name.stem
        if len(stem) > 2 and any(
            topic == stem or topic.removeprefix(stem) in column.labels for topic in self._topics
        ):
            return True
        return (
            not column.is_numeric
            and 1 < column.distinct <= len(self._headings)
            and all(loose(label) in self._headings for label in column.labels)
        )

    def allow(self, column: Column) -> bool:
        """Whether the outputs could be about this column at all."""
        if self.said:
            return column.holds_lists or any(
                column.overlap(one) >= 0.5 or one.holds_lists for one in self.said
            )
        return len(self.scores) != 1 or column.distinct <= 4

    def fit(self, column: Column) -> Fit:
        fits = [evidence.agreement(column, one) for one in self.said]
        return evidence.best(fits or [evidence.ranking(one, column) for one in self.scores])

    def match_its_share(self, column: Column) -> bool:
        """Whether the mean probability is near the share of "yes", as for what a model was fitted to."""
        share = np.mean(column.codes[column.codes >= 0] == len(column.shared_labels) - 1)
        means = [np.nanmean(one.numbers) for one in self.scores if one.within_0_and_1]
        return column.is_yes_or_no and any(abs(mean - share) < 0.1 for mean in means)


def find_truth(profile: Profile, options: Options, notes: Notes) -> str:
    outputs = _Outputs(profile, options)
    hints = {one: truth_hint(one) for one in profile.besides(options.columns) if one not in outputs.said}
    hints = {
        one: hint for one, hint in hints.items() if hint > NEVER and (hint >= STRONG or one.could_be_labels)
    }
    pointed_at = list(filter(outputs.point_at, hints))
    if all(hints[one] < STRONG for one in pointed_at):
        hints |= dict.fromkeys(pointed_at, STRONG)
    if len(hints) > 1:
        # A file that is sorted by class can look constant in a sample.
        constant = [
            one
            for one in hints
            if one.distinct < 2
            and (hints[one] < WEAK or len(profile.whole.tally(one.title)) < 2)
            and len(one.coded.tally) < 2
        ]
        varied = max((hint for one, hint in hints.items() if one not in constant), default=NEVER)
        needed = UNMISTAKABLE if varied >= WEAK else STRONG
        hints = {one: hint for one, hint in hints.items() if one not in constant or hint >= needed} or hints
    fitting = [one for one in hints if one.could_be_labels and outputs.allow(one)]
    if sure := [one for one, hint in hints.items() if hint >= STRONG]:
        best = _among_strong_names(sure, fitting, hints, outputs, notes)
    else:
        best = _by_values(profile, fitting, hints, outputs, notes)
    is_asked = any(doubt.option == "truth" for doubt in notes.doubts)
    if not is_asked and (text := _doubt_about(best, hints[best], profile, outputs)):
        _ask(notes, text, [best], outputs)
    return best.title


def _ask(notes: Notes, text: str, candidates: Sequence[Column], outputs: _Outputs) -> None:
    titles = tuple(one.title for one in candidates)
    shown = (*titles[:6], *(one.title for one in (*outputs.said[:1], *outputs.scores[:1])))
    notes.ask(Doubt(text, "truth", titles, shown))


def _among_strong_names(
    sure: list[Column], fitting: list[Column], hints: dict[Column, int], outputs: _Outputs, notes: Notes
) -> Column:
    if not set(sure) & set(fitting):
        # The class may stand twice, as a number and as a name, with predictions of only one kind.
        twins = [
            one
            for one in fitting
            if any(other.could_be_labels and evidence.is_recoding(one, other) for other in sure)
        ]
        if twins:
            return twins[0]
    usable = [one for one in sure if one in fitting] or [one for one in sure if one.could_be_labels] or sure

    def standing(one: Column) -> tuple[int, bool, bool]:
        # With no other prediction, "actual" beside "expected" is it, and so is "label" beside "target".
        lone = not outputs.said
        return hints[one], lone and one.name.has("true"), lone and not one.name.has("label")

    top = sorted(
        (one for one in usable if standing(one) == max(map(standing, usable))), key=lambda one: one.is_numeric
    )
    if not outputs.said and len(usable) == 2 and hints[usable[0]] == hints[usable[1]]:
        uncut = [one for one in usable if not any(evidence.is_cut(score, one) for score in outputs.scores)]
        top = top if uncut == usable else uncut or usable
    top = [
        one
        for at, one in enumerate(top)
        if not any(one.could_be_labels and evidence.is_recoding(one, other) for other in top[:at])
    ]
    top.sort(key=outputs.fit if len(top) > 1 else lambda _: Fit(), reverse=True)
    best = top[0]
    rivals = [one for one in top[1:] if not (outputs.fit(best).is_clear and outputs.fit(one).is_ruled_out)]
    rivals += [  # several tasks, each with a prediction of its own
        one
        for one in usable
        if one not in (best, *rivals) and one.name.has(*TRUTH) and best.name.stem not in ("", one.name.stem)
        if any(said.name.stem == one.name.stem for said in outputs.said)
        and not evidence.is_recoding(one, best)
    ]
    if (
        not rivals
        and hints[best] < UNMISTAKABLE
        and len(fitting) > (best in fitting)
        and not outputs.fit(best).is_clear
    ):
        fits = {one: outputs.fit(one) for one in fitting if one is not best and hints[one] > FEATURE}
        if better := [one for one, fit in fits.items() if fit.is_clear and fit.strength > 0.5]:
            best, rivals = max(better, key=fits.__getitem__), [best]
    if rivals:
        text = f"The truth could be {listed(one.title for one in (best, *rivals))}."
        _ask(notes, text, [best, *rivals], outputs)
    return best


def _by_values(
    profile: Profile, fitting: list[Column], hints: dict[Column, int], outputs: _Outputs, notes: Notes
) -> Column:
    if (
        len(fitting) == 2
        and all(one.name.is_made_up for one in fitting)
        and fitting[0].overlap(fitting[1]) >= 0.5
    ):
        cuts = [any(evidence.is_cut(score, one) for score in outputs.scores) for one in fitting]
        best = fitting[cuts == [True, False]]
        notes.tell(
            f"Assumed that {quoted(best.title)} is the truth, and the other column of labels the prediction."
        )
        return best
    fits = {one: outputs.fit(one) for one in fitting}
    merits = {
        one: fit.strength * (1 if fit.is_clear else 0.3)
        + 0.2 * hints[one]
        + 0.2 * one.name.has("task")
        + 0.1 * outputs.match_its_share(one)
        for one, fit in fits.items()
        if hints[one] == WEAK or not (fit.is_ruled_out and len(fitting) > 1)
        if hints[one] > FEATURE or outputs.said
    }
    if not merits:
        text = "No column looks like the truth (the true class of each case)."
        raise notes.stop(Doubt(f"{text} Found {listed(profile.columns, 30)}.", "truth"))
    best, *others = sorted(merits, key=merits.__getitem__, reverse=True)
    others = [one for one in others if not evidence.is_recoding(one, best)]
    rivals = [one for one in others if merits[one] > merits[best] - 0.2]
    inputs = (one for one in profile.columns.values() if one not in outputs.scores and not one.name.is_output)
    fit, alone = fits[best], len(hints) == 1 and not any(one.has_fractions for one in inputs)
    shares_names = bool(outputs.said) and not best.is_numeric and not best.is_yes_or_no
    convincing = fit.is_clear and (
        bool(outputs.said) or (fit.strength > 0.6 and outputs.match_its_share(best))
    )
    named = hints[best] == WEAK and (fit.is_clear or best.name.has("task") or not others)
    if rivals or not (convincing or shares_names or named or (alone and not fit.is_ruled_out)):
        candidates = [best, *(rivals or others)]
        text = f"No name marks the truth. It could be {listed(one.title for one in candidates)}."
        _ask(notes, text, candidates, outputs)
    else:
        notes.tell(f"Assumed that {quoted(best.title)} is the truth: no other column fits the model as well.")
    return best


def _doubt_about(best: Column, hint: int, profile: Profile, outputs: _Outputs) -> str | None:
    """Why a column that is named as the truth may hold something else."""
    title = quoted(best.title)
    if best.has_fractions and not best.could_be_labels and best.distinct > 20:
        return f"{title} looks like a measurement, not like classes."
    if best.name.is_only("correct") and best.is_yes_or_no and outputs.said:
        text = f"{title} could be the true class, or whether the prediction was right."
        return text if outputs.fit(best).strength < 0.3 else None
    if hint == UNMISTAKABLE or outputs.said or [one.within_0_and_1 for one in outputs.scores] != [True]:
        return None
    rivals = (one for one in profile.besides([best.title]) if truth_hint(one) >= WEAK)
    if any(one.could_be_labels and one.overlap(best) >= 0.5 for one in rivals):
        return None
    (score,), classes = outputs.scores, max(best.distinct, 2)
    fit = evidence.ranking(score, best)
    as_a_pipeline_writes = best.name.is_only("label") and score.name.has(*SCORE)
    is_sure = as_a_pipeline_writes and np.nanmin(score.numbers) >= 1 / classes
    if is_sure and not (fit.is_clear and fit.strength > 0.6):
        return f"No score is under 1/{classes}, so {title} may be the prediction, not the truth."
    sides = [score.numbers[best.codes == code] for code in (0, 1)]
    at_half = all((abs(side - 0.5) < 0.1).sum() > 1 and len(set(side > 0.5)) == 1 for side in sides)
    if at_half and evidence.is_cut(score, best):
        return f"{title} is exactly the score cut at 0.5, so it may be the prediction, not the truth."
    return None
