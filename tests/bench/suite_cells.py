"""From the counts of single cells to clusters with markers, beside scanpy."""

import os
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import anndata
import numpy as np
import pandas as pd
import scanpy as sc
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from harness import Bench, print_table, timed

GENES = 20_000
LINEAGES = 4
TYPES_PER_LINEAGE = 3
PROGRAMS = 8


def vary(profile: Any, share: float, random: np.random.Generator) -> Any:
    """Changes a share of the genes, by a fold of about 3 either way."""
    changed = random.random(len(profile)) < share
    return profile * np.exp(changed * random.normal(0, 1.2, len(profile)))


def generate(cells: int, seed: int) -> anndata.AnnData:
    """Negative binomial counts, of about 4,000 molecules and 1,900 genes a cell. Types are of
    unequal sizes, and resemble the others of their lineage. Programs of genes, like the cell
    cycle or stress, vary smoothly across all types."""
    random = np.random.default_rng(seed)
    common = random.lognormal(0, 2, GENES)
    lineages = [vary(common, 0.1, random) for _ in range(LINEAGES)]
    profiles = np.array([vary(p, 0.01, random) for p in lineages for _ in range(TYPES_PER_LINEAGE)])
    programs = np.log([vary(np.ones(GENES), 0.02, random) for _ in range(PROGRAMS)])
    types = random.choice(len(profiles), cells, p=random.dirichlet(np.full(len(profiles), 2)))
    bands = []
    for band in np.array_split(types, cells // 500):
        means = profiles[band] * np.exp(random.normal(0, 0.3, (len(band), PROGRAMS)) @ programs)
        means *= (random.lognormal(np.log(4000), 0.5, len(band)) / means.sum(axis=1))[:, None]
        counts = random.poisson(means * random.gamma(2, 1 / 2, means.shape))
        bands.append(sparse.csr_matrix(counts.astype(np.float32)))
    obs = pd.DataFrame({"type": pd.Categorical(types)}, index=[f"cell{i}" for i in range(cells)])
    var = pd.DataFrame(index=[f"gene{j}" for j in range(GENES)])
    return anndata.AnnData(sparse.vstack(bands, format="csr"), obs, var)


def prepare(cells: anndata.AnnData) -> None:
    """Of sparse counts, ARPACK finds the components sooner than the covariance does."""
    sc.pp.normalize_total(cells)
    sc.pp.log1p(cells)
    sc.pp.highly_variable_genes(cells, n_top_genes=2000)
    sc.pp.pca(cells, 50, svd_solver="arpack")


def scanpy_clusters(path: Path) -> anndata.AnnData:
    """The steps of scanpy's tutorial, without a layout. At this size, scikit-learn's exact
    neighbours are quicker than the default approximate ones."""
    cells = sc.read_h5ad(path)
    if "X_pca" not in cells.obsm:
        prepare(cells)
    sc.pp.neighbors(cells, transformer="sklearn")
    sc.tl.leiden(cells, flavor="igraph", n_iterations=2)
    return cells


def agreements(bench: Bench, path: Path, cells: anndata.AnnData, classes: str) -> list[float]:
    """Our ARI, and that of scanpy's clusters."""
    ours = bench.modscope("cluster", path, "--reference", classes)["reference"]["ari"]
    return [ours, adjusted_rand_score(cells.obs[classes], cells.obs["leiden"])]


def race(bench: Bench, path: Path) -> list[float]:
    """The better of two runs, so that numba has compiled its code. Imports are not timed."""
    clustering, cells = timed(partial(scanpy_clusters, path), repeats=2)
    theirs = [
        clustering
        + timed(partial(sc.tl.rank_genes_groups, cells, "leiden", method=method), repeats=2)[0]
        for method in ("wilcoxon", "t-test")
    ]
    options = (path, "--markers", bench.scratch / "markers.csv", "-o", bench.scratch / "table.csv")
    ours = [
        timed(partial(bench.modscope, command, *options), repeats=2)[0]
        for command in ("cluster", "describe")
    ]
    ratios = [seconds / ours[0] for seconds in theirs]
    return [*ours, *theirs, *ratios, *agreements(bench, path, cells, "type")]


def races(bench: Bench) -> Iterator[list[object]]:
    path = bench.scratch / "cells.h5ad"
    cells = generate(20_000, seed=1)
    for compression in (None, "gzip"):
        cells.write_h5ad(path, compression=compression)
        yield [compression or "none", *race(bench, path)]


def public_sets(bench: Bench, folder: Path) -> Iterator[list[object]]:
    counts = pd.read_csv(folder / "sc_dropseq.count.csv.gz", index_col=0).T
    known = pd.read_csv(folder / "sc_dropseq.metadata.csv.gz", index_col=0)
    dropseq = bench.scratch / "sc_dropseq.h5ad"
    anndata.AnnData(counts.astype(np.float32), known.loc[counts.index]).write_h5ad(dropseq)
    for path, classes in (
        (folder / "worm_neuron_cell.h5ad", "type"),
        (dropseq, "cell_line_demuxlet"),
        (folder / "pbmc68k_reduced.h5ad", "bulk_labels"),
    ):
        cells = scanpy_clusters(path)
        yield [path.stem, cells.n_obs, *agreements(bench, path, cells, classes)]


def run(bench: Bench) -> None:
    warnings.simplefilter("ignore")
    sc.settings.n_jobs = os.cpu_count() or 1
    anndata.settings.allow_write_nullable_strings = True
    scores = ["ARI", "scanpy ARI"]
    if bench.cells:
        print_table("Known types", ["set", "cells", *scores], public_sets(bench, bench.cells))
    header = ["compression", "cluster s", "describe s", "scanpy s, Wilcoxon", "scanpy s, t-test"]
    header += ["× Wilcoxon", "× t-test"]
    print_table("20,000 cells, from counts to markers", [*header, *scores], races(bench))
