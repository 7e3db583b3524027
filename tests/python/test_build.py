"""What the build backend says before it compiles anything. .ci/python runs the whole of it."""

import ast
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import modscope

ROOT = Path(__file__).parents[2]


def call_backend(root: Path, call: str, **environment: str) -> subprocess.CompletedProcess[str]:
    line = [sys.executable, "-B", "-c", f"import build_wheel as b; print(b.{call})"]
    environment = os.environ | environment | {"PYTHONPATH": str(root / "src" / "python")}
    return subprocess.run(line, env=environment, check=False, capture_output=True, text=True)


def test_missing_libraries_are_named() -> None:
    done = call_backend(ROOT, "build_wheel('.')", PKG_CONFIG_LIBDIR=".", PKG_CONFIG_PATH="")
    assert done.returncode != 0 and "Traceback" not in done.stderr
    advised = set(done.stderr.split("apt-get install")[1].split())
    assert {"libopenblas-dev", "libcairo2-dev"} <= advised
    assert advised <= set((ROOT / "bootstrap").read_text().replace('"', " ").split())


def test_missing_compiler_is_named() -> None:
    assert "apt-get install gcc" in call_backend(ROOT, "build_wheel('.')", CC="./absent").stderr


def test_source_archive_has_every_listed_file() -> None:
    release = f"modscope-{modscope.__version__}"
    assert call_backend(ROOT, "build_sdist('.')").stdout == f"{release}.tar.gz\n"
    with tarfile.open(f"{release}.tar.gz") as archive:
        archive.extractall(filter="data")
    lists = "libcore_la_SOURCES|libfront_la_SOURCES|python_extension|python_package"
    listed = ast.literal_eval(call_backend(Path(release), f"declared('(?:{lists})')").stdout)
    assert all(Path(release, name).is_file() for name in listed)
    in_package = [*ROOT.glob("src/python/modscope/*.py*"), *ROOT.glob("src/python/extension/*")]
    assert {str(path.relative_to(ROOT)) for path in in_package} <= set(listed)
