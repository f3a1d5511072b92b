"""A saved decision for each row of a table. A row's outcome depends on that row and the decision alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.loading.arranging import rows_asked_for, with_a_row_a_case
from cutline.loading.decisions import has_all, options_for, require_its_bounds, require_its_spread
from cutline.loading.encode.predictions import class_codes, score_columns
from cutline.loading.lexicon.cells import is_missing
from cutline.loading.lexicon.coded import Coded
from cutline.loading.lexicon.labels import ClassFinder, spelling, unnumbered
from cutline.loading.lexicon.lists import Items, separator_in
from cutline.loading.options import PREDICTED, Options
from cutline.loading.roles.find import with_real_names
from cutline.loading.roles.profile import Profile
from cutline.loading.roles.roles import Roles
from cutline.loading.roles.several_labels import label_names
from cutline.loading.ruling import answers_by, drift_in, rows_on_shared, unjudged_values
from cutline.loading.tables.frames import FrameTable
from cutline.loading.tables.layout import distinct_names
from cutline.loading.tables.stored import PartTable, Stored
from cutline.loading.tables.table import Table
from cutline.loading.tables.view import Side, View
from cutline.metrics.analysis import Analysis, analyse
from cutline.metrics.arrays import Bools, Floats, Ints
from cutline.metrics.decision import Decision
from cutline.metrics.drift import Drift
from cutline.metrics.errors import InputError, counted
from cutline.metrics.predictions import MultiLabel, Predictions, scale_of

NO_SCORE = "no score"


class Applier:
    def __init__(self, decision: Decision, stored: Stored, told: Options) -> None:
        self._decision, self._stored = decision, stored
        self._table = rows_asked_for(stored, told)
        own = Options.given(decision.columns)
        if not has_all(stored.columns, [*(told.over(own).scores or ()), *(own.prediction or ())]):
            self._table = with_a_row_a_case(self._table, Options(labels="several"), decision.classes)
        options = replace(
            options_for(decision, self._table, told), truth=None, weight=None, count=None, amount=None
        )
        self._options = with_real_names(options, self._table.columns)
        sample = Profile(self._table)
        self._in_one_cell = any(sample[title].holds_vectors for title in self._options.scores or ())
        said = [sample[title] for title in self._options.prediction or ()]
        self._separator = (
            separator_in(said[0].coded.texts) if len(said) == 1 and said[0].holds_lists else None
        )
        self._outcomes: dict[int, Counter[str]] = {}
        self._on_shared: list[int] = []
        self._check_the_scale()
        self._at_once: list[Coded] = []
        if self._options.whole and not isinstance(self._table, View):
            self._table = View(stored.name, [Side.all_of(stored)])
        if isinstance(self._table, View):  # a case's rows may lie in any part
            positions = self._table.positions_in(stored)
            self._at_once = [column.take(positions) for column in self._decided(self._table)]

    def _check_the_scale(self) -> None:
        """Before anything is written."""
        try:
            analysis, scored = self._analysed(FrameTable("", self._table.sample))
        except InputError:
            return  # the pass over the rows meets the same fault, and names its line
        require_its_spread(self._decision, analysis.score.reshape(len(scored), -1)[scored].ravel())

    def columns(self, part: int | None = None) -> dict[str, Coded]:
        """What to do with each row, and the class that it gets: for one part of the table, or for all."""
        stored = self._stored
        if self._at_once:
            rows = slice(None) if part is None else slice(*stored.starts[part : part + 2])
            found = [Coded(column.codes[rows], column.texts) for column in self._at_once]
        else:
            found = self._decided(stored if part is None else PartTable(stored, part))
        self._outcomes[part or 0] = found[0].tally
        return dict(
            zip(distinct_names([*stored.columns, "decision", "decided_class"])[-2:], found, strict=True)
        )

    def rewritten(self, inert: Callable[[str], str]) -> Iterator[bytes]:
        """The file again with the two columns. `inert` keeps a spreadsheet from running a text."""

        def in_arrow(column: Coded) -> Any:
            texts = list(map(inert, column.texts)) if self._stored.is_untyped else column.texts
            return pa.DictionaryArray.from_arrays(column.codes, pa.array(texts, pa.string()))

        return self._stored.rewritten(
            lambda _, part: {name: in_arrow(one) for name, one in self.columns(part).items()}
        )

    @property
    def notices(self) -> list[str]:
        """Once the rows have been decided."""
        outcomes = sum(self._outcomes.values(), Counter[str]())
        del outcomes[""]
        each = ", ".join(f"{rows:,} {outcome}" for outcome, rows in sorted(outcomes.items()))
        shared = sum(self._on_shared)
        fallen_back = [f"{counted(shared, 'row')} in small or unseen segments got the shared threshold."]
        return [
            *self._table.notices,
            *fallen_back * bool(shared),
            f"Decided {counted(outcomes.total(), 'row')}: {each}.",
        ]

    def drift(self) -> Drift:
        return drift_in(self._decision, *self._analysed(self._table), self._table, self._options)

    def _decided(self, table: Table) -> list[Coded]:
        analysis, scored = self._analysed(table)
        decision = self._decision
        answers = answers_by(decision, analysis, scored, table, self._options)
        self._on_shared.append(rows_on_shared(decision, table))
        if analysis.multilabel is not None:
            classes = np.array(analysis.multilabel.classes, object)
            marks = np.packbits(answers.reshape(table.size, -1), axis=1)
            kinds, answers = np.unique(marks.view(f"V{marks.shape[1]}").ravel(), return_inverse=True)
            given = np.unpackbits(kinds.view(np.uint8).reshape(len(kinds), -1), axis=1, count=len(classes))
            labels = [";".join(classes[row]) for row in given.astype(bool)]
            actions = ["flag" if label else "pass" for label in labels]
        else:
            labels = ["" if analysis.is_classless else label for label in (*analysis.classes, "")]
            flags = decision.mode == "flag"
            usual = "pass" if flags else "automate"
            actions = ["flag" if flags and one == analysis.positive else usual for one in analysis.classes]
            actions.append(NO_SCORE if flags and decision.class_thresholds is None else "review")
        codes = np.where(scored, answers, np.int32(len(labels)))
        return [Coded(codes, [*actions, NO_SCORE]), Coded(codes, [*labels, ""])]

    def _analysed(self, table: Table) -> tuple[Analysis, Bools]:
        """The rows as cases with no truth, and which of them have all their scores."""
        decision, options = self._decision, self._options
        several = options.labels == "several"
        table.fetch(
            options.prediction or () if options.labels not in ("several", "none") else (),
            options.scores or (),
        )
        owners = options.score_of or (
            decision.classes if decision.positive is None else tuple(label_names(options.scores or ()))
        )
        scores = score_columns(
            table, Roles(replace(options, score_of=owners), decision.classes, in_one_cell=self._in_one_cell)
        )
        scored = ~np.logical_or.reduce([np.isnan(score) for score in scores])
        scores = scores if scored.all() else [np.where(scored, score, 0) for score in scores]
        require_its_bounds(decision, scale_of(*scores) if table.size else decision.scale)
        cases: Predictions | MultiLabel
        if several:
            no_truth = np.zeros((table.size, len(owners)), bool)
            cases = MultiLabel(owners, no_truth, None, np.column_stack(scores), decision.scale)
        elif options.labels == "none":
            cases = unjudged_values(table, options, scores[0], decision.scale)
        else:
            cases = self._with_one_label(table, dict(zip(owners, scores, strict=True)))
        mode: Any = decision.mode
        return analyse(cases, mode, decision.positive), scored

    def _with_one_label(self, table: Table, scores: dict[str, Floats]) -> Predictions:
        decision, confidence = self._decision, scores.pop(PREDICTED, None)
        classes, predicted = tuple(dict.fromkeys([*decision.classes, *scores])), None
        if decision.mode == "flag" and len(scores) > 2:
            classes = tuple(scores)
        if self._options.prediction:
            classes, predicted = self._predicted(table, classes, has_confidence=confidence is not None)
        by_class = {classes.index(label): score for label, score in scores.items()}
        return Predictions(
            classes, np.zeros(table.size, np.int8), predicted, confidence, by_class, decision.scale
        )

    def _predicted(
        self, table: Table, classes: tuple[str, ...], *, has_confidence: bool
    ) -> tuple[tuple[str, ...], Ints]:
        """A label that the decision never saw is a class of its own, or no answer where only two can be."""
        decision, (column,) = self._decision, self._options.prediction or ()
        finder, texts = ClassFinder(classes), list(table.labels(column).texts)
        spelt = Items.of(texts, self._separator).firsts() if self._separator else list(map(spelling, texts))
        other = next(label for label in classes if label != decision.positive)
        is_open = has_confidence and (decision.mode == "automate" or other == f"not {decision.positive}")
        of_text = {}
        for text, label in zip(texts, spelt, strict=True):
            known = finder.meant_by(label) or finder.meant_by(unnumbered(label))
            if known is None and is_missing(label):
                known = other if self._options.blank_prediction == "negative" else ""
            elif known is None:
                known = label if is_open else other if decision.mode == "flag" and not has_confidence else ""
            of_text[text] = known
        if is_open:
            # A third class keeps a confidence from being read as one of two, whichever rows are here.
            classes = tuple(dict.fromkeys([*classes, *filter(None, of_text.values()), ""]))
        return classes, class_codes(
            table,
            column,
            {text: label for text, label in of_text.items() if label},
            [label or "\0" for label in classes],
            len(classes),
        )
