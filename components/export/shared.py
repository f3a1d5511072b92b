"""An answer as it is handed on, with a title and where it came from. No export holds a row of the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cutline.components.sections.money import with_money
from cutline.components.sections.section import Section
from cutline.components.sections.views import sections_of
from cutline.components.words import tables
from cutline.components.words.formats import count
from cutline.components.words.tables import Listing
from cutline.metrics.answer import Answer


@dataclass(frozen=True)
class Origin:
    """Where the figures came from."""

    name: str
    rows: int
    skipped_rows: int
    read_as: str
    notices: Sequence[str]

    @classmethod
    def of(cls, reading: Any) -> "Origin":
        """From a `loading.Reading`, without its notices about the table, which can quote ids."""
        said = list(filter(None, [*reading.assumptions, reading.backwards_notice]))
        rows = reading.encoded.rows, reading.encoded.skipped_rows
        return cls(reading.table.name, *rows, reading.read_as, said)

    def __str__(self) -> str:
        skipped = (
            f"{count(self.skipped_rows)} more were left out" if self.skipped_rows else "none were left out"
        )
        return f"From {self.name}: {count(self.rows)} rows; {skipped}. {self.read_as}"


@dataclass(frozen=True, eq=False)
class SharedAnswer:
    answer: Answer
    title: str = ""
    note: str = ""
    with_report: bool = True
    """Whether text has the classes and the matrix, or only what was asked."""
    with_rows: bool = False
    """Only for text that goes to the user's own terminal."""

    @cached_property
    def origin(self) -> Origin:
        return Origin.of(self.answer.cases)

    @property
    def heading(self) -> str:
        if self.answer.models and not self.title.strip():
            return "How the models compare"
        return self.title.strip() or f"How well the classifier does on {self.origin.name}"

    @cached_property
    def sections(self) -> list[Section]:
        return sections_of(self.answer)

    @property
    def thresholds(self) -> Listing:
        stops = self.answer.stops(1000)[::-1]
        listing = tables.threshold_table(stops.tolist(), self.answer.analysis.sweep.at_each(stops))
        return with_money(listing, self.answer, stops)

    def listings(self) -> list[Listing]:
        answer, report = self.answer, self.answer.report
        found = [tables.class_table(report, with_averages=True)] if report.labels else []
        if report.confusion is not None:
            found.append(tables.matrix_table(report.confusion))
        found += [self.thresholds] if answer.analysis.has_threshold else []
        return found + [listing for section in self.sections for listing in section.tables]
