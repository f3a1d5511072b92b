"""What the user can say about a file. Each field is a command-line option, a keyword and a control."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from cutline.metrics.errors import InputError

PREDICTED = "the predicted class"
"""In `score_of`: the score is the confidence of whichever class was predicted."""


@dataclass(frozen=True)
class About:
    """How an option is offered."""

    label: str
    help: str
    takes: Literal["column", "class", "text", "switch"] | tuple[str, ...]
    repeats: bool = False
    stage: Literal["file", "rows", "roles"] = "roles"
    """What it changes: how files are opened and joined, which rows are used, or what the columns mean."""
    flag: str = ""
    """Its public name, where that is not the field's."""
    words: Mapping[str, str] = field(default_factory=dict)
    """What a picker calls its values."""


def _option(*about: Any, **more: Any) -> Any:
    return field(default=None, metadata={"about": About(*about, **more)})


@dataclass(frozen=True)
class Options:
    """None leaves an option to Cutline. An empty one says that there is no such column."""

    truth: tuple[str, ...] | None = _option(
        "True class", "The true class; or once for each 0/1 column of a label.", "column", repeats=True
    )
    prediction: tuple[str, ...] | None = _option(
        "Predicted class", 'The predicted class, or "" for none.', "column", repeats=True
    )
    scores: tuple[str, ...] | None = _option(
        "Score", 'A score; once for each class, or "" for none.', "column", repeats=True, flag="score"
    )
    score_of: tuple[str, ...] | None = _option(
        "The score is for", 'Whose score it is: a class, or "predicted".', "class", repeats=True
    )
    positive: str | None = _option("Positive class", "The class to flag.", "class")
    mode: str | None = _option(
        "Mode",
        "Flag the cases of one class, or automate the predictions that are sure.",
        ("flag", "automate"),
    )
    weight: str | None = _option("Weight", "Sample weights.", "column")
    count: str | None = _option("Count", "How many identical cases each row stands for.", "column")
    unit: str | None = _option(
        "Rows belong together by",
        'The id of what several rows can share, such as a customer or a document; "" for none.',
        "column",
    )
    whole: bool | None = _option(
        "Decide on whole units",
        "Accept a unit only if all its rows are, and count it a hit only if all its rows are.",
        "switch",
    )
    amount: str | None = _option("Amount", "The money at stake in each row.", "column")
    match: tuple[str, ...] | None = _option(
        "Values may differ in",
        "Count an extracted value as right if only its case differs, or how a number or date is written.",
        ("case", "numbers", "dates"),
        repeats=True,
    )
    labels: str | None = _option(
        "The truth holds",
        'How many labels a case can have, or "none" where values are extracted.',
        ("one", "several", "none"),
        words={"one": "One label", "several": "A list of labels", "none": "Values, or right and wrong"},
    )
    variants: str | None = _option(
        "Stray spellings",
        'What to do with a stray "Spam" among "spam".',
        ("merge", "keep"),
        words={"merge": "Merge them", "keep": "Keep them apart"},
    )
    blank_truth: str | None = _option(
        "An empty truth is",
        'What an empty truth, or "NA", is.',
        ("negative", "unlabelled"),
        words={"negative": "A case of the other class", "unlabelled": "Not labelled yet"},
    )
    blank_prediction: str | None = _option(
        "An empty prediction is",
        "What an empty prediction is.",
        ("negative", "unanswered"),
        words={"negative": "The other class", "unanswered": "No answer"},
    )
    where: tuple[str, ...] | None = _option(
        "Keep rows where",
        "Keep the rows where COL=VALUE; also !=, <, <=, > and >=, for numbers and dates.",
        "text",
        repeats=True,
        stage="rows",
    )
    model: str | None = _option(
        "Column of model names", 'The column that names the model of each row, or "".', "column", stage="rows"
    )
    id: str | None = _option(
        "Join the files on",
        'The id that joins two files, or LEFT=RIGHT; "" pairs by row.',
        "text",
        stage="file",
        words={"": "(no id: pair them by row)"},
    )
    truth_file: str | None = _option(
        "File with the truth", "Which of several files holds the truth.", "text", stage="file"
    )
    sheet: str | None = _option("Sheet", "The sheet of a workbook.", "text", stage="file")
    encoding: str | None = _option("Encoding", "Such as utf-8 or cp1252.", "text", stage="file")
    separator: str | None = _option("Separator", "One character, or tab or space.", "text", stage="file")

    @classmethod
    def given(cls, values: Mapping[str, Any]) -> Options:
        """From loosely typed values by public or own name: one text or a list, and numbers for labels."""
        said: dict[str, Any] = {}
        for name, value in values.items():
            name = _BY_FLAG.get(name, name)
            if name not in ABOUT:
                raise InputError(f'There is no option "{name}". The options: {", ".join(_BY_FLAG)}.')
            if value is None:
                continue
            about = ABOUT[name]
            each = [str(one) for one in (value if isinstance(value, list | tuple) else [value])]
            each = list(filter(None, each)) if about.repeats else [str(value)]
            if isinstance(about.takes, tuple) and not set(each) <= set(about.takes):
                raise InputError(f"{name} must be {' or '.join(about.takes)}.")
            said[name] = tuple(each) if about.repeats else each[0]
            if about.takes == "switch":
                said[name] = value not in (False, "0", "")
        return cls(**said)

    def said(self, *stages: str) -> dict[str, Any]:
        """The options that are set, of these stages or of all."""
        return {
            name: value
            for name, value in vars(self).items()
            if value is not None and (not stages or ABOUT[name].stage in stages)
        }

    def over(self, others: Options) -> Options:
        return replace(others, **self.said())

    @property
    def columns(self) -> list[str]:
        """Every column that has been given a role."""
        named = (value for name, value in self.said().items() if ABOUT[name].takes == "column" and value)
        return [column for value in named for column in (value if isinstance(value, tuple) else [value])]


ABOUT: dict[str, About] = {
    one.name: replace(one.metadata["about"], flag=one.metadata["about"].flag or one.name)
    for one in fields(Options)
}
_BY_FLAG = {about.flag: name for name, about in ABOUT.items()}
