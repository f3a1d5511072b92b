"""`python -m benchmarks [PART...]` prints the tables in docs/performance.md."""

import compileall
import os
import platform
import sys
from importlib import import_module
from importlib.metadata import version

PARTS = (
    "against_peers",
    "features",
    "decisions",
    "in_browser",
    "safe_thresholds",
    "promises",
    "past_memory",
    "labelling",
)

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no part {unknown.pop()}. The parts: {', '.join(PARTS)}.")
for folder in ("components", "loading", "metrics", "src"):
    compileall.compile_dir(folder, quiet=1)  # as pip does for an installed Cutline, and did for the peers
libraries = ", ".join(f"{name} {version(name)}" for name in ("pandas", "numpy", "scikit-learn", "streamlit"))
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {libraries}")
for part in sys.argv[1:] or PARTS:
    import_module(f"benchmarks.{part}").main()
