"""`mstools gen`: write random, no-guess and filtered boards."""

from typing import Any

import click

from mstools.cli.format_options import force_option, format_option, out_option
from mstools.cli.options import RuleOptions, jobs_option, no_guess_option, rule_options, seed_option
from mstools.generation.filters import GRADES, METHODS, Filters
from mstools.rules import seed_or_random

_GRADE = click.Choice(GRADES, case_sensitive=False)


@click.command()
@rule_options
@click.option("--n", type=int, default=1, show_default=True, help="Boards to write.")
@seed_option
@no_guess_option
@click.option(
    "--use-total/--no-total",
    default=True,
    help="Whether that logic may use the total of mines.  [default: it may]",
)
@click.option(
    "--grade",
    type=_GRADE,
    metavar="NAME",
    help=f"The hardest reasoning needed: {', '.join(GRADES)}. Implies --no-guess.",
)
@click.option("--min-grade", type=_GRADE, metavar="NAME", help="This grade or a harder one.")
@click.option("--max-grade", type=_GRADE, metavar="NAME", help="This grade or an easier one.")
@click.option("--min-3bv", type=int, help="Boards with at least this 3BV.")
@click.option("--max-3bv", type=int, help="Boards with at most this 3BV.")
@click.option(
    "--min-efficiency",
    type=float,
    metavar="PERCENT",
    help="Boards that allow this efficiency: 3BV over the fewest clicks, flags and chords.",
)
@click.option("--distinct", is_flag=True, help="Never write the same board twice.")
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    help="How to find no-guess boards.  [default: rejection, unless that is slow]",
)
@click.option(
    "--effort",
    type=int,
    help="Layouts to try for one board before failing.  [default: by size; 104,166 for expert]",
)
@jobs_option
@out_option
@format_option
@force_option
def gen(
    chosen: RuleOptions,
    n: int,
    seed: int | None,
    distinct: bool,
    jobs: int | None,
    out: str,
    format: str | None,
    force: bool,
    **filter_options: Any,
) -> None:
    """Write random or no-guess boards; expert by default.

    \b
    Examples:
      mstools gen --preset beginner --n 100 --seed 1 --out boards.txt
      mstools gen --no-guess --min-3bv 180 --format tatham
      mstools gen --preset intermediate --min-efficiency 160
      mstools gen --rows 12 --cols 12 --mines 30 --grade chain --n 20 --out puzzles/
      mstools gen --preset beginner --no-guess --n 12 --out book.pdf
    """
    from mstools.generation.api import write_generated
    from mstools.generation.search import Search
    from mstools.rules import usual_first_click

    filters = Filters(**filter_options)
    rules = chosen.rules("expert", usual_first_click(filters.needs_solver))
    search = Search(rules, filters, seed_or_random(seed))
    write_generated(search, n, distinct, jobs, out, format, force)
