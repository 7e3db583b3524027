"""Multilayer modularity: its speed beside leidenalg, and the estimated coupling beside fixed ones."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import igraph
import leidenalg
import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import adjusted_rand_score

from harness import Bench, print_table, timed

Labels = NDArray[np.int64]
Weights = NDArray[np.float64]

SEEDS = 3
FIXED_COUPLINGS = [0.1, 0.5, 1, 2]


def redraw(random: Generator, labels: Labels, shares: Weights, chance: float) -> Labels:
    fresh = random.choice(len(shares), len(labels), p=shares)
    return np.where(random.random(len(labels)) < chance, fresh, labels)


def plant(
    random: Generator, nodes: int, shares: Weights, chances: list[float], ordered: bool
) -> Labels:
    """Each layer redraws nodes by its chance: from the layer before, or else from a common home.

    A chance of 1 moves that home too.
    """
    home = random.choice(len(shares), nodes, p=shares)
    layers = []
    for chance in chances:
        layers.append(redraw(random, home, shares, chance))
        if ordered or chance == 1:
            home = layers[-1]
    return np.array(layers)


def mirror(weights: ArrayLike) -> Weights:
    upper = np.triu(np.asarray(weights, dtype=float), 1)
    return np.asarray(upper + upper.T)


def even(random: Generator, labels: Labels) -> Weights:
    chances = np.where(labels[:, None] == labels, 0.16, 0.045)
    return mirror(random.random(chances.shape) < chances)


def uneven_rates(labels: Labels, inside: float, outside: float) -> Weights:
    activity = np.geomspace(0.5, 1.8, len(labels))
    rates = np.where(labels[:, None] == labels, inside, outside)
    return np.asarray(np.outer(activity, activity) * rates)


def binary(random: Generator, labels: Labels) -> Weights:
    rates = uneven_rates(labels, 0.2, 0.045)
    return mirror(random.random(rates.shape) < rates)


def counts(random: Generator, labels: Labels) -> Weights:
    """Overdispersed, like numbers of contacts."""
    return mirror(
        random.poisson(uneven_rates(labels, 0.9, 0.35) * random.gamma(0.5, 2, [len(labels)] * 2))
    )


def correlations(random: Generator, labels: Labels, samples: int = 80) -> Weights:
    """Nodes follow their modules unequally, and all share a weak global signal."""
    signals = random.normal(size=(labels.max() + 1, samples))
    loadings = np.linspace(0.25, 0.55, len(labels))[:, None]
    noise = random.normal(size=(len(labels), samples))
    return mirror(
        np.corrcoef(loadings * signals[labels] + 0.15 * random.normal(size=samples) + noise)
    )


def save(
    bench: Bench, random: Generator, truth: Labels, draw: Callable[[Generator, Labels], Weights]
) -> Path:
    file = bench.scratch / "layers.npy"
    np.save(file, [draw(random, labels) for labels in truth])
    return file


def mean_ari(found: Labels, truth: Labels) -> float:
    return float(np.mean([adjusted_rand_score(*pair) for pair in zip(found, truth, strict=True)]))


def run_leidenalg(stack: Weights) -> tuple[float, Labels]:
    graphs = [igraph.Graph.Adjacency(layer > 0, mode="undirected") for layer in stack]
    for graph in graphs:
        graph.vs["id"] = range(graph.vcount())
    seconds, (labels, _) = timed(
        lambda: leidenalg.find_partition_temporal(
            graphs, leidenalg.RBConfigurationVertexPartition, interslice_weight=1, seed=0
        )
    )
    return seconds, np.array(labels)


def window_rows(bench: Bench) -> Iterator[list[object]]:
    random = default_rng(0)
    truth = plant(random, 200, np.full(4, 1 / 4), [0.04] * 50, ordered=True)
    given = [save(bench, random, truth, even), "--layers", "ordered"]
    found = bench.scratch / "found.npy"
    peer_seconds, labels = run_leidenalg(np.load(bench.scratch / "layers.npy"))
    np.save(found, labels)
    score = bench.modscope("score", *given, found, "--coupling", 1)["modularity"]
    yield ["leidenalg", 1, f"{score:.5f}", mean_ari(labels, truth), peer_seconds, 1]
    for method, coupling in [("leiden", 1), ("evolve", 1), ("evolve", "auto")]:
        options = ["--method", method, "--coupling", coupling, "-o", found]
        runs = [bench.modscope("cluster", *given, *options) for _ in range(SEEDS)]
        seconds = min(run["wall"] for run in runs)
        yield [
            f"{method}, coupling {coupling}",
            runs[0]["coupling"],
            f"{runs[0]['modularity']:.5f}",
            mean_ari(np.load(found), truth),
            seconds,
            peer_seconds / seconds,
        ]


def cohort_rows(bench: Bench) -> Iterator[list[object]]:
    random = default_rng(0)
    found = bench.scratch / "found.npy"
    for layering in ["unordered", "ordered"]:
        truth = plant(random, 400, np.full(7, 1 / 7), [0.2] * 100, layering == "ordered")
        file = save(bench, random, truth, partial(correlations, samples=200))
        arguments = ["cluster", file, "--layers", layering, "-o", found]
        summary = bench.modscope(*arguments)
        memory = bench.peak_megabytes(*arguments) / (file.stat().st_size / 2**20)
        yield [
            layering,
            summary["coupling"],
            mean_ari(np.load(found), truth),
            summary["wall"],
            memory,
        ]


def coupling_rows(bench: Bench) -> Iterator[list[object]]:
    """The estimate was tuned on other generators, with modules of one size and nodes of one kind."""
    shares = np.array([0.3, 0.25, 0.2, 0.15, 0.1])
    changes = {"slow": [0.04] * 24, "fast": [0.3] * 24, "at once": [0.0] * 10 + [1] + [0.0] * 13}
    found = bench.scratch / "found.npy"
    for layering in ["ordered", "unordered"]:
        for change, chances in changes.items():
            for draw in [binary, counts, correlations]:
                scores, chosen = np.zeros(len(FIXED_COUPLINGS) + 1), 0.0
                for seed in range(SEEDS):
                    random = default_rng([1, seed])
                    truth = plant(random, 160, shares, chances, layering == "ordered")
                    given = [save(bench, random, truth, draw), "--layers", layering, "-o", found]
                    for column, coupling in enumerate([*FIXED_COUPLINGS, "auto"]):
                        summary = bench.modscope("cluster", *given, "--coupling", coupling)
                        scores[column] += mean_ari(np.load(found), truth) / SEEDS
                    chosen += summary["coupling"] / SEEDS
                yield [layering, change, draw.__name__, *(f"{ari:.3f}" for ari in scores), chosen]


def run(bench: Bench) -> None:
    print_table(
        "200 nodes in 50 windows",
        ["tool", "coupling", "Q", "ARI", "seconds", "× leidenalg"],
        window_rows(bench),
    )
    print_table(
        "100 dense layers of 400 nodes, by default",
        ["layers", "coupling", "ARI", "seconds", "× the data's memory"],
        cohort_rows(bench),
    )
    print_table(
        f"Mean ARI of a layer by coupling, over {SEEDS} seeds",
        ["layers", "change", "weights", *map(str, FIXED_COUPLINGS), "auto", "which is"],
        coupling_rows(bench),
    )
