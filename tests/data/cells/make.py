"""Writes the files of this folder. Needs scanpy."""

import gzip
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
import scanpy as sc
from scipy import sparse

HERE = Path(__file__).parent
COUNTS = np.array([[4, 0, 1], [0, 0, 0], [6, 2, 2], [0, 7, 1], [1, 9, 10]], np.float32)
CELLS = ["a", "b", "c", "d", "e"]
GENES = ["CD3E", "TBCE", "TBCE"]
CODES = np.array([1, -1, 1, 0, 0], np.int8)
TYPES = ["T", "B"]
DEPTHS = COUNTS.sum(axis=1) + 0.5
LAYOUT = np.arange(10.0).reshape(5, 2)
TEXT = h5py.string_dtype()


def save(name: str, fill: Callable[[Any], None]) -> None:
    """Gzipped, as most of a small HDF5 file is empty."""
    image = io.BytesIO()
    with h5py.File(image, "w") as file:
        fill(file)
    (HERE / f"{name}.gz").write_bytes(gzip.compress(image.getvalue(), mtime=0))


def current(file: Any) -> None:
    obs = {
        "type": pd.Categorical.from_codes(CODES, pd.Index(TYPES)),
        "depth": DEPTHS,
        "age": pd.array([30, 40, None, 50, 60], "Int64"),
        "alive": pd.array([True, True, None, False, True], "boolean"),
        "donor": pd.array(["Zoë", "Al", None, "Al", "Al"], "string"),
    }
    cells = anndata.AnnData(
        sparse.csr_matrix(COUNTS), pd.DataFrame(obs, CELLS), pd.DataFrame(index=GENES)
    )
    cells.layers.update(dense=COUNTS.astype(np.uint16), csc=sparse.csc_matrix(COUNTS, dtype=float))
    cells.obsm["X_umap"] = LAYOUT
    ring = sparse.csr_matrix(np.roll(np.eye(5), 1, axis=1))
    cells.obsp.update(connectivities=(ring + ring.T) / 10, distances=ring)
    anndata.io.write_elem(file, "/", cells, dataset_kwargs={"compression": "gzip"})


def compress(group: Any, matrix: Any, **options: Any) -> None:
    for part in ("data", "indices", "indptr"):
        group.create_dataset(part, data=getattr(matrix, part).astype(np.int64), **options)


def version_0_7(file: Any) -> None:
    file["X"] = COUNTS
    file["obsm/X_umap"] = LAYOUT
    for name, index, columns in (("obs", CELLS, ["type", "depth"]), ("var", GENES, [])):
        frame = file.create_group(name)
        frame.attrs.update({"encoding-type": "dataframe", "encoding-version": "0.1.0"})
        frame.attrs.update({"_index": "_index", "column-order": columns})
        frame["_index"] = np.array(index, TEXT)
    file["obs"].update(type=CODES, depth=DEPTHS)
    file["obs/__categories/type"] = np.array(TYPES, TEXT)
    file["obs/type"].attrs["categories"] = file["obs/__categories/type"].ref


def version_0_6(file: Any) -> None:
    compress(file.create_group("X"), sparse.csr_matrix(COUNTS))
    file["X"].attrs.update(h5sparse_format="csr", h5sparse_shape=COUNTS.shape)
    file["obs"] = np.array(
        list(zip(CELLS, CODES, DEPTHS)), [("index", "S1"), ("type", "i1"), ("depth", "f4")]
    )
    file["var"] = np.array([(gene,) for gene in GENES], [("index", "S4")])
    file["obsm"] = np.array([(row,) for row in LAYOUT], [("X_umap", "f8", 2)])
    file["uns/type_categories"] = np.array(TYPES, "S")


def cell_ranger_3(file: Any) -> None:
    group = file.create_group("matrix")
    matrix = sparse.csr_matrix(np.insert(COUNTS, 1, 500, axis=1))
    compress(group, matrix, chunks=(4,), compression="gzip", shuffle=True)
    group["barcodes"] = np.array(CELLS, "S")
    group["features/name"] = np.array([GENES[0], "CD3", *GENES[1:]], "S")
    genes = ["Gene Expression"]
    group["features/feature_type"] = np.array([*genes, "Antibody Capture", *genes * 2], "S")


def cell_ranger_2(file: Any) -> None:
    for genome, counts in (("hg19", COUNTS), ("mm10", COUNTS[::-1])):
        group = file.create_group(genome)
        compress(group, sparse.csr_matrix(counts))
        group.update(barcodes=np.array(CELLS, "S"), gene_names=np.array(GENES, "S"))


def elsewhere(file: Any) -> None:
    version_0_7(file)
    file["layers/link"] = h5py.ExternalLink("other.h5", "/X")
    file["layers/soft"] = h5py.SoftLink("/layers/link")
    file.create_dataset("layers/external", (5, 3), "f4", external=[("other.bin", 0, 60)])
    layout = h5py.VirtualLayout((5, 3), "f4")
    layout[:] = h5py.VirtualSource("other.h5", "X", (5, 3))
    file.create_virtual_dataset("layers/virtual", layout)
    file.create_dataset("layers/lzf", data=COUNTS, compression="lzf")
    file.create_dataset("layers/vast", (10**6, 10**6), "f4", chunks=(10, 10))
    file["layers/short"] = COUNTS[:4]
    compress(file.create_group("layers/outside"), sparse.csr_matrix(np.hstack([COUNTS, COUNTS])))
    file["layers/outside"].attrs.update({"encoding-type": "csr_matrix", "shape": (5, 3)})


def by_scanpy(file: Any) -> None:
    """Counts, with the components that scanpy finds for them, and one gene's logs in obs."""
    random = np.random.default_rng(0)
    profiles = random.lognormal(0, 1, 2600) * random.lognormal(0, 0.8, (4, 2600))
    means = profiles[random.choice(4, 40, p=[0.4, 0.3, 0.2, 0.1])] * random.uniform(0.2, 1, (40, 1))
    cells = anndata.AnnData(random.poisson(means).astype(np.uint8))
    logs = anndata.AnnData(sparse.csr_matrix(cells.X, dtype=float))
    sc.pp.normalize_total(logs, target_sum=1e4)
    sc.pp.log1p(logs)
    cells.obs["logs_of_7"] = logs.to_df()["7"]
    sc.pp.filter_genes(logs, min_cells=3)
    sc.pp.highly_variable_genes(logs, n_top_genes=2000)
    sc.pp.pca(logs, 5)
    cells.obsm["X_pca"] = logs.obsm["X_pca"]
    anndata.io.write_elem(file, "/", cells)


if __name__ == "__main__":
    anndata.settings.allow_write_nullable_strings = True
    for writer in (current, version_0_7, version_0_6, elsewhere):
        save(f"{writer.__name__}.h5ad", writer)
    for writer in (cell_ranger_3, cell_ranger_2):
        save(f"{writer.__name__}.h5", writer)
    save("scanpy.h5ad", by_scanpy)
