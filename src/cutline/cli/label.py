"""`cutline label`: write a batch, take it back filled in, and say what can be promised."""

import argparse
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from cutline.cli.output import chosen_format, deliver, require_other_file, tell
from cutline.components.labelling import batches, result
from cutline.components.labelling.job import Job
from cutline.components.labelling.opening import cases_and_place
from cutline.components.words import labelling as words
from cutline.loading.arranging import one_table
from cutline.loading.labelling.answers import ANSWER
from cutline.loading.options import Options
from cutline.loading.tables.source import Source
from cutline.metrics.errors import counted, quoted, require
from cutline.metrics.labelling.loop import GOALS, USUAL_BUDGET
from cutline.metrics.targets import Target

_BATCHES = ("csv", "xlsx")


def add_options(parser: argparse.ArgumentParser, number: Callable[[str], float]) -> None:
    group = parser.add_argument_group("target (remembered from one run to the next; shares as 0.05 or 5%)")
    either = group.add_mutually_exclusive_group()
    either.add_argument("--max-error", type=number, metavar="S", help="keep errors under S; 0.05")
    either.add_argument("--min-recall", type=number, metavar="S", help="keep recall at S or more")
    group.add_argument("--budget", type=int, metavar="N", help=f"the most labels in all; {USUAL_BUDGET}")
    group.add_argument("--confidence", type=number, metavar="C", help="of the safe threshold; 0.95")
    add = parser.add_argument_group("labels").add_argument
    add("--answers", action="append", default=[], metavar="PATH", help="a filled-in batch; repeatable")
    add("--batch-size", type=int, default=batches.USUAL_SIZE, metavar="N", help="the most rows; %(default)s")
    add("--progress", metavar="PATH", help="where the labels are kept; by default FILE.labels.json")
    add("--seed", type=int, help="picks the rows, when labelling begins; 0")
    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", metavar="PATH", help=".csv or .xlsx: the next batch. Any other: the result")
    add("--format", choices=(*_BATCHES, *result.FORMS), help="by default, follows the ending of PATH")
    add("--title", default="", help="for the result")
    add("--note", default="", help="for the result")


def run(args: argparse.Namespace, sources: Sequence[Source], options: Options) -> int:
    """1 if there is neither a safe threshold nor a new batch to show for it."""
    form = chosen_format(args)
    require(args.batch_size > 0, "--batch-size must be 1 or more.")
    require(len(sources) == 1, "Give one file of scores. A filled-in batch goes after --answers.")
    job = _job(args, sources, options)
    for name in args.answers:
        for notice in batches.take_back(job, Source.at(name)):
            tell(notice)
    job.aim(_target(args, job.loop.target), job.loop.budget if args.budget is None else args.budget)
    standing = job.standing()
    tell(f"Labels are kept in {job.path}.")
    if args.output:
        batches.require_no_answers_in(Path(args.output).expanduser(), job)
    if form not in _BATCHES:
        _show(args, result.exported(job, standing, form, args.title, args.note), form)
    elif len(rows := job.next_batch(args.batch_size)):
        deliver(args, batches.batch_bytes(job, rows, form))
        tell(f"{words.on_standing(standing)}\n{words.on_labels(standing)}")
        aiming = f" {words.AIMING}" * (job.loop.is_scouting and len(rows) < args.batch_size)
        tell(f"The batch has {counted(len(rows), 'case')}.{aiming} Fill in {quoted(ANSWER)}, then run:")
        tell(_command(args, "--answers", args.output or "BATCH", "-o", _batch_name(job, len(rows), form)))
        return 0
    else:
        tell("There is nothing more to label, so no batch was written.")
        (print if args.output else tell)(result.exported(job, standing, "text").decode().strip())
    if form in ("text", *_BATCHES) and not standing.finished:
        tell(f"To write the next batch:\n{_command(args, '-o', _batch_name(job, 0, 'xlsx'))}")
    if form in ("text", *_BATCHES) and standing.safe:
        tell(f"To save the decision:\n{_command(args, '-o', 'decision.json')}")
    return int(standing.safe is None)


def _job(args: argparse.Namespace, sources: Sequence[Source], options: Options) -> Job:
    table, doubts = one_table(sources, options)
    cases, path = cases_and_place(table, options, doubts, args.progress and Path(args.progress).expanduser())
    require_other_file(args, [*args.answers, str(path)])
    is_progress = args.output and Path(args.output).expanduser().resolve() == path.resolve()
    require(not is_progress, "That is where the labels are kept. Give the output another name.")
    if is_new := not path.exists():
        for notice in (*cases.notices, f"Read as: {cases.read_as}; {cases.mode} mode."):
            tell(notice)
    job = Job(cases, path, _target(args, Target()), USUAL_BUDGET, args.seed or 0)
    require(
        is_new or args.seed in (None, job.loop.pool.seed),
        "The seed cannot change once labelling has begun. Leave out --seed.",
    )
    if is_new and args.budget is not None:  # before any answer can fix a plan
        job.aim(job.loop.target, args.budget)
    return job


def _target(args: argparse.Namespace, usual: Target) -> Target:
    given = ((goal, value) for goal in GOALS if (value := getattr(args, goal)) is not None)
    goal, value = next(given, (usual.goal, usual.value))
    return Target(goal, value, usual.confidence if args.confidence is None else args.confidence)


def _show(args: argparse.Namespace, content: bytes, form: str) -> None:
    if form == "text" and not args.output:
        content = content.decode().encode(sys.stdout.encoding, "replace")
    deliver(args, content)


def _batch_name(job: Job, pending: int, form: str) -> str:
    return f"batch-from-{len(job.loop.answers) + pending + 1}.{form}"


def _command(args: argparse.Namespace, *more: str) -> str:
    """With what the progress file cannot remember: how to open the scores, and where it is itself."""
    kept = Options.given({name: getattr(args, name) for name in vars(Options())}).said("file", "rows")
    kept |= {"progress": args.progress} if args.progress else {}
    kept |= {"batch_size": str(args.batch_size)} if args.batch_size != batches.USUAL_SIZE else {}
    flags = (
        word
        for name, value in kept.items()
        for one in (value if isinstance(value, tuple) else [value])
        for word in (f"--{name.replace('_', '-')}", one)
    )
    return "  " + shlex.join(["cutline", "label", *args.files, *flags, *more])
