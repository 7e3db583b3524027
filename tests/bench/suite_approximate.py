"""The approximate neighbours and silhouettes of large tables: their errors, and their speed beside
other libraries'. Times are of the processor."""

import resource
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.io import mmread
from sklearn.metrics import pairwise_distances
from threadpoolctl import threadpool_limits

import tables
from harness import Bench, print_table
from neighbor_peers import NEIGHBOURS, Task, race
from tables import Draw, Points

SAMPLE = 500
PEERS = ["pynndescent", "faiss", "hnswlib"]

TABLES: list[tuple[Draw, int, int, str]] = [
    (tables.blobs, 200_000, 50, "euclidean"),
    (tables.lineages, 200_000, 50, "euclidean"),
    (tables.lineages, 100_000, 50, "cosine"),
    (tables.lineages, 100_000, 50, "manhattan"),
    (tables.lineages, 40_000, 500, "euclidean"),
    (tables.duplicates, 100_000, 50, "euclidean"),
    (tables.noise, 70_000, 50, "euclidean"),
]


def recall(distances: Points, radii: Points, found: Iterable[NDArray[np.int64]]) -> float:
    """Of rows in which a point is infinitely far from itself. A tie counts as found."""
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


def seconds_to_load(bench: Bench, *options: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    bench.modscope("info", *options, "--threads", 1)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def rows(bench: Bench) -> Iterator[Sequence[object]]:
    random = np.random.default_rng(0)
    path, graph, labels = (
        bench.scratch / name for name in ("table.npy", "graph.mtx", "labels.csv")
    )
    cells = [(draw, 100_000, 50, "euclidean") for draw in tables.of_cells(bench.truth)]
    for draw, count, width, metric in [*TABLES, *cells]:
        points = draw(random, count, width)[0].astype(np.float32)
        np.save(path, points)
        sample = random.choice(count, SAMPLE, replace=False)
        distances = pairwise_distances(points[sample].astype(float), points.astype(float), metric)
        distances[np.arange(SAMPLE), sample] = np.inf
        radii = np.partition(distances, NEIGHBOURS - 1)[:, NEIGHBOURS - 1] + 1e-6
        recall_of = partial(recall, distances, radii)
        options = [path, "--as", "features", "--scale", "none", "--metric", metric]
        ours = seconds_to_load(bench, *options)
        bench.modscope("convert", *options, "-o", graph)
        bench.modscope("cluster", *options, "--method", "leiden", "--resolution", 1, "-o", labels)
        peers, best = race(Task(points, metric, sample, recall_of))
        yield (
            f"{draw.__name__}, {count:,} × {width}, {metric}",
            ours,
            recall_of(mmread(graph).tocsr()[sample].tolil().rows),
            *(peers[name] for name in PEERS),
            best / ours,
            seconds_to_load(bench, *options, "--exact"),
            silhouette_error(distances, sample, labels),
        )


@threadpool_limits.wrap(1)
def run(bench: Bench) -> None:
    print_table(
        "Fifteen neighbours at a recall of 0.98, in seconds on one thread",
        ["table", "modscope", "recall", *PEERS, "times faster", "--exact", "silhouette error"],
        rows(bench),
    )
