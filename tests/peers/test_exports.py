"""Each export is read correctly by the tools that its extension promises.

Run with pytest. It needs NumPy, SciPy, pandas, NetworkX and igraph, and takes the program from
$MODSCOPE, or else from build/.
"""

import os
import random
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io

PROGRAM = os.environ.get("MODSCOPE", str(Path(__file__).parents[2] / "build" / "modscope"))
BARE = ["007", "7", "NA", "-3", "=1+1", "Zoë", "東京", "<&>", "source", "{'a'}", "back\\slash"]
QUOTED = ["a,b", 'say "x"', "two\nlines", "tab\there", " pad ", "#tag", "1.0", "a;b"]
KINDS = ["undirected", "unweighted", "directed", "loops", "bipartite"]

type Weights = dict[tuple[str, str], float]


def run(*arguments: object) -> None:
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr


def draw(kind: str, names: list[str]) -> nx.Graph:
    """A seeded graph whose last node is isolated."""
    chance = random.Random(kind)
    graph = nx.DiGraph() if kind == "directed" else nx.Graph()
    graph.add_nodes_from(names)
    if kind == "bipartite":
        nx.set_node_attributes(graph, {name: i % 2 for i, name in enumerate(names)}, "bipartite")
    for i, source in enumerate(names[:-1]):
        for j, target in enumerate(names[:-1]):
            allowed = (i + j) % 2 == 1 if kind == "bipartite" else i != j or kind == "loops"
            if allowed and (j == i + 1 or chance.random() < 0.2):
                weight = 1.0 if kind == "unweighted" else chance.lognormvariate(0, 5)
                graph.add_edge(source, target, weight=weight)
    return graph


def weights(edges: Iterable[tuple[str, str, float]], directed: bool) -> Weights:
    found: Weights = {}
    for source, target, weight in edges:
        ends = (source, target) if directed or source < target else (target, source)
        assert ends not in found
        found[ends] = weight
    return found


def weights_of(graph: nx.Graph) -> Weights:
    return weights(graph.edges(data="weight", default=1), graph.is_directed())


def export(command: str, graph: nx.Graph, path: Path, *options: object) -> Path:
    source = path.with_name("source.graphml")
    nx.write_graphml(graph, source)
    loops = ["--keep-diagonal"] if nx.number_of_selfloops(graph) else []
    run(command, source, "-o", path, "--raw-names", *loops, *options)
    return path


def read_delimited(path: Path, **options: Any) -> pd.DataFrame:
    return pd.read_csv(
        path,
        sep="\t" if path.suffix == ".tsv" else ",",
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
        **options,
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("extension", ["csv", "tsv", "matrix.csv", "npy", "mtx"])
def test_matrix(kind: str, extension: str, tmp_path: Path) -> None:
    graph = draw(kind, QUOTED + BARE)
    path = export("convert", graph, tmp_path / f"g.{extension}")
    if extension == "npy":
        matrix = np.load(path)
    elif extension == "mtx":
        matrix = scipy.io.mmread(path, spmatrix=False).toarray()
    else:
        frame = read_delimited(path, index_col=0)
        assert list(frame.index) == list(frame.columns) == list(graph)
        matrix = frame.to_numpy()
    expected = nx.to_numpy_array(graph)
    # An undirected loop of weight w is 2w on the diagonal, so that rows sum to degrees.
    np.testing.assert_array_equal(matrix, expected + np.diag(np.diag(expected)))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("extension", ["edges.csv", "edges.tsv", "gephi.csv"])
def test_delimited_edges(kind: str, extension: str, tmp_path: Path) -> None:
    graph = draw(kind, QUOTED + BARE)
    frame = read_delimited(export("convert", graph, tmp_path / f"g.{extension}"))
    frame = frame.rename(columns=str.lower)
    assert set(frame["type"]) == {"Directed" if graph.is_directed() else "Undirected"}
    back = nx.from_pandas_edgelist(frame, edge_attr="weight", create_using=type(graph))
    alone = BARE[-1]
    assert set(back) == set(graph)
    assert len(frame) == graph.number_of_edges() + 1
    assert weights_of(back) == weights_of(graph) | {(alone, alone): 0}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("extension", ["edgelist", "weighted.edgelist"])
def test_edgelist(kind: str, extension: str, tmp_path: Path) -> None:
    graph = draw(kind, BARE)
    read = nx.read_edgelist if extension == "edgelist" else nx.read_weighted_edgelist
    back = read(export("convert", graph, tmp_path / f"g.{extension}"), create_using=type(graph))
    assert weights_of(back) == weights_of(graph)


def test_both_readers_take_an_unweighted_edgelist(tmp_path: Path) -> None:
    graph = draw("unweighted", ["a", "b", "1", "2", "c"])
    path = export("convert", graph, tmp_path / "g.edgelist")
    for read in (nx.read_edgelist, nx.read_weighted_edgelist):
        assert weights_of(read(path)) == weights_of(graph)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("command", ["convert", "cluster"])
def test_graphml(kind: str, command: str, tmp_path: Path) -> None:
    graph = draw(kind, QUOTED + BARE)
    path = export(command, graph, tmp_path / "g.graphml")
    back = nx.read_graphml(path)
    assert type(back) is type(graph)
    assert list(back.nodes(data="bipartite")) == list(graph.nodes(data="bipartite"))
    assert weights_of(back) == weights_of(graph)

    other = igraph.Graph.Read_GraphML(str(path))
    names = other.vs["name"]
    edges = [(names[edge.source], names[edge.target], edge["weight"]) for edge in other.es]
    assert names == list(graph)
    assert other.is_directed() == graph.is_directed()
    assert weights(edges, other.is_directed()) == weights_of(graph)
    if kind == "bipartite":
        assert other.vs["type"] == [side == 1 for _, side in graph.nodes(data="bipartite")]


def test_sides_from_igraph(tmp_path: Path) -> None:
    sides = [True, False, False, True, True]
    igraph.Graph.Bipartite(sides, [(0, 1), (2, 3)]).write_graphml(str(tmp_path / "in.graphml"))
    run("convert", tmp_path / "in.graphml", "-o", tmp_path / "out.graphml")
    assert igraph.Graph.Read_GraphML(str(tmp_path / "out.graphml")).vs["type"] == sides


def read_assignments(path: Path, tool: str) -> pd.DataFrame:
    if tool == "networkx":
        nodes = nx.read_graphml(path).nodes(data=True)
        return pd.DataFrame([data | {"node": node} for node, data in nodes])
    if tool == "igraph":
        frame = igraph.Graph.Read_GraphML(str(path)).get_vertex_dataframe()
        return frame.rename(columns={"name": "node"})
    if path.suffix == ".json":
        return pd.read_json(path, precise_float=True)
    return read_delimited(path).rename(columns={"Label": "node"})


@pytest.mark.parametrize(
    ("extension", "tool"),
    [(extension, "pandas") for extension in ("csv", "tsv", "json", "gephi.csv")]
    + [("graphml", "networkx"), ("graphml", "igraph"), ("npy", "numpy")],
)
def test_assignments(extension: str, tool: str, tmp_path: Path) -> None:
    """Two cliques with one node pinned in each, and an isolated node."""
    names = QUOTED + BARE
    graph = nx.compose(nx.complete_graph(names[:10]), nx.complete_graph(names[10:-1]))
    graph.add_node(names[-1])
    clusters = [0] * 10 + [1] * (len(names) - 11) + [-1]
    pins = tmp_path / "pins.csv"
    pd.DataFrame({"node": [names[0], names[12]], "cluster": [0, 1]}).to_csv(pins, index=False)
    path = export("cluster", graph, tmp_path / f"a.{extension}", "--pin", pins)
    if tool == "numpy":
        assert np.load(path).dtype == np.int64
        assert np.load(path).tolist() == clusters
        return
    frame = read_assignments(path, tool)
    assert list(frame["node"]) == names
    assert list(frame["cluster"]) == clusters
    assert list(frame["pinned"]) == [i in (0, 12) for i in range(len(names))]
    assert list(frame["strength"]) == [degree for _, degree in graph.degree]
    assert list(frame["silhouette"].isna()) == [cluster < 0 for cluster in clusters]


@pytest.mark.parametrize("extension", ["gml", "graphml", "net", "gexf"])
def test_gephi_ids(extension: str, tmp_path: Path) -> None:
    names = ["Ann", "Ben", "Cy"]
    graph = igraph.Graph([(0, 1), (1, 2)], vertex_attrs={"label": names})
    source = tmp_path / f"in.{extension}"
    ids = {"gml": "0 1 2", "graphml": "n0 n1 n2", "net": "1 2 3", "gexf": "0 1 2"}[
        extension
    ].split()
    if extension == "gexf":
        labelled = nx.path_graph(3)
        nx.set_node_attributes(labelled, dict(enumerate(names)), "label")
        nx.write_gexf(labelled, source)
    elif extension == "net":
        nx.write_pajek(nx.path_graph(names), source)
    else:
        graph.write(str(source))
    run("cluster", source, "-o", tmp_path / "nodes.gephi.csv")
    run("convert", source, "-o", tmp_path / "edges.gephi.csv")
    nodes = read_delimited(tmp_path / "nodes.gephi.csv", dtype=str)
    edges = read_delimited(tmp_path / "edges.gephi.csv", dtype=str)
    assert list(nodes["Id"]) == ids
    assert list(nodes["Label"]) == names
    assert (list(edges["Source"]), list(edges["Target"])) == (ids[:2], ids[1:])
