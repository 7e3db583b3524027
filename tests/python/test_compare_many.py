"""compare, of many partitions, against scikit-learn."""

import itertools
from pathlib import Path

import modscope
import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from sklearn import metrics

RANDOM = np.random.default_rng(0)
GROUPS = ["patient"] * 5 + ["control"] * 7
MODULES = np.array([np.arange(40) // (8 if group == "patient" else 10) for group in GROUPS])
LABELS = np.where(RANDOM.random(MODULES.shape) < 0.2, RANDOM.integers(5, size=(12, 40)), MODULES)
SUBJECTS = [f"sub-{number:02}" for number in range(12)]


def test_pairs_are_scikit_learns() -> None:
    table = modscope.compare(LABELS).table
    assert list(zip(table["first"], table["second"])) == list(itertools.combinations(range(12), 2))
    for column, measure in {
        "ari": metrics.adjusted_rand_score,
        "nmi": metrics.normalized_mutual_info_score,
        "ami": metrics.adjusted_mutual_info_score,
    }.items():
        expected = list(itertools.starmap(measure, itertools.combinations(LABELS, 2)))
        assert list(table[column]) == pytest.approx(expected)


def test_every_form_gives_the_same_test(tmp_path: Path) -> None:
    expected = modscope.compare(LABELS, groups=GROUPS)
    assert expected.summary["p_value"] < 0.01
    assert list(expected.tests["partitions"]) == [5, 7, 12]
    np.save(tmp_path / "rows.npy", np.asfortranarray(LABELS))
    np.savez(tmp_path / "rows.npz", labels=LABELS)
    savemat(tmp_path / "columns.mat", {"S": LABELS.T + 1})
    by_name = dict(reversed(list(zip(SUBJECTS, GROUPS))))
    for labels, groups in [
        (list(LABELS), np.array(GROUPS)),
        (LABELS, pd.Series(GROUPS, index=range(1, 13))),
        (dict(zip(SUBJECTS, LABELS)), by_name),
        (pd.DataFrame(LABELS.T, columns=SUBJECTS), by_name),
        *((path, GROUPS) for path in tmp_path.iterdir()),
    ]:
        summary = modscope.compare(labels, groups=groups).summary
        assert summary["within"] == pytest.approx(expected.summary["within"])
        assert summary["p_value"] == expected.summary["p_value"]
