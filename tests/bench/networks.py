"""The graphs that the optimizers are measured on, and the runs of each tool on them."""

import csv
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import bct
import igraph
import numpy as np
import scipy.io
import scipy.sparse

from harness import Bench, timed


@dataclass(frozen=True)
class Run:
    seconds: float
    score: float


@dataclass
class Network:
    name: str
    arguments: list[str]  # the file and its options, as a user gives them
    matrix_file: Path  # the same graph in Matrix Market form, for every tool to read
    summary: dict[str, Any]
    record: str = "-"
    vieclus: str = "-"

    @cached_property
    def matrix(self) -> Any:
        return scipy.sparse.coo_array(scipy.io.mmread(self.matrix_file, spmatrix=False))

    @cached_property
    def graph(self) -> igraph.Graph:
        upper = scipy.sparse.triu(self.matrix)
        graph = igraph.Graph(upper.shape[0], np.column_stack([upper.row, upper.col]))
        if (upper.data != 1).any():
            graph.es["weight"] = upper.data.tolist()
        return graph

    @property
    def weights(self) -> str | None:
        return "weight" if self.graph.is_weighted() else None


def prepare(bench: Bench, path: Path, *options: str) -> Network:
    converted = bench.scratch / f"{path.name}.mtx"
    summary = bench.modscope("convert", path, *options, "-o", converted)
    name = path.name.split(".")[0].removesuffix("_mean_connectivity_matrix")
    return Network(name, [str(path), *options], converted, summary)


def public(bench: Bench) -> Iterator[Network]:
    """The networks of the folder that have a best-known score."""
    if bench.networks is None:
        return
    with open(bench.networks / "records.tsv") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["record"] != "-"]
    for row in rows:
        network = prepare(bench, bench.networks / row["file"], *row["options"].rstrip("-").split())
        network.record, network.vieclus = row["record"], row["vieclus"]
        yield network


def generated(bench: Bench) -> Iterator[Network]:
    random.seed(2027)
    blocks = np.full((60, 60), 6 / 18_000) + np.eye(60) * 7 / 300
    graphs = {
        "planted": igraph.Graph.SBM(blocks.tolist(), [300] * 60),
        "geometric": igraph.Graph.GRG(20_000, 0.012),
        "small-world": igraph.Graph.Watts_Strogatz(1, 8_000, 4, 0.15),
        "scale-free": igraph.Graph.Static_Power_Law(5_000, 20_000, 2.3),
    }
    for name, graph in graphs.items():
        path = bench.scratch / f"{name}.txt"
        graph.write_edgelist(str(path))
        yield prepare(bench, path)


def undirected(bench: Bench, signed: bool) -> Iterator[Network]:
    for source in (public, generated):
        yield from (network for network in source(bench) if network.summary["signed"] == signed)


def run_modscope(
    bench: Bench, path: Path, method: str, seeds: int = 1, steps: int = 0
) -> list[Run]:
    """Through the library, on one thread."""
    runs = bench.program("tests/bench/optimize", path, method, seeds, 1, steps, 0)
    return [Run(run["seconds"], run["score"]) for run in runs]


def run_igraph(network: Network, seed: int, iterations: int) -> Run:
    """Iterations of -1 run to convergence."""
    graph, weights = network.graph, network.weights
    random.seed(seed)
    seconds, found = timed(
        partial(graph.community_leiden, "modularity", weights=weights, n_iterations=iterations)
    )
    return Run(seconds, graph.modularity(found, weights=weights))


def run_bctpy(network: Network, seeds: int) -> list[Run]:
    matrix = network.matrix.toarray()
    runs = []
    for seed in range(seeds):
        seconds, found = timed(partial(bct.community_louvain, matrix, B="negative_asym", seed=seed))
        runs.append(Run(seconds, bct.modularity_und_sign(matrix, found[0], "sta")[1]))
    return runs


def mean(runs: list[Run]) -> Run:
    return Run(sum(r.seconds for r in runs) / len(runs), sum(r.score for r in runs) / len(runs))
