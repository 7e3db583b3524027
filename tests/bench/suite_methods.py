"""spectral, monte-carlo and gradient on one thread: on dense matrices, and gradient on networks."""

from collections.abc import Iterator

import numpy as np
from threadpoolctl import threadpool_limits

from harness import Bench, print_table, timed
from networks import mean, prepare, public, run_igraph, run_modscope

MOVES = 2_000_000
SEEDS = 5
MOST_EDGES = 30_000


def rows(bench: Bench, nodes: int) -> Iterator[list[object]]:
    clusters = np.arange(nodes) % 16
    noise = np.triu(np.random.default_rng(nodes).random((nodes, nodes)), 1)
    path = bench.scratch / f"dense{nodes}.npy"
    np.save(path, (noise + noise.T) * (1 + 2 * (clusters[:, None] == clusters)))
    network = prepare(bench, path)

    (spectral,) = run_modscope(bench, path, "spectral")
    with threadpool_limits(1):
        graph = network.graph
        seconds, found = timed(lambda: graph.community_leading_eigenvector(weights="weight"))
    peer = f"igraph's leading eigenvector: {seconds:.3g} s, Q {found.modularity:.5f}"
    yield [nodes, "spectral", f"{spectral.seconds:.3g} s", f"{spectral.score:.5f}", peer]

    (moves,) = run_modscope(bench, path, "monte-carlo", steps=MOVES)
    pace = f"{MOVES / moves.seconds / 1e6:.2f} million steps/s"
    yield [nodes, "monte-carlo", pace, f"{moves.score:.5f}", "-"]

    (climb,) = run_modscope(bench, path, "gradient")
    peer = f"igraph's Leiden: Q {run_igraph(network, 0, -1).score:.5f}"
    yield [nodes, "gradient", f"{climb.seconds:.3g} s", f"{climb.score:.5f}", peer]


def beside_leiden(bench: Bench) -> Iterator[list[object]]:
    for network in public(bench):
        if network.summary["edges"] >= MOST_EDGES:
            continue
        climb = mean(run_modscope(bench, network.matrix_file, "gradient", SEEDS))
        leiden = mean(run_modscope(bench, network.matrix_file, "leiden", SEEDS))
        share = f"{climb.score / leiden.score:.1%}"
        yield [network.name, f"{climb.score:.4f}", f"{leiden.score:.4f}", share, climb.seconds]


def run(bench: Bench) -> None:
    print_table(
        "The other methods, start-up included",
        ["nodes", "method", "speed", "Q", "peer"],
        (row for nodes in (256, 1024) for row in rows(bench, nodes)),
    )
    print_table(
        f"gradient at its defaults, the mean of {SEEDS} seeds",
        ["network", "Q", "leiden Q", "share", "s"],
        beside_leiden(bench),
    )
