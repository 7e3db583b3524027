"""Loads the extension without leaving threads behind.

As it loads, OpenBLAS starts a thread for each processor, and those spin for a while. The library
never uses them. So NumPy is imported first, in case it shares that OpenBLAS and wants its threads;
if it does not, ours is told to start none.
"""

import os

import numpy  # noqa: F401

__all__ = ["core"]

_THREADS = "OPENBLAS_NUM_THREADS"
_before = os.environ.get(_THREADS)
os.environ[_THREADS] = "1"
try:
    import modscope._core as core
finally:
    if _before is None:
        del os.environ[_THREADS]
    else:
        os.environ[_THREADS] = _before
