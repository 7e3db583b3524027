"""Agreement with known classes, on one thread, beside peers. Times are of the processor."""

import importlib
import random
import resource
import time
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import igraph
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import planted
import point_peers
from harness import Bench, print_table

Input = TypeVar("Input")
Measure = Callable[[np.ndarray, np.ndarray], float]
# A method's score, and its seconds.
Outcome = tuple[float, float]
Row = tuple[str, dict[str, Outcome]]

# graph-tool takes many minutes above this.
MOST_NODES_FOR_GRAPH_TOOL = 10_000
UNPREPARED = ["--resolution", "1", "--scale", "none"]


def agreement(measure: Measure, classes: Sequence[np.ndarray], labels: np.ndarray) -> float:
    """With the best of several sets of classes. Class -1 is noise, and is left out."""
    return max(measure(known[known >= 0], labels[known >= 0]) for known in classes)


def cluster(bench: Bench, *arguments: object) -> tuple[pd.Series, float]:
    """The whole command's clusters, by node, and its time."""
    output = bench.scratch / "clusters.csv"
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    bench.modscope("cluster", *arguments, "--threads", 1, "-o", output)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return pd.read_csv(output, index_col="node")["cluster"], seconds


def timed_peer(peer: Callable[[Input], np.ndarray], data: Input) -> tuple[np.ndarray, float]:
    start = time.process_time()
    return peer(data), time.process_time() - start


def infomap(edges: np.ndarray) -> np.ndarray:
    random.seed(0)
    return np.array(igraph.Graph(edges.tolist()).community_infomap(trials=5).membership)


def graph_tool(edges: np.ndarray) -> np.ndarray:
    tool = importlib.import_module("graph_tool.all")
    tool.openmp_set_num_threads(1)
    tool.seed_rng(1)
    graph = tool.Graph(edges, directed=False)
    return np.array(tool.minimize_blockmodel_dl(graph, state=tool.PPBlockState).get_blocks().a)


def score_graph(bench: Bench, stem: Path) -> dict[str, Outcome]:
    known = pd.read_csv(f"{stem}.classes.csv.gz", index_col="node")
    found = {}
    for name, options in (("resolution 1", []), ("auto", ["--resolution", "auto"])):
        labels, seconds = cluster(bench, f"{stem}.csv.gz", *options)
        found[name] = labels[known.index].to_numpy(), seconds
    edges = known.index.get_indexer(pd.read_csv(f"{stem}.csv.gz").to_numpy().ravel()).reshape(-1, 2)
    found["Infomap"] = timed_peer(infomap, edges)
    if find_spec("graph_tool") and len(known) <= MOST_NODES_FOR_GRAPH_TOOL:
        importlib.import_module("graph_tool.all")
        found["graph-tool"] = timed_peer(graph_tool, edges)
    classes = [pd.factorize(known[title])[0] for title in known]
    return {
        name: (agreement(adjusted_mutual_info_score, classes, labels), seconds)
        for name, (labels, seconds) in found.items()
    }


def score_table(bench: Bench, stem: Path) -> dict[str, Outcome]:
    found = {}
    for name, options in (("resolution 1", UNPREPARED), ("default", [])):
        labels, seconds = cluster(bench, f"{stem}.csv.gz", "--as", "features", *options)
        found[name] = labels.to_numpy(), seconds
    points = pd.read_csv(f"{stem}.csv.gz").to_numpy(float)
    for name, peer in point_peers.PEERS.items():
        found[name] = timed_peer(peer, points)
    classes = list(pd.read_csv(f"{stem}.classes.csv.gz").to_numpy().T)
    return {
        name: (agreement(adjusted_rand_score, classes, labels), seconds)
        for name, (labels, seconds) in found.items()
    }


def score_planted(bench: Bench, case: planted.Case) -> dict[str, Outcome]:
    if sparse.issparse(case.weights):
        sparse.save_npz(path := bench.scratch / "planted.npz", case.weights)
    else:
        np.save(path := bench.scratch / "planted.npy", case.weights)
    outcomes = {}
    for name, options in (("resolution 1", []), ("auto", ["--resolution", "auto"])):
        labels, seconds = cluster(bench, path, *case.options, *options)
        connected = labels.to_numpy() >= 0
        classes = [np.where(connected, known, -1) for known in case.classes]
        outcomes[name] = agreement(adjusted_mutual_info_score, classes, labels.to_numpy()), seconds
    return outcomes


def report(title: str, rows: Sequence[Row], groups: dict[str, Sequence[Row]]) -> None:
    """Each case, and then each group's mean, over the cases that a method ran."""
    methods = list(dict.fromkeys(method for _, outcomes in rows for method in outcomes))

    def cells(group: Sequence[Row]) -> Iterator[str]:
        for method in methods:
            ran = [outcomes[method] for _, outcomes in group if method in outcomes]
            yield "{:.3f} in {:.2f} s".format(*np.mean(ran, axis=0)) if ran else "-"

    lines = [[row[0], *cells([row])] for row in rows]
    lines += [[f"**{name}**", *cells(group)] for name, group in groups.items()]
    print_table(title, ["case", *methods], lines)


def report_halves(title: str, rows: Sequence[Row]) -> None:
    report(title, rows, {"odd rows": rows[::2], "even rows": rows[1::2], "all": rows})


def run(bench: Bench) -> None:
    cases = list(planted.cases(seed=1))
    rows = [(f"{case.kind}: {case.name}", score_planted(bench, case)) for case in cases]
    kinds: dict[str, Sequence[Row]] = {
        case.kind: [row for row in rows if row[0].startswith(f"{case.kind}:")] for case in cases
    }
    report("planted clusters: AMI", rows, kinds)
    if not (folder := bench.truth):
        return
    graphs = pd.read_csv(folder / "graphs.tsv", sep="\t")["graph"]
    report_halves(
        "graphs: AMI", [(name, score_graph(bench, folder / "graphs" / name)) for name in graphs]
    )
    for suite, tables in pd.read_csv(folder / "points.tsv", sep="\t").groupby("suite")["table"]:
        report_halves(
            f"{suite}: ARI", [(name, score_table(bench, folder / suite / name)) for name in tables]
        )
