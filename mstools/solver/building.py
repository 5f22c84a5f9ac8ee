"""Compiling just the parts of the solver that some work needs, on all cores."""

from mstools.compiled.ahead import compile_ahead
from mstools.solver.strategies import Settings

_LOGIC = "mstools.solver.logic", "mstools.autoplay"


def build_logic() -> None:
    compile_ahead(*_LOGIC)


def build_strategy(settings: Settings) -> None:
    needed = {
        "lookahead": settings.two_clicks,
        "deep": settings.two_clicks and settings.rivals,
        "endgame": settings.endgame_layouts or settings.narrow_layouts,
        "near_endgame": settings.narrow_layouts,
        "guessing": True,
        "memo": True,
    }
    if settings.counting:
        compile_ahead(*(f"mstools.solver.{part}" for part in needed if needed[part]), *_LOGIC)
