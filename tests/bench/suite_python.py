"""modscope.cluster beside igraph, from a SciPy matrix to the labels. Needs `pip install .` first."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import mean
from typing import Any

import igraph
import modscope
import numpy as np
import scipy.sparse
import scipy.spatial

from harness import Bench, print_table

# The tools take turns, so that a busy spell falls on both, and the quickest turn counts.
TURNS, NODES_PER_TURN = 5, 20_000


def symmetric(nodes: int, sources: Any, targets: Any) -> Any:
    """With the nodes shuffled, and every weight 1."""
    order = np.random.default_rng(0).permutation(nodes).astype(np.int32)
    ends = order[sources[sources != targets]], order[targets[sources != targets]]
    half = scipy.sparse.coo_array((np.ones(len(ends[0])), ends), (nodes, nodes))
    return (half + half.T).tocsr().sign()


def planted(nodes: int) -> Any:
    """Each node draws 8 edges, and 70% of them within its cluster of about √nodes."""
    random = np.random.default_rng(0)
    size = max(20, round(nodes**0.5))
    sources = random.integers(nodes, size=8 * nodes)
    near = np.minimum(sources // size * size + random.integers(size, size=len(sources)), nodes - 1)
    anywhere = random.integers(nodes, size=len(sources))
    return symmetric(nodes, sources, np.where(random.random(len(sources)) < 0.7, near, anywhere))


def neighbours(nodes: int) -> Any:
    """The 15 nearest of each point in a cube, weighted by their distance."""
    points = np.random.default_rng(0).random((nodes, 3))
    distances, nearest = scipy.spatial.KDTree(points).query(points, range(2, 17))
    weights = np.exp(-distances / distances.mean()).ravel()
    half = scipy.sparse.csr_array((weights, nearest.ravel(), 15 * np.arange(nodes + 1)))
    return (half + half.T).tocsr().sorted_indices()


def with_igraph(matrix: Any, weighted: bool, seed: int) -> Any:
    """The quickest way found: an array of pairs takes longer. It is told if the weights are 1."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    upper = rows < matrix.indices
    graph = igraph.Graph(matrix.shape[0], zip(rows[upper].tolist(), matrix.indices[upper].tolist()))
    weights = matrix.data[upper].tolist() if weighted else None
    return graph.community_leiden("modularity", weights).membership


def with_adjacency(matrix: Any, seed: int) -> Any:
    """The way that igraph's manual shows."""
    graph = igraph.Graph.Weighted_Adjacency(scipy.sparse.csr_matrix(matrix), "upper")
    return graph.community_leiden("modularity", "weight").membership


def with_modscope(matrix: Any, threads: int | None, seed: int) -> Any:
    return modscope.cluster(matrix, method="leiden", seed=seed, threads=threads).labels


def modularity(matrix: Any, labels: Any) -> float:
    labels, entries = np.asarray(labels), matrix.tocoo()
    inside = entries.data[labels[entries.row] == labels[entries.col]].sum() / matrix.sum()
    return float(inside - np.sum((np.bincount(labels + 1, matrix.sum(1)) / matrix.sum()) ** 2))


def race(matrix: Any, tools: list[Callable[[int], Any]]) -> list[tuple[float, float, float]]:
    """Each tool's processor time, its wall time, and its mean modularity."""
    runs = max(1, NODES_PER_TURN // matrix.shape[0])
    turns: list[list[tuple[float, float, float]]] = [[] for _ in tools]
    for turn in range(TURNS if matrix.shape[0] < 10**6 else 1):
        for tool, taken in zip(tools, turns, strict=True):
            processor, wall = time.process_time(), time.perf_counter()
            found = [tool(turn * runs + run) for run in range(runs)]
            processor, wall = time.process_time() - processor, time.perf_counter() - wall
            score = mean(modularity(matrix, labels) for labels in found[:10])
            taken.append((processor / runs, wall / runs, score))
    columns = [list(zip(*taken, strict=True)) for taken in turns]
    return [(min(processor), min(wall), mean(score)) for processor, wall, score in columns]


def rows(largest: int = 6) -> Iterator[list[object]]:
    for make, weighted, power in ((planted, False, largest), (neighbours, True, largest - 1)):
        for nodes in (100, 300, *(10**exponent for exponent in range(3, power + 1))):
            matrix = make(nodes)
            ours = [partial(with_modscope, matrix, threads) for threads in (1, None)]
            peers = [partial(with_igraph, matrix, weighted), partial(with_adjacency, matrix)]
            one, every, peer, *usual = race(matrix, [*ours, *peers[: 1 + (nodes <= 10**4)]])
            scores = [f"{one[2]:.4f}", f"{peer[2]:.4f}"]
            speeds = [f"{1e3 * one[0]:.4g}", peer[0] / one[0], peer[1] / every[1]]
            speeds.append(usual[0][0] / one[0] if usual else "")
            yield [make.__name__, nodes, matrix.nnz // 2, *scores, *speeds]


def run(bench: Bench) -> None:
    igraph.set_random_number_generator(None)  # its own is quicker than Python's
    header = [
        "graph",
        "nodes",
        "edges",
        "Q",
        "igraph Q",
        "ms",
        "× igraph",
        "× all cores",
        "× usual",
    ]
    print_table("Python, from a CSR matrix", header, rows())
