"""Remake a network's weights: play examples, train on them, and say what that gained."""

import shutil
from functools import partial
from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from mstools.parallel import jobs_or_all_cores, map_on_threads
from mstools.solver.deep.tree import TREE_WEIGHTS
from mstools.solver.lookahead.features import FEATURES
from mstools.solver.lookahead.network import LOOKAHEAD_WEIGHTS
from tuning.examples import Examples, example_file
from tuning.judging import gain
from tuning.lessons import Lesson, lessons_in
from tuning.training import POSITIONS_A_LESSON, Model, Recipe, train

RECIPES = {
    "lookahead": Recipe(widths=(32, 16), epochs=12, weight_decay=0.3, first_output=-0.6),
    "tree": Recipe(widths=(64, 32), epochs=4, weight_decay=0.3, first_output=0.0),
}
_HELD_OUT = 20  # one file in so many is kept for judging


@click.command()
@click.argument("network", type=click.Choice(list(RECIPES)))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("totals", nargs=-1, type=click.IntRange(min=2), required=True)
@click.option("--out", type=click.Path(path_type=Path), help="[default: the package's own file]")
def main(network: str, folder: Path, totals: tuple[int, ...], out: Path | None) -> None:
    """Train once at each of TOTALS files of examples, kept in FOLDER so that a run can resume."""
    folder.mkdir(parents=True, exist_ok=True)
    recipe, is_tree, playing = RECIPES[network], network == "tree", LOOKAHEAD_WEIGHTS
    if not is_tree:  # it starts from the plain two-click score
        playing = folder / "untrained.npz"
        Model(np.random.default_rng(0), np.zeros((1, FEATURES)), recipe).save(playing)
    for total in totals:
        trained = folder / f"{network}-{total}.npz"
        _train_on(folder, total, playing, recipe, is_tree).save(trained)
        playing = playing if is_tree else trained
    shutil.copyfile(trained, out or (TREE_WEIGHTS if is_tree else LOOKAHEAD_WEIGHTS))


def _train_on(folder: Path, total: int, playing: Path, recipe: Recipe, is_tree: bool) -> Model:
    prepare = partial(_prepared, folder, playing, is_tree)
    prepared = map_on_threads(prepare, range(total), jobs_or_all_cores(None))
    files = list(tqdm(prepared, total=total, desc="Playing", unit=" files", disable=None))
    held_out = files[::_HELD_OUT]
    del files[::_HELD_OUT]
    model = train([lesson for _, lessons in files for lesson in lessons], recipe)
    points, reach = gain(model, held_out)
    click.echo(f"{total} files: {points:+.2f} ± {reach:.2f} points on the games held out")
    return model


def _prepared(
    folder: Path, playing: Path, is_tree: bool, number: int
) -> tuple[Examples, list[Lesson]]:
    file = example_file(folder, playing, number)
    return file, list(lessons_in(file, is_tree, POSITIONS_A_LESSON))


if __name__ == "__main__":
    main()
