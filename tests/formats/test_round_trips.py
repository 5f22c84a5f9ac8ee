"""What we write, we read back; and however it is damaged, we refuse it politely."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from mstools import Board, InputError, Position, read_boards, read_position, write_boards
from mstools.formats import boxed
from mstools.formats.names import INPUT_FORMATS, OUTPUT_FORMATS
from mstools.formats.reading import read_either
from mstools.formats.writing import write_position

shapes = array_shapes(min_dims=2, max_dims=2, max_side=24)


@st.composite
def boards(draw, shapes=shapes):
    mined = draw(arrays(np.bool_, shapes))
    free = [tuple(cell) for cell in np.argwhere(~mined).tolist()]
    return Board(mined, draw(st.sampled_from([None, *free])))


@st.composite
def positions(draw):
    cells = draw(arrays(np.int8, shapes, elements=st.integers(0, Position.FLAGGED)))
    return Position(cells, draw(st.integers(0, cells.size)))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    """It has no extension, so the format must be told from the contents."""
    return tmp_path_factory.mktemp("formats") / "file"


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
@given(board=boards())
def test_a_board_comes_back(file, format, board):
    write_boards([board], file, format, force=True)
    start = None if format in ("mbf", "mbf-hex", "link") else board.start
    assert list(read_boards(file)) == [Board(board.mined, start)]


@pytest.mark.parametrize("format", ["text", "jsonl", "tatham", "tatham-masked"])
@settings(max_examples=40)
@given(many=st.lists(boards(st.sampled_from([(1, 1), (2, 2), (3, 2)])), min_size=1, max_size=12))
def test_many_boards_come_back(file, format, many):
    assert write_boards(many, file, format, force=True) == len(many)
    assert list(read_boards(file)) == many


@pytest.mark.parametrize("format", ["text", "mine"])
@given(position=positions())
def test_a_position_comes_back(file, format, position):
    write_position(position, file, format, force=True)
    assert read_position(file) == position


@given(positions(), st.booleans())
def test_a_boxed_picture_comes_back(position, ascii_only):
    picture = boxed.draw(boxed.position_symbols(position, ascii_only))
    assert picture.isascii() or not ascii_only
    assert Position.from_text(picture, position.mines) == position


def test_boards_come_back_across_the_chunks_of_a_large_file(file):
    random = np.random.default_rng(1)
    many = [Board(random.random((16, 30)) < 0.2) for _ in range(2500)]
    write_boards(many, file, force=True)
    assert list(read_boards(file)) == many
    file.write_bytes(file.read_bytes()[:-2] + b"z\n")
    with pytest.raises(InputError, match=f"line {2500 * 17}, column 30: unknown character 'z'"):
        list(read_boards(file))


SAMPLES = [
    b"2 3\n*.S\n..*\n2 3\n*.S\n..*\n0 0\n",
    b"2 3 1\n1..\n.F.\n",
    b"Title\n0,1\n1,0\n\n0,0\n",
    b'{"format":"mstools-board","version":1,"mines":1,"start":[0,1],"grid":["*.",".."]}\n',
    b"\x05\x03\x00\x02\x00\x00\x03\x02",
    b"05 03 00 02 00 00 03 02\n",
    b"3x2x1\nMH0\nHHH\n",
    b"5x3n2:4,0,m1698\n",
    b"SAVEFILE:1:x\nPARAMS  :3:5x3\nDESC    :9:4,0,u8004\n",
    b"?b=53&m=g02\n",
    b"Width: 2\nHeight: 1\nMines: 1\nBoard:\n*0\nEvents:\n",
    boxed.draw(["1 ", "⚑ "]).encode(),
    "1 2\n*.\n".encode("utf-16"),
]
scraps = st.binary(max_size=3) | st.text('0129 \n,;"*.SxX#|+-:{}[]²٣ßİ\ufeff\x1a', max_size=5).map(
    str.encode
)


@settings(max_examples=1500)
@given(
    sample=st.sampled_from(SAMPLES),
    damage=st.lists(st.tuples(st.integers(0, 99), st.integers(0, 9), scraps), max_size=3),
    format=st.none() | st.sampled_from(INPUT_FORMATS),
)
def test_damage_gives_a_result_or_an_input_error(file, sample, damage, format):
    for at, length, scrap in damage:
        at %= len(sample) + 1
        sample = sample[:at] + scrap + sample[at + length :]
    file.write_bytes(sample)
    with suppress(InputError):
        assert all(isinstance(board, Board) for board in read_boards(file, input_format=format))
    with suppress(InputError):
        assert list(read_either(file, input_format=format))
    with suppress(InputError):
        assert read_position(file, 1, input_format=format).mines == 1
