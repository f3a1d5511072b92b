"""The examples in the docs and docstrings run, and the docs' links lead somewhere."""

import doctest
import importlib
import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest

import cutline

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def blocks(language, text):
    return re.findall(rf"^```{language}\b(.*?)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [path for path in PAGES if blocks(language, PAGES[path])], ids=lambda path: path.name
    )


@pytest.fixture(autouse=True)
def beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


@pages_with("csv")
def test_files(page, run, write):
    for arguments, text in blocks("csv", PAGES[page]):
        done = run(*(arguments.split() or ["report"]), write(text))
        assert done.status == 0, text + done.err


@pages_with("sh")
def test_commands(page, run):
    lines = [
        line
        for _, text in blocks("sh", PAGES[page])
        for line in text.splitlines()
        if line.startswith("cutline ")
    ]
    assert lines
    for line in lines:
        done = run(*shlex.split(line)[1:])
        assert done.status == 0, line + done.err


@pages_with("pycon")
def test_python(page):
    session = "".join(text for _, text in blocks("pycon", PAGES[page]))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, {}, page.name, None, 0))
    assert result.attempted > result.failed == 0


def test_docstrings():
    names = [
        one.name for one in pkgutil.walk_packages(cutline.__path__, "cutline.") if "__main__" not in one.name
    ]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(one.attempted for one in results) > sum(one.failed for one in results) == 0


def test_links():
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", text):
            target = (page.parent / path).resolve()
            assert target.exists(), (page, path)
            if anchor:
                assert anchor.replace("-", " ") in re.findall(
                    r"^#+ (.*)", PAGES[target].lower(), re.MULTILINE
                )
