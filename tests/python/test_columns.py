"""The columns of DataFrames and arrays take the roles that they would in a file."""

import modscope
import numpy as np
import pandas as pd
import pytest


def measurements(columns: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(size=(30, columns))
    return pd.DataFrame(values, [f"n{i}" for i in range(30)], [f"f{j}" for j in range(columns)])


@pytest.mark.parametrize("columns", [3, 100])
def test_a_class_is_no_feature(columns: int) -> None:
    frame = measurements(columns).assign(target=np.arange(30) % 3)
    assert modscope.cluster(frame).summary["features"] == columns
    assert modscope.info(frame, feature="target").summary["features"] == columns + 1


def test_roles_are_given_by_title_or_number() -> None:
    frame = measurements(5)
    summary = modscope.info(frame, annotate=["f0", "f3"], ignore="f4").summary
    roles = [column["role"] for column in summary["roles"]["columns"]]
    assert roles == ["name", "annotation", "feature", "feature", "annotation", "ignored"]
    assert modscope.info(frame.to_numpy(), ignore=[1, 2]).summary["features"] == 3


def test_ends_and_repeats() -> None:
    frame = pd.DataFrame({"n": [1, 3, 2], "who": list("abb"), "whom": list("bac")})
    summary = modscope.info(frame, ends=("who", "whom"), repeats="max").summary
    assert (summary["nodes"], summary["total_weight"]) == (3, 5)


def test_margins_are_no_nodes() -> None:
    table = pd.crosstab(pd.Series(list("aabbcc")), pd.Series(list("bcacab")), margins=True)
    summary = modscope.cluster(table).summary
    assert (summary["nodes"], summary["total_weight"]) == (3, 3)


def test_rows_with_gaps_change_nothing_for_the_others() -> None:
    frame = measurements(4)
    frame.iloc[15:, 0] += 9
    gappy = frame.copy()
    gappy.iloc[[2, 20], 1] = np.nan
    whole = modscope.cluster(gappy.dropna(), scale="standard").table
    table = modscope.cluster(gappy, scale="standard").table
    assert list(table["cluster"].iloc[[2, 20]]) == [-1, -1]
    kept = table[table["cluster"] >= 0]
    assert list(kept["cluster"]) == list(whole["cluster"])
    np.testing.assert_allclose(kept["silhouette"], whole["silhouette"], atol=1e-5)
