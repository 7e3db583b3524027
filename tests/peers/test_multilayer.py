"""Multilayer modularity is leidenalg's, and is optimized no worse. Run as test_exports.py is."""

import itertools
import json
import subprocess
from pathlib import Path

import igraph
import leidenalg
import numpy as np
import pandas as pd
import pytest
from test_exports import PROGRAM

NODES, LAYERS, COUPLING, RESOLUTION = 30, 5, 0.7, 1.2


def draw(directed: bool) -> pd.DataFrame:
    """Weighted edges among three modules. Each layer lacks some of the nodes."""
    random = np.random.default_rng(0)
    pairs = itertools.permutations if directed else itertools.combinations
    edges = [
        (f"n{i}", f"n{j}", random.integers(1, 5), layer)
        for layer in range(LAYERS)
        for i, j in pairs(np.flatnonzero(random.random(NODES) < 0.85), 2)
        if random.random() < (0.4 if i % 3 == j % 3 else 0.12)
    ]
    return pd.DataFrame(edges, columns=["source", "target", "weight", "layer"])


def partitions_of(
    edges: pd.DataFrame, ordered: bool, directed: bool
) -> list[leidenalg.VertexPartition.MutableVertexPartition]:
    """One for each layer, and last the couplings'. In a directed graph, those go both ways."""
    slices = igraph.Graph(LAYERS, directed=directed)
    pairs = itertools.permutations if directed else itertools.combinations
    slices.add_edges([(s, r) for s, r in pairs(range(LAYERS), 2) if not ordered or abs(s - r) == 1])
    slices.es["weight"] = COUPLING
    slices.vs["slice"] = [
        igraph.Graph.DataFrame(layer, directed=directed, use_vids=False)
        for _, layer in edges.groupby("layer")
    ]
    layers, couplings, _ = leidenalg.slices_to_layers(slices, vertex_id_attr="name")
    return [
        *(
            leidenalg.RBConfigurationVertexPartition(
                layer, weights="weight", resolution_parameter=RESOLUTION
            )
            for layer in layers
        ),
        leidenalg.CPMVertexPartition(couplings, weights="weight", resolution_parameter=0),
    ]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("layering", ["ordered", "unordered"])
def test_multilayer_modularity(layering: str, directed: bool, tmp_path: Path) -> None:
    edges, file, found = draw(directed), tmp_path / "edges.csv", tmp_path / "found.csv"
    edges.to_csv(file, index=False)
    options = ["--layers", layering, "--coupling", COUPLING, "--resolution", RESOLUTION]
    command = [PROGRAM, "cluster", file, *options, *["--directed"] * directed]
    printed = subprocess.check_output([*map(str, command), "--json", "-q", "-o", found])
    ours = json.loads(printed)["modularity"]

    partitions = partitions_of(edges, layering == "ordered", directed)
    total = sum(sum(each.graph.es["weight"]) for each in partitions) * (1 if directed else 2)
    optimiser = leidenalg.Optimiser()
    optimiser.set_rng_seed(0)
    optimiser.optimise_partition_multiplex(partitions, n_iterations=-1)
    assert ours >= sum(each.quality() for each in partitions) / total - 1e-12

    clusters = pd.read_csv(found).set_index(["node", "layer"])["cluster"]
    labels = [clusters[pair["name"], pair["slice"]] for pair in partitions[0].graph.vs]
    for each in partitions:
        each.set_membership(labels)
    assert ours == pytest.approx(sum(each.quality() for each in partitions) / total, abs=1e-12)
