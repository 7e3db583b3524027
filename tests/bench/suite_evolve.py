"""The default command beside the best of many runs of igraph or bctpy, on all cores."""

from collections.abc import Iterator

from harness import Bench, print_table
from networks import generated, public, run_bctpy, run_igraph


def rows(bench: Bench) -> Iterator[list[object]]:
    for source in (public, generated):
        for network in source(bench):
            ours = bench.modscope("cluster", *network.arguments)
            if network.summary["signed"]:
                runs = run_bctpy(network, 100)
            else:
                runs = [run_igraph(network, seed, -1) for seed in range(5)]
            yield [
                network.name,
                f"{ours['modularity']:.6f}",
                ours["wall"],
                f"{max(run.score for run in runs):.6f}",
                sum(run.seconds for run in runs),
                network.record,
            ]


def run(bench: Bench) -> None:
    print_table(
        "modscope cluster FILE, whole command",
        ["network", "Q", "s", "peer's best Q", "peer's s", "best known"],
        rows(bench),
    )
