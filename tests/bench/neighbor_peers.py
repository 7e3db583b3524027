"""Approximate neighbours by other libraries, on one thread. Each tries its settings from the
cheapest up, and is charged only for the quickest that reaches the recall."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

import faiss
import hnswlib
import numpy as np
from numpy.typing import NDArray
from pynndescent import NNDescent

Rows = NDArray[np.float32]
Lists = NDArray[np.int64]
# Processor seconds, and the recall that they bought.
Attempt = tuple[float, float]

NEIGHBOURS = 15
RECALL = 0.98
# An index is timed on this share of the points, which it answers one by one.
TIMED_SHARE = 0.05


@dataclass(frozen=True)
class Task:
    points: Rows
    metric: str
    sample: NDArray[np.int64]
    recall: Callable[[Lists], float]  # of the sample's lists, each with the point itself


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def by_descent(task: Task) -> Iterator[Attempt]:
    NNDescent(task.points[:2000], task.metric, n_jobs=1)  # compiles it
    for kept in (16, 19, 23, 28, 35, 45, 60, 80, 110):
        start = time.process_time()
        index = NNDescent(task.points, task.metric, n_neighbors=kept, random_state=0, n_jobs=1)
        lists = index.neighbor_graph[0][task.sample, : NEIGHBOURS + 1]
        yield time.process_time() - start, task.recall(lists)


def as_euclidean(task: Task) -> Rows:
    if task.metric != "cosine":
        return task.points
    return np.asarray(task.points / np.linalg.norm(task.points, axis=1, keepdims=True))


def tune(task: Task, rows: Rows, search: Callable[[Rows, int], Lists], least: int) -> Attempt:
    """Raises an index's effort by a fifth at a time."""
    efforts = (round(least * 1.2**step) for step in count())
    effort = next(
        e for e in efforts if task.recall(search(rows[task.sample], e)) >= RECALL or e > 2000
    )
    seconds = seconds_of(search, rows[: int(TIMED_SHARE * len(rows))], effort) / TIMED_SHARE
    return seconds, task.recall(search(rows[task.sample], effort))


def by_lists(task: Task, cells: int) -> Attempt:
    rows = as_euclidean(task)
    index = faiss.IndexIVFFlat(faiss.IndexFlatL2(rows.shape[1]), rows.shape[1], cells)
    index.cp.max_points_per_centroid = 64
    built = seconds_of(index.train, rows) + seconds_of(index.add, rows)

    def search(queries: Rows, probes: int) -> Lists:
        index.nprobe = probes
        return np.asarray(index.search(queries, NEIGHBOURS + 1)[1])

    seconds, recall = tune(task, rows, search, 1)
    return built + seconds, recall


def by_faiss(task: Task) -> Iterator[Attempt]:
    """Brute force, and inverted lists of three sizes."""
    faiss.omp_set_num_threads(1)
    rows = as_euclidean(task)
    metric = faiss.METRIC_L1 if task.metric == "manhattan" else faiss.METRIC_L2
    some = 1000
    yield seconds_of(faiss.knn, rows[:some], rows, NEIGHBOURS + 1, metric) * len(rows) / some, 1
    for factor in (0.5, 1, 3) if metric == faiss.METRIC_L2 else ():
        yield by_lists(task, int(factor * len(rows) ** 0.5))


def by_graph(task: Task, links: int, breadth: int) -> Attempt:
    rows = as_euclidean(task)
    index = hnswlib.Index("l2", rows.shape[1])
    index.init_index(len(rows), M=links, ef_construction=breadth)
    index.set_num_threads(1)
    built = seconds_of(index.add_items, rows)

    def search(queries: Rows, effort: int) -> Lists:
        index.set_ef(effort)
        return np.asarray(index.knn_query(queries, NEIGHBOURS + 1)[0], np.int64)

    seconds, recall = tune(task, rows, search, NEIGHBOURS + 1)
    return built + seconds, recall


def by_hnswlib(task: Task) -> Iterator[Attempt]:
    """It has no Manhattan distance."""
    for links, breadth in ((12, 30), (16, 60)) if task.metric != "manhattan" else ():
        yield by_graph(task, links, breadth)


def quickest(attempts: Iterator[Attempt]) -> float:
    return min((seconds for seconds, recall in attempts if recall >= RECALL), default=np.inf)


def race(task: Task) -> tuple[dict[str, str], float]:
    """Each peer's time, in words, and the least. pynndescent stops once it is behind."""
    times = {"faiss": quickest(by_faiss(task)), "hnswlib": quickest(by_hnswlib(task))}
    best = min(times.values())
    words = {name: f"{seconds:.3g}" if seconds < np.inf else "-" for name, seconds in times.items()}
    for seconds, recall in by_descent(task):
        words["pynndescent"] = f"{seconds:.3g}" + ("" if recall >= RECALL else f" for {recall:.2f}")
        if recall >= RECALL or seconds > best:
            return words, min(best, seconds)
    return words, best
