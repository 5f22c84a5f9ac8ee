"""Seeded damage to good input. MSTOOLS_FUZZ=50 tries fifty times as much."""

import os
import random
import re

SCALE = int(os.environ.get("MSTOOLS_FUZZ", 1))
ODD_WORDS = [
    *("", " ", "0", "1", "3", "-1", "0.5", "1e999", "1e-320", "nan", "NaN", "inf", "Infinity"),
    *("true", "null", "[]", "{}", "[[]]", '""', '"x"', '"\\ud800"', '"\\u0000"', "[0, 0]", "0,0"),
    *(
        "x",
        "*",
        "%s",
        "{0}",
        "$x$",
        "٣",
        "²",
        "ß",
        "💣",
        "\0",
        "\x1b[2J",
        "\r",
        "\n",
        '"',
        ",",
        "=",
    ),
    *(str(2**63), "9" * 30, "9" * 400, "9" * 5000, "[" * 600, "[" * 2000, "x" * 300),
]
_TOKEN = re.compile(rb'"[^"\n]*"|[\w.]+|\[[^][\n]*\]')


def mutants(samples, count):
    """Each is one of the samples, in bytes, with one to three faults."""
    chance = random.Random(0)
    for _ in range(count * SCALE):
        data = chance.choice(samples)
        for _ in range(chance.choice([1, 1, 2, 3])):
            data = _mutated(data, chance)
        yield data


def _mutated(data, chance):
    at = chance.randint(0, len(data))
    end = at + chance.choice([1, 1, 2, 10])
    word = chance.choice(ODD_WORDS).encode()
    tokens = [token.span() for token in _TOKEN.finditer(data)] or [(at, end)]
    first, last = chance.choice(tokens)
    lines = data.splitlines(keepends=True) or [b""]
    line = chance.randrange(len(lines))
    return chance.choice(
        [
            *[data[:first] + word + data[last:]] * 6,
            data[:first] + data[slice(*chance.choice(tokens))] + data[last:],
            data[:at] + word + data[at:],
            data[:at] + chance.randbytes(1) + data[at + 1 :],
            data[:at] + data[end:],
            data[:at],
            b"".join(lines[:line] + lines[line + 1 :]),
            b"".join(lines[: line + 1] + lines[line:]),
        ]
    )
