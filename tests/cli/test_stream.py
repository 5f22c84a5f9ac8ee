"""`analyze --stream` gives what `analyze --json` gives, a line at a time, whatever else comes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings

from mstools import Rules, analyze
from mstools.cli.stream import MAX_LINE_BYTES
from tests import oracle
from tests.solver.stalls import first_stall

SMALL = {"cells": [".....", "11211", "00000"], "mines": 2}


@pytest.fixture
def ask(run):
    def ask(*lines, options=()):
        written = (line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
        result = run("analyze", "--stream", *options, input=b"\n".join(written))
        assert result.exit_code == 0, result.output
        return [json.loads(line) for line in result.stdout.splitlines()]

    return ask


@pytest.mark.parametrize(
    ("keys", "options"),
    [
        ({}, []),
        ({"why": [0, 2], "playouts": 10}, ["--why", "0,2", "--playouts", "10"]),
        ({"mines": None, "cropped": ["top"]}, ["--cropped", "top"]),
        ({"mines": None, "density": 0.3}, ["--density", "0.3"]),
        ({"first_click": "xp", "start": [2, 0]}, ["--first-click", "xp", "--start", "2,0"]),
    ],
)
def test_a_line_or_an_option_gets_the_json_of_the_command(run, ask, keys, options):
    whole = json.loads(
        run("analyze", "--json", *options, input="3 5 2\n.....\n11211\n00000").stdout
    )
    assert ask(SMALL | keys) == [whole]
    assert ask({**SMALL, **dict.fromkeys(keys)}, options=options) == [whole]


def test_only_the_fields_that_are_named(ask):
    chances = [[0, 1, 0, 1, 0], [0] * 5, [0] * 5]
    both, one, none = ask(
        *(SMALL | {"fields": f} for f in (["best_move", "probabilities"], ["probabilities"], []))
    )
    assert both == {"probabilities": chances, "best_move": [0, 0]}
    assert (one, none) == ({"probabilities": chances}, {})


def test_a_total_in_a_line_replaces_that_of_the_options(ask):
    line = {"cells": ["F..."], "fields": ["probabilities"]}
    usual, own = ask(line, line | {"mines_left": 1}, options=["--mines", "1"])
    assert (usual["probabilities"], own["probabilities"]) == ([[0.25] * 4], [[0.5] * 4])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"hello", "not JSON"),
        (b"\xff\xfe\xff", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"1" * (2 * MAX_LINE_BYTES + 5), "over the limit"),
        (b" " * MAX_LINE_BYTES + b" {}", "over the limit"),
        ([1], "expected an object"),
        ({"cells": [".1"]}, "no total"),
        (SMALL | {"cells": "....."}, "a list of rows"),
        (SMALL | {"cells": ["..", "1"]}, "row 1 has 1 cell"),
        (SMALL | {"cells": ["..", "1?"]}, "cell (1, 1): '?'"),
        (SMALL | {"cells": [""]}, "at least 1"),
        (SMALL | {"mines": "2"}, "whole number"),
        (SMALL | {"mines": 3}, "the numbers allow 2"),
        (SMALL | {"density": 0.2}, "only one of"),
        (SMALL | {"mine": 2}, "did you mean 'mines'"),
        (SMALL | {"strategy": "exec:true"}, "unknown key 'strategy'"),
        (SMALL | {"fields": ["bestmove"]}, "did you mean 'best_move'"),
        (SMALL | {"fields": "safe"}, "a list of names"),
        (SMALL | {"trust_flags": "no"}, "true or false"),
        (SMALL | {"first_click": []}, "first-click rule"),
        (SMALL | {"cropped": 1}, "must name edges"),
        (SMALL | {"why": [9, 9]}, "off the board"),
        (SMALL | {"start": "a"}, "whole numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_gets_an_error_and_the_stream_goes_on(ask, line, cause):
    error, answer = ask(b"\r", line, SMALL)
    assert cause in error["error"]
    assert (error["line"], answer["best_move"]) == (2, [0, 0])


def test_what_a_strategy_prints_stays_out_of_the_stream(ask):
    Path("loud.py").write_text("def choose(position):\n    print('hm')\n    return 0, 4")
    [answer] = ask(SMALL, options=["--strategy", "loud.py:choose"])
    assert answer["best_move"] == [0, 4]


def test_each_answer_comes_before_the_next_line(environment):
    command = [sys.executable, "-m", "mstools", "analyze", "--stream"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as server:
        for _ in range(2):
            print(json.dumps(SMALL | {"fields": ["mines"]}), file=server.stdin, flush=True)
            assert json.loads(server.stdout.readline()) == {"mines": [[0, 1], [0, 3]]}
    assert server.returncode == 0


@settings(max_examples=100)
@given(oracle.positions())
def test_the_best_move_alone_is_the_first_of_the_moves(position):
    analysis = analyze(position)
    assert analysis.best_move == next((move.cell for move in analysis.moves), None)


@pytest.mark.parametrize("strategy", ["logic", "safest", "lookahead", "deep"])
def test_so_it_is_on_expert(strategy):
    for game in range(20):
        analysis = analyze(first_stall(Rules.preset("expert"), game).position, strategy)
        assert analysis.best_move == next((move.cell for move in analysis.moves), None)


def test_a_whole_board_needs_a_total_however_its_edges_are_given(ask):
    (answer,) = ask({"cells": SMALL["cells"], "cropped": "none"})
    assert "has no total" in json.dumps(answer)


def test_a_request_in_a_file_keeps_its_cut_edges(run, ask):
    request = {"cells": ["..", "11"], "mines": 1, "cropped": "left"}
    found = json.loads(run("analyze", "--json", input=json.dumps(request)).stdout)
    assert found["cropped"] == ask(request)[0]["cropped"] == ["left"]
