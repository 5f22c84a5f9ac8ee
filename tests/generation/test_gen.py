import pytest

from mstools import Rules, generate, read_boards


@pytest.mark.parametrize("first_click", ["safe", "zero", "xp", "any"])
def test_board_i_is_game_i_of_the_seed(run, first_click):
    options = ["--rows", 600, "--cols", 700, "--mines", 50, "--first-click", first_click]
    assert run("gen", *options, "--n", 5, "--seed", 3, "--out", "boards.txt").exit_code == 0
    rules = Rules(600, 700, 50, first_click)
    assert list(read_boards("boards.txt")) == [generate(rules, 3, game) for game in range(5)]
