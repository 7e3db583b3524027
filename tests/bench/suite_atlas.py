"""Large tables from the file to the assignments, with the defaults and on all the cores."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
from pynndescent import NNDescent
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import tables
from harness import Bench, print_table, timed

NEIGHBOURS, WIDTH = 15, 50
USUAL, MOST = 200_000, 1_000_000


def python_pipeline(path: Path, output: Path) -> list[int]:
    """At the libraries' defaults, so at resolution 1, and without silhouettes."""
    lists = NNDescent(np.load(path), n_neighbors=NEIGHBOURS + 1, random_state=0).neighbor_graph[0]
    ends = np.repeat(np.arange(len(lists)), NEIGHBOURS), lists[:, 1:].ravel()
    arcs = sparse.csr_array((np.ones(len(ends[0]), bool), ends), shape=(len(lists),) * 2)
    edges = np.column_stack(sparse.triu(arcs + arcs.T, 1).nonzero())
    random.seed(0)
    found = igraph.Graph(len(lists), edges).community_leiden("modularity", n_iterations=2)
    pd.Series(found.membership).to_csv(output)
    return list(found.membership)


def row(bench: Bench, draw: tables.Draw, count: int) -> Sequence[object]:
    path, output = bench.scratch / "table.npy", bench.scratch / "assignments.csv"
    points, classes = draw(np.random.default_rng(0), count, WIDTH)
    np.save(path, points.astype(np.float32))
    ours, megabytes = timed(partial(bench.peak_megabytes, "cluster", path, "-o", output))
    ari = adjusted_rand_score(classes, pd.read_csv(output)["cluster"])
    cells = [f"{draw.__name__}, {count:,}", ours, int(megabytes), ari]
    if count > USUAL:
        return [*cells, "-", "-", "-"]
    peer, labels = timed(partial(python_pipeline, path, output))
    return [*cells, peer, adjusted_rand_score(classes, labels), peer / ours]


def rows(bench: Bench) -> Iterator[Sequence[object]]:
    NNDescent(np.random.default_rng(0).random((5000, WIDTH), np.float32))  # compiles it
    draws = [tables.blobs, tables.lineages, tables.rare, tables.overlapping]
    for count in (USUAL, MOST):
        for draw in [*draws, *tables.of_cells(bench.truth)]:
            yield row(bench, draw, count)


def run(bench: Bench) -> None:
    print_table(
        f"Points of {WIDTH} features to assignments, in seconds",
        ["table", "modscope", "MB", "ARI", "pynndescent and igraph", "ARI", "times faster"],
        rows(bench),
    )
