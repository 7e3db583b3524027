"""The screen, opened by a Python that runs on a pseudo-terminal."""

import fcntl
import os
import select
import struct
import subprocess
import sys
import termios
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager

import modscope
import pandas as pd
import pytest
from samples import NAMES, planted

PATIENCE_SECONDS = 30
PRELUDE = """
import fcntl, os, readline, signal, termios, time, pandas, modscope
fcntl.ioctl(0, termios.TIOCSCTTY)
signal.signal(signal.SIGINT, signal.default_int_handler)
frame = pandas.read_pickle("frame.pickle")
"""


class Terminal:
    def __init__(self, file: int) -> None:
        self.file, self.unread = file, b""

    def wait_for(self, text: str) -> None:
        while text.encode() not in self.unread:
            assert select.select([self.file], [], [], PATIENCE_SECONDS)[0], self.unread
            try:
                self.unread += os.read(self.file, 1 << 16)
            except OSError:  # the other side has closed
                pytest.fail(f"no {text!r} in {self.unread[-2000:]!r}")
        self.unread = self.unread.partition(text.encode())[2]

    def type(self, keys: str, until: str) -> None:
        os.write(self.file, keys.encode())
        self.wait_for(until)


@contextmanager
def python_on_terminal(program: str) -> Iterator[Terminal]:
    pd.DataFrame(planted(), NAMES, NAMES).to_pickle("frame.pickle")
    ours, theirs = os.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", 30, 120, 0, 0))
    process = subprocess.Popen(
        [sys.executable, "-c", PRELUDE + textwrap.dedent(program)],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"},
        start_new_session=True,
    )
    os.close(theirs)
    try:
        yield Terminal(ours)
        assert process.wait(PATIENCE_SECONDS) == 0
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def test_returns_what_the_user_leaves_with_and_opens_again() -> None:
    with python_on_terminal("""
        modes, files = termios.tcgetattr(0), os.listdir("/dev/fd")
        first = modscope.explore(frame, method="leiden")
        first.write("first.csv")
        print("returned")
        second = modscope.explore(frame, init=first, pin={"unit 4": 0})
        second.write("second.csv")
        assert (modes, files) == (termios.tcgetattr(0), os.listdir("/dev/fd"))
        try:
            print("waiting")
            while True: time.sleep(0.05)
        except KeyboardInterrupt:
            print("heard")
    """) as terminal:
        terminal.wait_for("30 nodes")
        terminal.type("\r", until="done")
        terminal.type("q", until="returned")
        terminal.wait_for("30 nodes")
        terminal.type("q", until="waiting")
        terminal.type("\x03", until="heard")
    expected = modscope.cluster(pd.read_pickle("frame.pickle"), method="leiden").table
    first, second = pd.read_csv("first.csv"), pd.read_csv("second.csv")
    assert list(first.cluster) == list(second.cluster) == list(expected.cluster)
    assert list(second.node[second.pinned == 1]) == ["unit 4"]


def test_saved_exploration_holds_the_data() -> None:
    with python_on_terminal("""
        modscope.explore(frame, method="leiden", resolution=2, reference=[0, 1, 2] * 10)
        print("returned")
        modscope.explore("work.modscope").write("reopened.csv")
        print("written")
    """) as terminal:
        terminal.wait_for("30 nodes")
        terminal.type("\r", until="done")
        terminal.type(":save work.modscope\r", until="Saved")
        terminal.type("q", until="returned")
        terminal.wait_for("30 nodes")
        terminal.type("q", until="written")
    expected = modscope.cluster(pd.read_pickle("frame.pickle"), method="leiden", resolution=2)
    assert list(pd.read_csv("reopened.csv").cluster) == list(expected.labels)
    scored = modscope.score("work.modscope")
    assert scored.summary["modularity"] == expected.summary["modularity"]
    assert list(scored.nodes) == NAMES
    first = next(modscope.steps("work.modscope"))
    assert first.score == pytest.approx(expected.summary["modularity"])


def test_ctrl_c_is_an_exception() -> None:
    with python_on_terminal("""
        try:
            modscope.explore(example="karate")
        except KeyboardInterrupt:
            print("interrupted")
    """) as terminal:
        terminal.wait_for("34 nodes")
        terminal.type("\x03", until="interrupted")


def test_data_that_cannot_be_read_is_an_exception() -> None:
    with python_on_terminal("""
        try:
            modscope.explore("absent.csv")
        except FileNotFoundError:
            print("raised")
    """) as terminal:
        terminal.wait_for("raised")


def test_needs_a_terminal() -> None:
    with pytest.raises(RuntimeError, match="needs a terminal"):
        modscope.explore(planted())
