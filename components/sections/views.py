"""Every view, in the order of the exports. A new one is a function, and a line here."""

from cutline.components.sections import decisions, errors, groups, models
from cutline.components.sections.section import Section, View
from cutline.metrics.answer import Answer
from cutline.metrics.errors import InputError, listed

VIEWS = {
    "check": View(decisions.check),
    "comparison": View(models.comparison),
    "class thresholds": View(decisions.class_thresholds),
    "saved thresholds": View(decisions.saved_thresholds),
    "confusions": View(errors.confusions, "Confusions", errors.has_one_label),
    "labels": View(errors.weakest_labels, "Weakest labels", lambda answer: not errors.has_one_label(answer)),
    "scores": View(errors.scores, "Scores", errors.has_something_on_scores),
    "groups": View(groups.by_group),
}
NAMED = tuple(name for name, view in VIEWS.items() if view.label)
MISTAKES = frozenset({"confusions", "labels", "scores"})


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
