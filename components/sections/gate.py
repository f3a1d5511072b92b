"""A release gate: requirements, and a baseline to be no worse than."""

from dataclasses import asdict

from cutline.components.sections.section import Section
from cutline.components.words import terms
from cutline.components.words.advice import Advice
from cutline.components.words.comparisons import on_pair
from cutline.components.words.formats import count, decimal, named, percent
from cutline.components.words.tables import Kind, Listing, model_table
from cutline.metrics.answer import Answer
from cutline.metrics.errors import counted
from cutline.metrics.requirements import Requirement, Result


def _value(result: Result) -> str:
    """In the requirement's own terms, with the digits that show why it fails."""
    if (value := result.value) is None:
        return "undefined"
    if value > 1 and not value % 1:
        return count(value)
    form, bound = percent if "%" in result.text else decimal, Requirement.parse(result.text).bound
    usual = 1 if form is percent else 3
    return form(value, next((n for n in range(usual, 7) if form(value, n) != form(bound, n)), usual))


def requirements(answer: Answer) -> Section | None:
    if not (results := answer.requirements):
        return None
    failed = [one for one in results if not one.met]
    said = Advice(
        "good",
        "The requirement is met." if len(results) == 1 else f"All {len(results):,} requirements are met.",
    )
    if failed:
        where = "" if failed[0].group is None else f" in {named(failed[0].group)}"
        headline = f"{len(failed):,} of {counted(len(results), 'requirement')} not met."
        said = Advice("bad", headline, f"{failed[0].text}{where}: it is {_value(failed[0])}.")
    columns: dict[str, Kind] = dict.fromkeys(("Requirement", "Cases", "Value", "Result"), "text")
    rows = [
        (one.text, "all" if one.group is None else one.group, _value(one), "met" if one.met else "NOT MET")
        for one in sorted(results, key=lambda one: one.met)
    ]
    listing, record = Listing.of("Requirements", columns, rows), {"requirements": list(map(asdict, results))}
    return Section(
        "Requirements", said, [terms.standpoint(answer)], [listing], dict, record, bool(failed), True
    )


def baseline(answer: Answer) -> Section | None:
    if (pair := answer.against_baseline) is None or answer.comparison is None:
        return None
    is_worse = pair.better == pair.b
    headline = (
        "Worse than the baseline, beyond chance." if is_worse else "Not shown to be worse than the baseline."
    )
    headline = "Better than the baseline, beyond chance." if pair.better == pair.a else headline
    said = Advice("bad" if is_worse else "good", headline, on_pair(pair, answer.comparison))
    record = {"baseline": asdict(pair) | {"met": not is_worse}}
    return Section("Baseline", said, (), [model_table(answer.comparison)], dict, record, is_worse, True)
