"""Programs as strategies, and what the mistakes of programs and functions cost."""

import os
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest

import mstools
from mstools import Board, InputError, MstoolsError, Position, Rules
from mstools.custom import players

RULES = Rules(5, 7, 4)
OPTIONS = ("--rows", 5, "--cols", 7, "--mines", 4, "--seed", 1, "--n", 12, "--jobs", 1)
WALLED = Board([[0, 1, 0, 0, 0], [1, 1, 0, 0, 0], [0, 0, 0, 0, 1]], (0, 0))


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(run, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def games(strategy, rules=RULES, n=12, **options):
    return mstools.simulate(rules, n, 1, strategy=strategy, per_game=True, **{"jobs": 1} | options)


def first_hidden(position):
    return position.hidden[0]


def heard():
    """Each line that a program read, after the number of its process."""
    return [line.split(" ", 1) for line in Path("heard.log").read_text().splitlines()]


def test_one_process_hears_the_games_and_nothing_else(program, capfd):
    ending = "import atexit; atexit.register(print, 'goodbye', file=sys.stderr)"
    played = games(program(start=ending), Rules(3, 4, 2, "any"), n=40)
    expected = []
    for number in range(40):
        game = mstools.Game(mstools.generate(Rules(3, 4, 2, "any"), 1, number))
        game.click(0, 0)
        expected.append("game 3 4 2")
        while game.status == "playing":
            expected.append("position " + "/".join(game.position.to_text().split()[3:]))
            game.click(*game.position.hidden[0])
        expected.append(game.status)
    processes, lines = zip(*heard(), strict=True)
    assert (len(set(processes)), list(lines)) == (1, expected)
    assert "goodbye" in capfd.readouterr().err
    assert not psutil.pid_exists(int(processes[0]))
    pd.testing.assert_frame_equal(played, games(first_hidden, Rules(3, 4, 2, "any"), n=40))


@pytest.mark.parametrize(
    ("answer", "clicks", "forced", "illegal"),
    [
        ("0 4 0 3 0 4 2 0 0 1", 4, 1, 0),  # the first opens the second
        ("0 1 0 0 9 9", 2, 0, 0),
        ("0 4 0 0 2 0", 2, 1, 1),
        ("0 4 -1 0", 2, 1, 1),
        ("0 4 2", 1, 0, 1),
        ("\ufeff 0\t1 \r", 2, 0, 0),
    ],
)
def test_each_cell_of_an_answer_is_judged_as_it_is_played(program, answer, clicks, forced, illegal):
    strategy = program(f"answer = {answer!a}; sys.stdout.reconfigure(encoding='utf-8')")
    (row,) = games(strategy, [WALLED], None, illegal="lose").itertuples()
    assert (row.clicks, row.forced_guesses, row.lost_illegal) == (clicks, forced, illegal)
    assert sum(line.startswith("position") for _, line in heard()) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("print('Welcome!', flush=True)", "answered 'Welcome!'"),
        ("answer = ''", "answered '', and not ROW COL"),
        ("answer = '0 0'", "the cell (0, 0) is already open: --illegal lose would"),
        ("answer += '\\nthinking'", "more than one line"),
        ("while True: print('.' * 999, end='')", "flooded its output"),
        ("sys.exit(3)", "ended with status 3 before it answered: --faults lose would"),
        ("print(answer); continue", "flush its output"),
    ],
)
def test_a_mistake_stops_the_run_and_names_its_cause(run, program, monkeypatch, body, message):
    monkeypatch.setattr(players, "START_SECONDS", 0.5 if "continue" in body else 60)
    result = run("simulate", *OPTIONS, "--strategy", program(body), "--move-time", 0.1)
    assert result.exit_code == 1
    assert "in game 0 of seed 1, the strategy exec:" in result.stderr
    assert message in result.stderr


def test_silence_without_a_limit_brings_a_notice_and_costs_nothing(program, monkeypatch, caplog):
    monkeypatch.setattr(players, "SILENT_SECONDS", 0.05)
    assert not games(program(start="time.sleep(0.3)")).faults.any()
    assert caplog.text.count("flush its output") == 1


FUNCTION = """
import os, time
def choose(position):
    with open("heard.log", "a") as log:
        print(os.getpid(), "position", file=log)
    answer = position.hidden[0]
    if len(position.hidden) == 9: {}
    return answer
"""


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["program", "function"])
@pytest.mark.parametrize(
    ("mistake", "columns"),
    [
        ("time.sleep(99)", ["lost_illegal", "faults", "late_answers"]),
        ("os._exit(1)", ["lost_illegal", "faults"]),
        ("1 / 0", ["lost_illegal", "faults"]),
        ("answer = 'The corner, I think.'", ["lost_illegal"]),
    ],
)
def test_a_mistake_loses_its_game_and_no_other(program, caplog, kind, mistake, columns):
    def stumbling(position):
        return None if len(position.hidden) == 9 else position.hidden[0]

    Path("agent.py").write_text(FUNCTION.format(mistake))
    strategy = "agent.py:choose"
    if kind == "program":
        strategy = program(f"if len(hidden) == 9: {mistake}")
    expected = games(stumbling, n=8, illegal="lose")
    assert list(expected.lost_illegal) == [1] + [0] * 7
    expected = expected.assign(**dict.fromkeys(columns, expected.lost_illegal))
    played = games(strategy, n=8, illegal="lose", faults="lose", move_time=0.5)
    pd.testing.assert_frame_equal(played, expected)
    is_replaced = "faults" in columns or kind == "program"
    assert len({process for process, _ in heard()}) == 1 + is_replaced
    assert f"the strategy {strategy} " in caplog.text


@pytest.mark.slow
def test_start_up_is_not_timed(program):
    Path("agent.py").write_text(
        "import functools, random, time\n"
        "load = functools.cache(lambda: time.sleep(0.6))\n"
        "def choose(position): return load() or random.choice(position.hidden)"
    )
    assert not games(program(start="time.sleep(0.6)"), move_time=0.4).faults.any()
    timed = games("agent.py:choose", move_time=0.4)
    pd.testing.assert_frame_equal(timed, games("agent.py:choose"))


@pytest.mark.slow
def test_one_that_never_answers_soon_gets_a_short_start(program, monkeypatch):
    monkeypatch.setattr(players, "START_SECONDS", 0.1)
    monkeypatch.setattr(players, "SHORT_START_SECONDS", 60)  # longer, so that it can be seen
    played = games(program(start="time.sleep(0.4)"), n=4, faults="lose", move_time=0.2)
    assert list(played.late_answers) == [1, 1, 0, 0]


def test_the_sums_of_losses_hold_with_faults(program):
    strategy = program("if len(hidden) < 15: sys.exit()")
    row = mstools.simulate(RULES, 12, 1, strategy=strategy, jobs=1, faults="lose").iloc[0]
    by_guess = row["lost_on_first_click":"lost_on_later_guess"].sum() + row.lost_illegal
    sums = by_guess, row["lost_early":"lost_late"].sum(), row["lost_forced":"lost_illegal"].sum()
    assert (*sums, row.faults > 0) == (*[row.games - row.wins] * 3, True)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("stop", "jobs"), [("kill", 2), ("kill", 1), ("interrupt", 1)])
def test_nothing_that_a_program_starts_outlives_the_run(
    program, spawn, wait_until, assert_all_end, stop, jobs
):
    strategy = program("os.system('touch hung; sleep 999')")
    options = ("--strategy", strategy, "--faults", "lose", "--jobs", jobs)
    parent = spawn("-m", "mstools", "simulate", *options)
    wait_until(Path("hung").exists, parent)
    family = psutil.Process(parent.pid).children(recursive=True)
    parent.send_signal({"kill": 9, "interrupt": 2}[stop])
    assert_all_end(family)
    parent.wait()
    assert not Path("results/simulate.csv").exists()


def test_a_sweep_runs_a_program_in_its_own_folder(program):
    Path("class").mkdir()
    python = program().rpartition(" ")[0]
    Path("entrant.py").rename("class/a b.py")
    strategy = f"{python} 'a b.py' x,y=1,name=Ada".replace("\\", "/")
    Path("class/s.toml").write_text(f'size = "5x7"\nmines = 4\nn = 12\nstrategy = "{strategy}"')
    row = mstools.sweep("class/s.toml", seed=1, jobs=1, move_time=5, faults="lose").iloc[0]
    assert (row.strategy, row.wins, row.faults) == ("Ada", games(first_hidden).won.sum(), 0)


def test_a_program_chooses_in_an_analysis_a_game_and_a_data_set(run, program):
    strategy = program("answer = ' '.join('%d %d' % cell for cell in hidden[::-1])")
    analysis = mstools.analyze(Position.from_text("2 3 1\n1..\n..."), strategy)
    assert analysis.best_move == (1, 2)
    assert not psutil.pid_exists(int(heard()[0][0]))
    Path("board.txt").write_text("1 6\nS*.*..\n")
    run("play", "board.txt", "--strategy", strategy, input="solve")
    assert [line for _, line in heard()[2:]] == ["game 1 6 2", "position 1....."]
    assert run("dataset", *OPTIONS, "--strategy", strategy, "--out", "-").stdout.count("\n") > 5


def test_a_review_runs_no_program(run, program):
    replay = Path(mstools.__file__).parents[1] / "boards/replays/needless-loss.evf"
    assert run("review", replay, "--strategy", program()).exit_code == 2
    assert not Path("heard.log").exists()


@pytest.mark.parametrize(
    ("strategy", "options", "message"),
    [
        ("exec:", {}, "expected a command"),
        ("exec:./a 'b", {}, "No closing quotation"),
        ("exec:./absent", {"faults": "lose"}, "cannot start ./absent: there is no such program"),
        ({"name": "exec:./a", "depth": 2}, {}, "takes no settings"),
        ("basic", {"faults": "ignore"}, "unknown outcome of a fault"),
        *(("basic", {"move_time": bad}, "time for a move") for bad in (0, "1", float("nan"))),
    ],
)
def test_bad_input(strategy, options, message):
    with pytest.raises(InputError, match=message):
        games(strategy, **options)


def test_a_mistake_outside_a_run_names_the_strategy(program):
    with pytest.raises(MstoolsError, match=r"the strategy Ada ended with status 0"):
        mstools.analyze(Position.from_text("1 3 1\n1.."), program("break") + ",name=Ada").best_move  # noqa: B018
