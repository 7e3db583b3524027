"""From a function's arguments to the library's settings."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from modscope import _annotations, _data, _graphs, _labels
from modscope._catalog import KEYWORDS, Option, texts_of_value, unknown_keyword
from modscope._library import core
from modscope._result import Origin

TAKE_LABELS = ("score", "silhouette", "significance", "describe", "consensus")
TAKE_MANY = ("cluster", "score", "significance")
# Whoever gives columns their roles has the last word.
ROLES = ("ends", "weight", "layer", "name_column", "feature", "ignore")
# The keywords that need the columns of a table, which plain arrays do not have.
GIVE_ROLES = ("ends", "layer", "name_column", "feature", "annotate", "ignore")


def read_data(value: Any, function: str, options: Mapping[str, Any]) -> _data.Input:
    weight = options.get("weight")
    gives_roles = any(options.get(keyword) is not None for keyword in GIVE_ROLES)
    if _data.is_sparse(value):
        return _data.read_sparse(value)
    if _data.is_instance(value, "pandas", "DataFrame"):
        return _data.read_frame(value, gives_roles or function == "info")  # which reports them
    if _data.is_instance(value, "pandas", "Series"):
        return _data.read_frame(value.to_frame(), gives_roles)
    if _data.is_instance(value, "polars", "DataFrame"):
        return _data.Input("DataFrame", _data.encode_table(value.write_csv()))
    if _data.is_instance(value, "anndata", "AnnData"):
        return _data.read_anndata(value)
    if _data.is_instance(value, "networkx", "Graph"):
        return _graphs.read_graph(_graphs.from_networkx(value), weight)
    if _data.is_instance(value, "igraph", "Graph"):
        return _graphs.read_graph(_graphs.from_igraph(value), weight)
    return _data.read_array(value, gives_roles)


def is_whole_input(item: object) -> bool:
    """As against a row of a nested list."""
    return (
        _labels.is_path(item)
        or getattr(item, "ndim", 0) == 2
        or hasattr(item, "is_directed")
        or hasattr(item, "obs")
    )


def split_data(data: object, prefers_stack: bool) -> Collection[object]:
    """A list of arrays can be several inputs, or one stack."""
    if not (isinstance(data, (list, tuple)) and data and all(map(is_whole_input, data))):
        return () if data is None else (data,)
    return (data,) if prefers_stack and all(isinstance(a, np.ndarray) for a in data) else data


def joins_inputs(options: Mapping[str, Any]) -> bool:
    return any(options.get(keyword) for keyword in ("layers", "windows", "average"))


def has_layers(options: Mapping[str, Any]) -> bool:
    return joins_inputs(options) and not options.get("average")


class Request:
    """Settings, with the caller's objects attached under names such as <array>."""

    def __init__(self, function: str, options: Mapping[str, Any]) -> None:
        self.options = options
        command = "cluster" if function == "steps" else function
        self.settings = core.create(core.COMMANDS.index(command))
        self.origin = Origin(function)
        self.titles: dict[str, int] = {}  # how many attachments have each
        known = KEYWORDS[function]
        for keyword, value in options.items():
            if keyword not in known:
                raise unknown_keyword(function, keyword)
            if value is not None:
                self.set(keyword, known[keyword], value)

    def attach(self, title: str, content: _data.Arrays | bytes, key: bytes = b"") -> bytes:
        count = self.titles[title] = self.titles.get(title, 0) + 1
        name = key or (f"<{title} {count}>" if count > 1 else f"<{title}>").encode()
        if isinstance(content, bytes):
            core.attach_bytes(self.settings, name, content)
        else:
            core.attach_arrays(self.settings, name, content)
        return name

    def path_of(self, title: str, value: Any, is_partition: bool = True) -> bytes:
        if _labels.is_path(value):
            return _data.encode_path(value)
        if is_partition:
            return self.attach(title, _labels.read_labels(value))
        read = _labels.read_names if title == "names" else _labels.read_table
        return self.attach(title, read(value))

    def tables_of(self, value: Any) -> Iterable[bytes]:
        for each in value if isinstance(value, (list, tuple)) else [value]:
            if _labels.is_path(each):
                yield _data.encode_path(each)
            else:
                yield from (self.attach("annotations", t) for t in _annotations.tables_of(each))

    def texts_of(self, keyword: str, option: Option, value: Any) -> Iterable[bytes]:
        if option.kind == "flag":
            if not isinstance(value, (int, np.bool_)):
                raise TypeError(f"{keyword} is True or False, not {value!r}")
            return [b"on"] if value else []
        if option.kind == "output":
            return [_data.encode_path(value)]
        if keyword == "annotations":
            return self.tables_of(value)
        if option.kind != "value":
            several = option.kind == "inputs"
            values = _labels.split(value, has_layers(self.options)) if several else [value]
            return [self.path_of(keyword, each, option.value == "LABELS") for each in values]
        return texts_of_value(option, value)

    def set(self, keyword: str, option: Option, value: object) -> None:
        for earlier, text in enumerate(self.texts_of(keyword, option, value)):
            core.set(self.settings, option.name, text)
            if earlier and core.count_given(self.settings, option.name) == 1:
                raise TypeError(f"{keyword} takes one value, not {value!r}")

    def add_input(self, value: Any, key: bytes = b"", alone: bool = False) -> None:
        """A key names the layer that an object becomes."""
        if _labels.is_path(value):
            core.add_operand(self.settings, _data.encode_path(value))
            return
        read = read_data(value, self.origin.function, self.options)
        core.add_operand(self.settings, self.attach(read.title, read.content, key))
        self.origin.add(read.nodes, read.notes)
        if alone and read.attributes:
            core.set(self.settings, "annotations", self.attach("node attributes", read.attributes))
        if alone and all(self.options.get(role) is None for role in ROLES):
            for title in read.classes:
                core.set(self.settings, "annotate", _data.encode(title))

    def add_data(self, data: object) -> int:
        """Returns how many inputs it is."""
        joins = joins_inputs(self.options)
        if joins and isinstance(data, Mapping):
            for key, value in data.items():
                self.add_input(value, _data.encode(str(key)))
            return len(data)
        takes_many = joins or self.origin.function in TAKE_MANY
        inputs = split_data(data, not takes_many or self.options.get("slice") is not None)
        if len(inputs) > 1 and not takes_many:
            raise TypeError(
                f"{self.origin.function}() takes one input, not a list of {len(inputs)}, "
                'unless they are layers, as with layers="unordered"'
            )
        for value in inputs:
            self.add_input(value, alone=len(inputs) == 1)
        return len(inputs)

    def add_labels(self, partitions: Iterable[object]) -> None:
        for value in partitions:
            core.add_operand(self.settings, self.path_of("labels", value))

    def add_labels_of_many(self, partitions: Iterable[object]) -> None:
        """After several inputs they are no operands. Inputs that stay apart may each have one."""
        if not joins_inputs(self.options):
            partitions = [each for value in partitions for each in _labels.split(value)]
        for path in [self.path_of("labels", value) for value in partitions] or [b"none"]:
            core.set(self.settings, "labels", path)


def request_of(
    function: str, data: object, labels: Collection[object], options: Mapping[str, Any]
) -> Request:
    """An example takes the place of the data, so with one the first argument may be labels."""
    request = Request(function, options)
    inputs = 0
    if options.get("example") is None:
        if data is None and function != "explore":
            raise TypeError(f'{function}() needs data, or an example such as example="karate"')
        inputs = request.add_data(data)
    elif data is not None:
        if function not in TAKE_LABELS or labels and function != "consensus":
            raise TypeError("example= takes the place of the data")
        labels = [*_labels.split(data, has_layers(options)), *labels]
    # A path may be that of a saved exploration, which has labels of its own.
    if function in ("score", "silhouette") and not labels and not _labels.is_path(data):
        raise TypeError(f"{function}() needs labels")
    if inputs > 1 and function in TAKE_LABELS:
        request.add_labels_of_many(labels)
    else:
        request.add_labels(labels)
    return request
