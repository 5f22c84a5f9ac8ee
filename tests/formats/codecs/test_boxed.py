import pytest

from mstools import InputError, Position
from mstools.formats.codecs.boxed import draw, mine_symbol, position_symbols

POSITION = Position.from_text("2 3 2\n01.\n02F")
PICTURE = """\
    0   1   2
  +---+---+---+
0 | ▢ | 1 |   |
  +---+---+---+
1 | ▢ | 2 | ⚑ |
  +---+---+---+
"""


def test_the_picture():
    assert draw(position_symbols(POSITION)) == PICTURE


@pytest.mark.parametrize("side", [11, 101])
def test_labels_stay_over_their_cells(side):
    labels, *lines = draw(["1" * side] * side).splitlines()
    assert len(set(map(len, lines))) == 1
    assert lines[-2].startswith(f"{side - 1} |")
    last_box = slice(len(lines[0]) - 4, len(lines[0]) - 1)
    assert labels[last_box].strip() == str(side - 1)


def test_a_pasted_game_gives_its_last_picture():
    game = f"2 mines\n{draw(['   '] * 2)}> c 0 0\n{PICTURE}> q\n"
    assert Position.from_text(game, 2) == POSITION


def test_mines_shown_after_a_loss_are_hidden_again():
    assert Position.from_text(draw(["1" + mine_symbol()]), 1) == Position([[1, 9]], 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PICTURE[:-9], "line 5, .* cut off"),
        (PICTURE[:-24], "line 5, .* expected 3 boxes"),
        (PICTURE.replace("⚑", "z"), "line 5, column 13: unknown character 'z'"),
        (PICTURE.replace("\n1 |", "\n2 |"), "expected row 1"),
    ],
)
def test_a_damaged_picture_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Position.from_text(text, 2)
