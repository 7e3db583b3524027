"""Pictures of the real screen, taken in tmux. As a script, it types keys and waits for a text:

python3 tests/tui/screenshot.py screen.png 120x40 $'\\r' done build/modscope FILE
"""

import re
import shlex
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from PIL import Image, ImageDraw, ImageFont

type Colour = tuple[int, int, int]

CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 8
DARK, LIGHT = (16, 16, 18), (255, 255, 255)
BASIC = ["000000", "cd3131", "0dbc79", "c5a510", "2472c8", "bc3fbc", "11a8cd", "e5e5e5"]

# Fonts leave gaps around these, so they are drawn as terminals draw them: left, top, right, bottom.
BLOCKS: dict[str, tuple[float, float, float, float]] = {
    **{glyph: (0, 1 - i / 8, 1, 1) for i, glyph in enumerate("▁▂▃▄▅▆▇█", 1)},
    **{glyph: (0, 0, i / 8, 1) for i, glyph in enumerate("▏▎▍▌▋▊▉", 1)},
    "▀": (0, 0, 1, 1 / 2),
    "▐": (1 / 2, 0, 1, 1),
    "▔": (0, 0, 1, 1 / 8),
    "▕": (7 / 8, 0, 1, 1),
    "─": (0, 8 / 18, 1, 9 / 18),
    "━": (0, 7 / 18, 1, 10 / 18),
    "│": (4 / 9, 0, 5 / 9, 1),
}
SHADES = {"░": 0.25, "▒": 0.5, "▓": 0.75}
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def xterm_colour(number: int) -> Colour:
    if number < 16:
        red, green, blue = bytes.fromhex(BASIC[number % 8])
    elif number >= 232:
        red = green = blue = 8 + 10 * (number - 232)
    else:
        steps = ((number - 16) // place % 6 for place in (36, 6, 1))
        red, green, blue = (55 + 40 * step if step else 0 for step in steps)
    return red, green, blue


def read_colour(digit: int, codes: Iterator[int]) -> Colour | None:
    """By the last digit of its code, and for an 8 by the codes that follow."""
    if digit != 8:
        return None if digit == 9 else xterm_colour(digit)
    if next(codes) == 2:
        return next(codes), next(codes), next(codes)
    return xterm_colour(next(codes))


def blend(under: Colour, over: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(under, over, strict=True))
    return red, green, blue


@dataclass(frozen=True)
class Pen:
    ink: Colour | None = None
    paper: Colour | None = None
    styles: frozenset[int] = frozenset()

    def after(self, codes: Iterator[int]) -> "Pen":
        pen = self
        for code in codes:
            if code == 0:
                pen = Pen()
            elif code < 10:
                pen = replace(pen, styles=pen.styles | {code})
            elif 30 <= code < 50:
                colour = read_colour(code % 10, codes)
                pen = replace(pen, ink=colour) if code < 40 else replace(pen, paper=colour)
        return pen


def cells(capture: str) -> Iterator[tuple[int, int, str, Pen]]:
    pen = Pen()
    for y, row in enumerate(capture.splitlines()):
        x = 0
        for codes, glyph in re.findall(r"\x1b\[([\d;]*)m|([^\x0e\x0f])", row):
            if glyph:
                yield x, y, glyph, pen
                x += 2 if unicodedata.east_asian_width(glyph) in "WF" else 1
            else:
                pen = pen.after(int(code or 0) for code in codes.split(";"))


def render(capture: str, size: tuple[int, int], background: Colour = DARK) -> Image.Image:
    extent = (size[0] * CELL_WIDTH + 2 * MARGIN, size[1] * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", extent, background)
    draw = ImageDraw.Draw(image)
    fonts = [ImageFont.truetype(f"DejaVuSansMono{face}.ttf", 15) for face in ("", "-Bold")]
    foreground = (220, 220, 220) if background == DARK else (30, 30, 30)

    def fill(x: int, y: int, part: Sequence[float], colour: Colour) -> None:
        left, right = (MARGIN + round((x + part[i]) * CELL_WIDTH) for i in (0, 2))
        top, bottom = (MARGIN + round((y + part[i]) * CELL_HEIGHT) for i in (1, 3))
        draw.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), colour)

    for x, y, glyph, pen in cells(capture):
        ink, paper = pen.ink or foreground, pen.paper or background
        ink = blend(paper, ink, 0.5) if 2 in pen.styles else ink
        ink, paper = (paper, ink) if 7 in pen.styles else (ink, paper)
        fill(x, y, BLOCKS["█"], blend(paper, ink, SHADES.get(glyph, 0)))
        if glyph in BLOCKS:
            fill(x, y, BLOCKS[glyph], ink)
        elif ord(glyph) >> 8 == 0x28:
            for bit, (i, j) in enumerate(BRAILLE_DOTS):
                if ord(glyph) >> bit & 1:
                    fill(x, y, (i / 2 + 0.1, j / 4 + 0.05, i / 2 + 0.4, j / 4 + 0.2), ink)
        elif glyph not in SHADES:
            place = (MARGIN + x * CELL_WIDTH, MARGIN + y * CELL_HEIGHT)
            draw.text(place, glyph, ink, fonts[1 in pen.styles])
    return image


class Screen:
    """A command running in a tmux server of its own."""

    def __init__(self, command: Sequence[str], size: tuple[int, int]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        self.size = size
        environment = ["TERM=tmux-256color", "COLORTERM=truecolor", "LC_ALL=C.UTF-8"]
        line = shlex.join(["env", *environment, *command])
        self.tmux("-f", "/dev/null", "new-session", "-d", f"-x{size[0]}", f"-y{size[1]}", line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.tmux("kill-server")
        self.folder.cleanup()

    def tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-S", f"{self.folder.name}/socket", *arguments]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def press(self, keys: str, then: str, seconds: float = 60) -> None:
        """Types the keys, and waits for the text."""
        self.tmux("send-keys", "-l", "--", keys)
        deadline = time.monotonic() + seconds
        while then not in (shown := self.tmux("capture-pane", "-p")):
            if time.monotonic() > deadline:
                raise TimeoutError(f"no {then!r} on this screen:\n{shown}")
            time.sleep(0.02)

    def picture(self, background: Colour = DARK) -> Image.Image:
        return render(self.tmux("capture-pane", "-peN"), self.size, background)


def main() -> None:
    output, size, keys, awaited, *command = sys.argv[1:]
    columns, rows = map(int, size.split("x"))
    with Screen(command, (columns, rows)) as screen:
        screen.press("", "paused")
        screen.press(keys, awaited)
        screen.picture().save(output)


if __name__ == "__main__":
    main()
