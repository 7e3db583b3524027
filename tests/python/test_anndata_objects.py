"""An AnnData object stands for its file."""

from collections.abc import Callable
from typing import Any

import anndata
import modscope
import numpy as np
import pandas as pd
import pytest
from scipy import sparse


@pytest.fixture
def cells() -> anndata.AnnData:
    random = np.random.default_rng(0)
    types = np.arange(120) % 3
    counts = random.poisson(random.lognormal(-1, 1, (3, 300))[types])
    obs = pd.DataFrame({"type": np.array(["T", "B", "NK"])[types]}, [f"c{i}" for i in range(120)])
    return anndata.AnnData(sparse.csr_matrix(counts), obs)


def test_it_is_read_as_its_file(cells: anndata.AnnData, command: Callable[..., Any]) -> None:
    before = cells.obs.copy()
    result = modscope.cluster(cells, reference="type", output="copy.h5ad")
    pd.testing.assert_frame_equal(cells.obs, before)
    assert result.summary["reference"]["ari"] == 1
    assert list(anndata.read_h5ad("copy.h5ad").obs["cluster"].cat.codes) == list(result.labels)
    cells.write_h5ad("cells.h5ad")
    assert command("cluster", "cells.h5ad")["modularity"] == result.summary["modularity"]


def test_its_counts_are_those_of_a_sparse_matrix(cells: anndata.AnnData) -> None:
    view = cells[:90]
    silhouettes = modscope.cluster(view).table["silhouette"]
    assert list(modscope.cluster(view.X, counts=True).table["silhouette"]) == list(silhouettes)
    assert list(modscope.cluster(view, no_counts=True).table["silhouette"]) != list(silhouettes)
