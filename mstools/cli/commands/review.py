"""`mstools review`: a played game, move by move."""

import sys

import click

from mstools.cli.format_options import force_option, format_option, out_option
from mstools.cli.main import BAD_INPUT
from mstools.cli.options import PATH, strategy_option


@click.command()
@click.argument("paths", type=PATH, metavar="REPLAY...", nargs=-1, required=True)
@strategy_option("Not a function of your own.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line for each game.")
@click.option("--guess", type=int, metavar="N", help="Export the position before guess N instead.")
@click.option("--board", is_flag=True, help="Export the board instead.")
@format_option
@out_option
@force_option
def review(
    paths: tuple[str, ...],
    strategy: str,
    as_json: bool,
    guess: int | None,
    board: bool,
    format: str | None,
    out: str,
    force: bool,
) -> None:
    """Measure played games, and find each guess in them.

    REPLAY is an .avf, .evf, .mvf, .rmv or .rawvf file, a folder of them, or - for standard
    input. A file that cannot be read is reported, the others are reviewed, and the exit status
    is 2. Exports carry no names.

    \b
    Examples:
      mstools review replays/
      mstools review game.evf --guess 2 | mstools analyze
      mstools review game.evf --board --out practice.mbf
    """
    from mstools.review.batch import Reviews
    from mstools.views.review import reports

    if as_json + board + (guess is not None) > 1:
        raise click.UsageError("choose one of --json, --guess and --board")
    if (format or out != "-") and not board and guess is None:
        raise click.UsageError("--out and --format go with --guess or --board")
    reviews = Reviews(paths, strategy)
    if board:
        reviews.export_boards(out, format, force)
    elif guess is not None:
        reviews.export_position(guess, out, format, force)
    else:
        for report in reports(reviews, as_json):
            click.echo(report)
    if reviews.failures:
        sys.exit(BAD_INPUT)
