"""Results, steps, errors and help."""

import gc
import inspect
import pickle
import pydoc
import sys
import weakref
from pathlib import Path
from typing import Any

import modscope
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from samples import CLASSES, NODES, features, planted

METHODS = ["spectral", "monte-carlo", "gradient", "leiden", "evolve"]


@pytest.mark.parametrize("method", METHODS)
def test_steps_are_those_of_cluster(method: str) -> None:
    options = {"method": method, "steps": 60, "seed": 2}
    whole = modscope.cluster(planted(), **options, history="history.csv")
    run = modscope.steps(planted(), **options)
    steps = list(run)
    pd.testing.assert_frame_equal(run.result().table, whole.table)
    del run
    gc.collect()
    rows = [
        {"step": s.index, "score": s.score, "best": s.best, "clusters": s.clusters, **s.series}
        for s in steps
    ]
    history = pd.read_csv("history.csv")[list(rows[0])]
    pd.testing.assert_frame_equal(pd.DataFrame(rows), history, check_dtype=False)
    assert [step.done for step in steps] == [False] * (len(steps) - 1) + [True]
    graph = nx.from_numpy_array(planted())
    for step in steps:
        assert list(step.result().labels) == list(step.labels)
        if step.memberships is None:
            groups = [set(np.flatnonzero(step.labels == c)) for c in range(step.clusters)]
            assert step.score == pytest.approx(nx.community.modularity(graph, groups), abs=1e-7)
        else:
            assert step.memberships.sum(axis=1) == pytest.approx(np.ones(NODES))
            hard = step.memberships.argmax(axis=1)
            assert len(set(zip(hard, step.labels))) == len(set(hard))


@pytest.mark.parametrize("options", [{}, {"clusters": 5}, {"method": "leiden"}])
def test_steps_choose_the_resolution_as_cluster_does(options: dict[str, Any]) -> None:
    run = modscope.steps(features(90), **options)
    assert list(run)
    assert list(run.result().labels) == list(modscope.cluster(features(90), **options).labels)


@pytest.mark.parametrize("example", ["lesmis", "drift"])
def test_the_moves_of_monte_carlo_replay_its_run(example: str) -> None:
    options = {"example": example, "method": "monte-carlo", "steps": 400, "entropy": 1}
    table = modscope.cluster(**options, history="history.csv").table.reset_index()
    history = pd.read_csv("history.csv", dtype={"node": str})
    steps = list(modscope.steps(**options))
    assert steps[0].moved is steps[0].moved_from is steps[0].moved_to is None
    assert history.iloc[0][["node", "node_index", "from", "to"]].isna().all()
    for before, step, row in zip(steps, steps[1:], history.iloc[1:].to_dict("records")):
        if step.moved is None:
            continue
        assert row["node"] == str(table["node"][step.moved])
        assert "layer" not in table or row["layer"] == table["layer"][step.moved]
        assert (row["from"], row["to"]) == (step.moved_from, step.moved_to)
        labels = before.run_labels.copy()
        assert labels[step.moved] == step.moved_from and step.moved_to is not None
        labels[step.moved] = step.moved_to
        assert list(labels) == list(step.run_labels)
    assert (history["from"].dropna() != history["to"].dropna()).sum() > 20


def test_steps_can_be_left_and_taken_up() -> None:
    run = modscope.steps(example="karate", method="monte-carlo")
    assert next(run).index == 1
    assert run.result().summary["nodes"] == 34
    assert next(run).index == 2
    with pytest.raises(TypeError, match="output"):
        modscope.steps(example="karate", output="a.csv")


def test_result_outlives_its_input_and_then_lets_go() -> None:
    data = planted()
    watch = weakref.ref(data)
    result = modscope.cluster(data, method="leiden")
    del data
    labels = result.labels
    result.figure("figure.svg")
    del result
    assert watch() is None
    assert list(labels) == list(CLASSES)


def test_pickle() -> None:
    result = modscope.significance(example="lesmis", samples=3)
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(result))))
    pd.testing.assert_frame_equal(copy.nulls, result.nulls)
    assert (copy.summary, repr(copy)) == (result.summary, repr(result))
    assert list(modscope.score(copy, example="lesmis").labels) == list(result.labels)
    with pytest.raises(ValueError, match="pickled"):
        copy.write("a.csv")
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(next(modscope.steps(example="karate")))


def test_table_without_pandas(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "pandas", None)
    table = modscope.score(planted(), CLASSES).table
    assert table.dtype.names[:3] == ("node", "cluster", "silhouette")
    assert list(table["cluster"]) == list(CLASSES)


def test_what_a_result_lacks() -> None:
    result = modscope.info(planted())
    assert result._repr_png_() is None
    for name in ("labels", "nulls"):
        with pytest.raises(AttributeError, match=rf"info\(\) has no '{name}'"):
            getattr(result, name)
    with pytest.raises(ValueError, match="needs a partition"):
        result.figure("a.png")
    with pytest.raises(ValueError, match="no table 'nulls'"):
        result.write("a.csv", "nulls")
    with pytest.raises(TypeError, match="no partition"):
        modscope.score(planted(), result)


def test_notes_are_safe_and_in_keywords(capfd: pytest.CaptureFixture[str]) -> None:
    graph = nx.relabel_nodes(nx.karate_club_graph(), {0: "=1+1"})
    graph.add_node("\x1b[2J")
    result = modscope.cluster(graph, method="leiden")
    result.write("a.txt", format="tsv")
    assert "1 isolated node" in repr(result) and "\x1b" not in repr(result)
    assert "raw_names=True" in result.notes[-1]
    assert "'=1+1\t" in Path("a.txt").read_text()
    assert capfd.readouterr() == ("", "")


def test_tilde_is_the_home_folder(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HOME", str(Path.cwd()))
    modscope.convert(planted(), "~/graph.graphml")
    assert (
        Path("graph.graphml").exists()
        and modscope.info("~/graph.graphml").summary["nodes"] == NODES
    )


def test_input_is_never_replaced() -> None:
    np.save("data.npy", planted())
    with pytest.raises(OSError, match="input"):
        modscope.cluster("data.npy", method="leiden").write("data.npy")
    assert (np.load("data.npy") == planted()).all()


def test_ambiguity_offers_its_choices() -> None:
    points = features()
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    with pytest.raises(modscope.AmbiguousError, match='as_="distances"') as caught:
        modscope.cluster(distances)
    choices = pickle.loads(pickle.dumps(caught.value)).choices
    assert choices == [{"as_": "distances"}, {"as_": "matrix"}]
    assert list(modscope.cluster(distances, **choices[0]).labels) == list(CLASSES)


def test_broken_file_names_its_line() -> None:
    Path("edges.csv").write_text("source,target,weight\na,b,1\nb,c,2\nc,d,inf\n")
    with pytest.raises(modscope.InputError) as caught:
        modscope.cluster("edges.csv")
    assert (caught.value.file, caught.value.line) == ("edges.csv", 4)


def with_short_offsets() -> Any:
    matrix = scipy.sparse.csr_array(planted())
    matrix.indptr = matrix.indptr[:-1]
    return matrix


@pytest.mark.parametrize(
    ("data", "options", "kind", "words"),
    [
        ("absent.csv", {}, FileNotFoundError, "absent.csv"),
        (planted(), {"output": "absent/a.csv"}, FileNotFoundError, "absent"),
        (None, {}, TypeError, "needs data"),
        (planted(), {"example": "karate"}, TypeError, "takes the place"),
        ({"a": 1}, {}, TypeError, "not dict"),
        (planted() * 1j, {}, TypeError, "real numbers"),
        (np.empty((3, 3, 0)), {}, ValueError, "empty"),
        (np.ones((2, 2, 2, 2)), {}, ValueError, "three axes"),
        (pd.DataFrame(), {}, modscope.InputError, "empty"),
        (nx.Graph(), {}, modscope.InputError, "no nodes"),
        (nx.path_graph([1, "1", 2]), {}, modscope.InputError, "used twice"),
        (nx.path_graph(["a", "b\0c"]), {}, ValueError, "NUL"),
        (nx.path_graph(3), {"weight": "length"}, modscope.InputError, "no edge has"),
        (with_short_offsets(), {}, ValueError, "do not fit"),
        (planted(), {"resoluton": 2}, TypeError, "did you mean 'resolution'"),
        (planted(), {"samples": 2}, TypeError, "unexpected keyword argument 'samples'"),
        (planted(), {"resolution": [1, 2]}, TypeError, "one value"),
        (planted(), {"directed": "no"}, TypeError, "True or False"),
        (planted(), {"max_clusters": 1.5}, ValueError, "max_clusters= takes a whole number"),
        (planted(), {"cool": True}, ValueError, 'goes with method="monte-carlo"'),
        (planted(), {"figure": "a.gif"}, ValueError, r"\.png"),
        (planted(), {"init": [0, 1]}, modscope.InputError, "<init>: found 2 labels for 30 nodes"),
    ],
)
def test_error(data: Any, options: dict[str, Any], kind: type[Exception], words: str) -> None:
    with pytest.raises(kind, match=words):
        modscope.cluster(data, **options)


def test_default_values_change_nothing() -> None:
    plain = modscope.cluster(planted(), method="leiden", seed=4)
    result = modscope.cluster(
        planted(), method="leiden", seed=np.int64(4), resolution=None, cool=False, directed=False
    )
    assert result.summary["command"] == plain.summary["command"]


def test_help_and_completion_know_the_options() -> None:
    keywords = inspect.signature(modscope.sweep).parameters
    assert {"data", "as_", "max_clusters", "levels"} <= set(keywords)
    assert "resolution" not in keywords
    assert 'the optimizer: "spectral"' in pydoc.render_doc(modscope.cluster)
    assert "partitions" in dir(modscope.sweep(planted(), levels=2))


def test_a_sweep_of_many_points_says_that_it_estimates_their_silhouettes() -> None:
    kinds = np.arange(20_000) % 3
    points = np.random.default_rng(0).normal(size=(20_000, 3)) + 12 * np.eye(3)[kinds]
    sweep = modscope.sweep(points, restarts=1)
    assert sweep.summary["approximate"] == ["silhouettes"]
    exact = modscope.silhouette(points, kinds).summary
    assert exact["approximate"] == []
    level = next(level for level in sweep.summary["levels"] if level["clusters"] == 3)
    assert level["mean_silhouette"] == pytest.approx(exact["mean_silhouette"], abs=0.01)
