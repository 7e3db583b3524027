"""What is known of the nodes, as the bytes of the tables that would hold it."""

from __future__ import annotations

import csv
import numbers
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from modscope._data import array_of, csv_of, encode_table, is_instance, only_counts
from modscope._labels import word_of


def is_single(value: object) -> bool:
    return value is None or isinstance(value, (str, bytes, numbers.Real, np.bool_))


def cell_of(value: object) -> object:
    """A list, such as a node's position in a drawing, is no annotation."""
    return word_of(value) if is_single(value) else None


def by_name(nodes: Iterable[object], columns: Mapping[Any, Iterable[object]]) -> bytes:
    cells = (map(cell_of, column) for column in columns.values())
    return csv_of([("node", *map(str, columns)), *zip(map(str, nodes), *cells)])


def of_frame(frame: Any) -> bytes:
    """Quotes keep a lone column of words with blanks in them from looking like two."""
    return encode_table(frame.to_csv(index=not only_counts(frame.index), quoting=csv.QUOTE_ALL))


def of_column(title: object, values: Any) -> bytes:
    if is_instance(values, "pandas", "Series"):
        return of_frame(values.to_frame(title))
    if isinstance(values, Mapping):
        return by_name(values, {title: values.values()})
    cells = array_of(values) if hasattr(values, "__array__") else np.array(list(values), object)
    if cells.ndim != 1:
        raise TypeError(f"the annotation {title!r} needs one value for each node")
    return csv_of([(str(title),), *((cell_of(cell),) for cell in cells.tolist())])


def tables_of(value: Any) -> Iterator[bytes]:
    if is_instance(value, "pandas", "DataFrame"):
        yield of_frame(value)
    elif is_instance(value, "polars", "DataFrame"):
        yield encode_table(value.write_csv(quote_style="always"))
    elif is_instance(value, "pandas", "Series"):
        yield of_column("annotation" if value.name is None else value.name, value)
    elif isinstance(value, Mapping) and all(map(is_single, value.values())):
        yield of_column("annotation", value)
    elif isinstance(value, Mapping):
        yield from (of_column(title, values) for title, values in value.items())
    else:
        raise TypeError(
            "annotations are a DataFrame, a Series, a path, a list of those, or a dict such as "
            f"{{'type': values}}, not {type(value).__name__}"
        )


def is_known(value: object) -> bool:
    return is_single(value) and str(value) not in ("None", "nan", "")


def of_attributes(nodes: Collection[object], columns: Mapping[Any, Collection[object]]) -> bytes:
    """A graph's node attributes; or nothing, if none has a value that can annotate."""
    kept = {title: column for title, column in columns.items() if any(map(is_known, column))}
    return by_name(nodes, kept) if kept else b""
