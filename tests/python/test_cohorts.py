"""Layers and lists of inputs."""

import pickle
from collections.abc import Callable
from typing import Any

import modscope
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.typing import NDArray

LAYERS, NODES = 4, 15
PLANTED = np.arange(NODES) % 3


def make_stack() -> NDArray[np.float64]:
    """Node 0 has another module in the last two layers."""
    stack = np.random.default_rng(0).uniform(0, 0.1, (LAYERS, NODES, NODES))
    for layer, matrix in enumerate(stack):
        modules = np.r_[layer // 2, PLANTED[1:]]
        matrix += matrix.T + (modules[:, None] == modules)
        np.fill_diagonal(matrix, 0)
    return stack


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        list,
        lambda stack: stack.transpose(1, 2, 0),
        lambda stack: [nx.from_numpy_array(matrix) for matrix in stack],
        lambda stack: [pd.DataFrame(matrix) for matrix in stack],
    ],
)
def test_layers_are_the_commands(command: Callable[..., Any], form: Callable[..., object]) -> None:
    np.save("stack.npy", make_stack())
    command("cluster", "stack.npy", layers="ordered", output="labels.npy", allegiance="pairs.npy")
    result = modscope.cluster(form(make_stack()), layers="ordered")
    np.testing.assert_array_equal(result.labels, np.load("labels.npy"))
    np.testing.assert_array_equal(result.allegiance, np.load("pairs.npy"))
    np.testing.assert_array_equal(result.nodes, np.arange(NODES))
    np.testing.assert_allclose(result.flexibility, (np.diff(result.labels, axis=0) != 0).mean(0))
    assert list(result.table.columns[:3]) == ["node", "layer", "cluster"]
    assert "layer_name" not in result.table
    assert (len(result.per_layer), len(result.group_partition)) == (LAYERS, NODES)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(result)).allegiance, result.allegiance)
    result.write("written.npy", "allegiance")
    np.testing.assert_array_equal(np.load("written.npy"), result.allegiance)


def test_graphs_keep_their_nodes_and_keys() -> None:
    first = nx.relabel_nodes(nx.from_numpy_array(make_stack()[0]), lambda node: ("n", node))
    second = first.copy()
    first.remove_node(("n", 3))
    result = modscope.cluster({"rest": first, "task": second}, layers="unordered")
    assert result.nodes[-1] == ("n", 3)
    assert result.labels[0, -1] == -1
    assert list(result.per_layer.layer_name) == ["rest", "task"]


@pytest.mark.parametrize("form", [np.asarray, list])
def test_partitions_of_layers_come_back(form: Callable[..., object]) -> None:
    data = form(make_stack())
    found = modscope.cluster(data, layers="ordered")
    tested = modscope.significance(data, found, layers="ordered", samples=3)
    for labels in found, found.labels, found.table, tested:
        for result in (
            modscope.score(data, labels, layers="ordered"),
            modscope.consensus(data, labels, labels, layers="ordered"),
            modscope.cluster(data, layers="ordered", init=labels, pin=labels),
        ):
            np.testing.assert_array_equal(result.labels, found.labels)
    everywhere = modscope.score(data, PLANTED, layers="ordered")
    np.testing.assert_array_equal(everywhere.labels, [PLANTED] * LAYERS)
    *_, last = modscope.steps(data, layers="ordered")
    assert last.labels.shape == (LAYERS, NODES)


def test_a_list_gets_matched_labels() -> None:
    matrices = list(make_stack())
    found = modscope.cluster(matrices)
    assert (found.labels[:, 1:] == found.labels[0, 1:]).all()
    assert found.flexibility[0] == pytest.approx(4 / 6)
    named = modscope.cluster(matrices, reference=PLANTED + 7)
    np.testing.assert_array_equal(named.labels[0], PLANTED + 7)
    for labels in found, found.labels:
        scored = modscope.score(matrices, labels)
        np.testing.assert_allclose(scored.table.modularity, found.table.modularity)
    assert len(modscope.significance(matrices[:2], samples=3).table) == 2
