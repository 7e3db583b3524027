"""Figures take the command's options, from a function or from its result."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import modscope
import pytest

Command = Callable[..., Any]


def texts_of(path: str) -> list[str | None]:
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


def test_options_are_the_commands(command: Command) -> None:
    common = {"size": "12x9cm", "dpi": 100, "title": "Clubs", "colour_scale": "ocean"}
    texts = {"panels": "+history,-legend", "limits": "0,auto"}
    lists = {"panels": ["+history", "-legend"], "limits": (0, None)}
    command("cluster", example="karate", figure="expected.png", **common, **texts)
    result = modscope.cluster(example="karate", figure="given.png", **common, **lists)
    modscope.cluster(example="karate", title="Other").figure("later.png", **common, **lists)
    result.figure("plain.svg", title=None)
    result.figure("again.png")
    for found in ("given.png", "later.png", "again.png"):
        assert Path(found).read_bytes() == Path("expected.png").read_bytes()
    assert "karate" in texts_of("plain.svg")


@pytest.mark.parametrize(
    ("function", "text"),
    [
        (modscope.sweep, "resolution"),
        (modscope.significance, "null graphs"),
        (modscope.consensus, "co-assignment"),
        (modscope.describe, "silhouette"),
    ],
)
def test_each_study_draws(function: Callable[..., modscope.Result], text: str) -> None:
    result = function(example="karate")
    result.figure("study.svg")
    assert text in texts_of("study.svg")
    assert (result._repr_png_() or b"").startswith(b"\x89PNG")


def test_mistakes_are_named() -> None:
    result = modscope.cluster(example="karate")
    with pytest.raises(TypeError, match="did you mean 'colour_scale'"):
        result.figure("a.png", color_scale="ocean")
    with pytest.raises(ValueError, match="size= takes a width"):
        result.figure("a.png", size=89)
    with pytest.raises(ValueError, match="no annotation called 'age'"):
        result.figure("a.png", strip="age")
    with pytest.raises(ValueError, match="needs a reference="):
        result.figure("a.png", view="comparison")
    with pytest.warns(UserWarning, match="a larger size= or fewer panels="):
        result.figure("a.png", size="25mm")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_the_text_of_a_pdf_can_be_read() -> None:
    modscope.cluster(example="lesmis").figure("a.pdf", title="Les Misérables <1862>")
    words = subprocess.run(["pdftotext", "a.pdf", "-"], check=True, capture_output=True).stdout
    for text in ("Les Misérables <1862>", "Valjean", "silhouette"):
        assert text.encode() in words
