"""Layered inputs and their results, against NumPy's arithmetic and igraph."""

import json
import os
import subprocess
from collections.abc import Callable
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from numpy.typing import NDArray

PROGRAM = Path(os.environ.get("MODSCOPE", Path(__file__).parents[2] / "build/modscope")).resolve()
LAYERS, NODES = 5, 18
PLANTED = np.arange(NODES) % 3
NAMES = [f"r{node}" for node in range(NODES)]
Array = NDArray[Any]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def run(line: str) -> Any:
    done = subprocess.run([PROGRAM, *line.split(), "--json"], capture_output=True, check=False)
    if b"lacks the matio" in done.stderr:
        pytest.skip("built without matio")
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout.splitlines()[-1])


def read_back(arguments: str) -> Array:
    run(f"convert {arguments} -o read.npy")
    array: Array = np.load("read.npy")
    return array


def make_stack(directed: bool = False, absent: bool = False) -> Array:
    """Planted modules, between which node 0 moves."""
    random = np.random.default_rng(0)
    stack = random.uniform(0.01, 0.3, (LAYERS, NODES, NODES))
    for layer, matrix in enumerate(stack):
        modules = np.r_[layer // 2 % 2, PLANTED[1:]]
        matrix += modules[:, None] == modules
        matrix[:] = matrix if directed else (matrix + matrix.T) / 2
        np.fill_diagonal(matrix, 0)
    for layer, node in [(0, 4), (2, 4), (2, 17), (3, 1)] if absent else []:
        stack[layer, node] = stack[layer, :, node] = np.nan
    return stack


def cells_of(matrices: list[Any]) -> Array:
    cells = np.empty(len(matrices), object)
    for place, matrix in enumerate(matrices):
        cells[place] = matrix
    return cells


SAVERS: dict[str, Callable[[str, Array], object]] = {
    "first.npy": np.save,
    "last.npy": lambda path, s: np.save(path, np.ascontiguousarray(s.transpose(1, 2, 0))),
    "first_fortran.npy": lambda path, s: np.save(path, np.asfortranarray(s)),
    "last_fortran.npy": lambda path, s: np.save(path, np.asfortranarray(s.transpose(1, 2, 0))),
    "one.npz": lambda path, s: np.savez_compressed(path, fc=s, mean=s[0], names=NAMES),
    "many.npz": lambda path, s: np.savez(path, *s),
    "last.mat": lambda path, s: scipy.io.savemat(path, {"A": s.transpose(1, 2, 0)}),
    "first.mat": lambda path, s: scipy.io.savemat(path, {"A": s}),
    "cells.mat": lambda path, s: scipy.io.savemat(path, {"A": cells_of(list(s))}),
    "sparse.mat": lambda path, s: scipy.io.savemat(
        path, {"A": cells_of([scipy.sparse.csc_matrix(matrix) for matrix in s])}
    ),
    "many.mat": lambda path, s: scipy.io.savemat(
        path, {f"w{k + 8}": s[k] for k in (2, 3, 4, 0, 1)}
    ),
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("absent", [False, True])
def test_every_form_of_a_stack_holds_the_same_layers(name: str, absent: bool) -> None:
    stack = make_stack(directed=True, absent=absent)
    SAVERS[name](name, stack)
    np.testing.assert_array_equal(read_back(f"{name} --layers ordered"), stack)


def test_files_are_joined_by_name() -> None:
    stack = make_stack(absent=True)
    order = [1, 0, 2, 3, 4]
    for layer in order:
        frame = pd.DataFrame(stack[layer], NAMES, NAMES).dropna(how="all").dropna(axis=1)
        shuffled = frame.sample(frac=1, random_state=layer).index if layer != 1 else frame.index
        frame.loc[shuffled, shuffled].to_csv(f"sub{layer}.csv.gz")
    files = " ".join(f"sub{layer}.csv.gz" for layer in order)
    np.testing.assert_array_equal(read_back(f"{files} --layers unordered"), stack[order])
    run(f"cluster {files} --layers unordered --per-layer rows.csv")
    assert list(pd.read_csv("rows.csv").layer_name) == [f"sub{layer}" for layer in order]


@pytest.mark.parametrize("directed", [False, True])
def test_edges_with_a_layer_come_back(directed: bool) -> None:
    stack = make_stack(directed, absent=True)
    np.save("stack.npy", stack)
    run("convert stack.npy --layers ordered -o edges.csv")
    pd.read_csv("edges.csv", dtype=str).sample(frac=1, random_state=0).to_csv("e.csv", index=False)
    found = read_back("e.csv --layers ordered" + " --directed" * directed)
    np.testing.assert_array_equal(found, stack)


def test_transforms_treat_each_layer_by_itself() -> None:
    stack = make_stack() * np.arange(1, LAYERS + 1)[:, None, None]
    np.save("stack.npy", stack)
    for layer, found in enumerate(read_back("stack.npy --layers ordered --sparsify 0.2")):
        np.testing.assert_array_equal(found, read_back(f"stack.npy --slice {layer} --sparsify 0.2"))


def correlations(series: Array) -> Array:
    matrix: Array = np.corrcoef(series, rowvar=False)
    return matrix - np.diag(np.diag(matrix))


@pytest.mark.parametrize("turned", [False, True])
def test_windows_are_correlations(turned: bool) -> None:
    series = np.random.default_rng(0).normal(size=(67, 6))
    series[12] = np.nan
    series[50:, 2] = np.nan
    np.save("series.npy", series.T if turned else series)
    windows = [series[start : start + 20] for start in range(0, 48, 7)]
    expected = [correlations(window[~np.isnan(window).all(1)]) for window in windows]
    np.testing.assert_allclose(read_back("series.npy --windows 20,7"), expected, atol=1e-12)


def test_a_stack_of_time_series() -> None:
    series = np.random.default_rng(0).normal(size=(4, 30, 6))
    series[1, :, 3] = np.nan
    np.savez("series.npz", series=series, names=NAMES[:6])
    arguments = "series.npz --layers unordered --nodes columns --graph correlation"
    run(f"cluster {arguments} --group-partition group.csv")
    assert list(pd.read_csv("group.csv").node) == NAMES[:6]
    found = read_back(arguments)
    np.testing.assert_allclose(found, [correlations(each) for each in series], atol=1e-12)


@pytest.mark.parametrize("form", ["%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H:%M:%S", "%m/%d/%Y %H:%M:%S"])
def test_windows_gather_dates(form: str) -> None:
    random = np.random.default_rng(0)
    start = pd.Timestamp("2023-12-20")
    times = start + pd.to_timedelta(random.integers(3600, 28 * 86400, 900), "s")
    sources, targets = np.array([random.choice(5, 2, replace=False) for _ in times]).T
    pd.DataFrame({"source": sources, "target": targets, "time": times.strftime(form)}).to_csv(
        "events.csv", index=False
    )
    expected = np.zeros((4, 5, 5))
    np.add.at(expected, ((times - start).days // 7, sources, targets), 1)
    np.testing.assert_array_equal(read_back("events.csv --directed --windows 1w"), expected)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("threshold", [0, 1.25])
def test_the_average_is_nanmean(directed: bool, threshold: float) -> None:
    stack = make_stack(directed, absent=True)
    stack[stack < threshold] = 0
    stack[1, 2, 5] = stack[1, 5, 2] = np.nan
    np.save("stack.npy", stack)
    np.testing.assert_allclose(read_back("stack.npy --average"), np.nanmean(stack, 0), atol=1e-14)


def flexibility_of(labels: Array, layering: str) -> float:
    visits = labels[labels >= 0]
    steps = pairwise(visits) if layering == "ordered" else combinations(visits, 2)
    return float(np.mean([before != after for before, after in steps]))


def modularity_of(matrix: Array, labels: Array) -> float:
    surplus = matrix - np.outer(matrix.sum(1), matrix.sum(0)) / matrix.sum()
    return float(surplus[labels[:, None] == labels].sum() / matrix.sum())


@pytest.mark.parametrize("layering", ["ordered", "unordered"])
def test_results_follow_their_definitions(layering: str) -> None:
    stack = make_stack(absent=True)
    np.save("stack.npy", stack)
    np.savetxt("planted.txt", PLANTED, "%d")
    command = f"cluster stack.npy --layers {layering} --coupling 0.1"
    run(f"{command} -o labels.npy --allegiance allegiance.npy")
    summary = run(
        f"{command} -o pairs.csv --group-partition group.csv --per-layer rows.csv"
        " --reference planted.txt"
    )
    labels = np.load("labels.npy")
    pairs, group, rows = map(pd.read_csv, ["pairs.csv", "group.csv", "rows.csv"])
    present = ~np.isnan(stack).all(1)
    assert (summary["nodes"], summary["layers"], summary["pairs"]) == (NODES, LAYERS, present.sum())
    assert list(pairs.columns[:3]) == ["node", "layer", "cluster"]
    np.testing.assert_array_equal(labels >= 0, present)
    np.testing.assert_array_equal(pairs.cluster, labels[pairs.layer, pairs.node])

    flexibility = np.array([flexibility_of(column, layering) for column in labels.T])
    assert flexibility[0] > 0
    np.testing.assert_allclose(group.flexibility, flexibility)
    np.testing.assert_allclose(pairs.flexibility, flexibility[pairs.node])
    np.testing.assert_array_equal(
        group.cluster, [np.bincount(c[c >= 0]).argmax() for c in labels.T]
    )
    both = present[:, :, None] & present[:, None]
    together = both & (labels[:, :, None] == labels[:, None])
    np.testing.assert_allclose(np.load("allegiance.npy"), together.sum(0) / both.sum(0))

    for layer, kept in enumerate(present):
        matrix, own = stack[layer][np.ix_(kept, kept)], labels[layer, kept]
        assert rows.modularity[layer] == pytest.approx(modularity_of(matrix, own))
        ari = igraph.compare_communities(own.tolist(), PLANTED[kept].tolist(), "adjusted_rand")
        assert rows.reference_ari[layer] == pytest.approx(ari)
        links = np.array([matrix[:, own == cluster].sum(1) for cluster in set(own)])
        np.testing.assert_allclose(
            pairs.participation[pairs.layer == layer], 1 - ((links / links.sum(0)) ** 2).sum(0)
        )
        other = labels[layer - 1] if layering == "ordered" else group.cluster.to_numpy()
        if layer or layering == "unordered":
            change = (other != labels[layer])[kept & (other >= 0)].mean()
            assert rows.change[layer] == pytest.approx(change)


def silhouettes_of(points: Array) -> Array:
    members = np.eye(3, dtype=bool)[PLANTED]
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    means = distances @ members / (members.sum(0) - members)
    a, b = means[members], np.where(members, np.inf, means).min(1)
    values: Array = (b - a) / np.maximum(a, b)
    return values


def test_silhouettes_are_among_each_layers_points() -> None:
    random = np.random.default_rng(0)
    features = random.normal(size=(3, NODES, 4)) + 4 * np.eye(4)[PLANTED]
    np.save("features.npy", features)
    np.savetxt("planted.txt", PLANTED, "%d")
    run("score features.npy planted.txt --layers ordered --scale none -o pairs.csv")
    expected = [silhouettes_of(points) for points in features]
    np.testing.assert_allclose(pd.read_csv("pairs.csv").silhouette, np.ravel(expected), atol=1e-6)


@pytest.mark.parametrize("export", ["pairs.csv", "pairs.tsv", "pairs.json", "pairs.npy"])
def test_exports_come_back(export: str) -> None:
    np.savez("stack.npz", **{f"day{k + 1}": m for k, m in enumerate(make_stack(absent=True))})
    options = "--layers ordered --coupling 0.1"
    found = run(f"cluster stack.npz {options} -o {export}")
    assert run(f"score stack.npz {export} {options}")["modularity"] == found["modularity"]
    pinned = run(
        f"cluster stack.npz --layers ordered --coupling 9 --pin {export} --reference {export}"
    )
    assert pinned["reference"]["ari"] == 1
    assert run(f"consensus stack.npz {export} {export} {options}")["distinct"] == 1
