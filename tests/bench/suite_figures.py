"""What a figure adds to a command, beside matplotlib drawing a heatmap with its colour bar alone."""

import resource
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from harness import Bench, print_table

NODES, CLUSTERS, REPEATS = 400, 7, 5
FORMATS = ("png", "svg", "pdf")


def seconds_of(bench: Bench, *arguments: object) -> float:
    """The least processor time of the repeats."""
    spent = []
    for _ in range(REPEATS + 1):
        spent.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
        bench.modscope(*arguments)
    return float(np.diff(spent).min())


def peer_seconds(matrix: np.ndarray, path: Path) -> float:
    spent = []
    for _ in range(REPEATS + 1):
        spent.append(time.process_time())
        figure = Figure(figsize=(7.09, 6), layout="constrained")
        figure.colorbar(figure.subplots().imshow(matrix, interpolation="nearest"))
        figure.savefig(path, dpi=300)
    return float(np.diff(spent).min())


def rows(bench: Bench) -> Iterator[list[object]]:
    random = np.random.default_rng(0)
    labels = np.arange(NODES) * CLUSTERS // NODES
    matrix = np.corrcoef(
        random.normal(size=(CLUSTERS, 200))[labels] + random.normal(size=(NODES, 200))
    )
    np.save(bench.scratch / "matrix.npy", matrix)
    np.save(bench.scratch / "labels.npy", labels)
    command = ("score", bench.scratch / "matrix.npy", bench.scratch / "labels.npy")
    without = seconds_of(bench, *command)
    for extension in FORMATS:
        path = bench.scratch / f"figure.{extension}"
        added = seconds_of(bench, *command, "--figure", path) - without
        yield [extension, added, peer_seconds(np.asarray(matrix), path)]


def run(bench: Bench) -> None:
    print_table(
        "Processor seconds for the figure of 400 nodes, 180 mm wide at 300 dpi",
        ["format", "modscope", "matplotlib"],
        rows(bench),
    )
