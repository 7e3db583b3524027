"""Every form of annotations, and what describe() makes of them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import modscope
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from samples import CLASSES, NAMES, NODES, planted

FRAME = pd.DataFrame(planted(), NAMES, NAMES)
WORDS = np.array(["CD4 T", 'Lee, "Ann"', "größe"])[CLASSES]
SERIES = pd.Series(WORDS, NAMES, name="kind").iloc[::-1]


def saved() -> Path:
    SERIES.to_csv("kinds.csv")
    return Path("kinds.csv")


FORMS: dict[str, Callable[[], Any]] = {
    "DataFrame": SERIES.to_frame,
    "DataFrame with a key": SERIES.reset_index,
    "DataFrame by position": lambda: pd.DataFrame({"kind": WORDS}),
    "categorical": lambda: SERIES.astype("category").to_frame(),
    "Series": lambda: SERIES,
    "dict of arrays": lambda: {"kind": WORDS, "size": np.linspace(0, 1, NODES)},
    "dict of lists": lambda: {"kind": WORDS.tolist()},
    "dict of Series": lambda: {"kind": SERIES.rename("other")},
    "dict of dicts": lambda: {"kind": SERIES.to_dict()},
    "path": saved,
    "list": lambda: [{"size": np.linspace(0, 1, NODES)}, saved()],
}


def assert_kinds_fill_clusters(data: object, **options: Any) -> modscope.Result:
    result = modscope.describe(data, "kind", no_trust=True, **options)
    assert list(np.array(result.table["name"])[result.labels]) == list(WORDS)
    assert list(result.enrichment.query("annotation == 'kind'")["share"]) == [1, 1, 1]
    return result


@pytest.mark.parametrize("form", FORMS)
def test_forms(form: str) -> None:
    assert_kinds_fill_clusters(FRAME, annotations=FORMS[form]())


def test_attributes_of_graphs() -> None:
    graph = nx.from_pandas_adjacency(FRAME)
    nx.set_node_attributes(graph, SERIES.to_dict(), "kind")
    nx.set_node_attributes(graph, nx.circular_layout(graph), "pos")
    graph.nodes[NAMES[0]]["age"] = 3.5
    assert assert_kinds_fill_clusters(graph).summary["annotations"] == [
        {"title": "kind", "type": "classes", "classes": 3, "missing": 0},
        {"title": "age", "type": "numbers", "classes": 0, "missing": NODES - 1},
    ]
    other = igraph.Graph.Weighted_Adjacency(planted().tolist(), mode="undirected")
    other.vs["kind"] = WORDS.tolist()
    assert_kinds_fill_clusters(other)
    other.vs["name"] = NAMES
    assert len(assert_kinds_fill_clusters(other).summary["annotations"]) == 1


def test_columns_of_a_frame() -> None:
    values = np.random.default_rng(0).normal(size=(NODES, 3)) + 9 * np.eye(3)[CLASSES]
    frame = pd.DataFrame(values, columns=list("uvw"))
    frame = frame.assign(kind=WORDS, plate=pd.Categorical(np.arange(NODES) % 2 * 17))
    result = assert_kinds_fill_clusters(frame)
    assert [one["title"] for one in result.summary["annotations"]] == ["kind", "plate"]
    best = modscope.cluster(frame, clusters=3, top_markers=1).markers
    assert sorted(best["feature"]) == list("uvw")
    assert list(best["auc"]) == [1, 1, 1]


def test_names_pass_from_result_to_result() -> None:
    named = modscope.cluster(FRAME, annotations=SERIES, reference="kind", suggest_names=True)
    assert named.summary["reference"]["ari"] == 1
    assert list(modscope.cluster(FRAME, init=named).table["cluster_name"]) == list(WORDS)


def test_other_things_are_refused() -> None:
    with pytest.raises(TypeError, match="a dict such as"):
        modscope.info(FRAME, annotations=WORDS)
    with pytest.raises(modscope.InputError, match=f"5 rows for {NODES} nodes"):
        modscope.info(FRAME, annotations={"kind": WORDS[:5]})
