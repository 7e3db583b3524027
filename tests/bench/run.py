"""Runs benchmark suites. A suite is a file suite_NAME.py with a function run(bench)."""

import argparse
import importlib
import tempfile
from pathlib import Path

from harness import Bench


def main() -> None:
    suites = sorted(p.stem.removeprefix("suite_") for p in Path(__file__).parent.glob("suite_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--networks", default="", help="a folder of networks with a records.tsv")
    parser.add_argument("--truth", default="", help="a folder of inputs with known classes")
    parser.add_argument("--cells", default="", help="a folder of single cells of known types")
    parser.add_argument("only", nargs="*", choices=suites)
    arguments = parser.parse_args()
    networks = Path(arguments.networks) if arguments.networks else None
    truth = Path(arguments.truth) if arguments.truth else None
    cells = Path(arguments.cells) if arguments.cells else None
    for name in arguments.only or suites:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(arguments.build, Path(scratch), networks, truth, cells)
            importlib.import_module(f"suite_{name}").run(bench)


if __name__ == "__main__":
    main()
