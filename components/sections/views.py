"""Every view, in the order of the exports. A new one is a function, and a line here."""

from cutline.components.sections import (
    decisions,
    documents,
    errors,
    gate,
    groups,
    models,
    money,
    screening,
    segments,
)
from cutline.components.sections.section import Section, View
from cutline.metrics.answer import Answer
from cutline.metrics.errors import InputError, listed

VIEWS = {
    "check": View(decisions.check),
    "requirements": View(gate.requirements),
    "baseline": View(gate.baseline),
    "comparison": View(models.comparison),
    "class thresholds": View(decisions.class_thresholds),
    "saved thresholds": View(decisions.saved_thresholds),
    "segment thresholds": View(segments.tuned_thresholds),
    "saved segment thresholds": View(segments.saved_thresholds),
    "documents": View(documents.whole_documents),
    "money": View(money.by_amount),
    "diagnostic": View(screening.diagnostic, "Diagnostic table", screening.flags_one_class, "Report"),
    "gains": View(screening.gains_and_lift, "Gains and lift", screening.flags_one_class, "Report"),
    "values": View(documents.wrong_values, "Wrong values", documents.is_extraction),
    "confusions": View(errors.confusions, "Confusions", errors.has_one_label),
    "labels": View(errors.weakest_labels, "Weakest labels", lambda answer: bool(answer.analysis.multilabel)),
    "scores": View(errors.scores, "Scores", errors.has_something_on_scores),
    "groups": View(groups.by_group),
}
NAMED = tuple(name for name, view in VIEWS.items() if view.label)
MISTAKES = frozenset({"values", "confusions", "labels", "scores"})


def several_thresholds(answer: Answer) -> list[Section]:
    built = (VIEWS[name].build(answer) for name in VIEWS if name.endswith("thresholds"))
    return list(filter(None, built))


def offered(answer: Answer) -> list[str]:
    return [name for name in NAMED if VIEWS[name].offered(answer)]


def sections_of(answer: Answer) -> list[Section]:
    asked = answer.question.views
    if unknown := asked - set(NAMED):
        raise InputError(f"There is no view {listed(sorted(unknown))}. Pick from {listed(NAMED)}.")
    views = (
        view for name, view in VIEWS.items() if not view.label or (name in asked and view.offered(answer))
    )
    return [section for view in views if (section := view.build(answer))]
