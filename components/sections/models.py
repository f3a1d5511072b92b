"""Which model is better."""

from dataclasses import asdict

from cutline.components.charts.diagnosis import overlaid
from cutline.components.charts.style import Figure
from cutline.components.sections.section import Section, finding
from cutline.components.words import findings, tables
from cutline.metrics.answer import Answer

_MOST_PAIRS = 15
_ABOUT_THE_TABLE = (
    "A dash means that no threshold meets the target, or for safe recall, that none is assured. "
    "The risk-coverage area is the error rate averaged over all thresholds: lower is better."
)


def comparison(answer: Answer) -> Section | None:
    if (found := answer.comparison) is None:
        return None
    has_curves = answer.analysis.has_threshold

    def figures() -> dict[str, Figure]:
        titles = "Error rate against recall: lower is better", "Precision-recall: higher is better"
        return dict(zip(titles, overlaid(found, 200), strict=True)) if has_curves else {}

    pairs = [findings.on_pair(pair) for pair in found.pairs[:_MOST_PAIRS] if len(found.pairs) > 1]
    record = {
        "max_error": found.max_error,
        "models": [asdict(model) for model in found.models],
        "pairs": [asdict(pair) for pair in found.pairs],
    }
    return Section(
        "Which model is better",
        finding(findings.on_comparison(found)),
        [*pairs, *[_ABOUT_THE_TABLE] * has_curves],
        [tables.model_table(found)],
        figures,
        record,
        leads=True,
    )
