"""Films a run in xterm, on an X server of its own, for the README:

python3 data/animate.py build/modscope data/screen.gif

It needs Pillow, and Debian's xterm, xvfb, xdotool and fonts-dejavu-core.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageGrab

EXAMPLES = Path(__file__).parent / "examples"
ARGUMENTS = ["connectome.csv", "--annotations", "regions.csv", "--strip", "network"]
ARGUMENTS += ["--resolution", "1.75"]
# Keys, and for how many seconds to film what follows.
SCENES = [("", 1.25), *[(".", 0.5)] * 6, (" ", 3), ("\r", 1.5), ("y", 2.5), ("S", 2.5)]
FRAME_SECONDS = 0.125
# The VT340 is the terminal with sixel graphics.
XTERM = ["xterm", "-ti", "vt340", "-fa", "DejaVu Sans Mono", "-fs", "9", "-geometry", "132x40+0+0"]
XTERM += ["-bg", "#14161b", "-fg", "#dcdcdc", "-b", "8", "-xrm", "*numColorRegisters: 256"]


@contextmanager
def running(command: list[str], environment: dict[str, str], *files: int) -> Iterator[None]:
    with subprocess.Popen(command, env=environment, cwd=EXAMPLES, pass_fds=files) as process:
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def terminal(command: list[str]) -> Iterator[dict[str, str]]:
    """Yields the environment in which to reach it."""
    reader, writer = os.pipe()
    server = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1600x1000x24", "-noreset"]
    with tempfile.TemporaryDirectory() as home, open(reader) as announcements:
        environment = {"PATH": os.environ["PATH"], "HOME": home, "LC_ALL": "C.UTF-8"}
        with running(server, environment, writer):
            os.close(writer)
            environment["DISPLAY"] = ":" + announcements.readline().strip()
            with running([*XTERM, "-e", *command], environment):
                yield environment


def film(environment: dict[str, str]) -> Iterator[Image.Image]:
    def xdotool(*arguments: str) -> str:
        return subprocess.check_output(["xdotool", *arguments], env=environment, text=True)

    window = xdotool("search", "--sync", "--onlyvisible", "--class", "xterm").split()[0]
    xdotool("windowfocus", window)
    time.sleep(1)  # for the input to open
    width, height = map(int, xdotool("getwindowgeometry", window).split()[-1].split("x"))
    for keys, seconds in SCENES:
        xdotool("type", "--", keys)
        for _ in range(round(seconds / FRAME_SECONDS)):
            due = time.monotonic() + FRAME_SECONDS
            yield ImageGrab.grab((0, 0, width, height), xdisplay=environment["DISPLAY"])
            time.sleep(max(0, due - time.monotonic()))


def save(frames: list[Image.Image], path: str) -> None:
    """With one palette, what stands still is the same in every frame, and is stored once."""
    sample = frames[:: len(frames) // 8]
    width, height = frames[0].size
    strip = Image.new("RGB", (width, height * len(sample)))
    for place, frame in enumerate(sample):
        strip.paste(frame, (0, height * place))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=1000 * FRAME_SECONDS, loop=0)


def main() -> None:
    program, output = sys.argv[1:]
    with terminal([str(Path(program).resolve()), *ARGUMENTS]) as environment:
        frames = list(film(environment))
    save(frames, output)


if __name__ == "__main__":
    main()
