"""Large tables of features, each with the class of every point."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

Points = NDArray[np.float64]
Table = tuple[Points, NDArray[np.int64]]
Draw = Callable[[Generator, int, int], Table]


def blobs(random: Generator, count: int, width: int) -> Table:
    centres, kinds = random.normal(0, 3, (40, width)), random.integers(40, size=count)
    return centres[kinds] + random.normal(size=(count, width)), kinds


def lineages(random: Generator, count: int, width: int) -> Table:
    """Like the components of cells: curved sheets of unequal sizes, in noise of falling variance."""
    kinds = random.choice(12, count, p=random.dirichlet(np.full(12, 2)))
    points = random.normal(size=(count, width))
    for kind in range(12):
        hidden = random.normal(size=(np.count_nonzero(kinds == kind), 6))
        curved = np.tanh(hidden @ random.normal(0, 0.5, (6, width)))
        points[kinds == kind] += 2 * curved + random.normal(0, 1.5, width)
    return points / np.sqrt(np.arange(1, width + 1)), kinds


def overlapping(random: Generator, count: int, width: int) -> Table:
    """Thirty round clouds that touch, from 44% of the points down to 0.3%."""
    shares = np.arange(1, 31) ** -1.5
    kinds = random.choice(30, count, p=shares / shares.sum())
    return random.normal(0, 0.62, (30, width))[kinds] + random.normal(size=(count, width)), kinds


def rare(random: Generator, count: int, width: int) -> Table:
    """Four families of 18 kinds in all, of which four have 0.3% of the points and six 0.05%."""
    shares = np.array([30, 20, 15, 10, 10, 5, 5, 3, *[0.3] * 4, *[0.05] * 6])
    kinds = random.choice(18, count, p=shares / shares.sum())
    centres = random.normal(0, 1.5, (4, width))[np.arange(18) % 4]
    centres += random.normal(0, 0.8, (18, width))
    scatter = random.normal(size=(count, width)) * random.uniform(0.7, 1.2, 18)[kinds, None]
    return (centres[kinds] + scatter) / np.arange(1, width + 1) ** 0.3, kinds


def duplicates(random: Generator, count: int, width: int) -> Table:
    points, kinds = blobs(random, count // 4, width)
    drawn = random.integers(len(points), size=count)
    return points[drawn], kinds[drawn]


def noise(random: Generator, count: int, width: int) -> Table:
    return random.random((count, width)), np.zeros(count, np.int64)


def grown(stem: Path) -> Draw:
    """From real components: each new point has the mean and covariance of some cell's 30 nearest."""

    def draw(random: Generator, count: int, width: int) -> Table:
        cells = pd.read_csv(f"{stem}.csv.gz").to_numpy(float)[:, :width]
        parents = random.integers(len(cells), size=count)
        points = np.empty((count, width))
        for cell, near in enumerate(NearestNeighbors().fit(cells).kneighbors(cells, 30, False)):
            own, mean = np.flatnonzero(parents == cell), cells[near].mean(axis=0)
            points[own] = mean + random.normal(0, 30**-0.5, (len(own), 30)) @ (cells[near] - mean)
        return points, pd.read_csv(f"{stem}.classes.csv.gz").to_numpy()[parents, 0]

    draw.__name__ = f"grown from {stem.name}"
    return draw


def of_cells(truth: Path | None) -> list[Draw]:
    """One for each of the larger tables of cells."""
    if not truth:
        return []
    listed = pd.read_csv(truth / "points.tsv", sep="\t").query("suite == 'cells' and n >= 500")
    return [grown(truth / "cells" / name) for name in listed["table"]]
