"""The map's layout beside igraph's, and how soon the map of a million points answers."""

import random
import statistics
import time
from collections.abc import Iterator
from typing import Any

import igraph
import numpy as np
import scipy.io
import scipy.sparse
from scipy.spatial import KDTree

from harness import Bench, print_table
from suite_screen import Screen

# The layout's forces were chosen on other networks than these.
NETWORKS = [
    "polbooks.gml",
    "jazz.graph",
    "email.graph.gz",
    "PGPgiantcompo.graph",
    "astro-ph.graph",
    "cond-mat-2005.mtx.gz",
]
MOST_FOR_DRL = 11_000
NEAREST = 10
POINTS = 1_000_000

# Each key, and the text that appears once the map has been drawn again.
ROUND = [
    ("+", "×2"),
    ("+", "×4"),
    ("0", "x: 0 to 1"),
    ("|y\r", "█ 0.99"),
    ("|cluster\r", "  ■ 1  "),
    ("y", "last step"),
    ("y", "from the features"),
]


def faithfulness(places: Any, matrix: Any, labels: Any) -> str:
    """Of a node's nearest on the map: the share of its links that they hold, and of its cluster."""
    degrees = np.diff(matrix.indptr)
    linked = np.flatnonzero(degrees)
    nearest = linked[KDTree(places[linked]).query(places[linked], NEAREST + 1)[1][:, 1:]]
    hits = matrix[np.repeat(linked, NEAREST), nearest.ravel()].reshape(nearest.shape) != 0
    links = (hits.sum(axis=1) / np.minimum(degrees[linked], NEAREST)).mean()
    return f"{links:.2f}, {(labels[nearest] == labels[linked, None]).mean():.2f}"


def layout_rows(bench: Bench) -> Iterator[list[object]]:
    for name in NETWORKS if bench.networks else []:
        converted = bench.scratch / "graph.mtx"
        bench.modscope("convert", f"{bench.networks}/{name}", "--binarize", "-o", converted)
        matrix = scipy.sparse.csr_array(scipy.io.mmread(converted, spmatrix=False))
        upper = scipy.sparse.triu(matrix)
        graph = igraph.Graph(upper.shape[0], np.column_stack([upper.row, upper.col]))
        random.seed(0)
        labels = np.array(graph.community_leiden("modularity").membership)
        ours = bench.program("tests/bench/lay_out", converted)
        row = [name.split(".")[0], graph.vcount(), ours["seconds"]]
        row.append(faithfulness(np.array(ours["places"]), matrix, labels))
        for method in ["fr", "drl"][: 1 + (graph.vcount() <= MOST_FOR_DRL)]:
            start = time.process_time()
            places = np.array(graph.layout(method).coords)
            ratio = (time.process_time() - start) / ours["seconds"]
            row += [ratio, faithfulness(places, matrix, labels)]
        yield row + [""] * (8 - len(row))


def key_rows(bench: Bench) -> Iterator[list[object]]:
    points = np.random.default_rng(0).random((POINTS, 2))
    points[:2] = [[0, 0], [1, 1]]
    path = bench.scratch / "points.csv"
    np.savetxt(path, points, "%.6f", ",", header="x,y", comments="")
    with Screen(bench, path, "--resolution", 0.01, "--method", "leiden") as screen:
        screen.press("", "paused")
        screen.press("\r", " done ")
        screen.press("y", "x: 0 to 1")
        times: list[list[float]] = [[] for _ in ROUND]
        for _ in range(6):
            for each, (key, answer) in zip(times, ROUND, strict=True):
                screen.idle(0.1)
                each.append(1e3 * screen.press(key, answer))
        yield ["'j'", "the cursor", *[1e3 * screen.press("j", " in ■")] * 2]
    for each, (key, answer) in zip(times, ROUND, strict=True):
        yield [repr(key), answer.strip(), statistics.median(each), max(each)]


def run(bench: Bench) -> None:
    print_table(
        "layouts, on one thread",
        ["network", "nodes", "s", "links, cluster", "× FR", "FR's", "× DrL", "DrL's"],
        layout_rows(bench),
    )
    print_table(
        "keys on a million points, ms", ["key", "until", "median", "worst"], key_rows(bench)
    )
