"""Partitions and other facts about nodes, as the bytes of the files that would hold them."""

from __future__ import annotations

import io
import os
from collections.abc import Collection, Iterator, Mapping, ValuesView
from typing import Any

import numpy as np

from modscope._data import array_of, csv_of, encode_path, frame_csv, is_instance, real_numbers
from modscope._result import Result
from modscope._steps import Step


def is_path(value: object) -> bool:
    return isinstance(value, (str, bytes)) or hasattr(value, "__fspath__")


def word_of(label: object) -> object:
    return label.decode("utf-8", "surrogateescape") if isinstance(label, bytes) else label


def by_name(nodes: Collection[object], labels: Collection[object]) -> bytes:
    return csv_of([("node", "cluster"), *zip(nodes, map(word_of, labels))])


def by_position(value: object) -> bytes:
    labels = array_of(value)
    if labels.ndim == 0:
        raise TypeError(
            "expected labels as an array, a Series, a dict, a result or a path, "
            f"not {type(value).__name__}"
        )
    if labels.dtype.names:
        return csv_of([labels.dtype.names, *labels.tolist()])
    if labels.dtype.kind in "biuf":
        labels = real_numbers(labels)
    else:
        words = ["" if label is None else str(word_of(label)) for label in labels.flat]
        labels = np.array(words).reshape(labels.shape)
    file = io.BytesIO()
    np.save(file, labels)
    return file.getvalue()


def holds_groups(value: object) -> bool:
    """Whether it is a list of sets of nodes, as NetworkX gives a partition."""
    return (
        isinstance(value, (list, tuple))
        and len(value) > 0
        and isinstance(value[0], (set, frozenset))
    )


def read_labels(value: Any) -> bytes:
    if isinstance(value, (Iterator, ValuesView)):
        value = list(value)
    if isinstance(value, Step):
        value = value.result()
    if isinstance(value, Result):
        return csv_of(value._assignments())
    if is_instance(value, "pandas", "DataFrame"):
        return frame_csv(value)
    if is_instance(value, "pandas", "Series"):
        return by_name(value.index, value.astype(object).where(value.notna(), None))
    if isinstance(value, Mapping):
        return by_name(value.keys(), value.values())
    if holds_groups(value):
        nodes = [node for group in value for node in group]
        return by_name(nodes, [label for label, group in enumerate(value) for _ in group])
    if is_instance(value, "igraph", "Clustering"):
        value = value.membership
    return by_position(value)


def read_names(value: Any) -> bytes:
    if is_instance(value, "pandas", "DataFrame"):
        return frame_csv(value)
    return csv_of([("", "name"), *enumerate(map(word_of, value))])


def read_table(value: Any) -> bytes:
    """Any other table of nodes, whose titles matter."""
    if is_instance(value, "pandas", "Series") and value.name is not None:
        value = value.to_frame()
    return read_labels(value)


def is_partition(item: Any) -> bool:
    """As against a single label. A word is one only if it names a file."""
    if isinstance(item, (str, bytes)):
        return os.path.isfile(encode_path(item))
    return isinstance(item, (Collection, os.PathLike, Result, Step)) or np.ndim(item) > 0


def split(value: Any, layered: bool = False) -> list[Any]:
    """One partition, or several: a list of them, or an array with one along its first axis."""
    if isinstance(value, Result) and value._is_of_many():
        return [dict(zip(value.nodes, labels.tolist())) for labels in value.labels]
    axes = 3 if layered else 2
    if getattr(value, "ndim", 0) == axes and min(value.shape) > 1 and not hasattr(value, "columns"):
        return list(array_of(value))
    if not isinstance(value, (list, tuple)) or not value or holds_groups(value):
        return [value]
    return list(value) if all(map(is_partition, value)) else [value]


def titled(values: tuple[Any, ...]) -> list[tuple[str, Any]]:
    """The partitions that are to be compared, each with its key or its number."""
    if len(values) != 1:
        return [(str(number), value) for number, value in enumerate(values)]
    only = values[0]
    if isinstance(only, Mapping) and only and all(map(is_partition, only.values())):
        return [(str(key), value) for key, value in only.items()]
    return [(str(number), value) for number, value in enumerate(split(only))]
