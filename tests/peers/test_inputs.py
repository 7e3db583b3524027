"""What other tools write is read as they mean it, and its attributes come back out."""

import datetime
import json
import random
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import openpyxl
import pandas as pd
import pytest
from test_exports import PROGRAM, draw, run, weights_of

NAMES = ["Ann", "Zoë", "東京", "007", "<&>", "x7", "Kai", "Mei", "Uma"]


def annotated(kind: str) -> nx.Graph:
    graph = draw(kind, NAMES)
    chance = random.Random(kind)
    for i, name in enumerate(NAMES):
        graph.nodes[name].update(club=f"no. {i % 3}", age=20 + i, zip=str(i % 2), hub=i < 2)
        if i % 4:
            graph.nodes[name]["height"] = chance.random()
    return graph


def as_json(make: Callable[..., Any], **options: str) -> Callable[[nx.Graph, Path], object]:
    return lambda graph, path: path.write_text(json.dumps(make(graph, **options)))


def read_back(path: Path, *options: str) -> nx.Graph:
    run("convert", path, "-o", path.with_name("back.graphml"), *options)
    return nx.read_graphml(path.with_name("back.graphml"))


WRITERS: dict[str, Callable[[nx.Graph, Path], object]] = {
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "links.json": as_json(nx.node_link_data, edges="links"),
    "edges.json": as_json(nx.node_link_data, edges="edges"),
    "adjacency.json": as_json(nx.adjacency_data),
    "cyjs": as_json(nx.cytoscape_data),
}


@pytest.mark.parametrize("kind", ["undirected", "directed", "bipartite"])
@pytest.mark.parametrize("extension", WRITERS)
def test_attributes_come_back(extension: str, kind: str, tmp_path: Path) -> None:
    graph = annotated(kind)
    WRITERS[extension](graph, tmp_path / f"in.{extension}")
    back = read_back(tmp_path / f"in.{extension}")
    assert list(back) == NAMES
    assert weights_of(back) == weights_of(graph)
    for name, given in graph.nodes(data=True):
        assert {key: back.nodes[name][key] for key in given} == given
        assert ("height" in back.nodes[name]) == ("height" in given)
    vertices = igraph.Graph.Read_GraphML(str(tmp_path / "back.graphml")).vs
    assert vertices["name"] == NAMES
    for key in ("club", "age", "zip"):
        assert vertices[key] == [graph.nodes[name][key] for name in NAMES]


@pytest.mark.parametrize("extension", ["graphml", "gephi.csv", "csv", "json"])
def test_assignments_keep_attributes(extension: str, tmp_path: Path) -> None:
    graph = annotated("undirected")
    nx.set_node_attributes(graph, "old", "cluster")
    nx.write_graphml(graph, tmp_path / "in.graphml")
    path = tmp_path / f"out.{extension}"
    run("cluster", tmp_path / "in.graphml", "-o", path)
    if extension == "graphml":
        frame = igraph.Graph.Read_GraphML(str(path)).get_vertex_dataframe()
    else:
        frame = pd.read_json(path) if extension == "json" else pd.read_csv(path)
    assert list(frame["club"]) == [club for _, club in graph.nodes(data="club")]
    assert list(frame["height"].isna()) == [i % 4 == 0 for i in range(len(NAMES))]
    assert set(frame["input_cluster"]) == {"old"}
    assert frame["cluster"].min() == -1
    run("score", tmp_path / "in.graphml", path)


def test_a_matrix_gets_no_attributes(tmp_path: Path) -> None:
    nx.write_graphml(annotated("undirected"), tmp_path / "in.graphml")
    path = tmp_path / "memberships.csv"
    run("cluster", tmp_path / "in.graphml", "--method", "gradient", "--memberships", path)
    assert all(title.startswith("membership_") for title in pd.read_csv(path, index_col=0))


@pytest.mark.filterwarnings("ignore:.*is not processed")
@pytest.mark.parametrize("kind", ["unweighted", "undirected", "directed"])
@pytest.mark.parametrize("form", ["pajek", "adjlist", "multiline_adjlist"])
def test_lists_of_networkx(form: str, kind: str, tmp_path: Path) -> None:
    graph = annotated(kind)
    getattr(nx, f"write_{form}")(graph, tmp_path / "in.txt")
    undeclared = kind == "directed" and form != "pajek"
    back = read_back(tmp_path / "in.txt", *["--directed"] * undeclared)
    expected = weights_of(graph)
    assert set(back) == set(NAMES)
    assert weights_of(back) == (dict.fromkeys(expected, 1) if form == "adjlist" else expected)


@pytest.mark.parametrize("extension", ["net", "gml", "graphml"])
def test_two_sides_of_igraph(extension: str, tmp_path: Path) -> None:
    sides = [False, True, False, True, True]
    graph = igraph.Graph.Bipartite(sides, [(0, 1), (1, 2), (2, 3), (0, 4)])
    graph.vs["name"] = list("abcde")
    if extension == "net":
        graph.vs["id"] = list("abcde")  # where igraph looked before version 1
    graph.vs["type"] = sides if extension != "gml" else [int(side) for side in sides]
    graph.write(str(tmp_path / f"in.{extension}"))
    back = read_back(tmp_path / f"in.{extension}")
    assert dict(back.nodes(data="bipartite")) == dict(zip("abcde", sides, strict=True))


@pytest.mark.parametrize("extension", ["json", "gephi.csv", "graphml"])
def test_odd_names_stay_unchanged(extension: str, tmp_path: Path) -> None:
    source = Path(__file__).parents[1] / "data" / "declared" / "odd.graphml"
    path = tmp_path / f"out.{extension}"
    run("cluster", source, "-o", path)
    if extension == "json":
        names = [record["node"] for record in json.loads(path.read_text())]
    elif extension == "graphml":
        names = list(nx.read_graphml(path))
    else:
        names = list(pd.read_csv(path, dtype=str, keep_default_na=False)["Id"])
    assert names == list(nx.read_graphml(source))


def tables() -> dict[str, pd.DataFrame]:
    graph = draw("undirected", NAMES)
    chance = random.Random(0)
    features = pd.DataFrame(
        [[round(chance.gauss(0, 1), 6) for _ in range(3)] for _ in NAMES], NAMES, list("xyz")
    )
    features["kind"] = ["a, b", 'say "c"', None] * 3
    features["seen"] = [datetime.date(2024, 2, 20 + i) for i in range(len(NAMES))]
    matrix = nx.to_pandas_adjacency(graph).clip(0.01, 99).round(6)
    return {
        "features": features,
        "matrix": matrix.where(matrix > 0.01),
        "edges": nx.to_pandas_edgelist(graph).round(6),
    }


def converted(path: Path, *options: str) -> bytes:
    command = [PROGRAM, "convert", str(path), "--format", "graphml", *options]
    return subprocess.run(command, capture_output=True, check=True).stdout


@pytest.mark.parametrize("corner", [(0, 0), (4, 30)])
@pytest.mark.parametrize("kind", ["features", "matrix", "edges"])
def test_a_sheet_reads_as_its_csv(kind: str, corner: tuple[int, int], tmp_path: Path) -> None:
    frames = tables()
    frames[kind].to_csv(tmp_path / "table.csv")
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for title, frame in frames.items():
            frame.to_excel(book, sheet_name=title, startrow=corner[0], startcol=corner[1])
    expected = converted(tmp_path / "table.csv")
    assert converted(tmp_path / "book.xlsx", "--variable", kind) == expected


def test_a_sheet_may_have_titles_and_comments(tmp_path: Path) -> None:
    rows: list[list[object]] = [["Table S1"], ["# by hand"], [], ["from", "to", "weight"]]
    rows += [["a", "b", 1.5], ["b", "c", "#N/A"], ["c", "a", "2"], [], ["Source: none"]]
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    pd.DataFrame(rows).to_csv(tmp_path / "table.csv", header=False, index=False)
    assert converted(tmp_path / "book.xlsx") == converted(tmp_path / "table.csv")
