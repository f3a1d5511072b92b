"""Views for document capture: whole documents, and the values that were read wrongly."""

from dataclasses import asdict
from typing import Any

import numpy as np

from cutline.components.sections.section import Section, finding
from cutline.components.words import terms
from cutline.components.words.formats import count, named, percent, span
from cutline.components.words.tables import Kind, Listing
from cutline.metrics.answer import Answer
from cutline.metrics.arrays import Ints, share
from cutline.metrics.errors import InputError, counted
from cutline.metrics.subsets import RULED
from cutline.metrics.wholes import blockers

_ROWS_SHOWN = 50


def has_documents(answer: Answer) -> bool:
    rows = answer.cases.by_row.analysis
    is_plain = rows.predictions.units is not None and rows.weights is None
    if not (is_plain and rows.mode == "automate" and answer.point is not None and rows.recall_is_known):
        return False
    try:
        return answer.cases.by_row.wholes.analysis.recall_is_known
    except InputError:  # no document has all its true values
        return False


def whole_documents(answer: Answer) -> Section | None:
    """Shown unasked for extraction, where whole documents are what the business is paid on."""
    if not answer.analysis.is_classless or not has_documents(answer):
        return None
    rows, accepted = answer.cases.by_row.analysis, answer.accepted_rows
    wholes, noun = answer.cases.by_row.wholes.ruled(accepted), answer.cases.unit_noun
    point = wholes.sweep.at(RULED)
    through = point.hits + point.errors
    text = (
        f"{percent(point.coverage)} of {noun}s go through untouched: "
        f"{count(through)} of {count(wholes.total)}."
    )
    if through:
        sure = span(*(float(end) for end in wholes.outcomes.share("error_rate", RULED).interval()))
        text += (
            f" Of those, {count(point.errors)} hold an error: {percent(point.error_rate)} (95% range {sure})."
        )
    notes = [
        f"{terms.standpoint(answer)} Row by row, {percent(float(accepted.mean()))} are handled automatically."
    ]
    record: dict[str, Any] = {"units": wholes.total, "untouched": through, "with_an_error": point.errors}
    record |= {"coverage": point.coverage, "error_rate": point.error_rate, "fields": []}
    listings = []
    if fields := answer.segments(answer.rule.column if answer.rule else answer.cases.by_row.field_column):
        found = blockers(answer.cases.by_row.wholes, rows, accepted, fields)
        record["fields"] = list(map(asdict, found))
        if found[0].blocks:
            notes.insert(
                0,
                f"{named(found[0].label)} blocks the most: {counted(found[0].blocks, noun)}, of which "
                f"{count(found[0].blocks_alone)} wait for that field alone.",
            )
        columns: dict[str, Kind] = {"Field": "text", "Blocks": "count", "Of all": "percent"}
        columns |= {"Blocks alone": "count", "Goes through wrong": "count"}
        cells = (
            (one.label, one.blocks, share(one.blocks, wholes.total), one.blocks_alone, one.wrong)
            for one in found
        )
        listings.append(Listing.of("Blocking fields", columns, cells))
    return Section(f"Whole {noun}s", finding(text), notes, listings, record={"whole": record})


def is_extraction(answer: Answer) -> bool:
    return answer.cases.by_row.analysis.is_classless


def wrong_cases(answer: Answer) -> Ints:
    """Among the rows: the wrong values, the most confident first."""
    rows = answer.cases.by_row.analysis
    wrong = np.flatnonzero(~rows.is_hit & rows.acted_on(rows.answers_at(None)))
    return wrong[np.argsort(-rows.score[wrong], kind="stable")] if rows.has_threshold else wrong


def wrong_values(answer: Answer) -> Section:
    by_row, wrong = answer.cases.by_row, wrong_cases(answer)
    accepted = int(answer.accepted_rows[wrong].sum())
    text = (
        f"{counted(len(wrong), 'value is', 'values are')} wrong, "
        f"and {count(accepted)} of them would be accepted."
    )
    notes = [terms.standpoint(answer)]
    rows = [_rows("Confident wrong values", answer, wrong)] if len(wrong) else []
    if len(loosened := by_row.loosely_matched):
        notes.append(
            f"{counted(len(loosened), 'value counts', 'values count')} as right only by the looser matching."
        )
        rows.append(_rows("Matched loosely", answer, loosened))
    return Section("Wrong values", finding(text), notes, rows=rows)


def _rows(title: str, answer: Answer, cases: Ints) -> Listing:
    frame = answer.cases.by_row.side_by_side(cases[:_ROWS_SHOWN]).astype("string").fillna("").astype(object)
    return Listing(title, frame, ("text",) * frame.shape[1])
