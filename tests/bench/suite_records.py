"""How soon evolve with --time 60 reaches the best-known scores, on all cores."""

from collections.abc import Iterator

from harness import Bench, print_table
from networks import public


def least_that_prints_as(score: str) -> str:
    return repr(float(score) - 0.5 * 10 ** -len(score.split(".")[1]))


def rows(bench: Bench) -> Iterator[list[object]]:
    for network in public(bench):
        marks = [network.record, network.vieclus]
        targets = {mark: least_that_prints_as(mark) for mark in marks if mark != "-"}
        (found,) = bench.program(
            "tests/bench/optimize", network.matrix_file, "evolve", 1, 0, 0, 60, *targets.values()
        )
        times = [found["reached"].get(targets[m], "missed") if m in targets else "-" for m in marks]
        yield [network.name, f"{found['score']:.6f}", marks[0], times[0], marks[1], times[1]]


def run(bench: Bench) -> None:
    print_table(
        "evolve for up to 60 s, stopped on reaching the best-known score",
        ["network", "Q", "best known", "our s to it", "VieClus's Q", "our s to VieClus's Q"],
        rows(bench),
    )
