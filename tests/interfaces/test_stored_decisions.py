"""Decision files that format 1 wrote open whole. The fixtures were made by release 0.1.0."""

import json
from pathlib import Path

import pytest
from made_up import SPAM

from cutline.metrics.decision import Decision

STORED = sorted((Path(__file__).parent / "decisions_1").glob("*.json"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_nothing_is_lost_and_the_same_rows_are_decided(path, run, tmp_path):
    stored = json.loads(path.read_text())
    old = stored["decision"]
    new = json.loads(json.dumps(Decision.from_dict(old).to_dict()))
    assert {key: new[key] for key in old} == old | {"format_version": 2}
    assert Decision.from_dict(new) == Decision.from_dict(old)
    assert run("report", SPAM, "--decision", path).status == 0
    done = run("apply", SPAM, "--decision", path)
    decided = [line.split(",")[-2] for line in done.out.splitlines()[1:]]
    assert {outcome: decided.count(outcome) for outcome in set(decided)} == stored["applied"]
