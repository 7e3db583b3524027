"""The figures of `describe` are SciPy's and scikit-learn's. Run as test_exports.py is."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from test_exports import run

NODES = 900
TABLES = ("output", "markers", "enrichment", "differences", "mixing")
Tables = dict[str, pd.DataFrame]


@pytest.fixture(scope="module")
def cells() -> pd.DataFrame:
    """Features with many zeros, ties, signs and close values; annotations with gaps."""
    random = np.random.default_rng(7)
    cluster = np.sort(random.choice(4, NODES, p=[0.5, 0.3, 0.15, 0.05]))
    frame = pd.DataFrame({"cluster": cluster}, [f"cell{i}" for i in range(NODES)])
    for k in range(4):
        frame[f"count{k}"] = random.poisson(0.2 + 2 * (cluster == k))
        frame[f"signed{k}"] = np.round(random.normal(cluster == k), 1)
        frame[f"close{k}"] = (1 + 1e-13 * random.integers(0, 50, NODES)) * (1 + (cluster == k))
    frame["type"] = np.where(random.random(NODES) < 0.8, cluster, random.choice(6, NODES))
    frame["type"] = frame["type"].map("type{}".format).where(random.random(NODES) < 0.95)
    frame["donor"] = np.where(cluster == 3, "a", random.choice(list("abc"), NODES))
    frame["depth"] = np.round(random.normal(cluster / 4), 1)
    frame.loc[random.random(NODES) < 0.1, "depth"] = np.nan
    frame.loc[frame.index[::50], "cluster"] = -1
    return frame


def features_of(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.drop(columns=["cluster", "type", "donor", "depth"])


@pytest.fixture(scope="module")
def found(cells: pd.DataFrame, tmp_path_factory: pytest.TempPathFactory) -> Tables:
    folder = tmp_path_factory.mktemp("describe")
    features_of(cells).to_csv(folder / "x.csv")
    cells[["type", "donor", "depth"]].sample(frac=1, random_state=1).to_csv(folder / "known.csv")
    cells["cluster"].rename_axis("node").to_csv(folder / "labels.csv")
    outputs = [word for name in TABLES for word in (f"--{name}", folder / f"{name}.csv")]
    options = ["--as", "features", "--scale", "none", "--no-trust", "--annotations"]
    run(
        "describe",
        folder / "x.csv",
        folder / "labels.csv",
        *options,
        folder / "known.csv",
        *outputs,
    )
    return {name: pd.read_csv(folder / f"{name}.csv") for name in TABLES}


def sides(cells: pd.DataFrame, cluster: int, title: str) -> tuple[pd.Series, pd.Series]:
    known = cells[cells["cluster"] >= 0].dropna(subset=title)
    return known[title][known["cluster"] == cluster], known[title][known["cluster"] != cluster]


def test_markers(cells: pd.DataFrame, found: Tables) -> None:
    assert len(found["markers"]) == 4 * 12
    for row in found["markers"].to_dict("records"):
        inside, outside = sides(cells, row["cluster"], row["feature"])
        auc = stats.mannwhitneyu(inside, outside).statistic / len(inside) / len(outside)
        assert row["auc"] == pytest.approx(auc, abs=1e-14)
        assert row["share_inside"] == pytest.approx((inside > 0).mean())
        assert row["share_outside"] == pytest.approx((outside > 0).mean())
        fold = np.nan if inside.min() < 0 else np.log2(inside.mean() / outside.mean())
        assert row["log2_fold_change"] == pytest.approx(fold, abs=1e-6, nan_ok=True)
    assert found["markers"].groupby("cluster")["auc"].is_monotonic_decreasing.all()


def p_values(cells: pd.DataFrame) -> Iterator[tuple[tuple[int, str, str], float]]:
    for cluster in range(4):
        for title in ("type", "donor"):
            inside, outside = sides(cells, cluster, title)
            for word, marked in pd.concat([inside, outside]).value_counts().items():
                law = stats.hypergeom(len(inside) + len(outside), marked, len(inside))
                yield (cluster, title, str(word)), law.sf((inside == word).sum() - 1)
        yield (cluster, "depth", ""), stats.mannwhitneyu(*sides(cells, cluster, "depth")).pvalue


def test_tests_are_corrected_together(cells: pd.DataFrame, found: Tables) -> None:
    p = pd.Series(dict(p_values(cells))).sort_values(ascending=False)
    q = (p * len(p) / np.arange(len(p), 0, -1)).cummin()
    rows = pd.concat([found["enrichment"], found["differences"].assign(**{"class": ""})])
    rows = rows.set_index(["cluster", "annotation", "class"])
    assert (p.drop(rows.index) == 1).all()
    assert list(rows["p_value"]) == pytest.approx(list(p[rows.index]), rel=1e-9, abs=0)
    assert list(rows["q_value"]) == pytest.approx(list(q[rows.index]), rel=1e-9, abs=0)


def test_shares(cells: pd.DataFrame, found: Tables) -> None:
    for row in found["enrichment"].to_dict("records"):
        inside, outside = (
            s == row["class"] for s in sides(cells, row["cluster"], row["annotation"])
        )
        assert row["share"] == pytest.approx(inside.mean())
        assert row["coverage"] == pytest.approx(inside.sum() / (inside.sum() + outside.sum()))
        assert row["fold"] == pytest.approx(inside.mean() / pd.concat([inside, outside]).mean())
    assert list(found["output"]["name"]) == ["type0", "type1", "type2", "type3"]


def test_mixing(cells: pd.DataFrame, found: Tables) -> None:
    metrics = pytest.importorskip("sklearn.metrics")
    mixing = found["mixing"].set_index(["cluster", "annotation"])["batch_silhouette"]
    assert len(mixing) == 7  # the last cluster has one donor
    for (cluster, title), value in mixing.items():
        classes = sides(cells, cluster, title)[0]
        widths = metrics.silhouette_samples(features_of(cells).loc[classes.index], classes)
        assert value == pytest.approx(np.mean(1 - abs(widths)), abs=1e-7)


@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "graphml", "gephi.csv"])
def test_names_come_back(ending: str, tmp_path: Path) -> None:
    typed, first, second = tmp_path / "typed.csv", tmp_path / f"1.{ending}", tmp_path / "2.json"
    run("cluster", "--example", "lesmis", "-o", typed)
    table = pd.read_csv(typed)
    table.loc[table["node"] == "Myriel", "cluster_name"] = '=the "bishop", & co'
    table.to_csv(typed, index=False)
    run("score", "--example", "lesmis", typed, "-o", first)
    run("cluster", "--example", "lesmis", "--init", first, "-o", second)
    rows = json.loads(second.read_text())
    named = {row["node"] for row in rows if row["cluster_name"] == '=the "bishop", & co'}
    own = table["cluster"][table["node"] == "Myriel"].item()
    assert named == set(table["node"][table["cluster"] == own])
