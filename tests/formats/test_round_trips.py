"""What we write, we read back."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from mstools import Board, InputError, Position, read_boards, read_position, write_boards
from mstools.formats.codecs import boxed
from mstools.formats.registry import OUTPUT_FORMATS
from mstools.formats.writing import write_position

pytestmark = pytest.mark.slow

READ_BACK = [name for name in OUTPUT_FORMATS if name not in ("pdf", "png", "svg")]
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


@pytest.mark.parametrize("format", READ_BACK)
@given(board=boards())
def test_a_board_comes_back(file, format, board):
    write_boards([board], file, format, force=True)
    start = None if format in ("mbf", "mbf-hex", "link") else board.start
    assert list(read_boards(file)) == [Board(board.mined, start)]


@pytest.mark.parametrize("format", ["text", "jsonl", "json", "tatham", "tatham-masked"])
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
