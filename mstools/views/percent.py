"""A chance, short enough to fit in a cell."""


def whole_percent(risk: float) -> int:
    """A chance in whole percent: 0 or 100 only where that is certain."""
    return int(100 * risk) if risk in (0, 1) else min(max(round(100 * risk), 1), 99)
