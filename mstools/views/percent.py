"""A chance in percent, for a sentence or a cell."""


def percent(chance: float) -> str:
    """A chance to a tenth of a percent, and never 0% or 100% for what is not certain."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def whole_percent(risk: float) -> int:
    """A chance in whole percent: 0 or 100 only where that is certain."""
    return int(100 * risk) if risk in (0, 1) else min(max(round(100 * risk), 1), 99)
