"""leiden beside igraph, NetworKit and bctpy, on one thread."""

from collections.abc import Iterator
from statistics import geometric_mean

import networkit
import numpy as np
from threadpoolctl import threadpool_limits

from harness import Bench, print_table, timed
from networks import Network, Run, mean, run_bctpy, run_igraph, run_modscope, undirected

SEEDS = 5
# Either tool now and then ends in a poor optimum of a dense matrix, so a mean needs more runs.
DENSE_SEEDS = 20


def run_networkit(network: Network) -> list[Run]:
    networkit.setNumberOfThreads(1)
    graph = networkit.Graph(network.graph.vcount(), weighted=network.weights is not None)
    weights = network.graph.es["weight"] if network.weights else np.ones(network.graph.ecount())
    for (source, target), weight in zip(network.graph.get_edgelist(), weights, strict=True):
        graph.addEdge(source, target, weight)
    runs = []
    for seed in range(SEEDS + 1):
        networkit.setSeed(seed, False)
        seconds, done = timed(lambda: networkit.community.ParallelLeiden(graph).run())
        score = networkit.community.Modularity().getQuality(done.getPartition(), graph)
        runs.append(Run(seconds, score))
    return runs


def unsigned_rows(bench: Bench) -> Iterator[list[object]]:
    ratios = []
    for network in undirected(bench, signed=False):
        # Each tool's first run warms it up, and is left out.
        ours = mean(run_modscope(bench, network.matrix_file, "leiden", SEEDS + 1)[1:])
        peer = mean([run_igraph(network, seed, 2) for seed in range(SEEDS + 1)][1:])
        other = mean(run_networkit(network)[1:])
        ratios.append((peer.seconds / ours.seconds, other.seconds / ours.seconds))
        scores = [f"{run.score:.5f}" for run in (ours, peer, other)]
        yield [network.name, network.summary["edges"], *scores, 1e3 * ours.seconds, *ratios[-1]]
    yield ["geometric mean", "", "", "", "", "", *map(geometric_mean, zip(*ratios, strict=True))]


def signed_rows(bench: Bench) -> Iterator[list[object]]:
    for network in undirected(bench, signed=True):
        ours = mean(run_modscope(bench, network.matrix_file, "leiden", DENSE_SEEDS + 1)[1:])
        with threadpool_limits(1):
            peer = mean(run_bctpy(network, DENSE_SEEDS + 1)[1:])
        scores = [f"{run.score:.6f}" for run in (ours, peer)]
        yield [network.name, *scores, 1e3 * ours.seconds, peer.seconds / ours.seconds]


def run(bench: Bench) -> None:
    print_table(
        "leiden, mean of 5 seeds",
        ["network", "edges", "Q", "igraph Q", "NetworKit Q", "ms", "× igraph", "× NetworKit"],
        unsigned_rows(bench),
    )
    print_table(
        "leiden on dense signed matrices, mean of 20 seeds",
        ["matrix", "Q", "bctpy Q", "ms", "× bctpy"],
        signed_rows(bench),
    )
