"""Timing a process or a call, and printing the results."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

CUTLINE = [Path(sys.executable).with_name("cutline")]
REPEATS = 5
_PATIENCE = 10
# A child's peak memory starts from its parent's, so a small process stands between.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str
    notices: str

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def process(*command):
    """One whole process, with its peak memory."""
    done = subprocess.run(
        [sys.executable, "-S", "-c", _WATCHER, *map(str, command)], capture_output=True, text=True
    )
    assert done.returncode in (0, 1), done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    notices, _, last = done.stderr.rstrip().rpartition("\n")
    seconds, peak = map(float, last.split())
    return Run(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), done.stdout, notices)


def processes(*commands, repeats=REPEATS):
    """The median run of each command. They take turns, and a slow one stops early."""
    runs = [[] for _ in commands]
    for _ in range(repeats):
        for own, command in zip(runs, commands, strict=True):
            if sum(run.seconds for run in own) < _PATIENCE:
                own.append(process(*command))
    return [sorted(own, key=lambda run: run.seconds)[len(own) // 2] for own in runs]


def timed(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def calls(*functions, repeats=REPEATS):
    """The median seconds of each function. They take turns."""
    rounds = [[timed(function) for function in functions] for _ in range(repeats)]
    return [statistics.median(own) for own in zip(*rounds, strict=True)]


def heading(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
