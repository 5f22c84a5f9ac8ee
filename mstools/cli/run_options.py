"""What `simulate` and `compare` share: their options, and playing the run that those describe."""

from collections.abc import Callable
from typing import Any

import click

from mstools.cli.format_options import reading_options
from mstools.cli.options import Command, RuleOptions, jobs_option, rule_options, seed_option
from mstools.formats.names import Reading
from mstools.rules import DEFAULT_GAMES


def run_options(default_out: str) -> Callable[[Command], Command]:
    options: list[Callable[[Any], Any]] = [
        click.option(
            "--n", type=int, help=f"Games to play.  [default: {DEFAULT_GAMES}, or all of --boards]"
        ),
        rule_options,
        seed_option,
        jobs_option,
        click.option(
            "--out",
            default=default_out,
            show_default=True,
            metavar="FILE",
            help="The summary CSV to add to; - for standard output.",
        ),
        click.option("--games-out", metavar="FILE", help="Also write a CSV with one row a game."),
        click.option("--boards", metavar="FILE", help="Play these boards, not random ones."),
        reading_options,
    ]

    def add_options(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add_options


def play_and_report(
    strategies: list[str],
    *,
    n: int | None,
    chosen: RuleOptions,
    seed: int | None,
    jobs: int | None,
    out: str,
    games_out: str | None,
    boards: str | None,
    reading: Reading,
) -> None:
    from mstools.parallel import jobs_or_all_cores
    from mstools.simulation.api import plan
    from mstools.simulation.recording import record
    from mstools.simulation.run import BoardFile
    from mstools.simulation.tally import Tally
    from mstools.views.summary import summary_text

    if boards is not None:
        chosen.refuse_beside("--boards")
    source = chosen.rules("expert") if boards is None else BoardFile(boards, chosen.start, reading)
    tally = Tally(plan(source, strategies, n, seed))

    def report() -> None:
        if tally.games:
            written = "" if out == "-" else f"\nAdded to {out}"
            click.echo(summary_text(tally.table()) + written, err="-" in (out, games_out))

    try:
        record(tally, jobs_or_all_cores(jobs), out, games_out, progress=True)
    except KeyboardInterrupt:
        report()
        raise
    report()
