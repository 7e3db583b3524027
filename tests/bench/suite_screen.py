"""How soon the screen answers, and what watching a run costs it. libvterm is the terminal."""

import collections
import ctypes
import ctypes.util
import fcntl
import itertools
import math
import os
import re
import select
import statistics
import struct
import subprocess
import termios
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import numpy as np

from harness import Bench, print_table

WIDTH, HEIGHT = 160, 50
METHODS = ["spectral", "monte-carlo", "gradient", "leiden", "evolve"]
GRAPHICS = ["blocks", "kitty", "sixel"]
KEYS_TIMED = 200

# Each key, and the text that appears in answer. Their round leaves the screen as it found it.
ROUND = [
    ("+", "rows "),
    ("0", "all "),
    ("s", "Colour scale"),
    ("n", "participation"),
    ("?", "help: the keys"),
    ("t", "history of"),
    ("w", "why is"),
    ("/", "Find:"),
    ("\x1b", "q quit"),
    ("]", "Speed"),
]


class Rect(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int) for name in ("top", "bottom", "left", "right")]


vterm = ctypes.CDLL(ctypes.util.find_library("vterm"))
vterm.vterm_new.restype = vterm.vterm_obtain_screen.restype = ctypes.c_void_p


class Screen:
    def __init__(self, bench: Bench, *arguments: object, colours: str = "") -> None:
        self.terminal = ctypes.c_void_p(vterm.vterm_new(HEIGHT, WIDTH))
        vterm.vterm_set_utf8(self.terminal, 1)
        self.screen = ctypes.c_void_p(vterm.vterm_obtain_screen(self.terminal))
        vterm.vterm_screen_reset(self.screen, 1)
        self.text = ""
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", HEIGHT, WIDTH, 0, 0))
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [bench.build / "modscope", *map(str, arguments)],
            stdin=slave,
            stdout=slave,
            env={
                "TERM": "xterm-256color",
                "COLORTERM": colours,
                "LC_ALL": "C.UTF-8",
                "XDG_STATE_HOME": str(bench.scratch),
            },
        )
        os.close(slave)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        vterm.vterm_free(self.terminal)

    def read(self, seconds: float) -> bool:
        if not select.select([self.master], [], [], seconds)[0]:
            return False
        while select.select([self.master], [], [], 0)[0]:
            self.write(os.read(self.master, 1 << 20))
        self.copy_text()
        return True

    def write(self, data: bytes) -> None:
        vterm.vterm_input_write(self.terminal, data, ctypes.c_size_t(len(data)))

    def copy_text(self) -> None:
        buffer = ctypes.create_string_buffer(4 * (WIDTH + 1) * HEIGHT)
        size, whole = ctypes.c_size_t(len(buffer) - 1), Rect(0, HEIGHT, 0, WIDTH)
        vterm.vterm_screen_get_text(self.screen, buffer, size, whole)
        self.text = buffer.value.decode(errors="replace")

    def idle(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self.read(left)

    def press(self, keys: str, answer: str) -> float:
        """The seconds from typing the keys until the answer is on screen."""
        start = time.perf_counter()
        os.write(self.master, keys.encode())
        while answer not in self.text:
            if not self.read(20) or time.perf_counter() > start + 60:
                raise TimeoutError(f"no {answer!r} on this screen:\n{self.text}")
        return time.perf_counter() - start

    def processor_seconds(self) -> float:
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


class RemoteScreen(Screen):
    """A terminal with graphics and cells of 9 by 18 pixels, behind a link that buffers without
    limit, as ssh nearly does. It drops the images, and answers once its turn has come."""

    SEQUENCE = re.compile(rb"(\x1b[_P\]].*?\x1b\\|\x1b\[c|\x1b\[16t)", re.DOTALL)
    UNFINISHED = re.compile(rb"\x1b([_P\]].*|\[\d*)?\Z", re.DOTALL)

    def __init__(self, bench: Bench, graphics: str, megabits: float, *arguments: object) -> None:
        super().__init__(bench, *arguments, "--graphics", graphics, colours="truecolor")
        self.seconds_a_byte = 8e-6 / megabits
        self.on_the_way: collections.deque[tuple[float, bytes]] = collections.deque()
        self.unfinished = b""
        self.bytes, self.last_arrival = 0, 0.0

    def send(self, data: bytes) -> None:
        *whole, rest = self.SEQUENCE.split(self.unfinished + data)
        cut = found.start() if (found := self.UNFINISHED.search(rest)) else len(rest)
        self.unfinished = rest[cut:]
        for piece in filter(None, [*whole, rest[:cut]]):
            start = max(self.last_arrival, time.perf_counter())
            self.last_arrival = start + len(piece) * self.seconds_a_byte
            self.on_the_way.append((self.last_arrival, piece))
            self.bytes += len(piece)

    def deliver(self, piece: bytes) -> bool:
        answers = {
            b"\x1b[c": b"\x1b[?62;4c",
            b"\x1b[16t": b"\x1b[6;18;9t",
            b"\x1b]11;?\x1b\\": b"\x1b]11;rgb:00/00/00\a",
        }
        os.write(self.master, answers.get(piece, b""))
        is_text = not self.SEQUENCE.match(piece)
        if is_text:
            self.write(piece)
        return is_text

    def read(self, seconds: float) -> bool:
        if self.on_the_way:
            seconds = min(seconds, max(0, self.on_the_way[0][0] - time.perf_counter()))
        if ready := select.select([self.master], [], [], seconds)[0]:
            self.send(os.read(self.master, 1 << 20))
        busy, changed = bool(ready or self.on_the_way), False
        while self.on_the_way and self.on_the_way[0][0] <= time.perf_counter():
            changed |= self.deliver(self.on_the_way.popleft()[1])
        if changed:
            self.copy_text()
        return busy

    def cost_of(self, keys: str) -> tuple[float, float]:
        """The kilobytes that the keys bring, and the milliseconds until the last has arrived."""
        before, start = self.bytes, time.perf_counter()
        os.write(self.master, keys.encode())
        while self.read(0.3):
            continue
        return (self.bytes - before) / 1000, 1000 * (self.last_arrival - start)


def sparse_graph(path: Path, nodes: int, edges: int) -> Path:
    """Clusters of 500 nodes, with a third of the edges between them."""
    random = np.random.default_rng(0)
    ends = random.integers(nodes, size=(edges, 2))
    within = random.random(edges) < 2 / 3
    ends[within, 1] = ends[within, 0] // 500 * 500 + ends[within, 1] % 500
    pairs = random.permutation(nodes)[ends].tolist()
    path.write_text("source,target\n" + "".join(f"{a},{b}\n" for a, b in pairs))
    return path


def dense_matrix(path: Path, nodes: int) -> Path:
    """The correlations of noisy copies of 12 signals."""
    random = np.random.default_rng(0)
    signals = random.normal(size=(12, 100))[random.integers(12, size=nodes)]
    np.save(path, np.corrcoef(signals + 1.5 * random.normal(size=(nodes, 100)), dtype=np.float32))
    return path


def time_keys(screen: Screen) -> Iterator[float]:
    for key, answer in itertools.islice(itertools.cycle(ROUND), KEYS_TIMED):
        yield screen.press(key, answer)
        screen.idle(0.005)
    screen.press("", "running")


def latencies(bench: Bench, inputs: dict[str, Path]) -> Iterator[list[object]]:
    for (name, path), method in itertools.product(inputs.items(), METHODS):
        with Screen(bench, path, "--method", method, "--restarts", 1000) as screen:
            screen.press("", "silhouette (")
            screen.press("\r", "running")
            times = [1000 * seconds for seconds in time_keys(screen)]
        slow = statistics.quantiles(times, n=100, method="inclusive")[98]
        yield [name, method, statistics.median(times), slow, max(times)]


def walk_layers(screen: Screen, answer: str) -> list[object]:
    """The answer has the name of the layer."""
    times = []
    for key, layers in ("z", range(1, 81)), ("Z", range(79, -1, -1)):
        for layer in layers:
            times.append(1000 * screen.press(key, answer.format(layer)))
            screen.idle(0.005)
    slow = statistics.quantiles(times, n=100, method="inclusive")[98]
    return [statistics.median(times), slow, max(times)]


def layer_latencies(bench: Bench) -> Iterator[list[object]]:
    one, path = bench.scratch / "one.npy", bench.scratch / "layers.npy"
    np.save(path, np.tile(np.load(dense_matrix(one, 400)), (100, 1, 1)))
    with Screen(bench, path, "--layers", "ordered", "--coupling", 1) as screen:
        screen.press("", "nodes by layers")
        screen.press("4\r", " done ")
        screen.press("", "silhouette (cosine) 0")
        yield ["raster and heatmap", *walk_layers(screen, "layer {}: adjacency")]
        screen.press("B", "flows from")
        yield ["flows", *walk_layers(screen, "▲{}")]
        screen.press("V:view allegiance\r", "allegiance by")
        yield ["raster and allegiance", *walk_layers(screen, "▲{}")]


def full_speed(bench: Bench, cases: list[tuple[str, Path, list[object]]]) -> Iterator[list[object]]:
    for name, path, options in cases:
        batch, shown = [], []
        for _ in range(2):
            batch.append(bench.modscope("cluster", path, *options)["seconds"]["optimize"])
            with Screen(bench, path, *options) as screen:
                screen.press("", "silhouette (")
                shown.append(screen.press("\r", " done "))
        yield [name, " ".join(map(str, options)), min(batch), min(shown), min(shown) / min(batch)]


def picture_costs(bench: Bench, inputs: dict[str, Path]) -> Iterator[list[object]]:
    for (name, path), graphics in itertools.product(inputs.items(), GRAPHICS):
        with RemoteScreen(bench, graphics, math.inf, path, "--method", "leiden") as screen:
            screen.press("", "silhouette (")
            screen.press("\r", " done ")
            screen.cost_of("j?")
            whole, milliseconds = screen.cost_of("?")
            cursor = statistics.median(screen.cost_of("j")[0] for _ in range(3))
            before = screen.processor_seconds()
            screen.idle(0.3)
            resting = 1000 * (screen.processor_seconds() - before)
        yield [name, graphics, round(whole), milliseconds, cursor, resting]


def picture_latencies(bench: Bench, path: Path) -> Iterator[list[object]]:
    """Of typing at the prompt, which leaves the heatmap in view."""
    for megabits, graphics in itertools.product([math.inf, 10, 1], GRAPHICS):
        options = ["--method", "monte-carlo", "--steps", 10**9]
        with RemoteScreen(bench, graphics, megabits, path, *options) as screen:
            screen.press("", "silhouette (")
            screen.press(" ", "running")
            screen.press(":", "")
            screen.idle(0.5)
            times, typed = [], ""
            for letter in "the quick brown fox jumps over a lazy dog".replace(" ", "-"):
                typed += letter
                times.append(1000 * screen.press(letter, ":" + typed))
                screen.idle(0.03)
                if times[-1] > 1000:
                    break
        yield [megabits, graphics, statistics.median(times), max(times)]


def pictures(bench: Bench, sparse: Path) -> None:
    matrix = dense_matrix(bench.scratch / "regions.npy", 400)
    print_table(
        "What a picture costs",
        ["input", "graphics", "whole screen, kB", "ms", "a move of the cursor, kB", "at rest, ms"],
        picture_costs(bench, {"dense 400": matrix, "100,000 edges": sparse}),
    )
    print_table(
        "From a key to its answer, while a run redraws the heatmap of 400 nodes",
        ["link, Mbit/s", "graphics", "median, ms", "longest, ms"],
        picture_latencies(bench, matrix),
    )


def at_rest(bench: Bench) -> Iterator[list[object]]:
    for example in ("lesmis", "karate", "units"):
        times = []
        for _ in range(9):
            with Screen(bench, "--example", example) as screen:
                screen.press("", "silhouette (")
                times.append(1000 * (time.perf_counter() - screen.started))
        with Screen(bench, "--example", example) as screen:
            screen.press("...", "step 3")
            screen.idle(0.3)
            before = screen.processor_seconds()
            screen.idle(1)
            yield [example, statistics.median(times), 1000 * (screen.processor_seconds() - before)]


def run(bench: Bench) -> None:
    print_table(
        f"The screen at rest, {WIDTH}x{HEIGHT}",
        ["example", "first frame, ms", "processor in a paused second, ms"],
        at_rest(bench),
    )
    million = sparse_graph(bench.scratch / "million.csv", 100_000, 1_000_000)
    large = dense_matrix(bench.scratch / "large.npy", 5000)
    print_table(
        f"From a key to its answer on screen, during a run at full speed ({KEYS_TIMED} keys)",
        ["input", "method", "median, ms", "99th percentile, ms", "longest, ms"],
        latencies(bench, {"a million edges": million, "dense 5,000": large}),
    )
    print_table(
        "From a key to the next of 100 dense layers of 400 nodes",
        ["view", "median, ms", "99th percentile, ms", "longest, ms"],
        layer_latencies(bench),
    )
    medium = dense_matrix(bench.scratch / "medium.npy", 1024)
    small = sparse_graph(bench.scratch / "small.csv", 10_000, 100_000)
    cases: list[tuple[str, Path, list[object]]] = [
        ("dense 5,000", large, ["--method", "spectral"]),
        ("dense 1,024", medium, ["--method", "monte-carlo", "--steps", 2_000_000]),
        ("dense 1,024", medium, ["--method", "gradient", "--steps", 500]),
        ("a million edges", million, ["--method", "leiden", "--restarts", 5]),
        ("100,000 edges", small, ["--method", "evolve"]),
    ]
    print_table(
        "A run at full speed, from Enter to done",
        ["input", "options", "batch, s", "on screen, s", "ratio"],
        full_speed(bench, cases),
    )
    pictures(bench, small)
