"""What a function found."""

from __future__ import annotations

import json
import tempfile
import threading
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from modscope._catalog import KEYWORDS, takes_options, texts_of_value, unknown_keyword
from modscope._data import encode_path
from modscope._errors import keyword_of, reword
from modscope._library import core

if TYPE_CHECKING:
    from _typeshed import StrOrBytesPath

Columns = dict[str, NDArray[Any]]


def words_or_integers(texts: Sequence[str | None]) -> NDArray[Any]:
    """Names that are all plain integers are numbers, as they are to a reader of CSV."""
    with suppress(TypeError, ValueError, OverflowError):
        integers = [int(text) for text in texts]  # type: ignore[arg-type]
        if texts and list(map(str, integers)) == texts:
            return np.array(integers, np.int64)
    return np.array(texts, object)


def values_of(texts: Sequence[str | None]) -> NDArray[Any]:
    """Likewise, an annotation whose classes are truths is one of truths."""
    if texts and set(texts) <= {"true", "false", "True", "False", "TRUE", "FALSE"}:
        return np.array([text in ("true", "True", "TRUE") for text in texts])
    return words_or_integers(texts)


def array_of_labels(labels: bytearray, rows: int) -> NDArray[np.int32]:
    return np.frombuffer(labels, np.int32).reshape((rows, -1) if rows else -1)


def warn_of_figure(note: bytes, stacklevel: int) -> None:
    if note:
        warnings.warn(reword(note.decode(errors="replace")), stacklevel=stacklevel)


class Origin:
    """What the library does not know of a result's input."""

    def __init__(self, function: str) -> None:
        self.function = function
        self.nodes: list[Collection[object]] = []  # of each input
        self.notes: list[str] = []

    def add(self, nodes: Collection[object], notes: Iterable[str]) -> None:
        self.nodes.append(nodes)
        self.notes += [note for note in notes if note not in self.notes]

    def nodes_named(self, names: Sequence[str | None]) -> NDArray[Any]:
        """The caller's own objects, if the names are theirs."""
        own: dict[str | None, object] = {str(node): node for each in self.nodes for node in each}
        if all(type(node) is int for node in own.values()) or not own.keys() >= set(names):
            return words_or_integers(names)
        nodes = np.empty(len(names), object)
        for place, name in enumerate(names):  # a tuple must not become a row
            nodes[place] = own[name]
        return nodes


def table_of(columns: Columns) -> Any:
    try:
        import pandas as pd
    except ImportError:
        rows = len(next(iter(columns.values())))
        table = np.empty(rows, [(title, values.dtype) for title, values in columns.items()])
        for title, values in columns.items():
            table[title] = values
        return table
    return pd.DataFrame(columns)


class Result:
    """What a function found: the tables, the summary and the notes of its command.

    Its further tables are attributes too, named as the options that write them: `nulls` of
    significance, `partitions` of sweep, `contingency`, `differing` and `tests` of compare,
    `memberships` of the method gradient, `group_partition` and `per_layer` of layers. `tables` lists
    those that it has.

    A result can be pickled. The copy has no graph, so it can neither write nor draw.
    """

    __module__ = "modscope"

    def __init__(self, handle: core.Result, origin: Origin) -> None:
        self._handle: core.Result | None = handle
        self._origin = origin
        self._made: dict[str, Any] = {}  # on first use
        self._lock = threading.Lock()  # a write adds to the notes, and does not hold the GIL

    def _live(self) -> core.Result:
        if self._handle is None:
            raise ValueError(
                "a result that was pickled has no graph, and can neither write nor draw; "
                "modscope.score(data, result) gives one that can"
            )
        return self._handle

    def _missing(self, name: str) -> AttributeError:
        return AttributeError(f"this result of {self._origin.function}() has no {name!r}")

    def _labels(self) -> NDArray[np.int32] | None:
        if "labels" not in self._made:
            labels, rows = core.labels(self._live())
            self._made["labels"] = labels and array_of_labels(labels, rows)
        found: NDArray[np.int32] | None = self._made["labels"]
        return found

    @property
    def labels(self) -> NDArray[np.int32]:
        """Each node's cluster, in the order of `nodes`: from 0 by falling size, or -1 for none.

        Of layers, or of a list of inputs with the same nodes, it has a row for each.
        """
        labels = self._labels()
        if labels is None:
            raise self._missing("labels")
        return labels

    @property
    def flexibility(self) -> NDArray[np.float64]:
        """Of layers or a list of inputs: how often each node changes its cluster, from 0 to 1."""
        if "group_partition" not in self.tables:
            raise self._missing("flexibility")
        return self.columns("group_partition")["flexibility"]

    @property
    def allegiance(self) -> NDArray[np.float64]:
        """Of layers or a list of inputs: the share of them that put each two nodes together."""
        labels = self._labels()
        if labels is None or labels.ndim != 2:
            raise self._missing("allegiance")
        nodes = labels.shape[1]
        return np.frombuffer(core.allegiance(bytearray(labels), nodes)).reshape(nodes, nodes)

    @property
    def nodes(self) -> NDArray[Any]:
        """The nodes' names, which are their numbers if the input gives none."""
        if "nodes" not in self._made:
            self._made["nodes"] = self._origin.nodes_named(core.node_names(self._live()))
        nodes: NDArray[Any] = self._made["nodes"]
        return nodes

    @property
    def summary(self) -> dict[str, Any]:
        """The object that the command prints with --json."""
        if "summary" not in self._made:
            self._made["summary"] = json.loads(core.summary(self._live()))
        summary: dict[str, Any] = self._made["summary"]
        return summary

    @property
    def notes(self) -> list[str]:
        """How the input was read, and what was found, dropped or written."""
        if self._handle is None:
            return list(self._made["notes"])
        with self._lock:
            lines = core.notes(self._handle).decode(errors="backslashreplace")
        return self._origin.notes + reword(lines).split("\n")[:-1]

    @property
    def tables(self) -> list[str]:
        """The names of its tables: "table", then any further ones."""
        if "tables" not in self._made:
            names = core.table_names(self._live())
            self._made["tables"] = ["table" if n == "output" else keyword_of(n) for n in names]
        return list(self._made["tables"])

    def _setting(self, table: str) -> str:
        """The option that writes a table."""
        return "output" if table == "table" else table.replace("_", "-")

    def columns(self, table: str = "table") -> Columns:
        """A table as a dict of arrays, which needs no pandas."""
        if table not in self.tables:
            raise self._missing(table)
        if self._handle is None:
            return {title: values.copy() for title, values in self._made["columns"][table].items()}
        columns = {}
        for spelled, dtype, values in core.table(self._handle, self._setting(table)):
            title = spelled.decode(errors="surrogateescape")
            if isinstance(values, bytearray):
                columns[title] = np.frombuffer(values, dtype)
            elif title == "node":
                columns[title] = self._origin.nodes_named(values)
            else:
                columns[title] = values_of(values)
        return columns

    def _table(self, name: str) -> Any:
        if f"{name} table" not in self._made:
            self._made[f"{name} table"] = table_of(self.columns(name))
        return self._made[f"{name} table"]

    @property
    def table(self) -> Any:
        """The command's table as a DataFrame or, without pandas, as a structured array."""
        return self._table("table")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._table(name)

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *self.tables}

    def _is_of_many(self) -> bool:
        """Whether its labels are a partition for each of several inputs."""
        return "group_partition" in self.tables and "per_layer" not in self.tables

    def _assignments(self) -> Iterable[Sequence[object]]:
        """The rows of a file that gives this partition to another function."""
        if self._labels() is None or self._is_of_many():
            raise TypeError(f"this result of {self._origin.function}() is no partition")
        columns = self.columns()
        if "node" not in columns and self.labels.ndim == 2:
            layer, node = np.indices(self.labels.shape).reshape(2, -1)
            columns = {"node": self.nodes[node], "layer": layer, "cluster": self.labels.ravel()}
        elif "node" not in columns:
            columns = {"node": self.nodes, "cluster": self.labels}
        kept = {title: v.tolist() for title, v in columns.items() if v.dtype.kind != "f"}
        return [list(kept), *zip(*kept.values())]

    def write(self, path: StrOrBytesPath, table: str = "table", format: str | None = None) -> None:
        """Writes a table as the command would, in the format of the extension or the one named.

        The formats are csv, tsv, json, npy, graphml and gephi.
        """
        with self._lock:
            core.export_table(self._live(), self._setting(table), encode_path(path), format)

    def _draw(self, path: StrOrBytesPath, options: Mapping[str, Any]) -> bytes:
        changes = []
        for keyword, value in options.items():
            if keyword not in KEYWORDS["figure"]:
                raise unknown_keyword("figure", keyword)
            option = KEYWORDS["figure"][keyword]
            texts = [] if value is None else texts_of_value(option, value)
            if len(texts) > 1 and "repeatable" not in option.help:
                raise TypeError(f"{keyword} takes one value, not {value!r}")
            changes.append((option.name, texts))
        return core.export_figure(self._live(), encode_path(path), changes)

    @takes_options
    def figure(self, path: StrOrBytesPath, **options: Any) -> None:
        """Draws the result in a .png, .svg or .pdf file, as the command's --figure would.

        The options take the place of those that the result was made with, for this figure alone.
        """
        warn_of_figure(self._draw(path, options), stacklevel=3)

    def _repr_png_(self) -> bytes | None:
        if self._handle is None or not core.has_figure(self._handle):
            return None
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "figure.png")
            self._draw(path, {})
            return path.read_bytes()

    def __repr__(self) -> str:
        most_notes = 12
        notes = self.notes
        if len(notes) > most_notes:
            notes[most_notes // 2 : -most_notes // 2] = ["..."]
        has = ["labels"] * (self._labels() is not None) + [*self.tables, "summary", "notes"]
        heading = f"<modscope.Result of {self._origin.function}(), with {', '.join(has)}>"
        return "\n  ".join([heading, *notes])

    def __getstate__(self) -> tuple[str, dict[str, Any]]:
        return self._origin.function, {
            "labels": self._labels(),
            "nodes": self.nodes,
            "summary": self.summary,
            "notes": self.notes,
            "tables": self.tables,
            "columns": {name: self.columns(name) for name in self.tables},
        }

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        self._handle, self._lock = None, threading.Lock()
        self._origin, self._made = Origin(state[0]), state[1]


def keep_result(error: BaseException, origin: Origin) -> None:
    """An exception that came after a partition was found gets it as its `result`."""
    handle = vars(error).pop("_modscope_result", None)
    if handle is not None:
        vars(error)["result"] = Result(handle, origin)
