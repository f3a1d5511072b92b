"""Uses an installed Cutline from a folder that holds a user's own metrics.py."""

import importlib
import json
import pkgutil
import subprocess
import sys
from pathlib import Path

for name in ("metrics", "loading", "components"):
    Path(f"{name}.py").write_text("raise RuntimeError('this module belongs to the user')")

cutline = importlib.import_module("cutline")
assert "site-packages" in str(cutline.__file__), cutline.__file__
for module in pkgutil.walk_packages(cutline.__path__, "cutline."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)

samples = importlib.import_module("cutline.sample_data")
for name in samples.SAMPLES:
    assert cutline.load_sample(name).roc_auc > 0.5

command = [Path(sys.executable).with_name("cutline"), "report", samples.FOLDER / "spam.csv"]
assert json.loads(subprocess.check_output([*command, "--format", "json"]))["positive"] == "spam"
for name in ("report.html", "report.xlsx"):
    subprocess.run([*command, "-o", name], check=True)
    assert Path(name).stat().st_size > 10_000

page = importlib.import_module("streamlit.testing.v1").AppTest.from_string(
    "from cutline.components.panels.dashboard import dashboard\ndashboard()", default_timeout=120
)
assert not page.run().exception, page.exception
assert [tab.label for tab in page.tabs] == ["Tune", "Report", "Mistakes"]
print("The installed wheel works.")
