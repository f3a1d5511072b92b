"""The commands and their options."""

import argparse
import math
import re
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from cutline.cli import label
from cutline.components.export.formats import FORMATS
from cutline.components.sections.views import NAMED
from cutline.loading.options import ABOUT
from cutline.metrics.goals import GOALS, LIMITS
from cutline.metrics.production import Costs
from cutline.metrics.targets import DEFAULT_CONFIDENCE

_COMMANDS = {
    "report": "the classification report and the confusion matrix",
    "tune": "the threshold that meets a target",
    "label": "a safe threshold from scores with no labels, by labelling a few",
    "compare": "which of several models is better",
    "apply": "add a saved decision to each row of a file",
    "summarize": "reduce files too large for memory to a small table of counts",
}
_TAKES = {"column": "COL", "class": "LABEL", "text": "TEXT"}
_EXIT = "exit status: 0 done, 1 a target or requirement is not met or a decision is broken, 2 bad input"


def number(text: str) -> float:
    """0.05, or 5%."""
    value = float(text[:-1] + "e-2" if text.endswith("%") else text)
    if not math.isfinite(value):
        raise ValueError(text)
    return value


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    command = arguments[0] if arguments and arguments[0] in _COMMANDS else "dashboard"
    listing = "\n".join(f"  cutline {name:<10} {purpose}" for name, purpose in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="cutline" if command == "dashboard" else f"cutline {command}",
        description=_COMMANDS.get(
            command, f"Open the dashboard, on a sample or on FILE. Other commands:\n{listing}"
        ),
        epilog=_EXIT,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(command=command)
    parser.add_argument(
        "files", nargs="*" if command == "dashboard" else "+", metavar="FILE", help="- for standard input"
    )
    _OPTIONS[command](parser)
    _reading_options(parser)
    rest = list(arguments[command != "dashboard" :])
    # argparse takes -1e-3 for an option.
    for at in reversed(range(1, len(rest))):
        if rest[at - 1].startswith("--") and re.fullmatch(r"-[\d.]+[eE][-+]?\d+", rest[at]):
            rest[at - 1 : at + 1] = [f"{rest[at - 1]}={rest[at]}"]
    return parser.parse_intermixed_args(rest)


def _reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "how to read the file (Cutline works out what you leave out)"
    ).add_argument
    for name, about in ABOUT.items():
        takes = about.takes
        if takes == "switch":
            add(flag_of(name), dest=name, action="store_true", default=None, help=about.help)
            continue
        kind: dict[str, Any] = {"choices": takes} if isinstance(takes, tuple) else {"metavar": _TAKES[takes]}
        add(
            flag_of(name),
            dest=name,
            action="append" if about.repeats else "store",
            help=about.help.replace("%", "%%"),
            **kind,
        )


def flag_of(option: str) -> str:
    return "--" + ABOUT[option].flag.replace("_", "-")


def _output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--by", metavar="COL", help="the figures for each group, period or fold")
    add("--view", action="append", default=[], choices=NAMED, help="a further view; repeatable")
    add("--format", choices=FORMATS, help="by default, follows the ending of PATH")
    add("-o", "--output", metavar="PATH")
    add("--title", default="", help="for a page or workbook")
    add("--note", default="", help="for a page or workbook")


def _dashboard(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parser.add_argument("--port", type=int, help="by default 8501, or the next free one")
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on; by default this machine only"
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a further name that visitors may use",
    )
    parser.add_argument("--no-browser", action="store_true")


def _report(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--threshold", type=number, metavar="T", help="accept scores of T or more")
    either.add_argument("--decision", metavar="FILE", help="tell whether a saved decision still holds")
    parser.add_argument("--mistakes", action="store_true", help="confused pairs, calibration and faults")
    add = parser.add_argument_group("a release gate (exit 1 if it fails)").add_argument
    add(
        "--require",
        action="append",
        default=[],
        metavar="RULE",
        help="such as 'recall>=80%%'; with --by, in each group too",
    )
    add("--baseline", metavar="FILE", help="another model's predictions, to be no worse than")
    _production_options(parser)
    _output_options(parser)


def _target_options(parser: argparse.ArgumentParser, title: str) -> None:
    add = parser.add_argument_group(f"{title} (shares as 0.05 or 5%)").add_argument
    for name in LIMITS:
        letter = "N" if GOALS[name].unit == "cases" else "S"
        add(f"--{name.replace('_', '-')}", type=number, metavar=letter, help=GOALS[name].does.format(letter))
    add("--best", metavar="f1|f2|f0.5|youden")
    for price in fields(Costs):
        add(f"--cost-{price.name.replace('_', '-')}", type=number, metavar="PRICE")
    add("--confidence", type=number, metavar="C", help=f"of the safe threshold; {DEFAULT_CONFIDENCE}")
    _production_options(parser)


def _production_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("in production").add_argument
    add("--positive-share", type=number, metavar="S", help="the share of positives, if it is not the file's")
    add("--volume", type=number, metavar="N", help="the number of cases, which --max-reviews is out of")


def _tune(parser: argparse.ArgumentParser) -> None:
    _target_options(parser, "one target")
    add = parser.add_argument_group("several thresholds").add_argument
    add("--each", metavar="COL", help="a threshold for each value of a column")
    add("--each-class", action="store_true", help="one for each predicted class or label, or a review band")
    add("--together", action="store_true", help="assure all of them at once")
    _output_options(parser)


def _compare(parser: argparse.ArgumentParser) -> None:
    _target_options(parser, "a target to compare at")
    _output_options(parser)


def _apply(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--decision", metavar="FILE", required=True)
    parser.add_argument("-o", "--output", metavar="PATH", help="written in the format of FILE")


def _summarize(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="PATH", required=True, help=".parquet or .csv")
    parser.add_argument(
        "--by", action="append", default=[], metavar="COL", help="a column to keep for grouping"
    )
    parser.add_argument("--memory", default="1GB", help="DuckDB's share of memory; 1GB")


_OPTIONS = {
    "dashboard": _dashboard,
    "report": _report,
    "tune": _tune,
    "label": lambda parser: label.add_options(parser, number),
    "compare": _compare,
    "apply": _apply,
    "summarize": _summarize,
}
