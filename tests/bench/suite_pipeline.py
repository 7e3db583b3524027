"""From a file to assignments with silhouettes, and every command, on inputs of awkward shapes."""

import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import silhouette_samples
from sklearn.neighbors import kneighbors_graph

from harness import Bench, print_table, timed

Maker = Callable[[int, np.random.Generator], pd.DataFrame]

PATIENCE_SECONDS = 4


def edge_list(sources: Any, targets: Any, random: np.random.Generator) -> pd.DataFrame:
    """Without loops or repeats, and with the nodes numbered at random."""
    pairs = np.unique(np.sort(np.column_stack([sources, targets]), axis=1), axis=0)
    pairs = random.permutation(pairs[pairs[:, 0] != pairs[:, 1]])
    numbers = random.permutation(pairs.max() + 1)
    return pd.DataFrame(numbers[pairs], columns=["source", "target"])


def planted(nodes: int, random: np.random.Generator, size: int, noise: float) -> pd.DataFrame:
    sources = np.repeat(np.arange(nodes), 5)
    inside = sources // size * size + random.integers(size, size=len(sources))
    anywhere = random.integers(nodes, size=len(sources))
    targets = np.where(random.random(len(sources)) < noise, anywhere, inside)
    return edge_list(sources, targets, random)


def giant(nodes: int, random: np.random.Generator) -> pd.DataFrame:
    """One star of nine tenths of the nodes, beside separate pairs."""
    leaves, pairs = np.arange(1, nodes * 9 // 10), np.arange(nodes * 9 // 10, nodes - 1, 2)
    return edge_list(np.r_[0 * leaves, pairs], np.r_[leaves, pairs + 1], random)


def hubs(nodes: int, random: np.random.Generator) -> pd.DataFrame:
    sources = np.repeat(np.arange(nodes), 3)
    return edge_list(sources, (nodes * random.random(len(sources)) ** 6).astype(int), random)


def path(nodes: int, random: np.random.Generator) -> pd.DataFrame:
    return edge_list(np.arange(nodes - 1), np.arange(1, nodes), random)


def blobs(rows: int, columns: int, random: np.random.Generator) -> Any:
    centres = random.normal(size=(8, columns))
    return centres[random.integers(8, size=rows)] + random.normal(size=(rows, columns))


def signed(nodes: int, random: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(np.corrcoef(blobs(nodes, 100, random)))


def tall(rows: int, random: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(blobs(rows, 10, random)).add_prefix("feature")


def wide(columns: int, random: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(blobs(100, columns, random)).add_prefix("feature")


# Each shape's maker, and its small, usual and tenfold sizes.
SPARSE = (200, 1500, 15000)
SHAPES: dict[str, tuple[Maker, tuple[int, int, int]]] = {
    "planted": (partial(planted, size=100, noise=0.2), SPARSE),
    "heavy hubs": (hubs, SPARSE),
    "one giant star": (giant, SPARSE),
    "long path": (path, SPARSE),
    "many components": (partial(planted, size=4, noise=0), SPARSE),
    "tiny clusters": (partial(planted, size=5, noise=0.002), SPARSE),
    "dense signed": (signed, (100, 400, 1265)),
    "tall table": (tall, SPARSE),
    "wide table": (wide, (200, 2000, 20000)),
}


def write_input(bench: Bench, shape: str, size: int) -> Path:
    file = bench.scratch / f"{shape}-{size}.csv"
    if not file.exists():
        table = SHAPES[shape][0](size, np.random.default_rng(size))
        table.to_csv(file, index=False, header=shape != "dense signed", float_format="%.6g")
    return file


def with_own_entries(weights: Any) -> Any:
    """The rows whose cosine distances modscope takes for a graph's silhouettes."""
    return weights + sparse.diags_array(abs(sparse.csr_array(weights)).max(axis=1).toarray())


def python_pipeline(shape: str, file: Path, output: Path) -> None:
    table = pd.read_csv(file, header=None if shape == "dense signed" else 0)
    names, metric, weights = table.index, "cosine", None
    if shape == "dense signed":
        # igraph takes no negative weights, so it has only half of the edges to cluster.
        matrix = table.to_numpy(copy=True)
        np.fill_diagonal(matrix, 0)
        points, upper = with_own_entries(matrix), sparse.coo_array(np.triu(matrix).clip(0))
        pairs, weights = np.column_stack(upper.coords), upper.data
    elif shape.endswith("table"):
        points, metric = table.to_numpy(), "euclidean"
        near = kneighbors_graph(points, min(15, int(len(points) ** 0.5)), n_jobs=-1)
        pairs = np.column_stack(sparse.triu(near + near.T).nonzero())
    else:
        codes, names = pd.factorize(table.to_numpy().ravel())
        pairs = codes.reshape(-1, 2)
        half = sparse.csr_array((np.ones(len(pairs)), pairs.T), shape=(len(names), len(names)))
        points = with_own_entries(half + half.T)
    graph = igraph.Graph(len(names), pairs)
    labels = graph.community_leiden("modularity", weights=weights, n_iterations=2).membership
    silhouettes = silhouette_samples(points, labels, metric=metric)
    result = pd.DataFrame({"node": names, "cluster": labels, "silhouette": silhouettes})
    result.to_csv(output, index=False)


def pipeline_rows(bench: Bench) -> Iterator[list[object]]:
    output = bench.scratch / "assignments.csv"
    for shape, (_, sizes) in SHAPES.items():
        for size in sizes:
            file = write_input(bench, shape, size)
            run_ours = partial(bench.modscope, "cluster", file, "--method", "leiden", "-o", output)
            whole, summary = timed(run_ours, 5)
            work = sum(summary["seconds"].values())
            peer = timed(partial(python_pipeline, shape, file, output), 1 + (size < sizes[-1]))[0]
            milliseconds = (f"{1e3 * seconds:.1f}" for seconds in (peer, whole, work))
            counts = summary["nodes"], summary["edges"]
            yield [shape, *counts, *milliseconds, peer / whole]


# FILE and LABELS stand for the input and a partition of it.
JOBS = [
    "info FILE",
    "convert FILE --format graphml",
    "cluster FILE --method spectral",
    "cluster FILE --method monte-carlo --init random --steps 20000",
    "cluster FILE --method gradient --steps 20 --starts 2",
    "cluster FILE --method leiden --objective cpm",
    "cluster FILE --method evolve --steps 10",
    "score FILE LABELS --metric euclidean",
    "score FILE LABELS --metric correlation",
    "score FILE LABELS --metric manhattan",
    "score FILE LABELS --figure figure.png",
    "compare LABELS LABELS --shuffles 100",
    "significance FILE --samples 4",
    "consensus FILE --restarts 4",
    "sweep FILE --levels 2 --restarts 2",
]


def time_job(bench: Bench, job: str, file: Path) -> float:
    """Seconds, or infinity past the limit of patience."""
    labels = file.with_suffix(".labels.csv")
    if not labels.exists():
        bench.modscope("cluster", file, "--method", "leiden", "-o", labels)
    words = [{"FILE": file, "LABELS": labels}.get(word, word) for word in job.split()]
    command = [bench.build / "modscope", *words, "-q"]
    run = partial(subprocess.run, command, cwd=bench.scratch, check=True, capture_output=True)
    try:
        return timed(partial(run, timeout=PATIENCE_SECONDS))[0]
    except subprocess.TimeoutExpired:
        return float("inf")


def width_rows(bench: Bench) -> Iterator[list[object]]:
    for job in JOBS:
        times = {
            shape: [time_job(bench, job, write_input(bench, shape, size)) for size in sizes[1:]]
            for shape, (_, sizes) in SHAPES.items()
        }
        cells = (f"{1e3 * usual:.0f} → {1e3 * tenfold:.0f}" for usual, tenfold in times.values())
        yield [f"`{job}`", *cells]


def run(bench: Bench) -> None:
    print_table(
        "File to assignments with silhouettes, in ms: pandas, igraph and scikit-learn without "
        "their start-up; the whole process of `--method leiden`; and its `seconds` alone",
        ["shape", "nodes", "edges", "Python", "modscope", "`seconds`", "times faster"],
        pipeline_rows(bench),
    )
    print_table(
        "Each command on the usual input and on one ten times as large, in ms",
        ["command", *SHAPES],
        width_rows(bench),
    )
