"""One function for each command."""

from __future__ import annotations

import sys
import threading
from typing import TYPE_CHECKING, Any

from modscope._catalog import takes_options
from modscope._data import encode, encode_path
from modscope._labels import is_path, read_labels, split, titled
from modscope._library import core
from modscope._request import Request, has_layers, request_of
from modscope._result import Result, keep_result, warn_of_figure
from modscope._steps import Steps

if TYPE_CHECKING:
    from _typeshed import StrOrBytesPath

# The libraries whose objects these may be are optional, and so are their types.
Data = object
Labels = object


def analyze(request: Request) -> Result:
    try:
        handle, note = core.analyze(request.settings)
    except BaseException as error:
        keep_result(error, request.origin)
        raise
    warn_of_figure(note, stacklevel=4)
    return Result(handle, request.origin)


@takes_options
def cluster(data: Data = None, **options: Any) -> Result:
    """Finds the clusters. The table has a row for each node or, of a list of inputs, for each input.

    With `layers`, the data is a stack, a list or a dict, and there is a row for each node and layer.

    After Ctrl-C, the `result` of the KeyboardInterrupt is the best partition so far.
    """
    return analyze(request_of("cluster", data, (), options))


@takes_options
def score(data: Data = None, labels: Labels = None, **options: Any) -> Result:
    """Measures a given partition: its modularity, and each node's silhouette and role."""
    return analyze(request_of("score", data, () if labels is None else [labels], options))


@takes_options
def silhouette(data: Data, labels: Labels = None, **options: Any) -> Result:
    """The silhouettes of a table of features, or of distances. It builds no graph."""
    return analyze(request_of("silhouette", data, () if labels is None else [labels], options))


@takes_options
def info(data: Data = None, **options: Any) -> Result:
    """Says how the data is read, in the summary and the notes."""
    return analyze(request_of("info", data, (), options))


@takes_options
def convert(data: Data = None, output: StrOrBytesPath | None = None, **options: Any) -> Result:
    """Writes the graph, after any transforms, in the format of the output's extension."""
    return analyze(request_of("convert", data, (), {**options, "output": output}))


@takes_options
def compare(*labels: Labels, **options: Any) -> Result:
    """The agreement of partitions, which are joined by name if they have names.

    More than two give a row for each pair. They may come as a list or the rows of an array, which
    are called by their numbers, or as a dict from names to partitions.
    """
    request = Request("compare", options)
    for title, value in titled(labels):
        if not is_path(value):
            core.attach_bytes(request.settings, encode(title), read_labels(value))
        core.add_operand(request.settings, encode_path(value) if is_path(value) else encode(title))
    return analyze(request)


@takes_options
def significance(data: Data = None, labels: Labels = None, **options: Any) -> Result:
    """Tests modularity against a null model: that of the given partition, or of the best found."""
    return analyze(request_of("significance", data, () if labels is None else [labels], options))


@takes_options
def describe(data: Data = None, labels: Labels = None, **options: Any) -> Result:
    """What each cluster is, and how far to trust it: of the given partition, or of the best found.

    The result also has `markers`, `enrichment`, `differences` and `mixing`.
    """
    return analyze(request_of("describe", data, () if labels is None else [labels], options))


@takes_options
def consensus(data: Data = None, *labels: Labels, **options: Any) -> Result:
    """One partition from many runs, or from the given partitions, with each node's stability."""
    partitions = [partition for value in labels for partition in split(value, has_layers(options))]
    return analyze(request_of("consensus", data, partitions, options))


@takes_options
def sweep(data: Data = None, **options: Any) -> Result:
    """Partitions across resolutions. The table has a row, and `partitions` a column, for each."""
    return analyze(request_of("sweep", data, (), options))


@takes_options
def steps(data: Data = None, **options: Any) -> Steps:
    """Iterates over the steps that cluster() would take."""
    request = request_of("steps", data, (), options)
    return Steps(request.settings, request.origin)


@takes_options
def explore(data: Data = None, **options: Any) -> Result | None:
    """Opens the screen, and returns the partition that the user leaves with, if there is one."""
    # A notebook's kernel may have a terminal, but its user is not there.
    if not (sys.stdout and sys.stdout.isatty()):
        raise RuntimeError(
            "explore() needs a terminal; without one, as in a notebook, "
            "use cluster(), whose result shows its figure, or steps()"
        )
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("explore() runs only on the main thread")
    request = request_of("explore", data, (), options)
    sys.stdout.flush()
    left_with = core.explore(request.settings)
    return None if left_with is None else Result(left_with, request.origin)
