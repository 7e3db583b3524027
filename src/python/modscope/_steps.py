"""An optimizer, a step at a time."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from modscope._errors import reword
from modscope._library import core
from modscope._result import Origin, Result, array_of_labels


@dataclass(frozen=True, eq=False)
class Step:
    """The state of an optimizer after one step. Later steps do not change it.

    index        how many steps have been taken, from 1
    score        of this partition; for gradient, of the soft memberships
    best         the best score so far that meets the constraints, or -inf
    clusters     how many there are
    action       what the step did, in a few words
    progress     an estimate, from 0 to 1
    improved     whether the step found a new best partition
    done         whether it is the last
    moved        the place of the single node that monte-carlo drew, or None
    moved_from   the cluster that it was in, as in run_labels, or None
    moved_to     the cluster that it is in now, which may be the same, or None
    series       what else the method reports, by name, such as the temperature
    memberships  those of gradient, nodes by clusters, or None
    """

    __module__ = "modscope"

    index: int
    score: float
    best: float
    clusters: int
    action: str
    progress: float = field(repr=False)
    improved: bool = field(repr=False)
    done: bool = field(repr=False)
    moved: int | None = field(repr=False)
    moved_from: int | None = field(repr=False)
    moved_to: int | None = field(repr=False)
    series: dict[str, float]
    memberships: NDArray[np.float64] | None = field(repr=False)
    _steps: Steps = field(repr=False)
    _labels: bytearray = field(repr=False)

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """Each node's cluster, numbered as those of a result are."""
        return array_of_labels(*core.renumber(self._steps._run, self._labels))

    @cached_property
    def run_labels(self) -> NDArray[np.int32]:
        """The cluster of each row of the table, by the number that the run itself gives it.

        Under monte-carlo a cluster keeps that number for as long as it has nodes.
        """
        return np.frombuffer(self._labels, np.int32).copy()

    def result(self) -> Result:
        """This partition, with its table, its silhouettes and its figure."""
        return self._steps._result_of(self._labels)


class Steps:
    """An iterator over the steps of an optimizer. It can be left, and taken up again."""

    __module__ = "modscope"

    def __init__(self, settings: core.Settings, origin: Origin) -> None:
        self._run = core.start(settings)
        self._origin = origin
        self._labels = bytearray()  # steps that change none share them
        notes = core.input_notes(self._run).decode(errors="backslashreplace")
        origin.notes += reword(notes).split("\n")[:-1]

    def __iter__(self) -> Steps:
        return self

    def __next__(self) -> Step:
        taken = core.step(self._run)
        if taken is None:
            raise StopIteration
        state, move, series, labels, memberships = taken
        self._labels = labels or self._labels
        nodes = len(self._labels) // np.dtype(np.int32).itemsize
        soft = np.frombuffer(memberships).reshape(nodes, -1) if memberships else None
        node, source, target = move if move[0] >= 0 else (None, None, None)
        return Step(*state, node, source, target, dict(series), soft, self, self._labels)

    def _result_of(self, labels: bytearray) -> Result:
        return Result(core.result_of(self._run, labels), self._origin)

    def result(self) -> Result:
        """The best partition so far. After the last step, it is the one that cluster() gives."""
        return self._result_of(core.best(self._run))

    def __reduce__(self) -> str:
        raise TypeError("steps cannot be pickled, but their labels and their result() can")
