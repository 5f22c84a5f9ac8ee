"""Text as numbered lines, in bounded memory."""

import re
from collections import deque
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import NamedTuple, Self

from mstools.errors import InputError, blaming
from mstools.rules import MAX_CELLS

# Room for the largest board on one line, each cell quoted and followed by a separator.
MAX_LINE = 8 * MAX_CELLS
_CONTENT = re.compile(r'[^\s,;"\ufeff\x1a]')  # a spreadsheet saves an empty row as `,,,`


class Line(NamedTuple):
    number: int
    text: str

    def error(self, cause: str, column: int = 1) -> InputError:
        return InputError(f"line {self.number}, column {column}: {cause}")

    def blamed(self) -> AbstractContextManager[None]:
        """Name this line in any `InputError` of the block."""
        return blaming(f"line {self.number}")


class Lines:
    """The lines of a text that are not blank, with a look ahead."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self._chunks = iter(chunks)
        self._text, self._at = "", 0
        self._number = 0
        self._ahead: deque[Line] = deque()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Line:
        if self.peek() is None:
            raise StopIteration
        return self._ahead.popleft()

    def peek(self, index: int = 0) -> Line | None:
        while len(self._ahead) <= index:
            text = self._read_line()
            if text is None:
                return None
            if _CONTENT.search(text):
                # Files joined end to end keep their byte order marks; DOS ends one with Ctrl-Z.
                self._ahead.append(Line(self._number, text.strip("\ufeff\x1a").rstrip()))
        return self._ahead[index]

    def take_matching(self, pattern: re.Pattern[str]) -> str:
        """Whole lines from here on, as far as `pattern` matches what is in memory."""
        match = None if self._ahead else pattern.match(self._text, self._at)
        if match is None:
            return ""
        self._number += self._text.count("\n", self._at, match.end())
        self._at = match.end()
        return match[0]

    def _read_line(self) -> str | None:
        while (end := self._text.find("\n", self._at, self._at + MAX_LINE + 1)) < 0:
            if len(self._text) - self._at > MAX_LINE:
                raise InputError(f"line {self._number + 1} is over {MAX_LINE:,} characters long")
            chunk = next(self._chunks, None)
            if chunk is None and self._at == len(self._text):
                return None
            self._text, self._at = self._text[self._at :] + ("\n" if chunk is None else chunk), 0
        line, self._at = self._text[self._at : end], end + 1
        self._number += 1
        return line
