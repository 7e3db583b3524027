"""compare on many partitions: its speed beside igraph and scikit-learn, and the false alarms and
power of its test between groups."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import igraph
import numpy as np
from numpy.typing import NDArray
from sklearn import metrics

from harness import Bench, print_table, timed

Labels = NDArray[np.int64]

NODES, MODULES, TRIALS, SHUFFLES, TIMED_PAIRS = 120, 6, 200, 199, 300
PLAIN = np.arange(NODES) * MODULES // NODES


def noisy(random: np.random.Generator, labels: Labels, noise: object) -> Labels:
    moved = random.random(labels.shape) < np.reshape(np.asarray(noise), (-1, 1))
    return np.where(moved, random.integers(MODULES, size=labels.shape), labels)


def shifted(random: np.random.Generator, groups: Labels, planted: bool) -> Labels:
    """In group 1, a tenth of the nodes are in the next module."""
    moves = planted * (groups[:, None] == 1) * (np.arange(NODES) % 10 == 0)
    return noisy(random, (PLAIN + moves) % MODULES, 0.3)


def uneven(random: np.random.Generator, groups: Labels, planted: bool) -> Labels:
    """Each subject has a noise of its own, and some lack nodes."""
    labels = noisy(random, shifted(random, groups, planted), random.beta(1, 6, len(groups)))
    return np.where(random.random(labels.shape) < random.random((len(groups), 1)) / 5, -1, labels)


def subtypes(random: np.random.Generator, groups: Labels, planted: bool) -> Labels:
    """Some subjects have their first module split: of group 1 nearly all, and else a third."""
    has = random.random(len(groups)) < np.where(planted & (groups == 1), 0.95, 0.3)
    return noisy(random, np.where(has[:, None] & (np.arange(NODES) < 10), MODULES, PLAIN), 0.1)


def ties(random: np.random.Generator, groups: Labels, planted: bool) -> Labels:
    """Every subject has one of two partitions."""
    has = random.random(len(groups)) < np.where(planted & (groups == 1), 0.9, 0.2)
    return np.where(has[:, None], PLAIN // 2, PLAIN)


def noisier(random: np.random.Generator, groups: Labels, planted: bool) -> Labels:
    """Group 1 has the same modules, with more noise."""
    return noisy(random, np.tile(PLAIN, (len(groups), 1)), 0.2 + 0.1 * planted * (groups == 1))


def granular(random: np.random.Generator, groups: Labels, planted: bool) -> Labels:
    """Each subject has a resolution of its own. In group 1 the borders are three nodes along."""
    places = (np.arange(NODES) + 3 * planted * (groups[:, None] == 1)) % NODES
    return noisy(random, places * random.choice([3, 6, 12], (len(groups), 1)) // NODES, 0.1)


def graded(random: np.random.Generator, groups: Labels, planted: bool) -> Labels:
    """Every border is displaced at random, and in group 1 one of them further."""
    borders = np.arange(1, MODULES) * NODES / MODULES + random.normal(0, 4, (len(groups), 5))
    borders[:, 0] += 7 * planted * (groups == 1)
    return np.array([np.searchsorted(np.sort(row), np.arange(NODES)) for row in borders])


def rates(
    bench: Bench, draw: Callable[..., Labels], sizes: Sequence[int], planted: bool
) -> list[int]:
    """The trials with p <= 0.05: overall, for group 1, and adjusted for any group."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    paths = bench.scratch / "labels.npy", bench.scratch / "groups.npy"
    np.save(paths[1], groups)
    found = []
    for trial in range(TRIALS):
        random = np.random.default_rng([trial, *sizes, *draw.__name__.encode()])
        np.save(paths[0], draw(random, groups, planted))
        options = "--groups", paths[1], "--shuffles", SHUFFLES, "--seed", trial, "--threads", 1
        test = bench.modscope("compare", paths[0], *options)
        each = test["groups"]
        found.append([test["p_value"], each[1]["p_value"], min(g["p_adjusted"] for g in each)])
    return [int(count) for count in np.sum(np.array(found) <= 0.05, axis=0)]


def calibration_rows(bench: Bench) -> Iterator[Sequence[object]]:
    for draw, sizes in itertools.product(
        [shifted, uneven, subtypes, ties, noisier, granular, graded],
        [(15, 15), (30, 8), (10, 10, 10)],
    ):
        both = (
            ", ".join(map(str, rates(bench, draw, sizes, planted))) for planted in (False, True)
        )
        yield draw.__name__, " + ".join(map(str, sizes)), *both


def by_igraph(first: Labels, second: Labels) -> object:
    pair = first.tolist(), second.tolist()
    return [igraph.compare_communities(*pair, method) for method in ("adjusted_rand", "nmi", "vi")]


def by_scikit_learn(first: Labels, second: Labels) -> object:
    measures = "adjusted_rand_score", "normalized_mutual_info_score", "adjusted_mutual_info_score"
    return [getattr(metrics, measure)(first, second) for measure in measures]


def seconds_for_all(peer: Callable[[Labels, Labels], object], labels: Labels) -> float:
    """Some pairs are timed, and scaled up."""
    pairs = list(itertools.combinations(labels, 2))
    seconds = timed(lambda: list(itertools.starmap(peer, pairs[:TIMED_PAIRS])), 3)[0]
    return seconds * len(pairs) / TIMED_PAIRS


def speed_rows(bench: Bench) -> Iterator[Sequence[object]]:
    random = np.random.default_rng(0)
    for count, nodes in (100, 400), (500, 400), (100, 20_000):
        labels = noisy(random, np.tile(np.arange(nodes) % MODULES, (count, 1)), 0.3)
        path = bench.scratch / "labels.npy"
        np.save(path, labels)
        ours = min(bench.modscope("compare", path, "--threads", 1)["wall"] for _ in range(3))
        peers = (seconds_for_all(peer, labels) for peer in (by_igraph, by_scikit_learn))
        yield f"{count} of {nodes:,} nodes", ours, *peers


def run(bench: Bench) -> None:
    header = ["partitions", "modscope", "igraph", "scikit-learn"]
    print_table("All pairs, in seconds on one thread", header, speed_rows(bench))
    print_table(
        f"Of {TRIALS} trials, those with p <= 0.05: overall, for group 1, and adjusted for any",
        ["cohort", "sizes", "no difference", "planted"],
        calibration_rows(bench),
    )
