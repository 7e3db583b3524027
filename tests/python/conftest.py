"""The command, as the answer that the functions must give. $MODSCOPE names it, or build/ has it."""

import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

PROGRAM = Path(
    os.environ.get("MODSCOPE", Path(__file__).parents[2] / "build" / "modscope")
).resolve()


@pytest.fixture(autouse=True)
def in_scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))


@pytest.fixture
def command() -> Callable[..., Any]:
    """Runs a command, which writes its table to expected.csv, and returns its summary."""

    def run(*words: object, **options: object) -> Any:
        line = [str(PROGRAM), *map(str, words), "--json", "-q"]
        for keyword, value in ({"output": "expected.csv"} | options).items():
            line.append("--" + keyword.rstrip("_").replace("_", "-"))
            line += [] if value is True else [str(value)]
        printed = subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout
        return json.loads(printed.splitlines()[-1])

    return run
