import json
from urllib.parse import urlsplit

import pytest

from mstools.web.server import CACHE_SIZE
from tests.mutation import mutants
from tests.web.conftest import asking


@pytest.fixture
def game(ask):
    return f"/api/games/{ask('/api/games', {})[1]['key']}"


def settled(ask, game, **command):
    status, state = ask(game, command)
    assert status == 200
    while state["busy"]:
        state = ask(game)[1]
    return state


@pytest.mark.slow
def test_it_listens_on_loopback_and_says_when_its_port_is_taken(address, run):
    assert urlsplit(address).hostname == "127.0.0.1"
    result = run("play", "--web", "--no-browser", "--port", urlsplit(address).port)
    assert result.exit_code == 1
    assert "cannot listen on port" in result.stderr


def test_only_its_own_page_is_answered(ask, game, address):
    assert ask(game, Origin=address.rstrip("/"))[0] == 200
    for headers in (
        {"Host": "example.test"},
        {"Host": "localhost.example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert ask("/", **headers)[0] == 403
        assert ask("/api/uploads", "1 2 1\n1.", **headers)[0] == 403
        assert ask("/api/reviews", **headers)[0] == 403
        assert ask(game, {"command": "flag", "cell": [0, 0]}, **headers)[0] == 403
    assert ask(game)[1]["minesLeft"] == 4


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("not json", 400),
        ("[" * 1000, 400),
        ("[]", 400),
        ({}, 400),
        ({"command": "stop"}, 400),
        ({"command": ["open"]}, 400),
        ({"command": "open"}, 400),
        ({"command": "open", "cell": [-1, 0]}, 400),
        ({"command": "flag", "cell": [0.5, 0]}, 400),
        ({"command": "choose", "rows": 101, "cols": 100, "mines": 1}, 400),
        ({"command": "choose", "rows": 2, "cols": 2, "mines": 4}, 400),
        ({"command": "choose", "rows": "2"}, 400),
        ({"command": "delete"}, 400),
        ({"command": "resume", "game": "../scores"}, 400),
        ({"command": "new", "padding": "x" * 2000}, 413),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_a_reason_and_changes_nothing(ask, game, body, status):
    before = ask(game)
    answer = ask(game, body)
    assert (answer[0], list(answer[1])) == (status, ["error"])
    assert ask(game) == before


def test_the_first_release_s_routes_and_fields(ask, game):
    fields = (
        "size levels noGuess status faces odds marks focus minesLeft seconds ticking outcome "
        "remark recipe wantsOdds paused solving busy"
    )
    for name in "flag", "click", "chord", "open":
        settled(ask, game, command=name, cell=[11, 1] if name == "flag" else [1, 11])
    settled(ask, game, command="toggle_odds")
    for _ in range(2):
        state = settled(ask, game, command="hint")
    assert set(fields.split()) <= set(state)
    assert (state["size"], state["minesLeft"], state["faces"][11][1]) == ([13, 13, 4], 3, 10)
    assert (state["odds"][0][0], state["odds"][0][1][0]) == ([0, 0], 100)
    assert [state["focus"], "safe"] in state["marks"]
    for name in "save", "new", "resume", "step", "undo", "pause", "retry", "new", "solve":
        settled(ask, game, command=name)
    assert set(ask("/api/scores")[1]) == {"columns", "rows"}


def test_only_the_games_used_last_are_held(ask, game):
    oldest = ask("/api/games", {})[1]["key"]
    for _ in range(CACHE_SIZE - 1):
        assert ask(game)[0] == 200
        ask("/api/games", {})
    assert ask(f"/api/games/{oldest}")[0] == 404
    assert ask(game)[0] == 200


def test_an_evicted_game_is_restored_and_loading_boards_evicts_none(ask, game, board_file):
    state = settled(ask, game, command="open", cell=[1, 11])
    for _ in range(CACHE_SIZE):
        key = ask("/api/uploads", board_file.read_text())[1]["address"].partition("=")[2]
        playable = ask(f"/api/drafts/{key}")[1]["game"]
    assert (ask(game)[0], ask(f"/api/games/{playable}")[1]["size"]) == (200, [13, 13, 4])
    for _ in range(CACHE_SIZE):
        ask("/api/games", {})
    assert ask(game)[0] == 404
    key = ask(f"/api/games?restore={state['stored']}", {})[1]["key"]
    assert settled(ask, f"/api/games/{key}", command="go_on")["faces"] == state["faces"]


@pytest.mark.slow
def test_a_tab_plays_the_command_s_strategy_and_a_resumed_game_goes_to_one_tab(
    serving, run, data_folder, tmp_path
):
    (tmp_path / "own.py").write_text("def last(position):\n    return 15, 29\n")
    run("play", "--preset", "expert", "--seed", 1, input="c 0 0")
    words = "play", "--resume", "--strategy", "own.py:last"
    with serving(*words, MSTOOLS_DATA_DIR=str(data_folder)) as address:
        ask = asking(address)
        first, second = (f"/api/games/{ask('/api/games', {})[1]['key']}" for _ in range(2))
        assert "(15, 29)" in str(settled(ask, first, command="step").values())
        assert (ask(second)[1]["faces"][0][0], ask(first)[1]["faces"][0][0] < 9) == (9, True)


def test_two_boards_that_look_alike_get_the_same_answer(ask, game):
    """So the answer holds nothing about the mines, or the seed."""
    by_number = {}
    for _ in range(10):  # with nine possible numbers, two of these must agree
        settled(ask, game, command="choose", rows=20, cols=20, mines=360)
        state = settled(ask, game, command="open", cell=[9, 9]) | {"seconds": 0, "stored": ""}
        assert by_number.setdefault(state["faces"][9][9], state) == state


def test_damaged_requests(ask, game):
    samples = [
        b'{"command": "open", "cell": [3, 3]}',
        b'{"command": "chord", "cell": [1, 1]}',
        b'{"command": "choose", "rows": 5, "cols": 6, "mines": 3, "noGuess": false}',
        *(b'{"command": "%b"}' % name for name in (b"save", b"resume", b"undo", b"pause", b"new")),
    ]
    assert {ask(game, mutant)[0] for mutant in mutants(samples, 300)} == {200, 400, 413}


def test_the_largest_board_and_request(ask, game):
    command = json.dumps({"command": "choose", "rows": 100, "cols": 100, "mines": 1})
    assert [ask(game, command.ljust(size))[0] for size in (1024, 1025)] == [200, 413]


def test_a_game_in_play_is_analysed_as_it_is_seen_and_is_not_reviewed(ask, game):
    state = settled(ask, game, command="open", cell=[1, 11])
    assert ask(f"{game}/review", {}) == (400, {"error": "a game is reviewed once it has ended"})
    key = ask(f"{game}/analyse", {})[1]["address"].partition("=")[2]
    draft = ask(f"/api/drafts/{key}")[1]
    assert (draft.pop("faces"), draft.pop("number"), draft.pop("count")) == (
        state["faces"],
        4,
        "mines",
    )
    assert not any(draft.values())
    won = settled(ask, game, command="solve")
    assert "An assisted game" in won["outcome"]
    key = ask(f"{game}/review", {})[1]["address"].partition("=")[2]
    overview = ask(f"/api/reviews/{key}")[1]
    assert (overview["result"], overview["end"]["faces"]) == ("won", won["faces"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("analyze --port 1", "need --web"),
        ("analyze --web --json", "cannot be used with --web"),
        ("analyze --web --strategy lokahead", "did you mean"),
        ("analyze --web missing.txt", "cannot read missing.txt"),
        ("review --web --json", "cannot be used with --web"),
        ("review --web --strategy lokahead", "did you mean"),
        ("review --web missing.evf", "missing.evf: cannot read it"),
    ],
)
def test_a_bad_command_starts_no_server(run, words, cause):
    result = run(*words.split())
    assert (result.exit_code, cause in result.stderr) == (2, True)


@pytest.mark.slow
def test_the_clicks_of_a_game_that_goes_on_keep_its_mines_secret(
    run, serving, board_file, tmp_path
):
    run("play", board_file, input="c 0 1\nf 0 0\nsave game.json")
    with serving("review", tmp_path / "game.json") as address:
        ask = asking(address)
        _, answer = ask("/api/reviews/0/clicks")
        assert (answer["best"], answer["bestPlaces"], answer["costliest"]) == (None, None, [])
        assert [click["cost"] for click in answer["clicks"]] == [None, None]
        assert sum(face < 9 for row in answer["yours"]["faces"] for face in row) == 1
        assert ask("/api/reviews/0/clicks/2/play", {})[0] == 400
