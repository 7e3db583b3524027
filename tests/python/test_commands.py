"""Each function gives its command's tables and summary, for each kind of input."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import modscope
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from samples import CLASSES, NAMES, NODES, assert_same_table, features, findings, planted

Command = Callable[..., Any]


class Tensor:
    """Behaves as one of PyTorch does."""

    dtype = "torch.float64"

    def __init__(self, array: Any, requires_grad: bool = True) -> None:
        self.array, self.requires_grad = array, requires_grad

    def detach(self) -> "Tensor":
        return Tensor(self.array, requires_grad=False)

    def cpu(self) -> "Tensor":
        return self

    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        if self.requires_grad:
            raise RuntimeError("Can't call numpy() on Tensor that requires grad")
        return self.array


def saved(data: Any) -> str:
    """The file that the object's own library writes."""
    if isinstance(data, pd.DataFrame):
        data.to_csv("data.csv", index=not isinstance(data.index, pd.RangeIndex))
        return "data.csv"
    if isinstance(data, nx.Graph):
        nx.write_graphml(data, "data.graphml")
        return "data.graphml"
    if isinstance(data, igraph.Graph):
        data.write_graphml("data.graphml")
        return "data.graphml"
    if scipy.sparse.issparse(data):
        scipy.sparse.save_npz("data.npz", data.tocoo())
        return "data.npz"
    np.save("data.npy", data.array if isinstance(data, Tensor) else data)
    return "data.npy"


def named_networkx() -> Any:
    return nx.relabel_nodes(nx.from_numpy_array(planted()), dict(enumerate(NAMES)))


def named_igraph() -> Any:
    graph = igraph.Graph.Weighted_Adjacency(planted(), "undirected")
    graph.vs["name"] = NAMES
    return graph


def edge_frame() -> Any:
    return nx.to_pandas_edgelist(named_networkx())


KINDS: dict[str, Callable[[], Any]] = {
    "array": planted,
    "features": features,
    "list": lambda: planted().tolist(),
    "tensor": lambda: Tensor(planted()),
    "sparse": lambda: scipy.sparse.csr_array(planted()),
    "matrix frame": lambda: pd.DataFrame(planted(), NAMES, NAMES),
    "feature frame": lambda: pd.DataFrame(features(), NAMES, list("abcde")),
    "edge frame": edge_frame,
    "networkx": named_networkx,
    "igraph": named_igraph,
    "path": lambda: Path(saved(planted())),
}
# The options, whether it takes labels, and its further tables.
FUNCTIONS: dict[str, tuple[dict[str, Any], bool, list[str]]] = {
    "cluster": ({"method": "gradient", "steps": 30, "max_clusters": 4}, False, ["memberships"]),
    "score": ({"resolution": 1.5}, True, []),
    "info": ({}, False, []),
    "significance": ({"samples": 5, "seed": 3}, True, ["nulls"]),
    "describe": ({}, True, []),
    "consensus": ({"restarts": 4}, False, []),
    "sweep": ({"levels": 3, "restarts": 2}, False, ["partitions"]),
}


def data_and_file(kind: str) -> tuple[Any, Any]:
    data = KINDS[kind]()
    return data, data if isinstance(data, Path) else saved(data)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_function(name: str, kind: str, command: Command) -> None:
    options, takes_labels, further = FUNCTIONS[name]
    if name == "describe" and "feature" in kind:
        further = [*further, "markers"]
    data, file = data_and_file(kind)
    np.savetxt("labels.txt", CLASSES, "%d")
    outputs = {table: f"{table}.csv" for table in further}
    summary = command(name, file, *["labels.txt"] * takes_labels, **options, **outputs)
    result = getattr(modscope, name)(data, *[CLASSES] * takes_labels, **options)
    assert result.tables == ["table", *further]
    assert_same_table(result.table)
    for table, path in outputs.items():
        assert_same_table(getattr(result, table), path)
    assert findings(result.summary) == findings(summary)


@pytest.mark.parametrize("kind", KINDS)
def test_convert(kind: str, command: Command) -> None:
    data, file = data_and_file(kind)
    command("convert", file, output="expected.edges.csv", binarize=True)
    modscope.convert(data, "found.edges.csv", binarize=True)
    assert Path("found.edges.csv").read_text() == Path("expected.edges.csv").read_text()


@pytest.mark.parametrize("kind", ["features", "feature frame"])
def test_silhouette(kind: str, command: Command) -> None:
    data, file = data_and_file(kind)
    np.save("labels.npy", CLASSES)
    command("silhouette", file, "labels.npy", metric="cosine")
    assert_same_table(modscope.silhouette(data, CLASSES, metric="cosine").table)


def test_compare(command: Command) -> None:
    first = pd.Series(CLASSES, NAMES, name="cluster")
    second = pd.Series(np.arange(NODES) % 6, NAMES, name="cluster").iloc[::-1]
    first.to_csv("first.csv")
    second.to_csv("second.csv")
    tables = {"contingency": "contingency.csv", "differing": "differing.csv"}
    summary = command("compare", "first.csv", "second.csv", shuffles=50, **tables)
    result = modscope.compare(first, second, shuffles=50)
    assert findings(result.summary) == findings(summary)
    assert_same_table(result.table)
    for table, path in tables.items():
        assert_same_table(getattr(result, table), path)


def test_every_command_is_a_function() -> None:
    assert set(modscope._core.COMMANDS) <= set(modscope.__all__)


def test_many_inputs(command: Command) -> None:
    for seed in range(3):
        np.save(f"{seed}.npy", planted(seed))
    command("cluster", "0.npy", "1.npy", "2.npy", method="leiden")
    result = modscope.cluster(["0.npy", Path("1.npy"), "2.npy"], method="leiden")
    assert_same_table(result.table)
    from_arrays = modscope.cluster([planted(seed) for seed in range(3)], method="leiden")
    assert list(from_arrays.table.modularity) == list(result.table.modularity)


def unaligned(array: Any) -> Any:
    return np.frombuffer(b"\0" + array.tobytes(), offset=1).reshape(array.shape)


TYPES = ["i1", "i2", "i4", "i8", "q", "u1", "u2", "u4", "u8", "f2", "f4", "g", ">f8", ">i2", "O"]
FORMATS = ["csr", "csc", "coo", "lil", "dok", "bsr"]
LAYOUTS: dict[str, Callable[[Any], Any]] = {
    **{dtype: lambda a, dtype=dtype: a.astype(dtype) for dtype in TYPES},  # type: ignore[misc]
    **{f"{f}_array": getattr(scipy.sparse, f"{f}_array") for f in FORMATS},
    **{f"{f}_matrix": getattr(scipy.sparse, f"{f}_matrix") for f in FORMATS},
    "fortran": np.asfortranarray,
    "strided": lambda a: np.kron(a, np.ones((2, 3)))[::2, ::3],
    "reversed": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "four axes": lambda a: a[None, None],
    "np.matrix": lambda a: scipy.sparse.csr_matrix(a).todense(),
    "masked": lambda a: np.ma.array(np.where(a == 0, 99, a).astype(int), mask=a == 0),
    "nullable frame": lambda a: pd.DataFrame(a).astype("Int64").replace(0, pd.NA),
    "triangle": np.triu,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_does_not_matter(layout: str) -> None:
    expected = modscope.cluster(planted(), method="leiden").table
    found = modscope.cluster(LAYOUTS[layout](planted()), method="leiden").table
    pd.testing.assert_frame_equal(found, expected)


def test_booleans_and_stacks() -> None:
    binary = modscope.cluster(planted(), binarize=True, method="leiden").table
    pd.testing.assert_frame_equal(modscope.cluster(planted() > 0, method="leiden").table, binary)
    layers = [planted(5), planted() > 0]
    for stack in (layers, np.stack(layers), np.dstack(layers)):
        found = modscope.cluster(stack, slice=1, method="leiden")
        pd.testing.assert_frame_equal(found.table, binary)


def test_sparse_entries_may_repeat_in_any_order() -> None:
    entries = scipy.sparse.coo_array(planted())
    order = np.argsort(np.tile(entries.row, 2), kind="stable")
    parts = np.tile(entries.data / 2, 2)[order], np.tile(entries.col, 2)[order]
    halves = scipy.sparse.csr_array((*parts, 2 * entries.tocsr().indptr))
    expected = modscope.cluster(planted(), method="leiden").table
    pd.testing.assert_frame_equal(modscope.cluster(halves, method="leiden").table, expected)
    assert halves.nnz == 2 * entries.nnz


def with_lone_node() -> Any:
    graph = nx.karate_club_graph()
    graph.add_node(99)
    graph.add_edge(0, 9)  # without a weight
    return graph


def with_repeats() -> Any:
    graph = nx.MultiGraph(nx.karate_club_graph())
    graph.add_edges_from([(0, 1), (0, 1), (5, 5)], weight=2.5)
    return graph


def with_sides() -> Any:
    graph = nx.davis_southern_women_graph()
    graph.graph.clear()
    return graph


def with_lengths() -> Any:
    graph = nx.karate_club_graph()
    nx.set_edge_attributes(graph, {edge: 1.0 + sum(edge) % 4 for edge in graph.edges}, "length")
    return graph


def with_igraph_sides() -> Any:
    graph = igraph.Graph.Biadjacency((planted()[:12, 12:] > 0).tolist())
    graph.vs["name"] = NAMES
    return graph


def counts() -> Any:
    values = np.random.default_rng(2).poisson(np.exp(features(columns=80) / 4))
    return pd.DataFrame(values, NAMES, [f"gene {i}" for i in range(80)])


MEANINGS: dict[str, tuple[Callable[[], Any], dict[str, Any]]] = {
    "isolated node": (with_lone_node, {}),
    "multigraph": (with_repeats, {"keep_diagonal": True}),
    "directed": (lambda: nx.gnp_random_graph(20, 0.3, seed=1, directed=True), {}),
    "sides": (with_sides, {}),
    "sides ignored": (with_sides, {"as_": "edges"}),
    "other weight": (with_lengths, {"weight": "length"}),
    "no weight": (with_lengths, {"weight": "none"}),
    "igraph directed": (lambda: igraph.Graph.from_networkx(nx.DiGraph(with_lengths())), {}),
    "igraph sides": (with_igraph_sides, {}),
    "integer edge frame": (lambda: nx.to_pandas_edgelist(with_lengths()), {"weight": "length"}),
    "filtered edge frame": (lambda: edge_frame().query("weight > 2"), {}),
    "frame with ids": (lambda: pd.DataFrame(features()).assign(id=NAMES), {}),
    "shuffled columns": (lambda: pd.DataFrame(planted(), NAMES, NAMES).iloc[:, ::-1], {}),
    "turned frame": (lambda: pd.DataFrame(features().T, columns=NAMES), {"nodes": "columns"}),
    "counts": (counts, {}),
    "two-sided frame": (counts, {"as_": "bipartite"}),
    "edge array": (lambda: np.array(nx.karate_club_graph().edges), {}),
}


@pytest.mark.parametrize("case", MEANINGS)
def test_object_means_what_its_file_does(case: str, command: Command) -> None:
    make, options = MEANINGS[case]
    data = make()
    if case == "igraph directed":
        data.vs["name"] = [f"v{i}" for i in range(data.vcount())]
    summary = command("cluster", saved(data), method="leiden", **options)
    result = modscope.cluster(data, method="leiden", **options)
    assert_same_table(result.table)
    assert findings(result.summary) == findings(summary)


def test_list_of_named_edges() -> None:
    expected = modscope.cluster(edge_frame(), method="leiden").table
    rows = list(edge_frame().itertuples(index=False))
    for edges in (
        rows,
        [(source, target, {"weight": weight}) for source, target, weight in rows],
        edge_frame().to_records(index=False),
        edge_frame().set_index(["source", "target"]).weight,
    ):
        pd.testing.assert_frame_equal(modscope.cluster(edges, method="leiden").table, expected)


def test_nodes_are_the_callers_objects() -> None:
    graph = nx.grid_2d_graph(4, 5)
    result = modscope.cluster(graph, method="leiden")
    assert list(result.nodes) == list(result.table.node) == list(graph)
    groups = result.table.groupby("cluster").node.apply(set).tolist()
    assert result.summary["modularity"] == pytest.approx(nx.community.modularity(graph, groups))
    digits = [str(i) for i in range(NODES)]
    assert list(modscope.cluster(pd.DataFrame(planted(), digits, digits)).nodes) == digits


def test_outputs_are_the_commands_files(command: Command) -> None:
    options = {"example": "lesmis", "method": "spectral"}
    command("cluster", **options, history="expected.history.csv", figure="expected.png")
    result = modscope.cluster(**options, output="a.csv", history="a.history.csv", figure="a.png")
    later = modscope.cluster(**options)
    later.write("b.csv")
    later.figure("b.png")
    for found in ("a.csv", "b.csv", "a.history.csv", "a.png", "b.png"):
        assert Path(found).read_bytes() == Path("expected" + found[1:]).read_bytes()
    assert result._repr_png_() == Path("expected.png").read_bytes()


def test_no_silhouette() -> None:
    result = modscope.cluster(features(), no_silhouette=True)
    assert list(result.labels) == list(modscope.cluster(features()).labels)
    assert result.summary["mean_silhouette"] is None
    assert np.isnan(result.table["silhouette"]).all()
