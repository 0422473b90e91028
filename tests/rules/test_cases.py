"""Games whose results come from a separate implementation of the rules."""

import json
from pathlib import Path

import pytest

from polar_race.files.games import load_game

CASES = Path(__file__).parent / "cases"
EXPECTED = [json.loads(line) for line in (CASES / "expected.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["game"])
def test_case_gives_its_result(case):
    assert load_game(CASES / case["game"]).state.result() == case["result"], case["shows"]


def test_a_game_that_is_handed_out_needs_no_other_file(tmp_path):
    game = load_game(CASES / "whole-game-2.json")
    (tmp_path / "game.json").write_text(json.dumps(game.to_object()))
    assert load_game(tmp_path / "game.json").state == game.state
