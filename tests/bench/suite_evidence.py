"""Significance, consensus and a sweep, beside the same jobs scripted with bctpy and igraph.

A script's runs are independent and alike, so a tenth or a fifth of them is timed and scaled up.
The script is not charged for merging them or for silhouettes. Our time is that of the whole
command, on all cores."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import bct
import igraph
import numpy as np
from numpy.typing import NDArray

from harness import Bench, print_table, timed

RUNS, TIMED_RUNS = 100, 10
RESOLUTIONS, RUNS_PER_RESOLUTION = np.geomspace(0.1, 10, 20), 5
JOBS = {
    "100 nulls": ["significance", "--samples", RUNS],
    "100 consensus runs": ["consensus", "--restarts", RUNS],
    "20-point sweep": ["sweep", "--levels", len(RESOLUTIONS), "--restarts", RUNS_PER_RESOLUTION],
}

Matrix = NDArray[np.float64]


def seconds_for_all_runs(one_run: Callable[[], object]) -> float:
    return timed(lambda: [one_run() for _ in range(TIMED_RUNS)])[0] * RUNS / TIMED_RUNS


def seconds_for_sweep(one_run: Callable[[float], object]) -> float:
    return timed(lambda: [one_run(gamma) for gamma in RESOLUTIONS])[0] * RUNS_PER_RESOLUTION


def louvain(matrix: Matrix, resolution: float = 1) -> object:
    return bct.community_louvain(matrix, resolution, B="negative_asym")


def matched_correlations(matrix: Matrix, random: np.random.Generator) -> Matrix:
    """Hirschberger, Qi and Steuer's random covariances, normalized. bctpy has no such null."""
    entries = matrix[np.triu_indices_from(matrix, 1)]
    mean, variance = max(entries.mean(), 0), entries.var()
    count = max(2, int((1 - mean**2) / variance))
    spread = np.sqrt(np.sqrt((mean / count) ** 2 + variance / count) - mean / count)
    rows = random.normal(np.sqrt(mean / count), spread, (len(matrix), count))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    null: Matrix = rows @ rows.T
    np.fill_diagonal(null, 0)
    return null


def script_bctpy(matrix: Matrix, random: np.random.Generator) -> Iterator[float]:
    yield seconds_for_all_runs(lambda: louvain(matched_correlations(matrix, random)))
    yield seconds_for_all_runs(partial(louvain, matrix))
    yield seconds_for_sweep(partial(louvain, matrix))


def leiden(graph: igraph.Graph, resolution: float = 1) -> object:
    return graph.community_leiden("modularity", resolution=resolution, n_iterations=2)


def rewired(graph: igraph.Graph) -> igraph.Graph:
    null = graph.copy()
    null.rewire(10 * graph.ecount())
    return null


def script_igraph(graph: igraph.Graph) -> Iterator[float]:
    yield seconds_for_all_runs(lambda: leiden(rewired(graph)))
    yield seconds_for_all_runs(partial(leiden, graph))
    yield seconds_for_sweep(partial(leiden, graph))


def race(bench: Bench, name: str, path: Path, peer: Iterator[float]) -> Iterator[Sequence[object]]:
    for (job, (command, *options)), theirs in zip(JOBS.items(), peer, strict=True):
        ours = bench.modscope(command, path, *options)["wall"]
        yield name, job, ours, theirs, theirs / ours


def dense_rows(bench: Bench) -> Iterator[Sequence[object]]:
    random = np.random.default_rng(0)
    loadings = np.eye(7)[random.integers(7, size=400)] + random.normal(0, 0.35, (400, 7))
    signals = loadings @ random.normal(size=(7, 200)) + random.normal(0, 2, (400, 200))
    matrix = np.asarray(np.corrcoef(signals))
    path = bench.scratch / "correlations.npy"
    np.save(path, matrix)
    np.fill_diagonal(matrix, 0)
    yield from race(bench, "400 × 400, bctpy", path, script_bctpy(matrix, random))


def sparse_rows(bench: Bench) -> Iterator[Sequence[object]]:
    random = np.random.default_rng(1)
    nodes, size = 20_000, 200
    pull = random.pareto(2, nodes) + 1
    tails, far = random.choice(nodes, (2, 102_000), p=pull / pull.sum())
    near = tails // size * size + random.integers(size, size=tails.size)
    heads = np.where(random.random(tails.size) < 0.6, near, far)
    graph = igraph.Graph(random.permutation(nodes)[np.column_stack([tails, heads])]).simplify()
    path = bench.scratch / "edges.txt"
    graph.write_edgelist(str(path))
    yield from race(bench, f"{graph.ecount():,} edges, igraph", path, script_igraph(graph))


def run(bench: Bench) -> None:
    print_table(
        "Evidence, in seconds",
        ["input and peer", "job", "modscope", "peer", "times faster"],
        chain(dense_rows(bench), sparse_rows(bench)),
    )
