"""The conductances of `describe` are NetworkX's. Run as test_exports.py is."""

from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from test_exports import run


@pytest.mark.parametrize("graph", [nx.karate_club_graph(), nx.les_miserables_graph()])
def test_conductance(graph: nx.Graph, tmp_path: Path) -> None:
    file, found, described = (tmp_path / name for name in ("g.graphml", "c.csv", "d.csv"))
    nx.write_graphml(graph, file)
    run("cluster", file, "-o", found)
    run("describe", file, found, "-o", described)
    clusters = pd.read_csv(found).groupby("cluster")["node"]
    expected = [nx.conductance(graph, set(nodes), weight="weight") for _, nodes in clusters]
    assert list(pd.read_csv(described)["conductance"]) == pytest.approx(expected, abs=1e-12)
