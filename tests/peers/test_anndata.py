"""modscope reads what anndata writes, and anndata finds our copy of it unchanged but for obs."""

import os
import subprocess
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

PROGRAM = os.environ.get("MODSCOPE", str(Path(__file__).parents[2] / "build" / "modscope"))
DATA = Path(__file__).parents[1] / "data" / "cells"
EMPTY_CELL = 7


def run(*arguments: object, fails: bool = False) -> str:
    command = [PROGRAM, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert bool(done.returncode) == fails, done.stderr
    return done.stderr if fails else done.stdout


def draw() -> anndata.AnnData:
    """Three types of cells, with something in every slot."""
    random = np.random.default_rng(0)
    types = np.arange(150) % 3
    counts = random.poisson(random.lognormal(-1, 1, (3, 400))[types]).astype(np.float32)
    counts[EMPTY_CELL] = 0
    obs = {"type": pd.Categorical.from_codes(types, pd.Index(["T", "B", "NK"])), "strength": 1.5}
    cells = anndata.AnnData(
        sparse.csr_matrix(counts),
        pd.DataFrame(obs, index=[f"célula {i}" for i in range(150)]),
        uns={"about": {"seed": 0}},
    )
    cells.raw = cells.copy()
    cells.layers["doubled"] = 2 * counts
    cells.obsm["X_umap"] = random.normal(size=(150, 2))
    return cells


def contents(path: Path) -> dict[str, Any]:
    """Each item's attributes and values."""
    found = {}

    def add(name: str, item: Any) -> None:
        values = np.asarray(item[()]).tolist() if isinstance(item, h5py.Dataset) else None
        found[name] = {key: np.asarray(each).tolist() for key, each in item.attrs.items()}, values

    with h5py.File(path) as file:
        file.visititems(add)
    return found


@pytest.fixture
def original(tmp_path: Path) -> Path:
    draw().write_h5ad(tmp_path / "cells.h5ad")
    return tmp_path / "cells.h5ad"


@pytest.mark.parametrize("compression", [None, "gzip"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize("number", [np.float64, np.int32, np.uint16])
def test_storage_changes_nothing(original: Path, form: Any, number: Any, compression: Any) -> None:
    cells = anndata.read_h5ad(original)
    cells.X = form(cells.to_df().to_numpy(number))
    cells.write_h5ad(original.with_name("other.h5ad"), compression=compression)
    assert run("cluster", original.with_name("other.h5ad")) == run("cluster", original)


def test_the_copy_has_our_columns_and_all_else(original: Path) -> None:
    copy, table = original.with_name("copy.h5ad"), original.with_name("table.csv")
    before = original.read_bytes()
    run("cluster", original, "-o", copy)
    run("cluster", original, "-o", table)
    assert original.read_bytes() == before
    old, new = contents(original), contents(copy)
    assert new["obs"][0].pop("column-order")[:2] == old["obs"][0].pop("column-order")
    assert {name: new[name] for name in old} == old

    obs: Any = anndata.read_h5ad(copy).obs
    expected = pd.read_csv(table, index_col="node", float_precision="round_trip")
    assert list(obs["cluster"].cat.categories) == ["0", "1", "2"]
    assert obs.iloc[EMPTY_CELL][["cluster", "silhouette"]].isna().all()
    ours = obs.drop(columns=["type", "strength"]).rename(columns={"strength_2": "strength"})
    assert ours.columns[1] == "silhouette"
    np.testing.assert_array_equal(ours.astype(float), expected[ours.columns].replace(-1, np.nan))
    assert len(obs.groupby(["type", "cluster"], observed=True)) == 3


def test_the_copy_serves_as_labels_and_as_input(original: Path) -> None:
    copy, again = original.with_name("copy.h5ad"), original.with_name("again.h5ad")
    run("cluster", original, "-o", copy)
    assert run("score", original, copy).count("\n") == 151
    run("score", copy, original, "--column", "type", "-o", again)
    obs = pd.DataFrame(anndata.read_h5ad(again).obs).dropna()
    assert len(obs) == 149
    assert list(obs["given"]) == list(obs["type"])
    assert len(obs.groupby(["cluster", "cluster_2"], observed=True)) == 3


@pytest.mark.filterwarnings("ignore")
def test_an_older_file_takes_columns(tmp_path: Path) -> None:
    run("cluster", DATA / "version_0_7.h5ad.gz", "-o", tmp_path / "copy.h5ad")
    obs = anndata.read_h5ad(tmp_path / "copy.h5ad").obs
    assert list(obs["type"].cat.codes) == [1, -1, 1, 0, 0]
    assert list(obs["cluster"].isna()) == [False, True, False, False, False]


def test_what_cannot_be_copied_is_refused_before_the_run(original: Path) -> None:
    copy = original.with_name("copy.h5ad")
    for arguments in (
        ("cluster", original, "-o", original),
        ("cluster", DATA / "version_0_6.h5ad.gz", "-o", copy),
        ("cluster", DATA / "cell_ranger_3.h5.gz", "-o", copy),
        ("cluster", "--example", "karate", "-o", copy),
        ("cluster", original, original, "-o", copy),
        ("describe", original, "-o", copy),
    ):
        assert "read as" not in run(*arguments, fails=True)
    assert list(original.parent.iterdir()) == [original]
