"""How the screen fills in while a large table opens and runs, and how soon it answers keys."""

import re
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harness import Bench, print_table
from suite_screen import Screen

Timings = tuple[dict[str, float], list[float]]

PATIENCE = 600


def table_of_points(path: Path, rows: int) -> Path:
    """40 clouds in 50 dimensions."""
    random = np.random.default_rng(0)
    centres = 2 * random.standard_normal((40, 50), dtype=np.float32)
    noise = random.standard_normal((rows, 50), dtype=np.float32)
    np.save(path, centres[random.integers(40, size=rows)] + noise)
    return path


def keys_until(screen: Screen, keys: list[tuple[str, str]], milestones: dict[str, str]) -> Timings:
    """Presses the keys in turn, ten a second, until the text of the last milestone has shown."""
    start, reached, times = time.perf_counter(), dict[str, float](), []
    while list(milestones)[-1] not in reached:
        if time.perf_counter() > start + PATIENCE:
            raise TimeoutError(f"only {list(reached)} came to this screen:\n{screen.text}")
        for key, answer in keys:
            times.append(1000 * screen.press(key, answer))
            screen.idle(0.1)
            for name, text in milestones.items():
                if name not in reached and re.search(text, screen.text):
                    reached[name] = time.perf_counter() - start
    return reached, times


def fill_in(bench: Bench, path: Path) -> Iterator[list[object]]:
    def rows(phase: str, timings: Timings) -> Iterator[list[object]]:
        reached, times = timings
        yield from ([f"{phase}: {name}, s", seconds] for name, seconds in reached.items())
        yield [f"{phase}: median of {len(times)} keys, ms", statistics.median(times)]
        yield [f"{phase}: longest key, ms", max(times)]

    keys = [("?", "help: the keys"), ("\x1b", "   ; menu"), (";", "what do"), ("\x1b", "q quit")]
    with Screen(bench, path) as screen:
        screen.press("", "opening")
        yield ["first frame, ms", 1000 * (time.perf_counter() - screen.started)]
        screen.press("", "read as")
        yield ["its shape, ms", 1000 * (time.perf_counter() - screen.started)]
        opening = {"notes": "unscaled|standardized", "heatmap": r"all [\d,]+ nodes|adjacency in"}
        yield from rows("opening", keys_until(screen, keys, opening))
        screen.press("\r", "running")
        running = {
            "first clusters": "adjacency by cluster",
            "done": " done ",
            "silhouettes": r"(?s) done (?!.*(stale|Esc cancels)).*by cluster.*silhouette (\(\w+\) )?-?\d",
        }
        yield from rows("run", keys_until(screen, [*keys, ("s", "Colour scale")], running))


def run(bench: Bench) -> None:
    for count in 200_000, 1_000_000:
        points = table_of_points(bench.scratch / "points.npy", count)
        print_table(f"A table of {count:,} x 50", ["until", "time"], fill_in(bench, points))
