"""One function a command. Each returns the exit status."""

import argparse
import shlex
import tempfile
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from cutline import __version__
from cutline.api.keywords import TARGET
from cutline.cli.label import run as run_labelling
from cutline.cli.output import chosen_format, deliver, require_other_file, show, show_drift, tell
from cutline.components.sections.views import MISTAKES
from cutline.components.words.terms import range_note
from cutline.loading.applying import Applier
from cutline.loading.arranging import arranged, open_files
from cutline.loading.decisions import UnlabelledError, read_decision, read_files_for
from cutline.loading.models import as_models, read_baseline, read_models
from cutline.loading.options import ABOUT, Options
from cutline.loading.reading import Reading, read_files
from cutline.loading.tables.formats import open_table
from cutline.loading.tables.source import Source
from cutline.metrics.answer import Answer
from cutline.metrics.errors import InputError
from cutline.metrics.production import Costs
from cutline.metrics.question import Question
from cutline.metrics.targets import Target

_LONG_READ = 300 * 1024**2


def _options(args: argparse.Namespace) -> Options:
    return Options.given({name: getattr(args, name) for name in ABOUT})


def _sources(args: argparse.Namespace) -> list[Source]:
    sources = [Source.at(name) for name in args.files]
    for source in sources:
        if source.size > _LONG_READ:
            tell(f"Reading {source.name} ({source.size / 1024**2:,.0f} MB)…")
    return sources


def _announced(reading: Reading) -> Reading:
    for notice in reading.notices:
        tell(notice)
    if reading.backwards_remedy is not None:
        tell(f"{reading.backwards_notice} If so, pass --score-of {shlex.quote(reading.backwards_remedy)}.")
    return reading


def _target(args: argparse.Namespace) -> dict[str, Any]:
    prices = {price.name: getattr(args, f"cost_{price.name}") for price in fields(Costs)}
    prices = {name: price for name, price in prices.items() if price is not None}
    asked = {name: value for name in TARGET if (value := getattr(args, name, None)) is not None}
    return asked | {"costs": Costs(**prices) if prices else None}


def _with_views(question: Question, args: argparse.Namespace, *more: str) -> Question:
    return replace(question, by=args.by, views=frozenset([*args.view, *more]))


def dashboard(args: argparse.Namespace) -> int:
    if args.version:
        print(f"cutline {__version__}")
        return 0
    from cutline.components.panels.server import serve

    serve(
        _sources(args),
        _options(args),
        args.host,
        args.port,
        args.allow_host,
        open_browser=not args.no_browser,
    )
    return 0


def report(args: argparse.Namespace) -> int:
    form, options = chosen_format(args), _options(args)
    saved = read_decision(Source.at(args.decision)) if args.decision else None
    question = Question.behind(saved) if saved else Question(threshold=args.threshold)
    if saved and (args.positive_share or args.volume):
        raise InputError("A decision is checked at its own share of positives and volume. Leave those out.")
    if not saved:
        question = replace(question, positive_share=args.positive_share, volume=args.volume)
    question = _with_views(question, args, *(MISTAKES if args.mistakes else ()))
    question = replace(question, requirements=tuple(args.require), has_baseline=bool(args.baseline))
    files = _sources(args)
    try:
        reading = _announced(read_files_for(saved, files, options) if saved else read_files(files, options))
    except UnlabelledError:
        if saved is None or len(files) > 1 or args.require or args.baseline:
            raise
        return show_drift(args, form, Applier(saved, open_table(files[0], options), options).drift())
    models = None
    if args.baseline:
        models = partial(
            as_models, [reading, read_baseline(reading, files, Source.at(args.baseline), options)]
        )
    answer = Answer(reading, question, models, saved)
    if answer.threshold is not None and (note := range_note(answer.analysis, answer.threshold)):
        tell(note)
    return show(args, form, answer)


def tune(args: argparse.Namespace) -> int:
    form, options = chosen_format(args), _options(args)
    several = {"each": args.each, "each_class": args.each_class or (args.together and not args.each)}
    question = Question.of(Target.asked(**_target(args)), together=args.together, **several)
    answer = Answer(_announced(read_files(_sources(args), options)), _with_views(question, args))
    assert answer.tuning is not None
    return show(args, form, answer) or int(not (answer.has_several_thresholds or answer.tuning.met))


def label(args: argparse.Namespace) -> int:
    return run_labelling(args, _sources(args), _options(args))


def compare(args: argparse.Namespace) -> int:
    form, options, question = chosen_format(args), _options(args), Question.asked(**_target(args))
    tables = arranged(open_files(_sources(args), options), options)
    readings = [_announced(reading) for reading in read_models(tables, options)]
    return show(args, form, Answer(readings[0], _with_views(question, args), lambda: as_models(readings)))


def apply(args: argparse.Namespace) -> int:
    from cutline.components.export.sheets import inert

    require_other_file(args)
    if len(args.files) > 1:
        raise InputError("A decision is applied to one file at a time.")
    options, decision = _options(args), read_decision(Source.at(args.decision))
    with tempfile.TemporaryDirectory() as scratch:
        table = open_table(Source.at(args.files[0], Path(scratch)), options)
        if args.output and not table.can_be_named(args.output):
            raise InputError("The output keeps the format of the input, so give it the same ending.")
        applier = Applier(decision, table, options)
        deliver(args, applier.rewritten(inert))
        for notice in applier.notices:
            tell(notice)
    return 0


def summarize(args: argparse.Namespace) -> int:
    from cutline.loading.summary.files import files_matching, summarize_files

    require_other_file(args, files := files_matching(args.files))
    if not args.output.lower().endswith((".parquet", ".csv")):
        raise InputError("The summary's name must end in .parquet or .csv.")
    counts = summarize_files(files, _options(args), args.by, args.memory, tell)
    parquet = args.output.lower().endswith(".parquet")
    deliver(args, counts.to_parquet(index=False) if parquet else counts.to_csv(index=False).encode())
    return 0
