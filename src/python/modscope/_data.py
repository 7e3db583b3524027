"""Python's arrays and tables, as the library reads them. It alone decides what they mean."""

from __future__ import annotations

import csv
import io
import os
import re
import sys
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from modscope._library import core

if TYPE_CHECKING:
    from _typeshed import StrOrBytesPath

# The start of a quoted cell that looks like a guarded formula.
GUARDED = re.compile(r"""(?<![^,\n])"'(?='*[-=+@\t\r])""")


class Arrays(NamedTuple):
    """An ms_arrays, which modscope/dataset.h describes."""

    form: str  # dense, csr or edges
    values: NDArray[Any] | None
    shape: tuple[int, int] = (0, 0)  # of all but a dense array
    rows: NDArray[Any] | None = None
    columns: NDArray[Any] | None = None
    directed: bool = False
    sides: bytes | None = None
    row_names: bytes | None = None
    column_names: bytes | None = None


class Input(NamedTuple):
    """What stands in for a file."""

    title: str  # for messages and figures
    content: Arrays | bytes
    nodes: Collection[object] = ()  # the caller's own objects, which the library knows by str()
    notes: tuple[str, ...] = ()
    attributes: bytes = b""  # of a graph's nodes, as a table of annotations
    classes: tuple[str, ...] = ()  # the columns that are categorical, though they hold numbers


def is_instance(value: object, module: str, name: str) -> bool:
    """Imports nothing: there are no objects of a module that is not loaded."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value)


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def encode_path(path: StrOrBytesPath) -> bytes:
    """As the shell would have, it expands a tilde."""
    return os.path.expanduser(os.fsencode(path))


def encode_table(text: str) -> bytes:
    """The byte-order mark keeps `encoding`, which is for the caller's files, from applying."""
    return encode("\ufeff" + text)


def pack_names(names: Collection[object]) -> bytes:
    packed = encode("".join([f"{name!s}\0" for name in names]))
    if packed.count(0) != len(names):
        raise ValueError("a name cannot hold the character NUL")
    return packed


def csv_of(rows: Iterable[Iterable[object]]) -> bytes:
    """Quotes keep a word's blanks. A reader takes an apostrophe off a formula, so it gets one."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return encode_table(GUARDED.sub("\"''", text.getvalue()))


def array_of(value: Any) -> NDArray[Any]:
    """A plain array, in which a masked cell is NaN or None."""
    if hasattr(value, "detach") and hasattr(value, "cpu"):
        value = value.detach().cpu()  # a tensor that requires gradients, or is on a device
        if str(value.dtype).endswith("bfloat16"):
            value = value.float()
    if is_instance(value, "numpy.ma", "MaskedArray") and value.mask.any():
        missing: Any = np.nan if value.dtype.kind in "biuf" else None
        return np.asarray(np.where(value.mask, missing, value.data))
    return np.asarray(value)


def real_numbers(array: NDArray[Any]) -> NDArray[Any]:
    """The array itself, unless the library lacks its type."""
    dtype = array.dtype
    if dtype.kind not in "biuf":
        raise TypeError(f"expected real numbers, not {dtype}")
    if dtype.char == "g":
        return array.astype(np.float64)
    if dtype.byteorder in "=|" and array.flags.aligned:
        return array
    return np.array(array, dtype.newbyteorder("="))


def read_array(value: object, gives_roles: bool) -> Input:
    array = array_of(value)
    if array.ndim == 0:
        raise TypeError(
            "expected an array, a sparse matrix, a DataFrame, a graph or a path, "
            f"not {type(value).__name__}"
        )
    if array.dtype.names:
        return Input("array", csv_of([array.dtype.names, *array.ravel().tolist()]))
    if array.dtype.kind in "OSUT":
        cells = array.astype(str) if array.dtype.kind == "S" else array
        if any(isinstance(cell, (str, dict)) for cell in cells.flat):
            if array.ndim != 2:
                raise ValueError(f"an array with words in it has two axes, not {array.ndim}")
            return Input("array", csv_of(cells.tolist()))
        array = array.astype(np.float64)
    if gives_roles and array.ndim == 2:
        return Input("array", csv_of(real_numbers(array).tolist()))
    if array.ndim > 3:
        array = array.squeeze()
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    return Input("array", Arrays("dense", real_numbers(array)))


def read_sparse(matrix: Any) -> Input:
    shape = matrix.shape
    if len(shape) != 2:
        raise ValueError(f"a sparse matrix has two axes, not {len(shape)}")
    matrix = matrix.tocsr()
    values = real_numbers(matrix.data).ravel()  # which makes it contiguous
    arrays = Arrays("csr", values, shape, matrix.indptr.ravel(), matrix.indices.ravel())
    return Input("sparse matrix", arrays)


def only_counts(index: Any) -> bool:
    """Whether a DataFrame's index is the one that it has by default."""
    return (
        index.name is None
        and index.dtype.kind in "iu"
        and np.array_equal(index, np.arange(len(index)))
    )


def frame_csv(frame: Any) -> bytes:
    return encode_table(frame.to_csv(index=not only_counts(frame.index)))


def has_annotations(frame: Any) -> bool:
    """Whether the library takes a column for one. It looks for them at a table's two margins."""
    sampled_rows, margin = 50, 32
    columns = np.arange(frame.shape[1])
    head = frame.iloc[:sampled_rows, (columns < margin) | (columns >= len(columns) - margin)]
    has_margins = str(frame.index[-1]) == "All"  # pandas' name for totals, which need every column
    return has_margins or "annotation" in core.column_roles(frame_csv(head))


def is_plain_grid(frame: Any) -> bool:
    """Whether no column can hold ids, so that the numbers mean what their CSV would.

    This saves only the time of writing them out, so in doubt it says no.
    """
    sampled_rows, widest_edge_list = 1000, 64
    index, columns = frame.index, frame.columns
    if index.nlevels > 1 or columns.nlevels > 1 or any(t.kind not in "biuf" for t in frame.dtypes):
        return False
    if only_counts(index) and only_counts(columns):
        return True
    if has_annotations(frame):
        return False
    if index.equals(columns):
        return True
    if len(columns) > widest_edge_list and index.dtype.kind not in "iu":
        return True
    sample = frame.iloc[:sampled_rows].to_numpy(np.float64, na_value=np.nan)
    return bool((np.floor(sample) < sample).any(axis=0).all())


def numbered_classes(frame: Any) -> tuple[str, ...]:
    """The categorical columns that a CSV would show as numbers, but for the two ends of edges."""
    categorical = [dtype.name == "category" for dtype in frame.dtypes]
    ends = 2 if categorical[:2] == [True, True] else 0
    return tuple(
        str(title)
        for title, dtype in list(frame.dtypes.items())[ends:]
        if dtype.name == "category"
        and all(re.fullmatch(r"[-+.\d]+|True|False", str(word)) for word in dtype.categories)
    )


def read_frame(frame: Any, needs_roles: bool) -> Input:
    nodes = () if only_counts(frame.index) else frame.index
    if frame.empty or needs_roles or not is_plain_grid(frame):
        return Input("DataFrame", frame_csv(frame), nodes, classes=numbered_classes(frame))
    values = frame.to_numpy()
    if values.dtype.kind == "O":
        values = frame.to_numpy(np.float64, na_value=np.nan)
    row_names = None if only_counts(frame.index) else pack_names(frame.index)
    column_names = None if only_counts(frame.columns) else pack_names(frame.columns)
    arrays = Arrays("dense", real_numbers(values), row_names=row_names, column_names=column_names)
    return Input("DataFrame", arrays, nodes)


def read_anndata(cells: Any) -> Input:
    """As the file that it would be saved in. Unlike write_h5ad, this leaves it as it is."""
    import anndata
    import h5py

    image = io.BytesIO()
    any_strings = anndata.settings.override(allow_write_nullable_strings=True)
    with h5py.File(image, "w") as file, any_strings:
        anndata.io.write_elem(file, "/", cells)
    return Input("AnnData", image.getvalue())
