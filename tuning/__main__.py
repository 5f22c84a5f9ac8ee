"""Remake the network's weights from nothing: play, train, and play again with the result."""

import shutil
from functools import partial
from pathlib import Path

import click
from tqdm import tqdm

from mstools.parallel import jobs_or_all_cores, map_on_threads
from mstools.solver.network import WEIGHTS_FILE
from tuning.examples import example_file
from tuning.training import train, untrained


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("totals", nargs=-1, type=click.IntRange(min=1), required=True)
@click.option("--out", type=click.Path(path_type=Path), default=WEIGHTS_FILE)
def main(folder: Path, totals: tuple[int, ...], out: Path) -> None:
    """Train once at each of TOTALS files of examples, kept in FOLDER so that a run can resume."""
    folder.mkdir(parents=True, exist_ok=True)
    weights = folder / "weights-0.npz"
    untrained().save(weights)
    for total in totals:
        play = partial(example_file, folder, weights)
        played = map_on_threads(play, range(total), jobs_or_all_cores(None))
        files = list(tqdm(played, total=total, desc="Playing", unit=" files"))
        weights = folder / f"weights-{total}.npz"
        if not weights.exists():
            train(files).save(weights)
    shutil.copyfile(weights, out)


if __name__ == "__main__":
    main()
