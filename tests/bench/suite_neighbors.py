"""Graphs of feature tables, beside scikit-learn and NumPy. Our time includes reading the file."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import kneighbors_graph
from threadpoolctl import threadpool_limits

from harness import Bench, print_table, timed

# points, features, graph
TABLES = [
    (50_000, 50, "knn"),
    (2_000, 50, "knn"),
    (20_000, 10, "knn"),
    (300_000, 3, "knn"),
    (1_000, 20_000, "knn"),
    (5_000, 500, "correlation"),
]


def count_edges(points: NDArray[np.float64], graph: str, threads: int) -> int:
    if graph == "correlation":
        return (int(np.count_nonzero(np.corrcoef(points))) - len(points)) // 2
    arcs = kneighbors_graph(points, 15, n_jobs=threads)
    return int(arcs.maximum(arcs.T).nnz) // 2


def rows(bench: Bench) -> Iterator[Sequence[object]]:
    random = np.random.default_rng(0)
    path = bench.scratch / "table.npy"
    for count, width, graph in TABLES:
        points = random.normal(size=(count, width))
        np.save(path, points)
        for threads in (1, 2):
            ours = bench.modscope(
                "info", path, "--as", "features", "--graph", graph, "--threads", threads
            )
            with threadpool_limits(threads):
                peer, edges = timed(partial(count_edges, points, graph, threads))
            same = "yes" if edges == ours["edges"] else "no"
            shape = f"{count:,} × {width:,}"
            yield shape, graph, threads, ours["wall"], peer, peer / ours["wall"], same


def run(bench: Bench) -> None:
    print_table(
        "From features to a graph, in seconds",
        ["table", "graph", "threads", "modscope", "peer", "times faster", "as many edges"],
        rows(bench),
    )
