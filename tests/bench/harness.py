"""What every benchmark suite shares: its folders, its clock and its tables."""

import json
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar


@dataclass(frozen=True)
class Bench:
    build: Path
    scratch: Path
    networks: Path | None
    truth: Path | None
    cells: Path | None

    def program(self, name: str, *arguments: object) -> Any:
        """Runs a program of the build, and parses the JSON that it prints."""
        command = [str(self.build / name), *map(str, arguments)]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def modscope(self, *arguments: object) -> dict[str, Any]:
        """The summary of a command, with its whole time in seconds as `wall`."""
        wall, summary = timed(lambda: self.program("modscope", *arguments, "--json", "-q"))
        return {**summary, "wall": wall}

    def peak_megabytes(self, *arguments: object) -> float:
        """The most memory that a command holds. Needs GNU time."""
        command = ["time", "-f", "%M", str(self.build / "modscope"), *map(str, arguments), "-q"]
        report = subprocess.run(command, check=True, stderr=subprocess.PIPE).stderr
        return int(report.split()[-1]) / 1024


Result = TypeVar("Result")


def timed(work: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """The shortest time of the repeats, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table, each row as soon as it is measured."""
    print(f"\n{title}\n")
    print("|", " | ".join(header), "|")
    print("|", " | ".join("---" for _ in header), "|")
    for row in rows:
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|", flush=True)
