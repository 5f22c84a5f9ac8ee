"""One board and one position, as courses and other programs set them down."""

import json
import logging
import re

import numpy as np
import pytest

from mstools import Board, InputError, Position, read_boards
from mstools.formats.reading import parse_board, parse_position
from mstools.model.cells import neighbour_counts
from mstools.model.game import Game


def games(count=25):
    """Boards that are not square, with mines in the first and last row, and a game on each."""
    random = np.random.default_rng(1)
    while count:
        rows, cols = random.choice(np.arange(5, 14), 2, replace=False)
        mined = random.random((rows, cols)) < 0.15
        mined[0, -1] = mined[-1, 0] = True
        if not mined[:2, :2].any():
            game = Game(Board(mined))
            game.click(0, 0)
            count -= 1
            yield Board(mined), game.position


GAMES = list(games())


def cells(board, free="0", mine="1"):
    return np.where(board.mined, mine, free).tolist()


def solved(board, mine="*", zero="0"):
    numbers = neighbour_counts(board.mined)
    return np.where(board.mined, mine, np.where(numbers, numbers.astype(str), zero)).tolist()


def seen(position, hidden=".", zero="0"):
    return [[[zero, *"12345678", hidden][code] for code in row] for row in position.cells.tolist()]


def grid(rows, between=""):
    return "".join(between.join(row) + "\n" for row in rows)


def mines(board, form="{} {}", first=0):
    return "".join(
        form.format(*cell) + "\n" for cell in (np.argwhere(board.mined) + first).tolist()
    )


def labelled(rows, first=0, gap=" ", corner="  ", rule=""):
    top = corner + " " * len(gap) + " ".join(f"{col + first:2}" for col in range(len(rows[0])))
    lines = [f"{at:2}{gap}{' '.join(f'{c:>2}' for c in row)}" for at, row in enumerate(rows, first)]
    return "\n".join([top, rule * len(top), *lines, ""]).replace("\n\n", "\n")


def boxed(rows, first=1):
    rule = "   +" + "---+" * len(rows[0]) + "\n"
    top = " " * 4 + "".join(f"{col + first:^4}" for col in range(len(rows[0]))) + "\n"
    lines = (f"{at:2} | {' | '.join(row)} |\n" for at, row in enumerate(rows, first))
    return top + rule + rule.join(lines) + rule


def framed(rows, between=""):
    rule = "+" + "-" * len(between.join(rows[0])) + "+\n"
    return rule + "".join(f"|{between.join(row)}|\n" for row in rows) + rule


def fields(board):
    return {"mines": board.mines, "grid": grid(cells(board, ".", "*")).split()}


EMOJI = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "bomb"]
BOARD_FORMS = {
    "size on two lines": lambda b: f"{b.rows}\n{b.cols}\n{grid(cells(b), ' ')}",
    "width first": lambda b: f"{b.cols} {b.rows}\n{grid(cells(b, '.', '*'))}",
    "width first, with the total": lambda b: f"{b.cols},{b.rows},{b.mines}\n{grid(cells(b), ',')}",
    "three lines": lambda b: f"{b.cols}\n{b.rows}\n{b.mines}\n{grid(cells(b))}",
    "total first": lambda b: f"{b.mines}\n{b.rows} {b.cols}\n{grid(cells(b, '-', 'x'))}",
    "total alone": lambda b: f"{b.mines}\n{grid(cells(b, '.', '*'))}",
    "rows alone": lambda b: f"{b.rows}\n{grid(cells(b, '.', '*'))}",
    "a count of cases": lambda b: f"1\n{b.rows} {b.cols}\n{grid(cells(b, '.', '*'))}",
    "a further line": lambda b: f"{b.rows} {b.cols}\n0 0\n{grid(cells(b), ' ')}",
    "a total and a start": lambda b: f"{b.rows} {b.cols}\n{b.mines}\n0 1\n{grid(cells(b), ' ')}",
    "a start and a total": lambda b: f"{b.rows} {b.cols}\n0 1\n{b.mines}\n{grid(cells(b), ' ')}",
    "a line of words": lambda b: f"{b.rows} {b.cols}\nThe field:\n{grid(cells(b, '.', '*'))}",
    "-1": lambda b: grid(solved(b, "-1"), " "),
    "-1 without numbers": lambda b: grid(cells(b, "0", "-1"), ","),
    "-1.0": lambda b: grid([[f"{c}.0" for c in row] for row in solved(b, "-1")], ", "),
    "10, as NumPy saves it": lambda b: grid(
        [[f"{int(c):.18e}" for c in row] for row in solved(b, "10")], " "
    ),
    "10": lambda b: f"{b.rows} {b.cols} {b.mines}\n" + grid(solved(b, "10"), "\t"),
    "spaces among numbers": lambda b: grid(solved(b, zero=" ")),
    "labels": lambda b: labelled(solved(b, "-1")),
    "labels of columns": lambda b: grid([map(str, range(b.cols)), *cells(b)], ","),
    "a data frame": lambda b: grid(
        [["", *map(str, range(b.cols))], *([str(n), *row] for n, row in enumerate(cells(b)))], ","
    ),
    "a data frame of floats": lambda b: re.sub(r"\d+", r"\g<0>.0", BOARD_FORMS["a data frame"](b)),
    "bars": lambda b: grid([["", *row, ""] for row in solved(b, zero=" ")], "|"),
    "boxes from 1": lambda b: boxed(solved(b, zero=" ")),
    "boxes from 0": lambda b: boxed(solved(b, zero=" "), 0),
    "boxes without numbers": lambda b: boxed(cells(b, ".", "*"), 0),
    "a frame": lambda b: framed(cells(b, ".", "*"), " "),
    "a frame around spaces": lambda b: framed(solved(b, zero=" ")),
    "labels on both sides": lambda b: re.sub(r"(?m)^ ?(\d+) .*", r"\g<0> \1", labelled(solved(b))),
    "truths": lambda b: grid(cells(b, "FALSE", "TRUE"), ","),
    "the size above lists": lambda b: f"{b.cols} {b.rows}\n{b.mined.astype(int).tolist()}",
    "list on one line": lambda b: f"{b.rows} {b.cols}\n" + mines(b, "({}, {})").replace("\n", " "),
    "list in brackets": lambda b: f"{b.rows} {b.cols}\n{np.argwhere(b.mined).tolist()}",
    "list with a heading": lambda b: f"{b.rows} {b.cols}\nx,y\n{mines(b, '{1},{0}')}",
    "all on one line": lambda b: f"{b.rows} {b.cols} {b.mines} " + mines(b).replace("\n", " "),
    "a sign that the numbers name": lambda b: grid(solved(b, "@", ".")),
    "a sign that the total names": lambda b: (
        f"{b.rows} {b.cols} {b.mines}\n{grid(cells(b, '.', '#'))}"
    ),
    "any sign for a free cell": lambda b: grid(cells(b, "~", "*")),
    "JSON with any key": lambda b: json.dumps(
        {"id": 7, "at": [[0, 1], [2, 0]], "a": {"b": cells(b)}}
    ),
    "list": lambda b: f"{b.rows} {b.cols}\n{mines(b)}",
    "list with a count": lambda b: f"{b.rows} {b.cols} {b.mines}\n{mines(b, '{},{}')}",
    "list from 1": lambda b: f"{b.rows}\n{b.cols}\n{b.mines}\n{mines(b, first=1)}",
    "list of x and y": lambda b: f"{b.rows} {b.cols}\n{b.mines}\n{mines(b, '({1}, {0})')}",
    "JSON of numbers": lambda b: json.dumps(b.mined.astype(int).tolist()),
    "JSON of truths": lambda b: json.dumps(b.mined.tolist(), indent=2),
    "JSON of strings": lambda b: json.dumps(grid(cells(b, " ", "*")).splitlines(), indent=1),
    "JSON of letters": lambda b: json.dumps(cells(b, "E", "M")),
    "JSON of codes": lambda b: json.dumps(solved(b, "-1", "")),
    "our JSON, indented": lambda b: json.dumps(fields(b), indent=4),
    "our JSON in a list": lambda b: json.dumps([fields(b)], indent=1),
    "Python": lambda b: f"board = {b.mined.tolist()}",
    "Python, a row a line": lambda b: "".join(f"{row}\n" for row in solved(b)),
    "NumPy": lambda b: str(b.mined.astype(float)),
    "NumPy's repr": lambda b: repr(b.mined.astype(np.int8)),
    "Java": lambda b: "int[][] field = {\n" + grid([["{", *r, "},"] for r in cells(b)], " ") + "};",
    "spoilers": lambda b: (
        "Have fun :bomb:\n"
        + grid([[f"||:{EMOJI[int(c)]}:||" for c in row] for row in solved(b, "9")], " ")
    ),
    "spoilers of keycaps": lambda b: grid(
        [["||💥||" if c == "*" else f"||{c}\ufe0f\u20e3||" for c in row] for row in solved(b)]
    ),
}
POSITION_FORMS = {
    "total alone": lambda p: f"{p.mines}\n{grid(seen(p))}",
    "total above x": lambda p: f"{p.mines}\n{grid(seen(p, 'x'), ' ')}",
    "size, then total": lambda p: f"{p.cols} {p.rows}\n{p.mines}\n{grid(seen(p, '?'))}",
    "-1": lambda p: f"{p.rows} {p.cols} {p.mines}\n{grid(seen(p, '-1'), ' ')}",
    "10": lambda p: f"{p.mines}\n{grid(seen(p, '10'), ',')}",
    "spaces": lambda p: f"{p.mines}\n{grid(seen(p, '#', ' '))}",
    "spaces for hidden cells": lambda p: f"{p.mines}\n{labelled(seen(p, ' '))}",
    "spaced, with spaces": lambda p: f"{p.mines}\n{grid(seen(p, '?', ' '), ' ')}",
    "labels": lambda p: f"{p.mines}\n{labelled(seen(p))}",
    "labels from 1": lambda p: f"{p.mines}\n{labelled(seen(p, '-'), 1, ' | ', rule='-')}",
    "labels and spaces": lambda p: f"{p.mines}\n{labelled(seen(p, '#', ' '), 0, ': ', ' x')}",
    "labels of rows": lambda p: (
        f"{p.mines}\n" + grid([[f"{n:2} ", *row] for n, row in enumerate(seen(p, "?"), 1)])
    ),
    "letters": lambda p: (
        f"{p.mines}\n"
        + grid(
            [
                [" ", *"ABCDEFGHIJKLM"[: p.cols]],
                *([chr(97 + n), *r] for n, r in enumerate(seen(p))),
            ],
            " ",
        )
    ),
    "ruled boxes": lambda p: f"{p.mines}\n{boxed(seen(p, '#', ' '), 0)}",
    "JSON": lambda p: json.dumps({"cells": grid(seen(p, "*", " ")).splitlines(), "mines": p.mines}),
    "labels in lists": lambda p: f"{p.mines}\n{[[n, *row] for n, row in enumerate(seen(p))]}",
    "rows by name": lambda p: (
        f"{p.mines}\n" + grid([[f"Row {n}:", *row] for n, row in enumerate(seen(p))], " ")
    ),
    "None": lambda p: f"{p.mines}\n" + str(seen(p, None)).replace("'", ""),
    "boxes": lambda p: f"{p.mines}\n" + grid([[f"[{c}]" for c in row] for row in seen(p, " ")]),
}


@pytest.mark.slow
@pytest.mark.parametrize("form", BOARD_FORMS)
def test_a_board(form):
    for board, _ in GAMES:
        assert Board.from_text(BOARD_FORMS[form](board)) == board, BOARD_FORMS[form](board)


@pytest.mark.slow
@pytest.mark.parametrize("form", POSITION_FORMS)
def test_a_position(form):
    for _, position in GAMES:
        text = POSITION_FORMS[form](position)
        assert Position.from_text(text) == position, text


@pytest.mark.parametrize(
    "form", ["size on two lines", "width first", "our JSON, indented", "NumPy"]
)
def test_several_boards(form, tmp_path):
    boards = [board for board, _ in GAMES]
    (tmp_path / "all").write_text("\n".join(map(BOARD_FORMS[form], boards)))
    assert list(read_boards(tmp_path / "all")) == boards


@pytest.mark.parametrize("text", ["3\n*..\n...\n.*.", "3 2\n*..\n...\n.*.", "3\n2\n0 0\n2 1"])
def test_one_number_for_a_square(text):
    assert Board.from_text(text) == Board([[1, 0, 0], [0, 0, 0], [0, 1, 0]])


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("4 3\n1 2\n*...\n....\n....", "as its size, 3 rows of 4, ignoring 1 and 2"),
        ("2 3\n0 0\n1 2", "as (row, column) from 0, on 2 rows of 3 cells"),
        ("-1 1\n1 1", "'-1' as a mine"),
        ("  0 1 2\n0 * . .\n1 . . .", "Ignoring the labels"),
        ("* *\n * ", "Reading spaces as cells"),
    ],
)
def test_the_reading_is_reported(text, notice, caplog):
    caplog.set_level(logging.INFO, "mstools")
    Board.from_text(text)
    assert notice in caplog.text


def test_spaces_that_may_be_indentation(caplog):
    caplog.set_level(logging.INFO, "mstools")
    assert parse_position("  1?\n  1?", 1) == Position([[1, 9], [1, 9]], 1)
    assert "`zero_symbol=' '`" in caplog.text
    assert parse_position("  1?\n  1?", 1, zero_symbol=" ").to_text() == "2 4 1\n001.\n001.\n"
    assert parse_board(" * \n   \n * ", zero_symbol=" ").to_text() == "3 3\n.*.\n...\n.*.\n"


def test_spaces_beside_dots_are_zeros_where_the_numbers_allow_nothing_else():
    assert parse_position(" 2.\n13.\n...", 4).to_text() == "3 3 4\n02.\n13.\n...\n"
    with pytest.raises(InputError, match=r"whether '\.' or ' ' is a hidden cell"):
        parse_position(" 1.\n11.\n...", 1)


def test_spaces_for_free_cells():
    assert parse_board("*  \n   \n **").to_text() == "3 3\n*..\n...\n.**\n"
    assert parse_board(" 1*\n 11\n\n111\n1*1").to_text() == "5 3\n..*\n...\n...\n...\n.*.\n"
    for board, _ in GAMES:
        assert parse_board(grid(cells(board, " ", "*")), zero_symbol=" ") == board


def test_options_name_codes():
    text = "10 11 1\n10 2 1"
    assert parse_position(text, 2, hidden_symbol="10,11").flags == []
    assert parse_position(text, 2, hidden_symbol="10", mine_symbol="11").to_text() == (
        "2 3 2\n.F1\n.21\n"
    )
    assert parse_position("10 1\n10 1", 1, mine_symbol="11").flags == []


def test_a_list_that_may_count_from_0_or_from_1():
    with pytest.raises(InputError, match="`count_from`"):
        parse_board("3 4\n1 2\n2 1")
    assert parse_board("3 4\n1 2\n2 1", count_from=0).to_text() == "3 4\n....\n..*.\n.*..\n"
    assert parse_board("3 4\n1 2\n2 1", count_from=1).to_text() == "3 4\n.*..\n*...\n....\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4\n5\n*....\n.....\n.....", "numbers above the grid .* 3 rows of 5"),
        ("4\n*...\n....\n....", "says 4 mines, but the grid has 1"),
        ("4 3\n2\n*...\n....\n....", "says 2 mines, but the grid has 1"),
        ("NaN,10,10,10\n10,10,10,2", "line 1, column 1: 'NaN' is not one cell"),
        ("1 4\n2 0\n5 5\n7 2", "needs the size of the board"),
        ("5 7 3\n0 5\n1 1", "says 3 mines, but 2 are listed"),
        ("5 7\n2\n0 5\n9 9", "line 4, .* off the 5x7 board"),
        ("5 7\n0 5\n0 5", "line 3, .* listed twice"),
        ('{"a": [[0, 1, 0], [0, 0, 0]], "b": ["*..", "..."]}', 'several grids, "a" and "b"'),
        ('{"a": [[0, 1, 0], [0, 0, "z"]]}', "line 1, row 1 of \"a\": unknown character 'z'"),
        ('{\n"a": [\n"",\n","\n]}', "holds no grid"),
        ("{}", "holds no grid"),
        ("".join(f"{n // 4},{n % 4},{n % 2}\n" for n in range(12)), "cells with their values"),
        ("0 | . . . . *  Mines: 1\n1 | . . . . .\n2 | . . . . .", "line 1, column 16: 'Mines"),
        ("[[0, 1], [1, 0]", "line 1, column 1: this bracket is never closed"),
        ("[[0, 1, 0], [1, 0]]", "line 1, column 18: the row has 2 cells"),
        ('[["*", "z"]]', "line 1, column 9: unknown character 'z'"),
        ('{\n"board": "0110"\n}', "the shapes read are"),
        ('{\n"grid": [\n"*."\n"*."]}', "line 4, column 1: not JSON"),
        ("  0 1 2 3\n0 * . .\n1 . . .\n2 . . . .", "line 2, column 9: a cell is missing"),
        ("||:one:||||:bomb:||\n||:one:||||:two:||", "line 2, column 10: '2' is not the number"),
        ("||:one:||||:cactus:||", "unknown emoji ':cactus:'"),
        ("||:one:||||:bomb:||\n||:one:||||:on", "line 2, .* expected a row of spoilers"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        Board.from_text(text)


MESSAGES = {
    "coords-nosize-a.txt": "needs the size of the board",
    "json-object-a.json": "the shapes read are",
    "space-zero-shift-a.txt": "indentation or a margin (--zero-symbol ' '",
    "several-printouts-a.txt": "holds several grids",
    "cell-values-a.txt": "a list of cells with their values",
}


def test_files_of_public_projects(run, shared_data):
    folder = shared_data / "ordinary"
    cases = map(json.loads, (folder / "expected.jsonl").read_text().splitlines())
    for case in cases:
        result = run("convert", folder / case["file"], *case["options"])
        if "text" in case:
            assert result.stdout.replace("S", ".") == case["text"]
        else:
            assert MESSAGES[case["file"]] in result.stderr


def test_an_option_names_characters_in_a_grid_without_codes():
    assert parse_board("01*\n*10", hidden_symbol="10").to_text() == "2 3\n..*\n*..\n"
    assert parse_position("0 1\n2 1", 2, hidden_symbol="10").to_text() == "2 2 2\n..\n2.\n"
    assert parse_position("0 1\n10 1", 1, hidden_symbol="10").to_text() == "2 2 1\n01\n.1\n"


@pytest.mark.parametrize("title", ["['draft'", "['d[raft']", '{"my board"'])
def test_a_title_may_have_a_bracket_that_is_never_closed(title):
    assert parse_board(f"{title}\n*..\n...").to_text() == "2 3\n*..\n...\n"


def test_a_row_of_digits_above_a_title_is_a_board_if_it_cannot_be_a_total(tmp_path):
    (tmp_path / "two.txt").write_text("10\n# a note\n*.\n")
    assert [board.mines for board in read_boards(tmp_path / "two.txt")] == [1, 1]


def test_a_heading_says_which_comes_first_where_both_orders_fit():
    assert parse_board("3 3\ncol,row\n2,0\n0,0").to_text() == "3 3\n*.*\n...\n...\n"
    assert parse_board("3 3\nrow,col\n2,0\n0,0").to_text() == "3 3\n*..\n...\n*..\n"


def test_the_side_of_a_square_is_no_label():
    assert parse_board("2\n1 0\n0 0").to_text() == "2 2\n*.\n..\n"


def test_spaces_along_one_side_of_a_frame(caplog):
    text = framed(["*1 ", "11 "])
    with caplog.at_level(logging.INFO):
        assert parse_board(text).cols == 2
    assert "or a margin (`zero_symbol" in caplog.text
    assert parse_board(text, zero_symbol=" ").cols == 3


@pytest.mark.parametrize("row", range(3))
def test_a_row_of_truths_with_a_slip_is_no_title(row):
    rows = ["TRUE,FALSE,FALSE"] * 3
    rows[row] = "TRUE,FALS,FALSE"
    with pytest.raises(InputError, match=f"line {row + 1}, .* is not one cell"):
        parse_board("\n".join(rows))


@pytest.mark.parametrize("form", [labelled, boxed, str])
def test_a_title_may_be_underlined(form):
    board, _ = GAMES[0]
    assert parse_board(f"Welcome!\n========\n\n{form(solved(board))}") == board


@pytest.mark.parametrize("between", ["\n", "Board 2\n"])
@pytest.mark.parametrize(
    "form",
    [
        BOARD_FORMS["Python, a row a line"],
        lambda b: framed(cells(b, ".", "*"), " "),
        lambda b: f"{b.rows}\n{b.cols}\n{grid(solved(b, zero='.'), ' ')}",
    ],
)
def test_two_printed_boards_are_not_joined(form, between, tmp_path):
    board = Board(np.eye(6, 5))
    (tmp_path / "two").write_text(form(board) + between + form(board))
    assert list(read_boards(tmp_path / "two")) == [board] * 2


def test_spaces_in_indented_json_are_cells():
    for _, position in GAMES:
        text = json.dumps({"state": seen(position, "#", " ")}, indent=2)
        assert parse_position(text, position.mines) == position


def test_digits_that_the_game_bears_out_are_a_row_and_no_total():
    assert parse_position("11 \nF21\n?F1", 2).to_text() == "3 3 2\n110\nF21\n.F1\n"


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"zero_symbol": " "}])
@pytest.mark.parametrize("header", ["{mines}", "{rows} {cols} {mines}", "{cols}\n{rows}\n{mines}"])
def test_numbers_that_cannot_be_met_are_no_row_with_spaces(header, options):
    for _, p in GAMES:
        above = header.format(rows=p.rows, cols=p.cols, mines=p.mines)
        assert parse_position(f"{above}\n{grid(seen(p, '#', ' '))}", **options) == p


def test_a_row_of_dashes_with_a_slip_is_no_rule():
    with pytest.raises(InputError, match="line 2, column 5: '--' is not one cell"):
        parse_position("1 - - -\n- - --", 1)


def test_a_margin_that_may_be_hidden_cells_is_refused():
    text = "01   \n02 1 \n01   "
    with pytest.raises(InputError, match="spaces may be a margin"):
        parse_position(text, 2)
    assert parse_position(text, 2, hidden_symbol=" ").cols == 5


def test_a_fence_is_no_row_of_three_cells():
    assert parse_board("```\n*..\n...\n```").to_text() == "2 3\n*..\n...\n"


def test_a_printout_that_is_cut_within_a_character(run):
    cut = "2\n 1*\n11 \n*".encode("utf-16")[:-1]
    result = run("convert", "-", "--input-format", "printout", input=cut)
    assert result.exit_code == 2
    assert "line " in result.stderr
