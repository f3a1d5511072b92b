"""Which model is better."""

from dataclasses import asdict

from cutline.components.charts.diagnosis import overlaid
from cutline.components.charts.style import Figure
from cutline.components.sections.section import Section, finding
from cutline.components.words import tables
from cutline.components.words.comparisons import on_comparison, on_pair, on_test
from cutline.metrics.answer import Answer

_MOST_PAIRS = 15
_ABOUT_THE_TABLE = (
    "A dash means that no threshold meets the target, or for safe recall, that none is assured. "
    "The risk-coverage area is the error rate averaged over all thresholds: lower is better."
)


def comparison(answer: Answer) -> Section | None:
    if answer.question.has_baseline or (found := answer.comparison) is None:
        return None
    has_curves = all(one.has_threshold and one.recall_is_known for one in found.analyses)

    def figures() -> dict[str, Figure]:
        titles = "Error rate against recall: lower is better", "Precision-recall: higher is better"
        return dict(zip(titles, overlaid(found, 200), strict=True)) if has_curves else {}

    pairs = [
        f"{on_pair(pair, found) * (len(found.pairs) > 1)} {on_test(pair, found)}".strip()
        for pair in found.pairs[:_MOST_PAIRS]
    ]
    record = {
        "max_error": found.max_error,
        "models": [asdict(model) for model in found.models],
        "pairs": [asdict(pair) for pair in found.pairs],
    }
    return Section(
        "Which model is better",
        finding(on_comparison(found)),
        [*filter(None, pairs), *[_ABOUT_THE_TABLE] * has_curves],
        [tables.model_table(found)],
        figures,
        record,
        leads=True,
    )
