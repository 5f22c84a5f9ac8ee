"""The results of runs, sweeps and benchmarks, in a few lines for people."""

import math
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from mstools.rules import Rules
from mstools.simulation.tally import GRADE_NAMES, Summary
from mstools.solver.stages import STAGES
from mstools.solver.strategies import EFFICIENT
from mstools.storage.dialects import is_known
from mstools.words import counted, listed, printable

if TYPE_CHECKING:
    from mstools.simulation.bench import Measurement

_ROUNDING = 1e-9  # of the table's means


def summary_text(summary: Summary) -> str:
    """The report of one strategy's row, the two of a comparison, or those of a tournament."""
    rows = _rows_of(summary)
    first = rows[0]
    lines = [("Boards" if first.boards else "Rules", _source(first)), ("Seed", first.seed)]
    if len(rows) > 2:
        lines.append(("Games", f"{first.games:,} each"))
    with_efficiency = _is_about_efficiency(rows)
    for row in rows if len(rows) <= 2 else ():
        lines += _strategy_lines(row, with_efficiency)
    if len(rows) == 2:
        lines += _comparison_lines(rows[0], rows[1], with_efficiency)
    speed = f" ({first.games / first.seconds:,.0f} games a second)" if first.seconds >= 0.1 else ""
    lines.append(("Time", f"{first.seconds:,.1f} s{speed}"))
    report = "\n".join(f"{label:<{13 if with_efficiency else 12}}{text}" for label, text in lines)
    tables = [_ranking_text(rows), _reasons_text(rows)] if len(rows) > 2 else []
    if "mine_total_positions" in summary[0]:
        tables.append(_grades_text(rows))
    return "\n\n".join(filter(None, [report, *tables]))


def _rows_of(summary: Summary) -> list[Any]:
    return [SimpleNamespace(**row) for row in summary]


def _is_about_efficiency(rows: list[Any]) -> bool:
    """It says little of strategies that only click."""
    return any(row.strategy == EFFICIENT for row in rows)


def _efficiency_text(row: Any, label: str = "") -> str:
    if not is_known(row.mean_efficiency_low):
        return f"{row.mean_efficiency:.2%}" if is_known(row.mean_efficiency) else "-"
    return _rate(row.mean_efficiency, row.mean_efficiency_low, row.mean_efficiency_high, label)


def _ranking_text(rows: list[Any]) -> str:
    def behind(row: Any) -> str:
        return "" if row is rows[0] else _points(row, "difference", "", unit="", least=2)

    columns = {
        "    strategy": [f"{row.rank:>2}  {strategy_name(row)}" for row in rows],
        "win rate (95% interval)": [_rate(row.win_rate, row.ci_low, row.ci_high) for row in rows],
        "points from the leader": list(map(behind, rows)),
    }
    if _is_about_efficiency(rows):
        columns["efficiency of wins"] = list(map(_efficiency_text, rows))
    note = "The differences are paired, and their intervals all hold together 95 times in 100."
    return f"{_table_text(columns)}\n{note}"


def _reasons_text(rows: list[Any]) -> str:
    reasons = list(map(reasons_for_losing, rows))
    counts = {name: [of_row[name] for of_row in reasons] for name in reasons[0]}
    columns = {
        name: [f"{count:,}" for count in column]
        for name, column in counts.items()
        if all(map(is_known, column)) and any(column)
    }
    return (
        _table_text({"games lost by": list(map(strategy_name, rows))} | columns) if columns else ""
    )


def reasons_for_losing(row: Any) -> dict[str, Any]:
    """Each loss has one. A run without verdicts knows only its faults."""
    return {
        "forced guess": row.lost_forced,
        "needless guess": row.lost_needless,
        "blunder": row.lost_blunder,
        "illegal move": row.lost_illegal - row.faults if is_known(row.lost_illegal) else None,
        "crash": row.faults - row.late_answers,
        "late answer": row.late_answers,
    }


def _grades_text(rows: list[Any]) -> str:
    def mark(row: Any, grade: str) -> str:
        positions, right, skill = (
            getattr(row, f"{grade}_{name}") for name in ("positions", "right", "skill")
        )
        if not positions:
            return "-"
        percent = f"{skill if right == 1 else min(skill, 0.99):.0%}" if is_known(skill) else "?"
        return f"{percent} ({round(right * positions):,}/{positions:,})"

    columns = {name: [mark(row, grade) for row in rows] for grade, name in GRADE_NAMES.items()}
    note = "Logic scores 100%, and luck about 0%. In brackets: right answers / positions."
    return f"{_table_text({'skill by grade': list(map(strategy_name, rows))} | columns)}\n{note}"


def _table_text(columns: dict[str, list[str]]) -> str:
    """Names are on the left, and the numbers after them are aligned to the right."""
    cells = [[heading, *map(printable, column)] for heading, column in columns.items()]
    aligned = (
        [(cell.rjust if place else cell.ljust)(max(map(len, column))) for cell in column]
        for place, column in enumerate(cells)
    )
    return "\n".join("  ".join(line).rstrip() for line in zip(*aligned, strict=True))


def sweep_text(summary: Summary) -> str:
    rows = _rows_of(summary)
    rates = [_rate(row.win_rate, row.ci_low, row.ci_high) for row in rows]
    columns = {"win rate (95% interval)": rates}
    if _is_about_efficiency(rows):
        columns["efficiency of wins"] = list(map(_efficiency_text, rows))
    seeds, seconds = list(dict.fromkeys(row.seed for row in rows)), sum(row.seconds for row in rows)
    total = (
        f"{_size_of(rows)} of seed{'s' * (len(seeds) > 1)} {listed(seeds)}, in {_duration(seconds)}"
    )
    return f"{_listing(rows, columns)}\n{total}"


def forecast_text(summary: Summary, jobs: int) -> str:
    """The plan of a sweep, from the `games` and `seconds` that are expected on one core."""
    rows = _rows_of(summary)
    listing = _listing(rows, {"time on one core": [_duration(row.seconds) for row in rows]})
    seconds = sum(row.seconds for row in rows)
    on_all = f", {_duration(seconds / jobs)} on {jobs}" if jobs > 1 else ""
    return f"{listing}\n{_size_of(rows)}: about {_duration(seconds)} on one core{on_all}"


def _listing(rows: list[Any], last_columns: dict[str, list[str]]) -> str:
    columns = {
        "board": [row.boards or f"{row.rows}x{row.cols}/{row.mines}" for row in rows],
        "first click": list(map(_first_click, rows)),
        "strategy": [strategy_name(row) for row in rows],
        **({"seed": [str(row.seed) for row in rows]} if rows[0].seed != rows[-1].seed else {}),
        "games": [f"{row.games:,}" for row in rows],
        **last_columns,
    }
    return _table_text(columns)


def _first_click(row: Any) -> str:
    if not _has_one_start(row):
        return "each its own"
    return f"{'' if row.boards else row.first_click} ({row.start_row}, {row.start_col})"


def _has_one_start(row: Any) -> bool:
    return is_known(row.start_row) and is_known(row.start_col)


def _size_of(rows: list[Any]) -> str:
    return f"{counted(len(rows), 'run')}, {counted(sum(row.games for row in rows), 'game')}"


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}"
    return f"{seconds:.1f} s"


def _source(row: Any) -> str:
    if not row.boards:
        start = row.start_row, row.start_col
        return str(Rules(row.rows, row.cols, row.mines, row.first_click, start))
    where = (
        f"({row.start_row}, {row.start_col})" if _has_one_start(row) else "each board's own start"
    )
    return f"{row.boards!r}, first click at {where}"


def _strategy_lines(row: Any, with_efficiency: bool) -> list[tuple[str, str]]:
    rate = _rate(row.win_rate, row.ci_low, row.ci_high, "95% interval ")
    lines = [
        ("Strategy", strategy_name(row)),
        ("  Win rate", f"{rate}: {row.wins:,} of {row.games:,} games"),
    ]
    if is_known(row.adjusted_low):
        rate = _rate(row.adjusted, row.adjusted_low, row.adjusted_high)
        lines.append(("  Adjusted", f"{rate}: the same rate, estimated with less noise"))
    if with_efficiency and is_known(row.mean_efficiency):
        efficiency = _efficiency_text(row, "95% interval ")
        lines.append(("  Efficiency", f"{efficiency}: 3BV for each click, as the mean of its wins"))
    guesses = f"{row.mean_guesses:.2f} a game; {row.no_guess_rate:.2%} of games won without one"
    lines.append(("  Guesses", guesses))
    if is_known(row.forced_guesses):
        lines += _verdict_lines(row)
    if row.wins < row.games:
        lines += _loss_lines(row)
    if row.faults:
        late = (
            f"{row.late_answers:,} by a late answer, {row.faults - row.late_answers:,} by a crash"
        )
        lines.append(("  Faults", f"{counted(row.faults, 'game')} lost: {late}"))
    if row.inexact_moves:
        lines.append(("  Inexact", f"{row.inexact_moves:,} moves used estimated probabilities"))
    return lines


def _verdict_lines(row: Any) -> list[tuple[str, str]]:
    """Only what is worth a line: most strategies guess only when they must."""
    lines = []
    if row.mean_guesses - row.forced_guesses / row.games > _ROUNDING:
        forced, needless, blunders = (
            count / row.games for count in (row.forced_guesses, row.needless_guesses, row.blunders)
        )
        lines.append(
            f"{forced:.2f} forced, {needless:.2f} needless (a cell was safe), "
            f"{blunders:.2f} blunders (on a provable mine)"
        )
    if (points := 100 * row.mean_excess_risk) > 0:
        lines.append(f"riskier than the safest cell by {points:.2f} points a game, in sum")
    return [("", line) for line in lines]


def _loss_lines(row: Any) -> list[tuple[str, str]]:
    def share(kind: str) -> str:
        return f"{getattr(row, f'lost_{kind}') / (row.games - row.wins):.0%}"

    first_click = f"{share('on_first_click')} on the first click, " * bool(row.lost_on_first_click)
    by_guess = (
        f"{first_click}{share('on_guess_1')} on the first guess, {share('on_guess_2')} on the "
        f"second, {share('on_guess_3')} on the third, {share('on_later_guess')} later"
    )
    by_progress = (
        f"{share('early')} before 10% of the safe cells were open, {share('midway')} midway, "
        f"{share('late')} after 90%"
    )
    lines = [("  Losses", by_guess), ("", by_progress)]
    if row.lost_in_endgame:
        lines.append(("", f"{share('in_endgame')} in an endgame that was played perfectly"))
    if is_known(row.lost_forced) and row.lost_forced < row.games - row.wins:
        illegal = f", {share('illegal')} by an illegal move" * bool(row.lost_illegal)
        illegal += " or a fault" * bool(row.faults)
        guesses = f"{share('forced')} by a forced guess, {share('needless')} by a needless one"
        lines.append(("", f"{guesses}, {share('blunder')} by a blunder{illegal}"))
    return lines


def _comparison_lines(first: Any, second: Any, with_efficiency: bool) -> list[tuple[str, str]]:
    alone = f"{first.won_alone:,} won only by the first, {second.won_alone:,} only by the second"
    lines = [
        ("Difference", f"{strategy_name(first)} minus {strategy_name(second)}"),
        ("  Win rate", _points(first, "difference", "paired 95% interval ")),
    ]
    if is_known(first.adjusted_difference_low):
        lines.append(("  Adjusted", _points(first, "adjusted_difference", "")))
    if with_efficiency and is_known(first.efficiency_difference_low):
        difference = _points(first, "efficiency_difference", "", least=2)
        lines.append(("  Efficiency", f"{difference}, on the games that both won"))
    return [*lines, ("  Games", alone)]


def _points(row: Any, column: str, label: str, unit: str = " points", least: int = 3) -> str:
    value, low, high = (100 * getattr(row, column + end) for end in ("", "_low", "_high"))
    style = f"+.{decimals_for(high - low, least)}f"
    return f"{value:{style}}{unit} ({label}{low:{style}} to {high:{style}})"


def _rate(value: float, low: float, high: float, label: str = "") -> str:
    style = f".{decimals_for(100 * (high - low))}%"
    return f"{value:{style}} ({label}{low:{style}} to {high:{style}})"


def decimals_for(width: float, least: int = 2) -> int:
    """Enough to show two digits of an interval's width, so that rounding does not close it."""
    return max(least, 1 - math.floor(math.log10(width))) if width > 0 else least


def strategy_name(row: Any) -> str:
    return f"{row.strategy},{row.settings}".rstrip(",")


def bench_text(measurements: dict[str, "Measurement"]) -> str:
    """A table with a column for each strategy."""
    columns = {name: _bench_column(measured) for name, measured in measurements.items()}
    first, labels = next(iter(measurements.values())), list(next(iter(columns.values())))
    table = _table_text({"": labels} | {name: [*cells.values()] for name, cells in columns.items()})
    return f"{first.rules}; seed {first.seed}; one thread\n\n{table}"


def _bench_column(measured: "Measurement") -> dict[str, str]:
    seconds = max(measured.cpu_seconds, 1e-6)  # a coarse clock may not have ticked
    microseconds, shares = 1e6 * seconds / measured.games, measured.stage_shares
    return {
        "games": f"{measured.games:,}",
        "wins": f"{measured.wins:,}",
        "signature": measured.signature,
        "games per CPU-second": f"{measured.games / seconds:,.0f}",
        "microseconds a game": f"{microseconds:,.1f}",
        **{
            f"  {stage}": f"{microseconds * shares[stage]:,.1f}" if stage in shares else "-"
            for stage in STAGES
        },
    }
