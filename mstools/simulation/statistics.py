"""Estimates with their 95% intervals."""

import math
from typing import NamedTuple

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def reach(self) -> float:
        """The longer side of the interval."""
        return max(self.value - self.low, self.high - self.value)

    def within(self, least: float, most: float) -> "Estimate":
        """Cut back to what is possible. NaN stays NaN, since it comes first in each comparison."""
        return Estimate(*(float(min(max(number, least), most)) for number in self))


def wilson(wins: float, games: int) -> Estimate:
    """Wilson's score interval, which stays honest for few games and for rates near 0 or 1."""
    rate, padded = wins / games, games + Z_95**2
    centre = (wins + Z_95**2 / 2) / padded
    reach = Z_95 * math.sqrt(games * rate * (1 - rate) + Z_95**2 / 4) / padded
    return Estimate(rate, centre - reach, centre + reach).within(0, 1)


def mean(total: float, total_of_squares: float, games: int) -> Estimate:
    """A mean with the normal interval; one game has no interval."""
    value = total / games
    variance = (total_of_squares - total * value) / (games - 1) if games > 1 else math.nan
    reach = Z_95 * math.sqrt(abs(variance) / games)
    return Estimate(value, value - reach, value + reach)


def paired_difference(only_first: float, only_second: float, games: int) -> Estimate:
    """The first win rate less the second, from the games that only one of them won.

    The interval is Agresti and Min's (2005), which adds half a game to each of the four
    results: the normal one claims certainty when a few games happen to show no difference.
    """
    padded, gap = games + 2, only_first - only_second
    reach = Z_95 * math.sqrt(only_first + only_second + 1 - gap**2 / padded) / padded
    return Estimate(gap / games, gap / padded - reach, gap / padded + reach).within(-1, 1)
