"""Remake the weights: play examples, train on them, and say what each step gained."""

from pathlib import Path

import click
import numpy as np

from mstools.cli.format_options import force_option
from mstools.cli.main import failures_reported
from mstools.solver.features import INPUTS
from mstools.solver.weights import SHIPPED_FILE, Weights
from mstools.storage.files import atomic_write, check_writable
from tuning.dataset import DataSet, DiskList, on_disk
from tuning.gain import held_out_gain
from tuning.pruning import prune_file
from tuning.training import Hyperparameters, Model, cross_entropy_gradient, train

HYPERPARAMETERS = {
    "lookahead": Hyperparameters(widths=(32, 16), epochs=12, weight_decay=0.3, initial_output=-0.6),
    "tree": Hyperparameters(widths=(64, 32), epochs=4, weight_decay=0.3, initial_output=0.0),
}
DISTILLATION = Hyperparameters(
    widths=(64, 32),
    epochs=20,
    weight_decay=0.05,
    initial_output=-0.6,
    rate=0.02,
    loss=cross_entropy_gradient,
)


class Training:
    """The two networks as trained so far. The weights after each step are left in the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._steps, random = folder, 0, np.random.default_rng(0)
        self.models = {
            network: Model(random, np.zeros((1, len(INPUTS[network]))), config)
            for network, config in HYPERPARAMETERS.items()
        }
        self.weights = self._saved()

    def learn_from_playouts(self, network: str, files: int) -> None:
        data = DataSet(self._folder, files, self.weights, network)
        with data.training_set() as minibatches:
            self._learn(data, minibatches, HYPERPARAMETERS[network])

    def learn_from_tree(self, files: int) -> None:
        """Train the tree, then distil it into the first network: its scores have no noise."""
        data = DataSet(self._folder, files, self.weights, "lookahead")
        trees = data._replace(network="tree")
        with data.training_set() as plain, trees.training_set() as grown:
            self._learn(trees, grown, HYPERPARAMETERS["tree"])
            pairs = zip(plain, map(self.models["tree"].scores, grown), strict=True)
            relabelled = (minibatch._replace(targets=scores) for minibatch, scores in pairs)
            with on_disk(relabelled, self._folder) as minibatches:
                self._learn(data, minibatches, DISTILLATION)

    def pruned(self) -> Weights:
        self._steps += 1
        return prune_file(Path(self._saved().name))

    def _learn(self, data: DataSet, minibatches: DiskList, config: Hyperparameters) -> None:
        model = self.models[data.network] = train(minibatches, config)
        points, half_width = held_out_gain(model, data.held_out())
        self._steps += 1
        self.weights = self._saved()
        click.echo(
            f"Step {self._steps}, {data.network} on {data.files} files: "
            f"{points:+.2f} ± {half_width:.2f} points on the games held out"
        )

    def _saved(self) -> Weights:
        networks = {network: model.folded() for network, model in self.models.items()}
        return Weights.written(self._folder / f"weights-{self._steps}.json", networks)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("totals", nargs=-1, type=click.IntRange(min=2), required=True)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="[default: the package's own file]",
)
@force_option
@failures_reported()
def main(folder: Path, totals: tuple[int, ...], out: Path | None, force: bool) -> None:
    """Train once for each of TOTALS, a number of files of examples.

    The files are kept in FOLDER, so that a stopped run need not play them again.
    """
    if out is None:
        out, force = SHIPPED_FILE, True
    check_writable(out, force)
    training = Training(folder)
    for files in totals:
        training.learn_from_playouts("lookahead", files)
    training.learn_from_tree(files)
    training.learn_from_playouts("tree", files)  # again, since it reads the other's outputs
    with atomic_write(out, force) as file:
        file.write(training.pruned().content)


if __name__ == "__main__":
    main()
