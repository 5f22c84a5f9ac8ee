"""`mstools gen`: write boards."""

import click

from mstools.cli.format_options import force_option, format_option, out_option
from mstools.cli.options import RuleOptions, jobs_option, rule_options, seed_option


@click.command()
@rule_options
@click.option("--n", type=int, default=1, show_default=True, help="Number of boards.")
@seed_option
@jobs_option
@out_option
@format_option
@force_option
def gen(
    chosen: RuleOptions,
    n: int,
    seed: int | None,
    jobs: int | None,
    out: str,
    format: str | None,
    force: bool,
) -> None:
    """Write random boards. The default size is expert.

    \b
    Example:
      mstools gen --preset beginner --n 100 --seed 1 --out boards.txt
    """
    from mstools.generation.bulk import write_generated

    write_generated(chosen.rules("expert"), n, seed, jobs, out, format, force)
