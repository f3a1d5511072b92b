"""One function a command. Each returns the exit status."""

import argparse
import shlex
from dataclasses import fields, replace

from cutline.api.evaluation import Evaluation
from cutline.api.inputs import one_table
from cutline.cli.output import chosen_format, deliver, require_other_file, show, tell
from cutline.components.export import records, text
from cutline.components.words.terms import range_note
from cutline.loading.choices import Choices
from cutline.loading.decisions import decision_columns, read_decision, read_for
from cutline.loading.formats import open_table
from cutline.loading.join import joined
from cutline.loading.models import as_models, read_models
from cutline.loading.reading import Reading, read
from cutline.loading.source import Source
from cutline.metrics import compare as comparing
from cutline.metrics import tuning
from cutline.metrics.decision import check
from cutline.metrics.errors import InputError
from cutline.metrics.per_class import tune_each_class
from cutline.metrics.targets import Costs, Target

_LONG_READ = 300 * 1024**2


def _choices(args: argparse.Namespace) -> Choices:
    return Choices.given({choice.name: getattr(args, choice.name) for choice in fields(Choices)})


def _sources(args: argparse.Namespace) -> list[Source]:
    sources = [Source.at(name) for name in args.files]
    for source in sources:
        if source.size > _LONG_READ:
            tell(f"Reading {source.name} ({source.size / 1024**2:,.0f} MB)…")
    return sources


def _announced(reading: Reading) -> Evaluation:
    reading.certain()
    for notice in reading.notices:
        tell(notice)
    if reading.backwards_remedy is not None:
        tell(f"{reading.backwards_notice} If so, pass --score-of {shlex.quote(reading.backwards_remedy)}.")
    return Evaluation(reading)


def dashboard(args: argparse.Namespace) -> int:
    if args.version:
        from importlib.metadata import version

        print(f"cutline {version('cutline')}")
        return 0
    from cutline.components.panels.server import serve

    serve(
        _sources(args),
        _choices(args),
        args.host,
        args.port,
        args.allow_host,
        open_browser=not args.no_browser,
    )
    return 0


def report(args: argparse.Namespace) -> int:
    form, choices = chosen_format(args), _choices(args)
    decision = read_decision(Source.at(args.decision)) if args.decision else None
    table = one_table(_sources(args), choices)
    evaluation = _announced(read_for(decision, table, choices) if decision else read(table, choices))
    threshold = decision.threshold if decision else args.threshold
    brief = evaluation.brief(threshold, title=args.title, note=args.note, by=args.by)
    if threshold is not None and (note := range_note(brief.analysis, threshold)):
        tell(note)
    if decision:
        brief = replace(brief, check=check(decision, brief.analysis))
    show(
        args,
        form,
        brief,
        lambda: text.report_text(brief) + ("\n" + text.diagnosis_text(brief) if args.mistakes else ""),
        lambda: records.report_record(brief, diagnose=args.mistakes),
    )
    return int(brief.check is not None and brief.check.verdict == "broken")


def tune(args: argparse.Namespace) -> int:
    form, choices = chosen_format(args), _choices(args)
    prices = {
        name: price
        for name in ("false_alarm", "miss", "review")
        if (price := getattr(args, f"cost_{name}")) is not None
    }
    asked = (
        "max_error",
        "min_recall",
        "min_coverage",
        "max_reviews",
        "best",
        "confidence",
        "positive_share",
        "volume",
    )
    target = Target.asked(
        costs=Costs(**prices) if prices else None, **{name: getattr(args, name) for name in asked}
    )
    evaluation = _announced(read(one_table(_sources(args), choices), choices))
    analysis = evaluation.reading.analysis
    each = (
        tune_each_class(analysis, target, together=args.together)
        if args.each_class or args.together
        else None
    )
    answer = each or tuning.tune(analysis, target)
    brief = evaluation.brief(answer, title=args.title, note=args.note, by=args.by)
    show(args, form, brief, lambda: text.tune_text(brief), lambda: records.tune_record(brief))
    return int(not (answer.met if isinstance(answer, tuning.Tuning) else answer.assured))


def compare(args: argparse.Namespace) -> int:
    form, choices = chosen_format(args), _choices(args)
    tables = joined([open_table(source, choices) for source in _sources(args)], choices.id)
    evaluations = [_announced(reading) for reading in read_models(tables, choices)]
    found = comparing.compare(as_models([one.reading for one in evaluations]), args.max_error)
    brief = evaluations[0].brief(title=args.title, note=args.note, comparison=found)
    show(args, form, brief, lambda: text.comparison_text(found), lambda: records.comparison_record(found))
    return 0


def apply(args: argparse.Namespace) -> int:
    from cutline.components.export.sheets import inert

    require_other_file(args)
    if len(args.files) > 1:
        raise InputError("A decision is applied to one file at a time.")
    choices = _choices(args)
    decision, table = read_decision(Source.at(args.decision)), one_table(_sources(args), choices)
    if args.output and not table.can_be_named(args.output):
        raise InputError("The output keeps the format of the input, so give it the same ending.")
    columns = decision_columns(decision, table, choices)
    if table.is_untyped:
        safe = {text: inert(text) for values in columns.values() for text in set(values)}
        columns = {name: list(map(safe.__getitem__, values)) for name, values in columns.items()}
    deliver(args, table.with_columns(columns))
    return 0


def summarize(args: argparse.Namespace) -> int:
    from cutline.loading.big_files import summarize_files

    require_other_file(args)
    if not args.output.lower().endswith((".parquet", ".csv")):
        raise InputError("The summary's name must end in .parquet or .csv.")
    counts = summarize_files(args.files, _choices(args), args.by, args.memory, tell)
    parquet = args.output.lower().endswith(".parquet")
    deliver(args, counts.to_parquet(index=False) if parquet else counts.to_csv(index=False).encode())
    return 0
