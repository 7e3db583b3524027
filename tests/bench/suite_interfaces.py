"""Each feature through the command, Python and the screen, on three sizes of three kinds of input.

Python gets its arrays in memory. The screen has the input open and clustered, and the command and
Python have the labels.
"""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import modscope
import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import sparse

from harness import Bench, print_table, timed
from suite_screen import Screen


@dataclass(frozen=True)
class Input:
    data: Any
    path: Path
    options: dict[str, Any] = field(default_factory=dict)


def spirals(random: Generator, count: int, folder: Path) -> Input:
    """Nine kinds of cell, each along a curve in 30 dimensions, from four donors."""
    kinds = random.choice(9, count, p=random.dirichlet(np.full(9, 3)))
    phases, centres = random.uniform(0, 6, (9, 30)), random.normal(0, 1.5, (9, 30))
    points = centres[kinds] + np.sin(random.uniform(0, 2, (count, 1)) + phases[kinds])
    points += random.standard_t(6, points.shape) / 2
    np.save(folder / "cells.npy", points)
    pd.DataFrame(
        {"kind": [f"kind {k}" for k in kinds], "donor": random.choice(list("ABCD"), count)}
    ).to_csv(folder / "cells.csv", index=False)
    return Input(points, folder / "cells.npy", {"annotations": folder / "cells.csv"})


def hubs(random: Generator, count: int, folder: Path) -> Input:
    """Six edges for each node, of which two go to hubs and four stay within a group of 150."""
    tails = np.repeat(np.arange(count), 6)
    near = (tails // 150 * 150 + random.integers(150, size=len(tails))) % count
    far = (count * random.random(len(tails)) ** 3).astype(int)
    heads = np.where(np.arange(len(tails)) % 3 == 0, far, near)
    graph = sparse.coo_array((np.ones(len(tails)), (tails, heads)), (count, count)).tocsr()
    sparse.save_npz(folder / "network.npz", graph := graph + graph.T)
    return Input(graph, folder / "network.npz")


def cohort(random: Generator, count: int, folder: Path) -> Input:
    """The correlations of 100 regions in 7 networks, for so many subjects."""
    series = random.normal(size=(count, 7, 150))[:, random.integers(7, size=100)]
    series += 1.5 * random.normal(size=series.shape)
    np.save(folder / "cohort.npy", stack := np.array([np.corrcoef(each) for each in series]))
    return Input(stack, folder / "cohort.npy", {"layers": "unordered"})


@dataclass(frozen=True)
class Feature:
    name: str
    command: str
    keys: str
    shown: str
    """A pattern on the screen once it is done."""
    takes_labels: bool = False
    options: dict[str, str] = field(default_factory=dict)


CLUSTER = Feature("load and cluster", "cluster", "\r", r" done (?!.*stale)")
FIGURE = Feature("figure", "score", ":figure {}/s.png\r", "Wrote", True, {"figure": "{}/f.png"})
MAP = Feature("map", "score", "y", "map from", True, {"figure": "{}/m.png", "view": "map"})
DESCRIBE = Feature("describe", "describe", "d", r"stability +\d", True)
STUDIES = [
    Feature("significance", "significance", "S", "significance ─+ complete", True),
    Feature("consensus", "consensus", "C", "consensus ─+ complete"),
    Feature("sweep", "sweep", "W", "sweep ─+ complete"),
]
KINDS: list[tuple[Callable[[Generator, int, Path], Input], list[int], list[Feature]]] = [
    (spirals, [500, 5000, 50_000], [CLUSTER, FIGURE, MAP, DESCRIBE, *STUDIES]),
    (hubs, [300, 3000, 30_000], [CLUSTER, FIGURE, MAP, DESCRIBE, *STUDIES]),
    (cohort, [3, 20, 200], [CLUSTER, FIGURE, MAP]),
]


def flags(options: dict[str, Any]) -> list[str]:
    return [f"--{name}={value}" for name, value in options.items()]


def in_batch(bench: Bench, given: Input, feature: Feature) -> tuple[float, float]:
    """Seconds of the command, and of Python."""
    labels = bench.scratch / "labels.csv"
    options = given.options | {k: v.format(bench.scratch) for k, v in feature.options.items()}
    operands = [labels] if feature.takes_labels else []
    output = labels if feature is CLUSTER else bench.scratch / "output.csv"
    summary = bench.modscope(feature.command, given.path, *operands, *flags(options), "-o", output)
    call = partial(getattr(modscope, feature.command), given.data, *operands, **options)
    return summary["wall"], timed(call)[0]


def on_screen(bench: Bench, given: Input, features: list[Feature]) -> Iterator[float]:
    (bench.scratch / "s.png").unlink(missing_ok=True)
    with Screen(bench, given.path, *flags(given.options)) as screen:
        for feature in features:
            if feature is not CLUSTER:
                screen.press("\x1b", "")  # the last panel must not pass for this one
                screen.idle(0.4)
            start = screen.started if feature is CLUSTER else time.perf_counter()
            screen.press("", "paused" if feature is CLUSTER else "")
            screen.press(feature.keys.format(bench.scratch), "")
            while not re.search(feature.shown, screen.text, re.DOTALL):
                if not screen.read(20):
                    raise TimeoutError(f"no {feature.shown!r} on this screen:\n{screen.text}")
            yield time.perf_counter() - start


def rows(bench: Bench) -> Iterator[list[str]]:
    for draw, sizes, features in KINDS:
        seconds = []
        for size in sizes:
            given = draw(np.random.default_rng(size), size, bench.scratch)
            batch = [in_batch(bench, given, feature) for feature in features]
            seconds.append(np.column_stack([batch, list(on_screen(bench, given, features))]))
        for feature, each in zip(features, np.transpose(seconds, (1, 2, 0)), strict=True):
            cells = (", ".join(f"{value:.2g}" for value in by_size) for by_size in each)
            yield [f"{draw.__name__}, {sizes}", feature.name, *cells]


def run(bench: Bench) -> None:
    print_table(
        "Seconds on all cores, for each size",
        ["input", "feature", "command", "Python", "screen"],
        rows(bench),
    )
