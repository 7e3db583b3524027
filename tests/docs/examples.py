"""Runs the examples of Markdown and mdoc pages with the modscope on the PATH.

In a fenced or literal block, a line that starts with "$ " is a command, and a final backslash
continues it. It must succeed, unless it ends in "# fails". Each line that follows must appear in
what it prints, where "..." stands for anything. A block after the comment "file: NAME" is saved as
that file. A page's commands run in order, in a copy of data/examples, on a terminal; if one
opens the screen, it is sent the key q.
"""

import os
import pty
import re
import select
import shutil
import signal
import sys
import tempfile
import termios
from dataclasses import dataclass, field
from pathlib import Path

INPUTS = Path(__file__).parents[2] / "data" / "examples"
STAND_INS = Path(__file__).parent / "bin"
PATIENCE_SECONDS = 120
SCREEN_OPENS = b"\x1b[?1049h"

MARKDOWN = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```\w*\n(.*?)^```$", re.MULTILINE | re.DOTALL)
MDOC = re.compile(
    r'^(?:\.\\" file: (\S+)\n)?\.Bd -literal[^\n]*\n(.*?)^\.Ed$', re.MULTILINE | re.DOTALL
)
ROFF = {"e": "\\", "&": "", "-": "-", "(aq": "'", "(dq": '"', "(ti": "~", "(ha": "^"}


@dataclass
class Example:
    command: str
    output: list[str] = field(default_factory=list)


def blocks_of(page: Path) -> list[tuple[str, str]]:
    """Each block's file name, which may be empty, and its text."""
    if page.suffix == ".md":
        return MARKDOWN.findall(page.read_text())
    escape = re.compile(r"\\(" + "|".join(map(re.escape, ROFF)) + ")")
    return [
        (name, escape.sub(lambda match: ROFF[match[1]], text))
        for name, text in MDOC.findall(page.read_text())
    ]


def examples_of(block: str) -> list[Example]:
    examples: list[Example] = []
    for line in block.replace("\\\n", " ").splitlines():
        if line.startswith("$ "):
            examples.append(Example(line[2:]))
        elif examples and line.strip():
            examples[-1].output.append(line.strip())
    return examples


def run_on_terminal(command: str, folder: Path) -> tuple[int, str]:
    process, terminal = pty.fork()
    if process == 0:
        termios.tcsetwinsize(0, (24, 80))
        os.chdir(folder)
        os.execvp("bash", ["bash", "-o", "pipefail", "-c", command])
    printed = b""
    while select.select([terminal], [], [], PATIENCE_SECONDS)[0]:
        try:
            opened = SCREEN_OPENS in printed
            printed += os.read(terminal, 1 << 16)
        except OSError:  # the other side has closed
            break
        if not opened and SCREEN_OPENS in printed:
            os.write(terminal, b"q")
    else:
        os.killpg(process, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
    os.close(terminal)
    return status, printed.decode(errors="replace")


def fault_of(example: Example, folder: Path) -> str | None:
    status, printed = run_on_terminal(example.command, folder)
    if status < 0 or (status != 0) != example.command.endswith("# fails"):
        return f"ended with status {status}:\n{printed}"
    for line in example.output:
        if not re.search(".*".join(map(re.escape, line.split("..."))), printed):
            return f"did not print {line!r}:\n{printed}"
    return None


def check_page(page: Path, folder: Path) -> list[bool]:
    """Whether each of its examples passed."""
    passed = []
    for name, block in blocks_of(page):
        if name:
            (folder / name).write_text(block)
            continue
        for example in examples_of(block):
            fault = fault_of(example, folder)
            if fault:
                print(f"{page.name}: `{example.command}` {fault}")
            passed.append(fault is None)
    return passed


def main() -> int:
    os.environ.update(
        PATH=f"{STAND_INS.resolve()}:{os.environ['PATH']}", TERM="xterm-256color", LC_ALL="C.UTF-8"
    )
    passed = []
    for page in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ.update(HOME=scratch, XDG_STATE_HOME=scratch)
            passed += check_page(page, shutil.copytree(INPUTS, Path(scratch) / "examples"))
    print(f"{sum(passed)} of {len(passed)} examples hold")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
