"""The graphs of NetworkX and igraph, which mean what they would as GraphML."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from modscope._annotations import of_attributes
from modscope._data import Arrays, Input, pack_names
from modscope._errors import InputError

WEIGHTS = ("weight", "value")
SIDES = ("bipartite", "type")
NAMES = ("name", "label")


class Graph(NamedTuple):
    size: int
    names: Sequence[object]  # empty if the nodes have only their numbers
    pairs: Collection[tuple[int, int]]
    directed: bool
    edge_attributes: Collection[object]
    node_attributes: Collection[Any]  # but for one that gives the names
    # An attribute of each edge or node, with None where one lacks it.
    of_edges: Callable[[str], Sequence[object]]
    of_nodes: Callable[[str], Sequence[object]]


def from_networkx(graph: Any) -> Graph:
    places = {node: place for place, node in enumerate(graph)}
    pairs, attributes = [], []
    for source, target, data in graph.edges(data=True):
        pairs.append((places[source], places[target]))
        attributes.append(data)
    return Graph(
        len(places),
        list(places),
        pairs,
        graph.is_directed(),
        set(chain.from_iterable(attributes)),
        dict.fromkeys(chain.from_iterable(graph.nodes.values())),
        lambda title: [data.get(title) for data in attributes],
        lambda title: [value for _, value in graph.nodes(data=title)],
    )


def from_igraph(graph: Any) -> Graph:
    def of_nodes(title: str) -> Sequence[object]:
        return graph.vs[title] if title in graph.vs.attributes() else [None]

    size = graph.vcount()
    names = next((n for n in map(of_nodes, NAMES) if None not in n and len(set(n)) == size), ())
    edges = graph.es
    return Graph(
        size,
        names,
        graph.get_edgelist(),
        graph.is_directed(),
        edges.attributes(),
        [
            title
            for title in graph.vs.attributes()
            if title not in NAMES or of_nodes(title) != names
        ],
        edges.get_attribute_values,
        of_nodes,
    )


def find_weights(graph: Graph, title: str | None, notes: list[str]) -> NDArray[np.float64] | None:
    others = ", ".join(sorted(map(str, graph.edge_attributes)))
    if title == "none":
        return None
    if title is None:
        title = next((title for title in WEIGHTS if title in graph.edge_attributes), None)
    elif title not in graph.edge_attributes:
        raise InputError(f"no edge has the attribute {title!r}; they have: {others or 'none'}")
    if title is None:
        notes += [f"the edges have no weight; weight= can take their {others}"] if others else []
        return None
    weights = graph.of_edges(title)
    if lacking := sum(weight is None for weight in weights):
        notes.append(f"gave weight 1 to {lacking} edge{'s' * (lacking > 1)} without one")
    try:
        return np.array([1 if weight is None else weight for weight in weights], np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"an edge's {title} is not a number: {error}") from None


def find_sides(
    graph: Graph, sources: NDArray[np.int64], targets: NDArray[np.int64]
) -> bytes | None:
    """An attribute is taken for the sides only if every node has it, and every edge crosses."""
    for values in map(graph.of_nodes, SIDES):
        if all(value in (0, 1) for value in values):
            sides = np.array(values, np.uint8)
            if (sides[sources] != sides[targets]).all():
                return sides.tobytes()
    return None


def read_graph(graph: Graph, weight: str | None) -> Input:
    ends = np.fromiter(chain.from_iterable(graph.pairs), np.int64, 2 * len(graph.pairs))
    sources, targets = ends[0::2].copy(), ends[1::2].copy()
    notes: list[str] = []
    arrays = Arrays(
        "edges",
        find_weights(graph, weight, notes),
        (graph.size, graph.size),
        sources,
        targets,
        graph.directed,
        None if graph.directed else find_sides(graph, sources, targets),
        pack_names(graph.names),
    )
    columns = {title: graph.of_nodes(title) for title in graph.node_attributes}
    attributes = of_attributes(graph.names or range(graph.size), columns)
    return Input("graph", arrays, graph.names, tuple(notes), attributes)
