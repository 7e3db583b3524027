"""Seeded inputs, and how to compare a result with the files of a command."""

from typing import Any

import numpy as np
import pandas as pd

NODES = 30
CLASSES = np.arange(NODES) % 3
NAMES = [f"unit {i}" for i in range(NODES)]


def planted(seed: int = 0) -> Any:
    """Three clusters, with small whole weights that every type holds exactly."""
    random = np.random.default_rng(seed)
    chance = np.where(CLASSES[:, None] == CLASSES, 0.7, 0.1)
    upper = np.triu((random.random(chance.shape) < chance) * random.integers(1, 9, chance.shape), 1)
    return (upper + upper.T).astype(float)


def features(rows: int = NODES, columns: int = 5) -> Any:
    random = np.random.default_rng(1)
    return 3 * random.normal(size=(3, columns))[np.arange(rows) % 3] + random.normal(
        size=(rows, columns)
    )


def assert_same_table(table: Any, path: str = "expected.csv") -> None:
    """But for the columns that say where the input came from, or how long it took."""
    expected = pd.read_csv(path, float_precision="round_trip")
    assert list(table.columns) == list(expected.columns)
    for title in expected.columns:
        if title not in ("input", "format", "command") and "seconds" not in title:
            found = [None if pd.isna(value) else value for value in table[title]]
            assert found == [None if pd.isna(v) else v for v in expected[title]], title


def findings(summary: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in summary.items() if k not in ("input", "format", "command", "seconds")}
