"""The library's errors as exceptions, and its messages in Python's words."""

from __future__ import annotations

import errno
import keyword
import os
import re


class InputError(ValueError):
    """The data is broken, or past a limit.

    `file` names the input and `line` counts from 1. Either is None if it is not known.
    """

    __module__ = "modscope"
    file: str | None = None
    line: int | None = None


class AmbiguousError(InputError):
    """The data can be read in several ways.

    Each of `choices` is a dict of keywords that settles it, such as {"as_": "features"}.
    """

    __module__ = "modscope"
    choices: list[dict[str, str]]


def keyword_of(name: str) -> str:
    """How Python spells a setting: max_clusters for max-clusters, and as_ for as."""
    return name.replace("-", "_") + "_" * keyword.iskeyword(name)


def reword(text: str) -> str:
    """Turns the settings that a message mentions, such as `as=features`, into keywords."""
    # The extension imports this module as it loads.
    from modscope._catalog import OPTIONS

    def spell(mention: re.Match[str]) -> str:
        name, value = keyword_of(mention[1]), mention[2]
        if name not in OPTIONS:
            return mention[0]
        if value is None:
            return f"{name}=True" if OPTIONS[name].kind == "flag" else f"{name}="
        is_bare = re.fullmatch(r"[A-Z]+|[-+.0-9e]*[0-9]", value)  # a placeholder, or a number
        return f"{name}={value}" if is_bare else f'{name}="{value}"'

    return re.sub(r"`([a-z-]+)(?:=([^`\n]*))?`", spell, text)


def system_error(file: str, cause: str, message: str) -> OSError:
    """The library gives the system's words for an error, and its number chooses the class."""
    for number in errno.errorcode:
        if cause.endswith(os.strerror(number)):
            return OSError(number, cause, file or None)
    return OSError(message)


def exception_of(
    kind: str, file: str, line: int, cause: str, choices: list[tuple[str, bytes]]
) -> BaseException:
    """What the extension raises for an ms_error."""
    cause = reword(cause)
    message = f"{file}:{line}: {cause}" if line else f"{file}: {cause}" if file else cause
    if kind == "cancelled":  # on the screen, which hears Ctrl-C by itself
        return KeyboardInterrupt()
    if kind == "system":
        return system_error(file, cause, message)
    if kind == "memory":
        return MemoryError(message)
    if kind not in ("input", "ambiguous"):
        return ValueError(message)
    error = AmbiguousError(message) if kind == "ambiguous" else InputError(message)
    error.file, error.line = file or None, line or None
    if isinstance(error, AmbiguousError):
        error.choices = [{keyword_of(name): os.fsdecode(value)} for name, value in choices]
    return error
