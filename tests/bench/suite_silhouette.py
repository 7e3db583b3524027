"""Silhouettes and the agreement of partitions, beside scikit-learn and SciPy. Needs GNU time."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from sklearn import metrics
from threadpoolctl import threadpool_limits

from harness import Bench, print_table, timed

# points, features, clusters, metric
TABLES = [
    (20_000, 50, 10, "euclidean"),
    (20_000, 50, 10, "cosine"),
    (8_000, 50, 10, "correlation"),
    (8_000, 50, 10, "manhattan"),
    (20_000, 2, 10, "euclidean"),
    (10_000, 50, 5_000, "euclidean"),
    (500, 20_000, 10, "euclidean"),
]


def save_labels(bench: Bench, name: str, labels: NDArray[np.int64]) -> Path:
    path = bench.scratch / name
    path.write_text("\n".join(map(str, labels.tolist())) + "\n")
    return path


def table_rows(bench: Bench) -> Iterator[Sequence[object]]:
    random = np.random.default_rng(0)
    table, output = bench.scratch / "table.npy", bench.scratch / "out.csv"
    for count, width, clusters, metric in TABLES:
        labels = random.integers(clusters, size=count)
        points = random.normal(size=(clusters, width))[labels] + random.normal(size=(count, width))
        np.save(table, points)
        command = ["silhouette", table, save_labels(bench, "labels", labels), "--metric", metric]
        one, two = (bench.modscope(*command, "--threads", threads) for threads in (1, 2))
        megabytes = bench.peak_megabytes(*command, "-o", output)
        with threadpool_limits(1):
            peer, expected = timed(
                partial(metrics.silhouette_samples, points, labels, metric=metric)
            )
        found = np.loadtxt(output, delimiter=",", skiprows=1, usecols=2)
        ours = one["seconds"]["silhouette"]
        yield (
            f"{count:,} × {width:,}, {clusters:,} clusters, {metric}",
            ours,
            two["seconds"]["silhouette"],
            peer,
            peer / ours,
            float(np.abs(found - expected).max()),
            megabytes,
        )


def graph_rows(bench: Bench) -> Iterator[Sequence[object]]:
    random = np.random.default_rng(1)
    path = bench.scratch / "graph.npz"
    for shape, nodes, degree, size in [
        ("planted", 1_000_000, 10, 1_000),
        ("planted", 200_000, 10, 5),
        ("planted", 200_000, 10, 190_000),
        ("star", 200_000, 1, 1),
        ("power law", 200_000, 5, 50),
        ("power law", 200_000, 5, 5),
    ]:
        tails = np.repeat(np.arange(nodes), degree)
        if shape == "planted":
            near = tails // size * size + random.integers(size, size=tails.size)
            far = random.integers(nodes, size=tails.size)
            heads = np.where(random.random(tails.size) < 0.7, near % nodes, far)
        else:
            reach = 1 if shape == "star" else nodes
            heads = (reach ** random.random(tails.size)).astype(np.int64) - 1
        name = random.permutation(nodes)
        arcs = sparse.csr_array((np.ones(tails.size), (name[tails], name[heads])), (nodes, nodes))
        sparse.save_npz(path, arcs + arcs.T, compressed=False)
        labels = save_labels(bench, "labels", np.argsort(name) // size)
        summary = bench.modscope("score", path, labels)
        counts = (f"{summary[field]:,}" for field in ("nodes", "edges", "clusters"))
        yield (shape, *counts, summary["seconds"]["silhouette"])


def compare_in_python(first: NDArray[np.int64], second: NDArray[np.int64]) -> None:
    metrics.adjusted_rand_score(first, second)
    metrics.normalized_mutual_info_score(first, second)
    metrics.adjusted_mutual_info_score(first, second)
    optimize.linear_sum_assignment(metrics.cluster.contingency_matrix(first, second), maximize=True)


def compare_rows(bench: Bench) -> Iterator[Sequence[object]]:
    random = np.random.default_rng(2)
    for nodes, clusters in [(256, 8), (30_000, 2_000), (1_000_000, 20)]:
        first, other = random.integers(clusters, size=(2, nodes))
        second = np.where(random.random(nodes) < 0.5, first, other)
        files = [save_labels(bench, "first", first), save_labels(bench, "second", second)]
        plain, shuffled = (
            bench.modscope("compare", *files, "--shuffles", count)["wall"] for count in (1, 10_000)
        )
        peer, _ = timed(partial(compare_in_python, first, second))
        yield f"{nodes:,}", f"{clusters:,}", plain, peer, shuffled


def run(bench: Bench) -> None:
    print_table(
        "Silhouettes of a table, in seconds; scikit-learn is on one thread",
        ["table", "one thread", "two", "scikit-learn", "times faster", "largest difference", "MB"],
        table_rows(bench),
    )
    print_table(
        "The default silhouettes of a graph, on all cores",
        ["shape", "nodes", "edges", "clusters", "seconds"],
        graph_rows(bench),
    )
    print_table(
        "compare, from files, in seconds; the peer is scikit-learn and SciPy on loaded arrays",
        ["nodes", "clusters", "no shuffles", "peer, no shuffles", "10,000 shuffles"],
        compare_rows(bench),
    )
