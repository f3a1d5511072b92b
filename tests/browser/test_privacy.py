"""Both ways of starting keep to this machine. `visit` fails any page that asks for anything outside."""

import http.client
import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from driver import serving, upload
from made_up import SPAM, binary, top_one
from screen import assert_shows

import cutline
from cutline.components.panels.server import SETTINGS

ROOT = Path(__file__).parents[2]
# Runs a module with every look-up and outward connection reported and stopped, so that none leaves.
WATCHED = """
import runpy, sys
def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect", "socket.bind", "socket.sendto"):
        host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
        print("socket:", event, host, flush=True)
        if host != "127.0.0.1":
            raise OSError("stopped by the test")
sys.addaudithook(watch)
sys.argv.pop(0)
runpy.run_module(sys.argv[0], run_name="__main__")
"""
STARTS = {
    "cutline": ("cutline", "--no-browser", "--port"),
    "streamlit run": ("streamlit", "run", "app.py", "--server.headless", "true", "--server.port"),
}


def status(server, path="/", **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status


@pytest.mark.parametrize("start", STARTS)
def test_private_by_default(start, visit, write, tmp_path):
    (spool := tmp_path / "spool").mkdir()
    with serving(
        command=("-c", WATCHED, *STARTS[start]), cwd=ROOT, env=os.environ | {"TMPDIR": str(spool)}
    ) as server:
        page, frame = visit(server.url), binary(100_000)
        upload(page, write(frame.to_csv()))
        assert_shows(page, cutline.load(frame))
        assert not [path for path in spool.rglob("*") if path.is_file()]
        assert not page.get_by_text("Deploy").count()
        assert assert_shows(visit(server.url), cutline.load(SPAM))  # the next visitor sees no upload

        assert (status(server), status(server, Host="elsewhere.example")) == (200, 400)
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        upgrade["Sec-WebSocket-Key"] = "A" * 22 + "=="
        assert status(server, "/_stcore/stream", **upgrade, Origin=server.url[:-1]) == 101
        assert status(server, "/_stcore/stream", **upgrade, Origin="http://elsewhere.example") == 403
        hosts = {line.split(" ")[-1] for line in server.output().splitlines() if line.startswith("socket:")}
        assert hosts == {"127.0.0.1"}


def test_a_preloaded_file_opens_from_any_folder_under_an_allowed_name(visit, write, tmp_path):
    write("raise RuntimeError", "metrics.py")
    with serving(write(top_one().to_csv()), "--allow-host", "cutline.example", cwd=tmp_path) as server:
        assert assert_shows(visit(f"{server.url}?threshold=0.8"), cutline.load(top_one())) == 0.8
        assert status(server, Host="cutline.example") == 200


def test_a_host_name_can_come_from_streamlits_secrets(browser, tmp_path):
    shutil.copytree(ROOT / ".streamlit", tmp_path / ".streamlit")
    shutil.copy(ROOT / "app.py", tmp_path)
    (tmp_path / ".streamlit" / "secrets.toml").write_text('CUTLINE_ALLOWED_HOSTS = "cutline.example"')
    with serving(command=("-m", *STARTS["streamlit run"]), cwd=tmp_path) as server:
        assert status(server, Host="cutline.example") == 200


def test_a_port_in_use_is_bad_input(server):
    done = subprocess.run(
        [sys.executable, "-m", *STARTS["cutline"], str(server.port)], capture_output=True, timeout=60
    )
    assert (done.returncode, b"another --port" in done.stderr) == (2, True)


def test_both_ways_of_starting_have_the_same_settings():
    def flat(table, prefix=""):
        for name, value in table.items():
            yield from (
                flat(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
            )

    assert dict(flat(tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text()))) == SETTINGS
