"""The figures for each group, period or fold."""

from dataclasses import asdict

from cutline.components.charts.diagnosis import group_rates
from cutline.components.sections.section import Section, finding
from cutline.components.words import findings, tables, terms
from cutline.metrics.answer import Answer


def by_group(answer: Answer) -> Section | None:
    if (found := answer.groups) is None:
        return None
    return Section(
        f"By {found.column}",
        finding(findings.on_groups(found)),
        [terms.standpoint(answer)],
        [tables.group_table(found)],
        lambda: {
            "Error rate (a diamond differs beyond chance)": group_rates(found, "error_rate"),
            "Recall (lines are 95% ranges)": group_rates(found, "recall"),
        },
        {"groups": asdict(found)},
    )
