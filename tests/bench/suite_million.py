"""A million nodes and ten million edges with shuffled ids, from the file to the assignments."""

from pathlib import Path

import igraph
import numpy as np
import pandas as pd
from harness import Bench, print_table, timed

NODES, EDGES, CLUSTER = 1_000_000, 10_000_000, 1_000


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


def run(bench: Bench) -> None:
    path, output = bench.scratch / "edges.csv", bench.scratch / "assignments.csv"
    write_edges(path)
    command = ["cluster", path, "--method", "leiden", "-o", output]
    ours = bench.modscope(*command)
    megabytes = bench.peak_megabytes(*command)
    seconds, found = timed(lambda: python_pipeline(path, output))
    print_table(
        "A million nodes and ten million edges, file to assignments",
        ["tool", "s", "Q", "MB"],
        [
            ["leiden, with silhouettes", ours["wall"], f"{ours['modularity']:.5f}", int(megabytes)],
            ["pandas and igraph, without", seconds, f"{found.modularity:.5f}", "-"],
        ],
    )
