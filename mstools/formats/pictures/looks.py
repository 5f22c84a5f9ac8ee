"""Which tiles look alike. Those are the same cell, whatever the skin."""

import numpy as np
import numpy.typing as npt

from mstools.formats.pictures.network import INNER, SIDE, Floats, paper_of
from mstools.formats.pictures.tiles import MIDDLE
from mstools.model.cells import Mask, neighbour_counts

Groups = npt.NDArray[np.int64]

_SAME_SIGN = 0.07  # of the sign's contrast: a 3 and an 8 in one ink are about twice that apart
_SAME_BLANK = 12.0  # of 255: it can be wide, since hidden cells and zeros do not touch


def sign_groups(tiles: Floats) -> Groups:
    """A number for each of (n, SIDE, SIDE, 3) tiles, shared by those with the same drawing."""
    inner = tiles[:, INNER, INNER].astype(np.float32)
    half = inner.shape[1] // 2
    coarse = inner.reshape(-1, half, 2, half, 2, 3).mean(axis=(2, 4))
    return _grouped(coarse.reshape(len(tiles), half * half * 3), _SAME_SIGN * contrasts_of(tiles))


def blank_groups(grounds: Floats, is_blank: Mask) -> list[Mask]:
    """The patches of blank tiles that touch and have the same ground."""
    kinds = np.full(is_blank.shape, -1)
    kinds[is_blank] = _grouped(grounds[is_blank], np.full(is_blank.sum(), _SAME_BLANK))
    groups, is_left = [], is_blank.copy()
    while is_left.any():
        patch, is_alike = np.zeros_like(is_left), kinds == kinds[is_left][0]
        patch.flat[is_left.argmax()] = True
        while (more := is_alike & ~patch & (neighbour_counts(patch) > 0)).any():
            patch |= more
        groups.append(patch)
        is_left &= ~patch
    return groups


def contrasts_of(tiles: Floats) -> Floats:
    """How far the sign on each tile stands out from its paper."""
    ink = tiles[..., INNER, INNER, :] - paper_of(tiles)[..., None, None, :]
    return np.abs(ink).max(axis=(-3, -2, -1))


def grounds_of(tiles: Floats) -> Floats:
    """What each tile looks like around its sign: its paper, and the mean of each rim."""
    rims = slice(1, 4), slice(SIDE - 4, SIDE - 1)
    boxes = [box for rim in rims for box in ((rim, MIDDLE), (MIDDLE, rim))]
    sides = [tiles[..., rows, cols, :].mean(axis=(-3, -2)) for rows, cols in boxes]
    return np.concatenate([paper_of(tiles)] * 2 + sides, axis=-1, dtype=np.float32)


def distances(looks: Floats, look: Floats) -> Floats:
    return np.sqrt(np.square(looks - look).mean(axis=-1))


def _grouped(looks: Floats, reaches: Floats) -> Groups:
    """Each look that is in no group yet starts one, of all those within its reach."""
    groups, left = np.zeros(len(looks), np.int64), np.arange(len(looks))
    while len(left):
        is_near = distances(looks[left], looks[left[0]]) <= reaches[left[0]]
        groups[left[is_near]] = left[0]
        left = left[~is_near]
    return groups
