"""Files that other programs wrote, and encodings worked out by hand."""

import csv

import pytest

from mstools import Board, InputError, Position, read_boards, read_position
from mstools.formats.codecs.link import board_to_link
from mstools.formats.codecs.mbf import board_to_mbf
from mstools.formats.codecs.tatham import board_to_id

MINED = [[0, 1, 0, 0], [0, 0, 0, 1]]


def table(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def test_real_boards_have_their_known_measures(shared_data):
    folder = shared_data / "files"
    known = [
        row
        for row in table(folder / "SOURCES.tsv")
        if row["file"].endswith((".rawvf", ".mbf", ".sav"))
    ]
    assert len(known) >= 7
    for row in known:
        (board,) = read_boards(folder / row["file"])
        found = board.cols, board.rows, board.mines, board.bbbv, board.openings
        assert found == tuple(int(row[k]) for k in ("width", "height", "mines", "3bv", "openings"))
        if row["file"].endswith(".mbf"):
            assert board_to_mbf(board) == (folder / row["file"]).read_bytes()


def test_a_real_position(shared_data):
    position = read_position(shared_data / "files" / "expert-127-midgame.mine")
    assert (position.rows, position.cols, position.mines) == (16, 30, 99)
    assert (len(position.hidden), len(position.flags)) == (213, 6)


def test_real_tatham_ids(shared_data):
    known = table(shared_data / "files" / "tatham-ids.tsv")
    assert known
    for row in known:
        (board,) = read_boards(row["game_id"])
        assert board == Board.from_text(row["unmasked_id"])
        assert (board.mines, board.bbbv) == (int(row["mines"]), int(row["3bv"]))
        assert board_to_id(board).strip() == row["unmasked_id"]
        assert board_to_id(board, masked=True).strip() == row["game_id"]
        with pytest.raises(InputError, match="random seed"):
            Board.from_text(row["seed_id"])


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("04 02 00 02 03 01 01 00", None),
        ("0402000201000301", None),
        ("4x2:3,0,u41", (0, 3)),
        ("4x2n2:41", None),
        ("My puzzle\nhttps://example.org/puzzles/js/mines.html#4x2%3A3,0,U41", (0, 3)),
        ("?b=42&m=84", None),
        ("https://example.org/?m=84&c=1&b=42#top", None),
        ("SAVEFILE:41:Mines\nPARAMS  :5:4x2n1\nDESC    :7:3,0,u41", (0, 3)),
        ("RawVF_Version: Rev6.2\nWidth: 4\nHeight: 2\nBoard:\n0*00\n000*", None),
        ("||:one:||||:bomb:||||:two:||:one:\n||1||||1||||2||||💣||", (0, 3)),
        ("4x2x2\nHMHH\n1hHm", (1, 0)),
        ("4x2x2\nH?HH\nHHHF", None),
        ('{"grid": [".*..", "...*"], "start": [1, 1]}', (1, 1)),
        ("Player: me\nWidth: 4\nHeight: 2\nMines: 2\nBoard:\n0*00\n000*\n0.0 start", None),
    ],
)
def test_one_board_in_each_format(text, start):
    assert Board.from_text(text) == Board(MINED, start)


@pytest.mark.parametrize(
    ("rows", "cols", "size"), [(9, 9, "1"), (16, 30, "3"), (30, 16, "1630"), (7, 120, "120007")]
)
def test_the_size_in_a_link(rows, cols, size):
    assert f"?b={size}&m=0" in board_to_link(Board([[0] * cols] * rows))


@pytest.mark.parametrize(("rows", "cols"), [(11, 8), (8, 11), (5, 30), (30, 5), (100, 12)])
def test_a_link_whose_sides_are_not_padded(rows, cols):
    board = Board([[row == 1] * cols for row in range(rows)])
    mines = board_to_link(board).partition("&")[2]
    assert Board.from_text(f"?b={cols}{rows}&{mines}") == board


def test_a_mine_file_shows_a_player_no_mines():
    assert Position.from_text("3x1x2\nM2?") == Position.from_text("1 3 2\n.2.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("04 02 00 02 03 01 01", "2 mines has 8 bytes, found 7"),
        ("04 02 00 02 03 01 03 01", r"byte 6: the mine \(1, 3\) is listed twice"),
        ("04 02 00 01 04 00", "off the 2x4 board"),
        ("04 02 00 01 0g 00", "line 1, column 14: 'g' is not a hex digit"),
        ("4x2:3,0,u4", "needs 2 digits, found 1"),
        ("4x2:3,0,u4z", "unknown character 'z' at digit 2"),
        ("4x2:1,0,u41", "holds a mine"),
        ("4x2n3:u41", "says 3 mines, but holds 2"),
        ("9x9:r10,u,abc", "unstarted game"),
        ("99999x99999:u0", "the limit is 1,000,000"),
        ("?b=422&m=84", "equally many digits"),
        ("?b=111&m=000", "may be b=1101 or b=0111, and m fits both"),
        ("?b=42&m=84\n?b=42", "line 2: expected a link"),
        ("4x2x2\nHFHH\n11HH", "a position, not a board"),
        ("4x2x2\n2MHH\nHHHM", "line 2, column 1: '2' is not the number"),
        ('{"grid": ["*"], "version": 2}', "reads version 1, not 2"),
        ('{"grid": ["*."], "mines": 2}', '"mines" is 2, but the grid has 1'),
        ('{"grid": ["*.", "."]}', 'row 1 of "grid"'),
        ('{"grid": ["*."', "line 1, column 15"),
        ("Width: 2\nHeight: 1\nMines: 2\nBoard:\n*0", "says 2 mines, but the board has 1"),
    ],
)
def test_damage_is_named(text, message):
    with pytest.raises(InputError, match=message):
        Board.from_text(text)
