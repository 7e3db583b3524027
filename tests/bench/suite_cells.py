"""From the counts of single cells to clusters with markers, beside scanpy."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import anndata
import numpy as np
import pandas as pd
import scanpy as sc
from harness import Bench, print_table, timed
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

GENES = 20_000
LINEAGES = 4
TYPES_PER_LINEAGE = 3


def vary(profile: Any, share: float, random: np.random.Generator) -> Any:
    """Changes a share of the genes, by a fold of about 3 either way."""
    changed = random.random(len(profile)) < share
    return profile * np.exp(changed * random.normal(0, 1.2, len(profile)))


def generate(cells: int, seed: int) -> anndata.AnnData:
    """Negative binomial counts, of about 4,000 molecules and 1,700 genes a cell. Types are of
    unequal sizes, and resemble the others of their lineage."""
    random = np.random.default_rng(seed)
    common = random.lognormal(0, 2, GENES)
    lineages = [vary(common, 0.1, random) for _ in range(LINEAGES)]
    profiles = np.array([vary(p, 0.03, random) for p in lineages for _ in range(TYPES_PER_LINEAGE)])
    profiles /= profiles.sum(axis=1, keepdims=True)
    types = random.choice(len(profiles), cells, p=random.dirichlet(np.full(len(profiles), 2)))
    bands = []
    for band in np.array_split(types, cells // 500):
        means = profiles[band] * random.lognormal(np.log(4000), 0.5, (len(band), 1))
        counts = random.poisson(means * random.gamma(2, 1 / 2, means.shape))
        bands.append(sparse.csr_matrix(counts.astype(np.float32)))
    obs = pd.DataFrame({"type": pd.Categorical(types)}, index=[f"cell{i}" for i in range(cells)])
    var = pd.DataFrame(index=[f"gene{j}" for j in range(GENES)])
    return anndata.AnnData(sparse.vstack(bands, format="csr"), obs, var)


def scanpy_clusters(path: Path) -> anndata.AnnData:
    """The steps of scanpy's tutorial, each by its fastest solver, and without a layout."""
    cells = sc.read_h5ad(path)
    sc.pp.normalize_total(cells)
    sc.pp.log1p(cells)
    sc.pp.highly_variable_genes(cells, n_top_genes=2000)
    sc.pp.pca(cells, 50, svd_solver="arpack")
    sc.pp.neighbors(cells, transformer="sklearn")
    sc.tl.leiden(cells, flavor="igraph", n_iterations=2)
    return cells


def compare(bench: Bench, path: Path, label: str) -> list[object]:
    """The better of two runs, so that numba has compiled its code."""
    clustering, cells = timed(partial(scanpy_clusters, path), repeats=2)
    seconds = {
        method: clustering
        + timed(partial(sc.tl.rank_genes_groups, cells, "leiden", method=method), repeats=2)[0]
        for method in ("wilcoxon", "t-test")
    }
    labels, markers = bench.scratch / "labels.csv", bench.scratch / "markers.csv"

    def ours() -> None:
        bench.modscope("describe", path, "--markers", markers)

    wall, _ = timed(ours, repeats=2)
    bench.modscope("cluster", path, "-o", labels)
    known = cells.obs["type"]
    return [
        label,
        wall,
        *seconds.values(),
        *(each / wall for each in seconds.values()),
        adjusted_rand_score(known, pd.read_csv(labels)["cluster"]),
        adjusted_rand_score(known, cells.obs["leiden"]),
    ]


def rows(bench: Bench) -> Iterator[list[object]]:
    path = bench.scratch / "cells.h5ad"
    cells = generate(20_000, seed=1)
    for compression in (None, "gzip"):
        cells.write_h5ad(path, compression=compression)
        yield compare(bench, path, f"20,000 generated cells, {compression or 'plain'}")


def run(bench: Bench) -> None:
    warnings.simplefilter("ignore")
    sc.settings.n_jobs = -1
    header = ["counts", "s", "scanpy, Wilcoxon", "t-test", "× Wilcoxon", "× t-test"]
    print_table("From counts to markers", [*header, "ARI", "scanpy ARI"], rows(bench))
