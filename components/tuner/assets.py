"""The widget's script and style as single texts, and plotly.js packed to travel with them."""

import base64
import gzip
import json
import re
from functools import cache
from importlib import resources, util
from pathlib import Path
from typing import Any

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)


def asset(name: str) -> str:
    return resources.files("cutline.components.tuner").joinpath(name).read_text("utf-8")


@cache
def script(entry: str) -> str:
    """A module and those it imports, joined into one: neither home of the widget can fetch a file."""
    joined: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in joined:
            text = asset(name)
            for imported in _IMPORT.findall(text):
                add(imported)
            joined[name] = re.sub(r"^export (?!default)", "", _IMPORT.sub("", text), flags=re.MULTILINE)

    add(entry)
    return "\n".join(joined.values())


def as_json(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False)


def packed(data: bytes) -> str:
    """Gzip as Base64, which holds nothing that HTML or JavaScript could act on."""
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


@cache
def plotly_source() -> bytes:
    spec = util.find_spec("plotly")  # finding the package is instant; importing it is not
    assert spec is not None
    assert spec.origin is not None
    return (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_bytes()


@cache
def packed_plotly() -> str:
    return packed(plotly_source())
