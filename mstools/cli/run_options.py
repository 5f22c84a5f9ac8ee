"""What `simulate` and `compare` share: their options, and playing the run that those describe."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from mstools.cli.format_options import reading_options
from mstools.cli.options import PATH, Command, RuleOptions, jobs_option, rule_options, seed_option
from mstools.formats.names import Reading
from mstools.rules import DEFAULT_GAMES, ILLEGAL_MOVES
from mstools.storage.files import stdout_reserved

if TYPE_CHECKING:
    from mstools.simulation.recording import Recording
    from mstools.simulation.tally import Summary

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Play on this Dask cluster, not on this machine's cores."
)
_OUTCOMES = click.Choice(ILLEGAL_MOVES, case_sensitive=False)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def add_options(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add_options


conduct_options = _together(
    click.option(
        "--illegal",
        type=_OUTCOMES,
        default="stop",
        show_default=True,
        help="Whether an answer that is no hidden cell stops the run, or loses its game.",
    ),
    click.option(
        "--faults",
        type=_OUTCOMES,
        default="stop",
        show_default=True,
        help="The same for a crash, an exception or a late answer.",
    ),
    click.option(
        "--move-time",
        type=float,
        metavar="SECONDS",
        help="The limit on each answer of your own strategy, its start-up aside.",
    ),
)
resuming_options = _together(
    click.option(
        "--restart", is_flag=True, help="Start afresh, even if this command was stopped part-way."
    ),
    click.option(
        "--unchanged",
        is_flag=True,
        help="Resume on your word that the strategies play as they did, with no check.",
    ),
)


def run_options(default_out: str) -> Callable[[Command], Command]:
    return _together(
        click.option(
            "--n", type=int, help=f"Games to play.  [default: {DEFAULT_GAMES}, or all of --boards]"
        ),
        click.option(
            "--precision",
            type=float,
            metavar="POINTS",
            help="Play until the 95% interval's half-width is this many percentage points; "
            "--n is then a limit.",
        ),
        rule_options,
        seed_option,
        jobs_option,
        scheduler_option,
        resuming_options,
        click.option(
            "--out",
            default=default_out,
            show_default=True,
            type=PATH,
            metavar="FILE",
            help="The summary to add to: CSV, .json, .parquet or .gz; - for standard output.",
        ),
        click.option(
            "--games-out", type=PATH, metavar="FILE", help="Also write a table with one row a game."
        ),
        click.option(
            "--replays-out", type=PATH, metavar="FOLDER", help="Keep the lost games, for `review`."
        ),
        click.option(
            "--force",
            is_flag=True,
            help="Replace another run's games in --games-out or --replays-out.",
        ),
        click.option(
            "--boards",
            type=PATH,
            metavar="FILE",
            help="Play these boards, each from its own start cell or else from --start.",
        ),
        conduct_options,
        click.option(
            "--no-verdicts",
            is_flag=True,
            help="Do not class guesses as forced, needless or blunders. It speeds up basic.",
        ),
        click.option(
            "--grades",
            is_flag=True,
            help="Add the skill beyond luck on positions of each grade, from one-number up.",
        ),
        reading_options,
    )


def stdout_for(*files: str | None) -> AbstractContextManager[BinaryIO | None]:
    """Standard output, free of a strategy's prints, if one of the files is to be written there."""
    return stdout_reserved() if "-" in files else nullcontext()


def play_and_report(
    strategies: list[str],
    *,
    n: int | None,
    precision: float | None,
    chosen: RuleOptions,
    seed: int | None,
    jobs: int | None,
    scheduler: str | None,
    restart: bool,
    unchanged: bool,
    out: str,
    games_out: str | None,
    replays_out: str | None,
    force: bool,
    boards: str | None,
    illegal: str,
    faults: str,
    move_time: float | None,
    no_verdicts: bool,
    grades: bool,
    reading: Reading,
) -> None:
    from mstools.custom.loading import parse_strategies
    from mstools.custom.strategy import Conduct
    from mstools.simulation.experiment import Experiment
    from mstools.simulation.recording import Recording
    from mstools.simulation.run import BoardFile, Run
    from mstools.views.summary import summary_text

    if boards is not None:
        chosen.refuse_beside("--boards")
    source = chosen.rules("expert") if boards is None else BoardFile(boards, chosen.start, reading)

    with stdout_for(out, games_out) as stdout:
        players = parse_strategies(strategies, Conduct.checked(illegal, faults, move_time))
        run = Run.checked(source, players, n, precision, not no_verdicts, grades)
        experiment = Experiment([replace(run, with_trajectories=replays_out is not None)], seed)
        recording = Recording(
            experiment, stdout, out, games_out, force=force, replays_out=replays_out
        )
        with reporting(recording, summary_text, out):
            recording.play(jobs, scheduler, restart, unchanged)


@contextmanager
def reporting(recording: "Recording", text: Callable[["Summary"], str], out: str) -> Iterator[None]:
    """Print the results after the block, even if it is interrupted or cannot write them."""

    def report() -> None:
        if recording.experiment.games:
            added = f"\nAdded to {out}" * (recording.is_in_summary and out != "-")
            click.echo(text(recording.experiment.summary()) + added)

    try:
        yield
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt) or recording.has_failed_to_write:
            report()
        raise
    report()
