"""The examples in the docs and docstrings run, and the docs' links lead somewhere."""

import doctest
import importlib
import inspect
import pkgutil
import re
import shlex
import shutil
from pathlib import Path
from urllib.request import url2pathname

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


def public_callables():
    for name in cutline.__all__:
        found = getattr(cutline, name)
        if inspect.isfunction(found):
            yield found
        elif found in (cutline.Evaluation, cutline.ModelComparison):
            yield from (one for own, one in vars(found).items() if inspect.isfunction(one) and own[0] != "_")


@pytest.mark.parametrize("function", list(public_callables()), ids=lambda one: one.__qualname__)
def test_a_public_function_documents_each_keyword_and_has_an_example_that_runs(function, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda address: Path(url2pathname(address[7:])).unlink())
    text = inspect.getdoc(function)
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    assert not [one for one in parameters if one.kind is one.VAR_KEYWORD]
    described = ", ".join(re.findall(r"^(\w[\w, ]*) : ", text, re.MULTILINE)).split(", ")
    assert {one.name for one in parameters} <= set(described)
    assert "Returns\n-------" in text
    example = doctest.DocTestParser().get_doctest(text, {"cutline": cutline}, function.__name__, None, 0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted > result.failed == 0


def test_other_docstrings():
    modules = (one.name for one in pkgutil.walk_packages(cutline.__path__, "cutline."))
    examples = [
        example
        for name in modules
        if "__main__" not in name
        for example in doctest.DocTestFinder().find(
            importlib.import_module(name), extraglobs={"cutline": cutline}
        )
        if not example.name.endswith(tuple(one.__qualname__ for one in public_callables()))
    ]
    results = [doctest.DocTestRunner().run(example) for example in examples]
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
