"""The library's catalogue of settings, as the keywords of functions."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple, TypeVar

from modscope._data import encode
from modscope._errors import keyword_of
from modscope._library import core

Function = TypeVar("Function", bound=Callable[..., object])


class Option(NamedTuple):
    name: str
    kind: str  # flag, value, input, inputs or output
    value: str | None  # what the help calls it, such as "FRACTION"
    help: str
    group: str
    method: str | None  # the only one that takes it
    commands: int  # a bit for each
    choices: list[str]


OPTIONS = {keyword_of(row[0]): Option(*row) for row in core.SETTINGS}


def options_of(command: str, writes: bool = True) -> dict[str, Option]:
    bit = 1 << core.COMMANDS.index(command)
    return {
        keyword: option
        for keyword, option in OPTIONS.items()
        if option.commands & bit and (writes or option.kind != "output" and keyword != "format")
    }


# By the name of the function.
KEYWORDS = {command: options_of(command) for command in core.COMMANDS}
KEYWORDS["steps"] = options_of("cluster", writes=False)
KEYWORDS["figure"] = {
    keyword: option
    for keyword, option in OPTIONS.items()
    if option.group == "Figure" and option.kind != "output"
}


def unknown_keyword(function: str, keyword: str) -> TypeError:
    message = f"{function}() got an unexpected keyword argument {keyword!r}"
    if keyword not in OPTIONS:
        for likely in difflib.get_close_matches(keyword, KEYWORDS[function], 1):
            message += f"; did you mean {likely!r}?"
    return TypeError(message)


def texts_of_value(option: Option, value: object) -> list[bytes]:
    """A list is one value if the option takes several with commas, and there None is auto."""
    if not isinstance(value, (list, tuple)):
        return [encode(str(value))]
    if "," in (option.value or ""):
        return [b",".join(b"auto" if each is None else encode(str(each)) for each in value)]
    return [encode(str(each)) for each in value]


def describe(keyword: str, option: Option) -> str:
    text = f"{option.method}: {option.help}" if option.method else option.help
    if option.choices:
        text += ": " + ", ".join(f'"{choice}"' for choice in option.choices)
    return f"    {keyword}={option.value or True}".ljust(25) + f" {text}"


def takes_options(function: Function) -> Function:
    """Shows help() and completion the keywords behind a function's **options."""
    options = KEYWORDS[function.__name__]
    signature = inspect.signature(function)
    parameters = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    parameters += [
        inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=None)
        for keyword in options
        if keyword not in signature.parameters
    ]
    lines = [inspect.cleandoc(function.__doc__ or "")]
    for group, members in groupby(options.items(), lambda item: item[1].group):
        lines += ["", f"{group}:", *(describe(*member) for member in members)]
    function.__doc__ = "\n".join(lines)
    vars(function)["__signature__"] = signature.replace(parameters=parameters)
    return function
