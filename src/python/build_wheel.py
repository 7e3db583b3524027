"""Builds the Python package: the backend that pyproject.toml names (PEP 517 and PEP 660).

The sources, the flags, the libraries and the version are those that configure.ac, Makefile.am and
each module.am declare. Only Python's own library is used, since setuptools before version 70 cannot
write a wheel by itself. CC, CPPFLAGS, CFLAGS, LDFLAGS and PKG_CONFIG mean what they do to configure.
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "src" / "python" / "modscope"
CONFIGURE = (ROOT / "configure.ac").read_text("utf-8")
VERSION = re.findall(r"AC_INIT\(\[modscope\], \[(.*?)\]", CONFIGURE)[0]
RELEASE = f"modscope-{VERSION}"
METADATA = f"""\
Metadata-Version: 2.1
Name: modscope
Version: {VERSION}
Summary: A microscope for modularity clustering
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Description-Content-Type: text/markdown

{(ROOT / "README.md").read_text("utf-8")}"""

# The buffer protocol joined the stable ABI in 3.11. A Python without the GIL has none.
HAS_STABLE_ABI = sys.version_info >= (3, 11) and not sysconfig.get_config_var("Py_GIL_DISABLED")
EXTENSION = "_core" + (".abi3.so" if HAS_STABLE_ABI else sysconfig.get_config_var("EXT_SUFFIX"))

DEBIAN_PACKAGES = {
    "cairo": "libcairo2-dev",
    "expat": "libexpat1-dev",
    "libsixel": "libsixel-dev",
    "libpng": "libpng-dev",
    "libzip": "libzip-dev",
    "ncursesw": "libncurses-dev",
    "pangocairo": "libpango1.0-dev",
    "zlib": "zlib1g-dev",
}


def words_of(variable: str, default: str = "") -> list[str]:
    return shlex.split(os.environ.get(variable, default))


CC = words_of("CC", "cc")
PKG_CONFIG = words_of("PKG_CONFIG", "pkg-config")


def declared(variable: str) -> list[str]:
    """The words of an Automake variable, without those that configure fills in."""
    files = [ROOT / "Makefile.am", *sorted(ROOT.glob("src/*/module.am"))]
    text = "\n".join(file.read_text("utf-8") for file in files).replace("\\\n", " ")
    values = re.findall(rf"^{variable} *\+?=(.*)", text, re.MULTILINE)
    return [word for value in values for word in value.split() if not word.startswith("$")]


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=ROOT, check=False, capture_output=True, text=True)


def output_of(*command: str | Path) -> str:
    done = run(*command)
    sys.stderr.write(done.stderr)
    if done.returncode != 0:
        sys.exit(f"modscope: this failed: {shlex.join(map(str, command))}")
    return done.stdout


def link_probe(program: str, scratch: Path, *flags: str) -> bytes:
    """The program as the compiler links it, or nothing if it does not."""
    source, linked = scratch / "probe.c", scratch / "probe"
    source.write_text(program)
    done = run(*CC, *words_of("CPPFLAGS"), source, "-o", linked, *words_of("LDFLAGS"), *flags)
    return linked.read_bytes() if done.returncode == 0 else b""


def needed_modules(prefixes: str = "CORE|FRONT|PANGO") -> list[str]:
    """What pkg-config must find, such as "ncursesw >= 6.1"."""
    lists = re.findall(rf"PKG_CHECK_MODULES\(\[(?:{prefixes})\], \[(.*?)\]", CONFIGURE)
    return re.findall(r"[a-z]\S*(?: >= \S+)?", " ".join(lists))


def require(missing: list[tuple[str, str]]) -> None:
    """Stops if anything is missing. Each comes with the Debian package that has it."""
    if missing:
        names, packages = zip(*missing)
        sys.exit(
            f"modscope cannot be built without {', '.join(names)}.\n"
            f"On Debian or Ubuntu, run: sudo apt-get install {' '.join(packages)}"
        )


def check_system(scratch: Path) -> None:
    tools = [(CC[0], "gcc libc6-dev"), (PKG_CONFIG[0], "pkg-config")]
    require([(name, package) for name, package in tools if not shutil.which(name)])
    missing = []
    for module in needed_modules():
        name = module.split()[0]
        if run(*PKG_CONFIG, "--exists", module).returncode != 0:
            missing.append((module, DEBIAN_PACKAGES.get(name, f"lib{name}-dev")))
    if not link_probe("#include <csv.h>\nint main(void) { return 0; }", scratch, "-lcsv"):
        missing.append(("libcsv", "libcsv-dev"))
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        missing.append(("Python's headers", "python3-dev"))
    require(missing)


def pkg_config(*words: str) -> list[str]:
    return shlex.split(output_of(*PKG_CONFIG, *words))


def loader_name(module: str, function: str, scratch: Path) -> str | None:
    """What the loader knows a shared library by, as the linker records it in a program."""
    program = f"char {function}(void); int main(void) {{ return {function}(); }}"
    linked = link_probe(program, scratch, *pkg_config("--libs", module))
    name = re.search(rf"lib{module}[_a-z]*[-.0-9]*\.(so|dylib)[.0-9]*".encode(), linked)
    return name[0].decode() if name else None


def loader_flags(prefix: str, module: str, name: str) -> list[str]:
    path = Path(*pkg_config("--variable=libdir", module), name)
    return [f'-D{prefix}_NAME="{name}"', f'-D{prefix}_PATH="{path}"']


def find_pango(scratch: Path) -> list[str]:
    """It is required, but loaded only for the text of a figure."""
    name = loader_name("pangocairo", "pango_cairo_font_map_new", scratch)
    if not name:
        sys.exit("modscope cannot be built without the shared library of pangocairo.")
    return loader_flags("PANGO", "pangocairo", name)


def find_on_demand(scratch: Path) -> list[str]:
    """The flags with which the library loads each optional one, when a file needs it."""
    flags = []
    listed = re.findall(r"^MS_ON_DEMAND\(\[(.*)\]\)", CONFIGURE, re.MULTILINE)
    for prefix, module, least, function, files in (each.split("], [") for each in listed):
        is_there = run(*PKG_CONFIG, f"--atleast-version={least}", module).returncode == 0
        name = loader_name(module, function, scratch) if is_there else None
        if not name:
            print(f"modscope: without lib{module}-dev, {files} are not read", file=sys.stderr)
            continue
        flags += [*pkg_config("--cflags", module), f"-DHAVE_{prefix}"]
        flags += loader_flags(prefix, module, name)
    return flags


def find_target_clones(scratch: Path) -> list[str]:
    """Tries the program that configure tries."""
    test = r"\[ms_cv_target_clones\],.*?\[\[(.*?)\]\],\s*\[\[(.*?)\]\]"
    prologue, body = re.findall(test, CONFIGURE, re.DOTALL)[0]
    works = link_probe(f"{prologue}\nint main(void) {{ {body} }}", scratch)
    return ["-DHAVE_TARGET_CLONES"] if works else []


def embed_examples(scratch: Path) -> None:
    for name in declared("example_bytes"):
        (scratch / name).parent.mkdir(exist_ok=True)
        example = (ROOT / name).with_suffix(".csv").read_bytes()
        (scratch / name).write_text("".join(f"{byte},\n" for byte in example))


def compile_flags(scratch: Path) -> list[str]:
    return [
        *("-O2", "-fPIC", "-Iinclude", "-Isrc", f"-I{scratch}", *declared("AM_CFLAGS")),
        *("-D_GNU_SOURCE=1", "-D_DARWIN_C_SOURCE=1", "-D_FILE_OFFSET_BITS=64"),
        f'-DPACKAGE_VERSION="{VERSION}"',
        "-DMS_API=",  # another libmodscope in the process must not replace these functions
        *find_target_clones(scratch),
        *find_on_demand(scratch),
        *find_pango(scratch),
        *pkg_config("--cflags", *needed_modules()),
        *words_of("CPPFLAGS"),
        *words_of("CFLAGS"),
    ]


def link_flags(scratch: Path) -> list[str]:
    libraries = pkg_config("--libs", *needed_modules("CORE|FRONT"))
    folders = [f"-Wl,-rpath,{flag[2:]}" for flag in libraries if flag.startswith("-L")]
    if sys.platform == "darwin":
        system = ["-bundle", "-undefined", "dynamic_lookup", "-liconv"]
    else:
        system = ["-shared", "-Wl,--as-needed", "-ldl"]
        # A Python may bring its own ncurses, as conda's does, and one ncurses crashes with the
        # terminfo library of another. So we name none, and leave Python's folders in the search,
        # which the newer kind of run path would not.
        system.append("-Wl,--disable-new-dtags")
        if curses := loader_name("ncursesw", "newterm", scratch):
            libraries = [flag for flag in libraries if not flag.startswith("-ltinfo")]
            libraries[libraries.index("-lncursesw")] = f"-l:{curses}"
    return [*words_of("LDFLAGS"), *system, *folders, *libraries, "-lcsv", "-lm", "-pthread"]


def build_extension() -> bytes:
    """Compiles the library, the figure, the screen and the extension into one shared object."""
    python_flags = [f"-I{sysconfig.get_path(name)}" for name in ("include", "platinclude")]
    python_flags += ["-U_XOPEN_SOURCE"]  # ncurses and Python each ask for their own
    python_flags += ["-DPy_LIMITED_API=0x030B0000"] if HAS_STABLE_ABI else []
    listed = declared("libcore_la_SOURCES") + declared("libfront_la_SOURCES")
    sources = [name for name in listed if not name.startswith("src/cli/")]
    sources += declared("python_extension")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        check_system(scratch)
        embed_examples(scratch)
        flags = compile_flags(scratch)

        def compile_source(source: str) -> Path:
            compiled = scratch / (source.replace("/", "-") + ".o")
            own = python_flags if source.startswith("src/python/") else []
            output_of(*CC, *flags, *own, "-c", source, "-o", compiled)
            return compiled

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(compile_source, [s for s in sources if s.endswith(".c")]))
        output_of(
            *CC, *words_of("CFLAGS"), *objects, "-o", scratch / EXTENSION, *link_flags(scratch)
        )
        return (scratch / EXTENSION).read_bytes()


def wheel_tag() -> str:
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    interface = "cp311-abi3" if HAS_STABLE_ABI else f"{python}-{python}{sys.abiflags}"
    return f"{interface}-{re.sub(r'[-.]', '_', sysconfig.get_platform())}"


def describe() -> dict[str, bytes]:
    """The files of the .dist-info folder, but for RECORD."""
    wheel = f"Wheel-Version: 1.0\nGenerator: modscope\nRoot-Is-Purelib: false\nTag: {wheel_tag()}\n"
    return {
        f"{RELEASE}.dist-info/METADATA": METADATA.encode(),
        f"{RELEASE}.dist-info/WHEEL": wheel.encode(),
        f"{RELEASE}.dist-info/LICENSE": (ROOT / "LICENSE").read_bytes(),
    }


def write_wheel(folder: str, files: dict[str, bytes]) -> str:
    name, record = f"{RELEASE}-{wheel_tag()}.whl", f"{RELEASE}.dist-info/RECORD"
    files = files | describe()
    lines = []
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        lines.append(f"{path},sha256={digest},{len(content)}\n")
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    with zipfile.ZipFile(Path(folder, name), "w") as wheel:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16  # a plain file that all may read
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    Path(metadata_directory, f"{RELEASE}.dist-info").mkdir(exist_ok=True)
    for path, content in describe().items():
        Path(metadata_directory, path).write_bytes(content)
    return f"{RELEASE}.dist-info"


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    paths = [ROOT / name for name in declared("python_package")]
    files = {f"modscope/{path.name}": path.read_bytes() for path in paths}
    return write_wheel(wheel_directory, files | {f"modscope/{EXTENSION}": build_extension()})


def build_editable(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    extension = build_extension()
    (PACKAGE / EXTENSION).unlink(missing_ok=True)  # a running Python may have it mapped
    (PACKAGE / EXTENSION).write_bytes(extension)
    return write_wheel(wheel_directory, {"modscope.pth": os.fsencode(PACKAGE.parent) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    def without_products(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
        return None if entry.name.endswith(("__pycache__", ".so", ".o", ".lo")) else entry

    name = f"{RELEASE}.tar.gz"
    parts = ["LICENSE", "Makefile.am", "README.md", "configure.ac", "pyproject.toml"]
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for part in [*parts, "data", "include", "src"]:
            archive.add(ROOT / part, f"{RELEASE}/{part}", filter=without_products)
        entry = tarfile.TarInfo(f"{RELEASE}/PKG-INFO")
        entry.size = len(METADATA.encode())
        archive.addfile(entry, io.BytesIO(METADATA.encode()))
    return name
