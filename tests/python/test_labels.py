"""Every form of a partition, wherever one is taken."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import modscope
import numpy as np
import pandas as pd
import pytest
from samples import CLASSES, NAMES, NODES, planted

FRAME = pd.DataFrame(planted(), NAMES, NAMES)
WORDS = np.array(["cell type", 'Lee, "Ann"', "größe"])[CLASSES]
SERIES = pd.Series(WORDS, NAMES).iloc[::-1]


def saved() -> Path:
    SERIES.rename("cluster").to_csv("labels.csv")
    return Path("labels.csv")


FORMS: dict[str, Callable[[], Any]] = {
    "array": lambda: CLASSES,
    "floats": lambda: CLASSES.astype(np.float32),
    "column": lambda: CLASSES[:, None],
    "list": CLASSES.tolist,
    "words": WORDS.tolist,
    "array of words": lambda: WORDS,
    "array of bytes": lambda: np.char.encode(WORDS, "utf-8"),
    "categorical": lambda: pd.Categorical(WORDS),
    "series": lambda: SERIES,
    "categorical series": lambda: SERIES.astype("category"),
    "series by position": lambda: pd.Series(CLASSES),
    "frame": lambda: SERIES.to_frame("cluster"),
    "dict": SERIES.to_dict,
    "values of a dict": dict(enumerate(WORDS)).values,
    "sets": lambda: [set(SERIES.index[SERIES == word]) for word in WORDS[:3]],
    "igraph": lambda: igraph.Clustering(CLASSES.tolist()),
    "result": lambda: modscope.score(FRAME.iloc[::-1, ::-1], CLASSES[::-1]),
    "path": saved,
    "name of a file": lambda: str(saved()),
}


@pytest.mark.parametrize("form", FORMS)
def test_form(form: str) -> None:
    labels = FORMS[form]()
    assert list(modscope.score(FRAME, labels).labels) == list(CLASSES)
    assert list(modscope.consensus(FRAME, labels, labels).labels) == list(CLASSES)
    assert list(modscope.consensus(FRAME, [labels, labels]).labels) == list(CLASSES)
    assert modscope.compare(pd.Series(CLASSES, NAMES), labels, shuffles=0).summary["ari"] == 1
    # At this resolution every node would be alone.
    pinned = modscope.cluster(FRAME, pin=labels, reference=labels, resolution=50, method="leiden")
    assert pinned.summary["reference"]["ari"] == 1
    first = next(modscope.steps(FRAME, init=labels, method="monte-carlo", entropy=0))
    assert list(first.labels) == list(CLASSES)


@pytest.mark.parametrize(
    "labels",
    [
        [None, *WORDS[1:]],
        [float("nan"), *map(str, WORDS[1:])],
        [-1, *CLASSES[1:]],
        [np.nan, *CLASSES[1:]],
        np.ma.array(CLASSES, mask=np.arange(NODES) == 0),
        pd.array([None, *CLASSES[1:]], "Int64"),
        pd.Series([None, *WORDS[1:]], NAMES, "string"),
        dict(zip(NAMES[1:], WORDS[1:])),
    ],
)
def test_missing_label(labels: Any) -> None:
    found = modscope.score(FRAME, labels).labels
    assert found[0] == -1 and sorted(np.bincount(found[1:])) == [9, 10, 10]


def test_awkward_names_join_back() -> None:
    awkward = ["=1+1", "'=2", "# x", "#y", " lead", "a,b", 'q"', "t\tab", "new\nline", "node"]
    awkward += ["cluster", "NA", "007", "7", "1.0", "\udce9", "semi;colon", "é"]
    names = awkward + NAMES[len(awkward) :]
    result = modscope.score(planted(), CLASSES, names=names)
    assert list(result.nodes) == names
    for labels in (result, dict(reversed(list(zip(names, CLASSES))))):
        assert list(modscope.score(planted(), labels, names=names).labels) == list(CLASSES)


def test_result_carries_its_pins() -> None:
    pinned = modscope.cluster(FRAME, pin={NAMES[0]: "a", NAMES[1]: "a"}, method="leiden")
    again = modscope.cluster(FRAME, init=pinned, method="leiden")
    assert list(again.table.pinned) == [True, True] + [False] * (NODES - 2)
    assert again.labels[0] == again.labels[1]


@pytest.mark.parametrize("name", ["describe", "significance"])
def test_result_without_a_row_for_each_node(name: str) -> None:
    result = getattr(modscope, name)(FRAME)
    assert list(result.labels) == list(CLASSES)
    assert list(modscope.score(FRAME, result).labels) == list(CLASSES)


def test_several_partitions() -> None:
    runs = np.array([CLASSES, CLASSES, np.arange(NODES) % 2])
    assert modscope.consensus(FRAME, runs).summary["partitions"] == 3
    assert modscope.cluster(FRAME, init=runs, steps=2).summary["command"].count("--init") == 3
    assert "--init random" in modscope.cluster(FRAME, init="random", steps=2).summary["command"]


def test_column_of_a_sweep() -> None:
    partitions = modscope.sweep(FRAME, levels=3).partitions
    result = modscope.score(FRAME, partitions, column="resolution_1")
    assert list(result.labels) == list(partitions["resolution_1"])


def test_example_takes_the_place_of_the_data() -> None:
    found = modscope.cluster(example="karate")
    for result in (
        modscope.score(found, example="karate"),
        modscope.score(labels=found, example="karate"),
    ):
        assert result.summary["modularity"] == found.summary["modularity"]


def test_encoding_is_of_the_files_alone() -> None:
    FRAME.to_csv("wide.csv", encoding="utf-16-le")
    for labels in (SERIES, WORDS):
        assert list(modscope.score("wide.csv", labels, encoding="utf-16le").table.given) == list(
            WORDS
        )
