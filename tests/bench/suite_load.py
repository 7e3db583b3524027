"""Loading each format and exporting assignments, on one thread, beside the fastest peer."""

import gzip
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import igraph
import networkit
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse

from harness import Bench, print_table, timed

PROGRAM = "tests/bench/load"
HEADER = ["file", "modscope (s)", "fastest peer", "peer (s)", "times faster", "peak / loaded"]
Peers = dict[str, Callable[[Path], object]]
Row = list[object]


def compare(
    bench: Bench, title: str, path: Path, peers: Peers, repeats: int = 3, threads: int = 1
) -> Row:
    # As the command arranges for itself: OpenBLAS's idle thread would spin on the second core.
    with patch.dict(os.environ, OPENBLAS_NUM_THREADS="1"):
        runs = [bench.program(PROGRAM, "read", path, threads) for _ in range(3)]
    ours = min(run["seconds"] for run in runs)
    theirs, peer = min((timed(partial(f, path), repeats)[0], name) for name, f in peers.items())
    return [title, ours, peer, theirs, theirs / ours, runs[0]["peak"] / runs[0]["loaded"]]


def write_rows(path: Path, pattern: str, *columns: np.ndarray, header: str = "") -> Path:
    with path.open("w") as file:
        file.write(header)
        for first in range(0, len(columns[0]), 1_000_000):
            parts = (column[first : first + 1_000_000].tolist() for column in columns)
            file.write("".join(map(pattern.format, *parts)))
    return path


def through_pandas(path: Path) -> igraph.Graph:
    return igraph.Graph(edges=pd.read_csv(path).to_numpy())


def through_pandas_by_name(path: Path) -> igraph.Graph:
    table = pd.read_csv(path)
    ends, names = pd.factorize(pd.concat([table.source, table.target]))
    return igraph.Graph(
        edges=ends.reshape(2, -1).T,
        vertex_attrs={"name": names},
        edge_attrs={"weight": table.weight},
    )


def matrices(bench: Bench, random: np.random.Generator) -> Iterator[Row]:
    matrix = np.corrcoef(random.normal(size=(2000, 50)))
    matrix = (matrix + matrix.T) / 2
    path, copy = bench.scratch / "matrix.csv", bench.scratch / "copy.npy"
    peers: Peers = {
        "numpy.loadtxt": partial(np.loadtxt, delimiter=","),
        "pandas.read_csv": partial(pd.read_csv, header=None),
    }
    for digits in (6, 17):
        np.savetxt(path, matrix, fmt=f"%.{digits}g", delimiter=",")
        bench.program(PROGRAM, "read", path, 1, copy)
        exact = np.loadtxt(path, delimiter=",")
        np.fill_diagonal(exact, 0)
        assert np.array_equal(np.load(copy), exact), "the values differ from strtod's"
        yield compare(bench, f"CSV, 2,000 x 2,000, {digits} digits", path, peers)
        yield compare(bench, "the same, on two threads", path, peers, threads=2)
    np.save(copy, matrix)
    yield compare(bench, ".npy, 2,000 x 2,000 (the peer checks nothing)", copy, {"numpy": np.load})


def edge_lists(bench: Bench, random: np.random.Generator) -> Iterator[Row]:
    path = bench.scratch / "edges.csv"
    ends = random.integers(0, 1_000_000, (2, 10_000_000))
    write_rows(path, "{},{}\n", *ends, header="source,target\n")
    yield compare(bench, "10M edges, shuffled ids", path, {"pandas + igraph": through_pandas}, 1)
    ends = random.integers(0, 200_000, (2, 2_000_000))
    weights = random.random((len(ends[0]),))
    write_rows(path, "gene{},gene{},{:.4f}\n", *ends, weights, header="source,target,weight\n")
    peers: Peers = {"pandas + igraph": through_pandas_by_name}
    yield compare(bench, "2M edges, names and weights", path, peers, 1)
    write_rows(path, "{},{}\n", ends[0] * 0, np.arange(1, ends.shape[1] + 1), header="from,to\n")
    yield compare(bench, "2M edges, a star", path, {"pandas + igraph": through_pandas}, 1)
    write_rows(path, "{},{}\n", *ends, header="source,target\n")
    packed = path.with_suffix(".csv.gz")
    packed.write_bytes(gzip.compress(path.read_bytes(), 1))
    yield compare(bench, "2M edges, gzip", packed, {"pandas + igraph": through_pandas}, 1)


def graph_formats(bench: Bench, random: np.random.Generator) -> Iterator[Row]:
    graph = igraph.Graph(edges=random.integers(0, 50_000, (500_000, 2))).simplify()
    graph.es["weight"] = random.integers(1, 100, graph.ecount()).tolist()
    for name, suffix in (("GraphML", "graphml"), ("GML", "gml"), ("Pajek", "net")):
        path = bench.scratch / f"graph.{suffix}"
        graph.write(str(path))
        peers: Peers = {"igraph": lambda file: igraph.Graph.Read(str(file))}
        yield compare(bench, f"{name}, 500k edges", path, peers, 1)
    sparse = graph.get_adjacency_sparse("weight")
    path = bench.scratch / "graph.mtx"
    scipy.io.mmwrite(path, sparse)
    peers = {"SciPy": lambda file: scipy.io.mmread(file).tocsr()}
    yield compare(bench, "Matrix Market, 500k edges", path, peers)
    path = bench.scratch / "graph.npz"
    scipy.sparse.save_npz(path, sparse)
    yield compare(bench, "sparse .npz, 500k edges", path, {"SciPy": scipy.sparse.load_npz})
    path = bench.scratch / "graph.graph"
    metis = networkit.Format.METIS
    upper = scipy.sparse.triu(sparse)
    networkit.writeGraph(networkit.GraphFromCoo(upper, n=graph.vcount()), str(path), metis)
    peers = {"NetworKit": lambda file: networkit.readGraph(str(file), metis)}
    yield compare(bench, "METIS, 500k edges", path, peers)


def exports(bench: Bench) -> Iterator[Row]:
    path = bench.scratch / "assignments.csv"
    ours = min(bench.program(PROGRAM, "write", path)["seconds"] for _ in range(3))
    table = pd.read_csv(path, float_precision="round_trip")
    theirs = timed(lambda: table.to_csv(path, index=False))[0]
    yield ["writing 1M assignments, CSV", ours, "pandas", theirs, theirs / ours, ""]


def run(bench: Bench) -> None:
    networkit.setNumberOfThreads(1)
    random = np.random.default_rng(0)
    parts = matrices(bench, random), edge_lists(bench, random), graph_formats(bench, random)
    rows = (row for part in (*parts, exports(bench)) for row in part)
    print_table("Reading and writing, one thread", HEADER, rows)
