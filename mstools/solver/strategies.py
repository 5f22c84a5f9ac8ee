"""The built-in strategies: each is a set of values for the same named settings."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from mstools.errors import InputError, unknown_name
from mstools.storage.documents import read_toml

if TYPE_CHECKING:
    from mstools.solver.weights import Weights

MAX_LAYOUTS, MAX_RIVALS = 1 << 16, 32
EFFICIENT = "efficient"


class Settings(NamedTuple):
    """The stages of a guess and their weights; docs/strategies.md describes each."""

    counting: bool = True
    tie_break: bool = True
    endgame_layouts: int = 500
    endgame_nodes: int = 100_000
    narrow_layouts: int = 2000
    breadth: int = 1
    isolated: bool = True
    fifty_fifties: bool = True
    chains: bool = True
    two_clicks: bool = True
    dead_cells: bool = True
    influence: float = 0.9
    blend: float = 0.2
    learned: bool = True
    reach: float = 0.945
    margin: float = 0.85
    outside_margin: float = 0.91
    blur: float = 0.045
    rivals: int = 0
    gap: float = 0.04
    random_guesses: bool = False

    @property
    def is_random(self) -> bool:
        return self.random_guesses or not self.counting


STRATEGIES = {
    "basic": Settings(counting=False),
    "logic": Settings(random_guesses=True),
    "safest": Settings(endgame_layouts=0, narrow_layouts=0, two_clicks=False, isolated=False),
    "lookahead": Settings(),
    "deep": Settings(
        endgame_layouts=1000,
        endgame_nodes=300_000,
        narrow_layouts=6000,
        breadth=2,
        reach=0.88,
        margin=0.8,
        outside_margin=0.84,
        blur=0.04,
        rivals=4,
    ),
    EFFICIENT: Settings(),  # its guesses; `solver.efficient` chooses its other moves
}
DEFAULT_STRATEGY = "lookahead"

# The upper limit of a number is 1 unless it is here.
_LARGEST = {
    "endgame_layouts": MAX_LAYOUTS,
    "endgame_nodes": 10**12,
    "narrow_layouts": MAX_LAYOUTS,
    "breadth": 64,
    "influence": 2,
    "rivals": MAX_RIVALS,
}
_TRUTH = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}


@dataclass(frozen=True)
class Strategy:
    name: str
    settings: Settings
    weights: "Weights | None" = None  # in place of those that ship

    @classmethod
    def named(
        cls, name: str, changes: Mapping[str, object] | None = None, folder: Path = Path()
    ) -> Self:
        """A built-in strategy with some settings changed. Raises `InputError`.

        A file of `weights` is looked for from `folder`.
        """
        from mstools.solver.weights import Weights  # which loads NumPy, too slow for --help

        if name not in STRATEGIES:
            raise unknown_name("strategy", name, STRATEGIES)
        changes = dict(changes or {})
        file = changes.pop("weights", None)
        checked = {key: _checked(key, value) for key, value in changes.items()}
        weights = None if file is None else Weights.read(str(file), folder)
        settings = STRATEGIES[name]._replace(**checked)
        if name == EFFICIENT and settings.is_random:
            raise InputError(f"the strategy {name} cannot guess at random")
        return cls(name, settings, weights)

    @classmethod
    def parse(cls, text: str, folder: Path = Path()) -> Self:
        """Read `NAME`, `NAME,SETTING=VALUE,...` or the path of a TOML file."""
        if not isinstance(text, str):
            raise InputError(f"a strategy is given by its name, not by {text!r}")
        if text.lower().endswith(".toml"):
            with read_toml(text) as keys:
                return cls.from_table(keys, Path(text).parent)
        name, *changes = (part.strip() for part in text.split(","))
        pairs = (change.partition("=") for change in changes)
        return cls.named(name, {key.strip(): value.strip() for key, _, value in pairs}, folder)

    @classmethod
    def from_table(cls, table: Mapping[str, object], folder: Path = Path()) -> Self:
        """Read a TOML table: `name`, and any settings beside it."""
        changes = dict(table)
        return cls.named(str(changes.pop("name", DEFAULT_STRATEGY)), changes, folder)

    @property
    def is_efficient(self) -> bool:
        """Whether it flags and chords, to win in few clicks."""
        return self.name == EFFICIENT

    @property
    def changes(self) -> str:
        """The settings that differ from the strategy's defaults, as `parse` reads them."""
        values = zip(Settings._fields, self.settings, STRATEGIES[self.name], strict=True)
        changed = [f"{key}={value}".lower() for key, value, usual in values if value != usual]
        return ",".join([*changed, f"weights={self.weights.name}"] if self.weights else changed)

    def __str__(self) -> str:
        return f"{self.name},{self.changes}".rstrip(",")


def _checked(key: str, value: object) -> Any:
    """The value in the setting's own type: kernels are compiled for exactly one."""
    if key not in Settings._fields:
        raise unknown_name("setting", key, [*Settings._fields, "weights"])
    kind, largest = Settings.__annotations__[key], _LARGEST.get(key, 1)
    if kind is bool:
        if str(value).lower() not in _TRUTH:
            raise InputError(f"the setting {key} must be true or false, not {value!r}")
        return _TRUTH[str(value).lower()]
    try:
        number = kind(str(value))
    except ValueError:
        number = math.nan
    if not 0 <= number <= largest:
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f"the setting {key} must be {wanted} from 0 to {largest:,}, not {value!r}")
    return number
