"""Graphs and matrices with planted clusters, and noise of several kinds. All are seeded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Case:
    name: str
    kind: str
    weights: np.ndarray | sparse.csr_array
    classes: Sequence[np.ndarray]  # one array for each scale; all zeros for noise
    options: Sequence[str] = ()


def blocks(sizes: Sequence[int]) -> np.ndarray:
    return np.repeat(np.arange(len(sizes)), sizes)


def power_sizes(rng: np.random.Generator, nodes: int, least: int, most: int) -> list[int]:
    sizes: list[int] = []
    while sum(sizes) < nodes:
        sizes.append(int(least * (most / least) ** rng.random()))
    return sizes


def mixed(
    rng: np.random.Generator, classes: np.ndarray, degree: float, mixing: float
) -> sparse.csr_array:
    """Like LFR, but directed: uneven degrees, and `mixing` of each node's edges go anywhere."""
    nodes = len(classes)
    pull = np.minimum((1 - rng.random(nodes)) ** -0.7, 5)
    sources = np.repeat(np.arange(nodes), np.rint(pull / pull.mean() * degree / 2).astype(int))
    targets = rng.choice(nodes, len(sources), p=pull / pull.sum())
    stays = rng.random(len(sources)) >= mixing
    for cluster in np.unique(classes):
        members = np.flatnonzero(classes == cluster)
        inner = stays & (classes[sources] == cluster)
        targets[inner] = rng.choice(members, inner.sum(), p=pull[members] / pull[members].sum())
    edges = sparse.csr_array((1.0 * (sources != targets), (sources, targets)), (nodes, nodes))
    return (edges > 0).astype(float)


def symmetric(weights: np.ndarray | sparse.csr_array) -> np.ndarray | sparse.csr_array:
    if not isinstance(weights, np.ndarray):
        return weights.maximum(weights.T)
    return np.triu(weights, 1) + np.triu(weights, 1).T


def together(classes: np.ndarray) -> np.ndarray:
    return classes[:, None] == classes


def correlations(
    rng: np.random.Generator, samples: int, factors: Sequence[tuple[np.ndarray, float]]
) -> np.ndarray:
    """Each factor is classes and the share of variance that they explain, unevenly by node."""
    nodes = len(factors[0][0])
    series = rng.normal(size=(nodes, samples)) * np.sqrt(1 - sum(share for _, share in factors))
    for classes, share in factors:
        loadings = np.sqrt(share) * rng.uniform(0.7, 1.3, (nodes, 1))
        series += loadings * rng.normal(size=(classes.max() + 1, samples))[classes]
    return np.corrcoef(series)


def sparse_cases(rng: np.random.Generator) -> Iterator[Case]:
    for least, most, degree, mixing in [
        (10, 50, 20, 0.5),
        (10, 50, 20, 0.65),
        (10, 50, 20, 0.72),
        (20, 400, 20, 0.5),
        (20, 400, 20, 0.62),
        (20, 400, 20, 0.68),
        (200, 400, 20, 0.6),
        (200, 400, 20, 0.66),
        (20, 100, 6, 0.3),
        (300, 900, 6, 0.3),
    ]:
        classes = blocks(power_sizes(rng, 2500, least, most))
        graph = symmetric(mixed(rng, classes, degree, mixing))
        yield Case(f"{least}-{most}, degree {degree}, mixing {mixing}", "plain", graph, [classes])
    for sizes in ([16, 18], [20, 40], [15] * 4, [32] * 4):
        graph = symmetric(mixed(rng, blocks(sizes), 6, 0.25))
        yield Case(f"{sum(sizes)} nodes in {len(sizes)}", "plain", graph, [blocks(sizes)])
    classes = blocks(power_sizes(rng, 1500, 15, 100))
    yield Case("directed", "directed", mixed(rng, classes, 20, 0.55), [classes], ["--directed"])
    for spread in (0.5, 1.5):
        graph = mixed(rng, classes, 20, 0.5)
        graph.data = rng.lognormal(0, spread, graph.nnz) / 1000
        yield Case(f"idle weights, σ {spread}", "weighted", symmetric(graph), [classes])
    graph = mixed(rng, classes, 30, 0.8).tocoo()
    graph.data = rng.gamma(4, np.where(classes[graph.row] == classes[graph.col], 4, 1))
    yield Case("telling weights", "weighted", symmetric(graph.tocsr()), [classes])
    graph = mixed(rng, classes, 30, 0.6).tocoo()
    agrees = (classes[graph.row] == classes[graph.col]) | (rng.random(graph.nnz) < 0.4)
    graph.data = np.where(agrees, 1.0, -1.0)
    yield Case("friends and foes", "signed", (graph + graph.T).tocsr(), [classes])


def dense_cases(rng: np.random.Generator) -> Iterator[Case]:
    unequal = blocks([120, 70, 40, 30, 20, 10, 10])
    fine = blocks([20] * 16)
    for name, classes in (("unequal", unequal), ("16 equal", fine)):
        inner, shape = together(classes), (len(classes),) * 2
        for kind, weights in {
            "binary": 1.0 * (rng.random(shape) < 0.2 + 0.4 * inner),
            "similarities": np.abs(rng.normal(0.5 + 0.15 * inner, 0.1)),
            "counts": 1.0 * rng.poisson(3 + 3 * inner),
            "signed": rng.normal(inner, 0.8),
        }.items():
            yield Case(f"{kind}, {name}", "dense", symmetric(weights), [classes])
    chance = 0.01 + 0.12 * together(fine // 4) + 0.5 * together(fine)
    graph = symmetric(1.0 * (rng.random(chance.shape) < chance))
    yield Case("binary, nested", "dense", graph, [fine, fine // 4])
    rows, columns = blocks([30] * 12), blocks([20] * 12)
    table = 1.0 * (rng.random((360, 240)) < 0.02 + 0.3 * (rows[:, None] == columns))
    yield Case("bipartite", "bipartite", table, [np.r_[rows, columns]], ["--as", "bipartite"])


def correlation_cases(rng: np.random.Generator) -> Iterator[Case]:
    unequal, fine = blocks([120, 70, 40, 30, 20, 10, 10]), blocks([20] * 12)
    uneven = blocks([50, 30, 10, 40, 20, 15, 25, 10])
    over_uneven = np.array([0, 0, 0, 1, 1, 2, 2, 2])[uneven]
    for samples in (60, 200, 1000):
        for name, scales, shares, shared in [
            ("unequal", [unequal], [0.3], 0),
            ("unequal, global signal", [unequal], [0.25], 0.25),
            ("12 equal, global signal", [fine], [0.25], 0.15),
            ("nested", [fine, fine // 4], [0.2, 0.2], 0),
            ("nested, unequal, global signal", [uneven, over_uneven], [0.2, 0.2], 0.1),
        ]:
            factors = [*zip(scales, shares, strict=True), (0 * scales[0], shared)]
            matrix = correlations(rng, samples, factors)
            yield Case(f"{name}, {samples} samples", "correlation", matrix, scales)


def noise_cases(rng: np.random.Generator) -> Iterator[Case]:
    def noise(name: str, weights: np.ndarray | sparse.csr_array, *options: str) -> Case:
        nodes = sum(weights.shape) if "bipartite" in options else weights.shape[0]
        return Case(name, "noise", weights, [np.zeros(nodes, int)], options)

    for nodes, degree in ((40, 5), (300, 3), (1000, 10)):
        graph = symmetric(mixed(rng, blocks([nodes]), degree, 1))
        yield noise(f"{nodes} nodes, degree {degree}", graph)
    graph = mixed(rng, blocks([500]), 12, 1)
    yield noise("directed", graph.copy(), "--directed")
    graph.data = rng.lognormal(0, 1.5, graph.nnz)
    yield noise("weighted", symmetric(graph))
    yield noise("uniform", symmetric(rng.random((200, 200))))
    yield noise("log-normal", symmetric(rng.lognormal(0, 2, (200, 200))))
    yield noise("signed", symmetric(rng.normal(size=(200, 200))))
    yield noise("bipartite", 1.0 * (rng.random((200, 120)) < 0.08), "--as", "bipartite")
    for samples in (10, 50, 500):
        for shared in (0, 0.3):
            matrix = correlations(rng, samples, [(blocks([200]), shared)])
            yield noise(f"correlations, {samples} samples, global signal {shared}", matrix)


def cases(seed: int) -> Iterator[Case]:
    for index, source in enumerate((sparse_cases, dense_cases, correlation_cases, noise_cases)):
        yield from source(np.random.default_rng([seed, index]))
