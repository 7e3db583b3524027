"""A microscope for modularity clustering. modscope-python(7) is the manual.

    >>> import modscope
    >>> result = modscope.cluster(example="karate", method="leiden")
    >>> result.summary["clusters"]
    4

Each command of modscope(1) is a function, and its options are the keywords, with underscores for
dashes: max_clusters=4, as_="features". None leaves an option at its default.

Data is an array or anything that NumPy can make one of, a SciPy sparse matrix, a DataFrame, a
NetworkX or igraph graph, or a path. Labels are an array or a list, a Series or a dict (joined by
name), a list of sets, a result, or a path.
"""

from modscope._commands import (
    cluster,
    compare,
    consensus,
    convert,
    describe,
    explore,
    info,
    score,
    significance,
    silhouette,
    steps,
    sweep,
)
from modscope._errors import AmbiguousError, InputError
from modscope._library import core
from modscope._result import Result
from modscope._steps import Step, Steps

__version__: str = core.VERSION
del core

__all__ = [
    "AmbiguousError",
    "InputError",
    "Result",
    "Step",
    "Steps",
    "cluster",
    "compare",
    "consensus",
    "convert",
    "describe",
    "explore",
    "info",
    "score",
    "significance",
    "silhouette",
    "steps",
    "sweep",
]
