"""Whole commands at their defaults: monte-carlo and gradient on large graphs, and many units."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harness import Bench, print_table

NODES = 100_000
DENSE_NODES = 10_000
UNITS, OBSERVATIONS = 16_000, 500


def write_edges(path: Path, edges: np.ndarray) -> Path:
    np.savetxt(path, edges, fmt="%.9g")
    return path


def small_components(folder: Path, negative_share: float) -> Path:
    """Paths of 2 to 7 nodes with half of their other pairs, and weights that are all different."""
    random = np.random.default_rng(1)
    ends, first = [], 0
    while first < NODES:
        size = int(random.integers(2, 8))
        pairs = ((a, b) for a in range(size) for b in range(a))
        ends += [(first + a, first + b) for a, b in pairs if b == a - 1 or random.random() < 0.5]
        first += size
    signs = np.where(random.random(len(ends)) < negative_share, -1, 1)
    weights = signs * random.lognormal(size=len(ends))
    return write_edges(folder / f"small{negative_share}.txt", np.column_stack([ends, weights]))


def random_graph(folder: Path) -> Path:
    """A mean degree of 1.2 gives a giant component among thousands of small ones."""
    ends = np.random.default_rng(2).integers(NODES, size=(NODES * 6 // 10, 2))
    return write_edges(folder / "random.txt", ends[ends[:, 0] != ends[:, 1]])


def dense(folder: Path) -> Path:
    clusters = np.arange(DENSE_NODES) % 16
    noise = np.triu(np.random.default_rng(3).random((DENSE_NODES, DENSE_NODES), np.float32), 1)
    weights = noise + noise.T
    weights[clusters[:, None] == clusters] *= 3
    np.save(folder / "dense.npy", weights)
    return folder / "dense.npy"


def units(folder: Path, clusters: int) -> Path:
    random = np.random.default_rng(4)
    signals = random.normal(size=(clusters, OBSERVATIONS))[random.integers(clusters, size=UNITS)]
    path = folder / f"units{clusters}.npy"
    np.save(path, (0.5 * signals + random.normal(size=signals.shape)).astype(np.float32))
    return path


def rows(bench: Bench) -> Iterator[list[object]]:
    folder = bench.scratch
    walk, correlate = ["--method", "monte-carlo"], ["--graph", "correlation"]
    cases = [
        ("100,000 nodes in small components", small_components(folder, 0), walk),
        ("the same, a fifth negative", small_components(folder, 0.2), walk),
        ("100,000 nodes, 60,000 random edges", random_graph(folder), walk),
        ("dense 10,000 in 16 clusters", dense(folder), ["--method", "gradient"]),
        ("16,000 units in 12 clusters", units(folder, 12), correlate),
        ("16,000 units in 150 clusters", units(folder, 150), correlate),
    ]
    for name, path, options in cases:
        found = bench.modscope("cluster", path, *options)
        peak = bench.peak_megabytes("cluster", path, *options, "-o", "/dev/null")
        score = f"{found['modularity']:.4f}"
        yield [name, " ".join(options), found["wall"], f"{peak:.0f}", found["clusters"], score]


def run(bench: Bench) -> None:
    print_table(
        "From the file to assignments with silhouettes",
        ["input", "options", "s", "MB", "clusters", "Q"],
        rows(bench),
    )
