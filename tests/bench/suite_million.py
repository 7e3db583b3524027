"""A million nodes and ten million edges with shuffled ids, from the file to the assignments."""

import os
from collections.abc import Iterator
from pathlib import Path

import igraph
import numpy as np
import pandas as pd

from harness import Bench, print_table, timed

NODES, EDGES, CLUSTER = 1_000_000, 10_000_000, 1_000
SEEDS = 2


def write_edges(path: Path) -> None:
    random = np.random.default_rng(0)
    sources = random.integers(NODES, size=EDGES)
    inside = sources // CLUSTER * CLUSTER + random.integers(CLUSTER, size=EDGES)
    targets = np.where(random.random(EDGES) < 0.7, inside, random.integers(NODES, size=EDGES))
    ids = random.permutation(NODES)
    pd.DataFrame({"source": ids[sources], "target": ids[targets]}).to_csv(path, index=False)


def python_pipeline(path: Path, output: Path) -> igraph.VertexClustering:
    graph = igraph.Graph(NODES, pd.read_csv(path).to_numpy())
    found = graph.community_leiden("modularity", n_iterations=2)
    pd.Series(found.membership).to_csv(output)
    return found


def scaling(bench: Bench, path: Path) -> Iterator[list[object]]:
    """The serial share is the one that would explain the speed-up by Amdahl's law."""
    alone = 0.0
    for power in range(len(os.sched_getaffinity(0)).bit_length()):
        threads = 2**power
        runs = bench.program("tests/bench/optimize", path, "leiden", SEEDS, threads, 0, 0)
        seconds = min(run["seconds"] for run in runs)
        alone = alone or seconds
        serial = (threads * seconds / alone - 1) / (threads - 1) if threads > 1 else "-"
        yield [threads, seconds, alone / seconds, serial, repr(runs[0]["score"])]


def run(bench: Bench) -> None:
    path, output = bench.scratch / "edges.csv", bench.scratch / "assignments.csv"
    write_edges(path)
    command = ["cluster", path, "--method", "leiden", "-o", output]
    ours = bench.modscope(*command)
    megabytes = bench.peak_megabytes(*command)
    labels = pd.read_csv(output).sort_values("node")["cluster"].tolist()
    seconds, found = timed(lambda: python_pipeline(path, output))
    # modscope drops the loops that igraph keeps, so igraph scores both partitions.
    score = found.graph.modularity(labels)
    print_table(
        "A million nodes and ten million edges, file to assignments",
        ["tool", "s", "Q", "MB"],
        [
            ["leiden, with silhouettes", ours["wall"], f"{score:.5f}", int(megabytes)],
            ["pandas and igraph, without", seconds, f"{found.modularity:.5f}", "-"],
        ],
    )
    print_table(
        "leiden alone, from the graph in memory",
        ["threads", "s", "speed-up", "serial share", "score of seed 0"],
        scaling(bench, path),
    )
