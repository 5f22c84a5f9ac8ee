"""English for messages: plurals, lists and sentences."""

from collections.abc import Iterable

_LONGEST_LIST = 8


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], joint: str = "and", longest: int = _LONGEST_LIST) -> str:
    """The items as "a, b and c", with the end of a long list counted instead."""
    words = [str(item) for item in items]
    if len(words) > longest:
        words[longest - 1 :] = [f"{len(words) - longest + 1:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def printable(text: str) -> str:
    """The text with whatever could steer a terminal, or break a line, spelt as an escape."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
