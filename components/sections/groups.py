"""The figures for each group, period or fold."""

from dataclasses import asdict
from typing import Literal

from cutline.components.charts.diagnosis import group_rates
from cutline.components.sections.section import Section, finding
from cutline.components.words import findings, tables, terms
from cutline.metrics.answer import Answer

_CHARTS: tuple[tuple[str, Literal["error_rate", "recall"]], ...] = (
    ("Error rate (a diamond differs beyond chance)", "error_rate"),
    ("Recall (lines are 95% ranges)", "recall"),
)


def by_group(answer: Answer) -> Section | None:
    if (found := answer.groups) is None:
        return None
    return Section(
        f"By {found.column}",
        finding(findings.on_groups(found)),
        [terms.standpoint(answer)],
        [tables.group_table(found)],
        lambda: {
            title: group_rates(found, rate)
            for title, rate in _CHARTS
            if getattr(found, rate).value is not None
        },
        {"groups": asdict(found)},
    )
