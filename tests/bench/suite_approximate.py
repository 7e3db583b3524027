"""The approximate neighbours and silhouettes of large tables: their errors, and their speed beside
pynndescent's."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numba
import numpy as np
import pandas as pd
from harness import Bench, print_table, timed
from numpy.random import Generator
from numpy.typing import NDArray
from pynndescent import NNDescent
from scipy.io import mmread
from sklearn.metrics import pairwise_distances
from threadpoolctl import threadpool_limits

type Points = NDArray[np.float64]

NEIGHBOURS = 15
SAMPLE = 300


def blobs(random: Generator, count: int, width: int) -> Points:
    centres = random.normal(0, 3, (40, width))
    return np.asarray(centres[random.integers(40, size=count)] + random.normal(size=(count, width)))


def lineages(random: Generator, count: int, width: int) -> Points:
    """Like the components of cells: curved sheets of unequal sizes, in noise of falling variance."""
    kinds = random.choice(12, count, p=random.dirichlet(np.full(12, 2)))
    points = random.normal(size=(count, width))
    for kind in range(12):
        hidden = random.normal(size=(np.count_nonzero(kinds == kind), 6))
        curved = np.tanh(hidden @ random.normal(0, 0.5, (6, width)))
        points[kinds == kind] += 2 * curved + random.normal(0, 1.5, width)
    return np.asarray(points / np.sqrt(np.arange(1, width + 1)))


def duplicates(random: Generator, count: int, width: int) -> Points:
    distinct = blobs(random, count // 4, width)
    return distinct[random.integers(len(distinct), size=count)]


def noise(random: Generator, count: int, width: int) -> Points:
    return random.random((count, width))


TABLES: list[tuple[Callable[[Generator, int, int], Points], int, int, str]] = [
    (blobs, 200_000, 50, "euclidean"),
    (lineages, 200_000, 50, "euclidean"),
    (lineages, 100_000, 50, "cosine"),
    (lineages, 40_000, 500, "euclidean"),
    (duplicates, 100_000, 50, "euclidean"),
    (noise, 70_000, 50, "euclidean"),
]


def recall(distances: Points, found: Sequence[NDArray[np.int32]]) -> float:
    """Of rows in which a point is infinitely far from itself. A tie counts as found."""
    radii = np.partition(distances, NEIGHBOURS - 1)[:, NEIGHBOURS - 1] + 1e-6
    hits = [np.count_nonzero(row[own] <= r) for row, own, r in zip(distances, found, radii)]
    return float(np.minimum(hits, NEIGHBOURS).mean() / NEIGHBOURS)


def silhouette_error(distances: Points, sample: NDArray[np.int64], assignments: Path) -> float:
    """The largest, among the sampled points."""
    table = pd.read_csv(assignments)
    labels, sizes = table["cluster"].to_numpy(), np.bincount(table["cluster"])
    errors = []
    for row, point in zip(distances, sample):
        sums, own = np.bincount(labels, np.where(np.isinf(row), 0, row)), labels[point]
        inside, outside = sums[own] / (sizes[own] - 1), np.delete(sums / sizes, own).min()
        errors.append(abs((outside - inside) / max(inside, outside) - table["silhouette"][point]))
    return float(max(errors))


def descend(points: Points, metric: str) -> NDArray[np.int32]:
    index = NNDescent(points, metric, n_neighbors=NEIGHBOURS + 1, random_state=0, n_jobs=1)
    return np.asarray(index.neighbor_graph[0])


def rows(bench: Bench) -> Iterator[Sequence[object]]:
    random = np.random.default_rng(0)
    path, graph, labels = (
        bench.scratch / name for name in ("table.npy", "graph.mtx", "labels.csv")
    )
    numba.set_num_threads(1)
    for draw, count, width, metric in TABLES:
        points = draw(random, count, width)
        np.save(path, points)
        sample = random.choice(count, SAMPLE, replace=False)
        distances = pairwise_distances(points[sample], points, metric)
        distances[np.arange(SAMPLE), sample] = np.inf
        options = [path, "--as", "features", "--scale", "none", "--metric", metric]
        ours = bench.modscope("info", *options, "--threads", 1)
        bench.modscope("convert", *options, "-o", graph)
        bench.modscope("cluster", *options, "--method", "leiden", "--resolution", 1, "-o", labels)
        with threadpool_limits(1):
            descend(points[:2000], metric)  # compiles it
            peer, theirs = timed(partial(descend, points, metric))
        yield (
            f"{draw.__name__}, {count:,} × {width}, {metric}",
            ours["wall"],
            recall(distances, mmread(graph).tocsr()[sample].tolil().rows),
            peer,
            recall(distances, list(theirs[sample])),
            peer / ours["wall"],
            silhouette_error(distances, sample, labels),
        )


def run(bench: Bench) -> None:
    print_table(
        "Fifteen neighbours, in seconds on one thread",
        [
            "table",
            "modscope",
            "recall",
            "pynndescent",
            "recall",
            "times faster",
            "silhouette error",
        ],
        rows(bench),
    )
