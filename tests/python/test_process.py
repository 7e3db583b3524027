"""The package as a guest in a process. These need only NumPy and threadpoolctl, so that CI can also
run them with Debian's NumPy, which shares our OpenBLAS."""

import os
import signal
import subprocess
import sys
import textwrap
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import modscope
import numpy as np
import pytest
import threadpoolctl

POINTS = np.random.default_rng(0).normal(size=(600, 40))
FOREVER = 1e6


def run_python(program: str) -> str:
    line = [sys.executable, "-c", textwrap.dedent(program)]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True, timeout=120).stdout


def use_blas(seed: int = 0) -> list[int]:
    result = modscope.cluster(POINTS, graph="correlation", method="leiden", seed=seed)
    return list(result.labels)


@contextmanager
def signalled(number: int) -> Iterator[None]:
    """The signal comes from a Python thread, which could not send it if the GIL were held."""
    timer = threading.Timer(0.5, os.kill, (os.getpid(), number))
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


@pytest.fixture(autouse=True)
def usual_handlers() -> Iterator[None]:
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
    signal.signal(signal.SIGUSR1, signal.SIG_DFL)


def test_imports_only_numpy() -> None:
    loaded = run_python("""
        import sys, modscope
        result = modscope.cluster([[0, 1, 0], [1, 0, 1], [0, 1, 0]], as_="matrix")
        result.labels, result.summary, repr(result), result.columns()
        modscope.compare(result, "a b b".split())
        print(*{"pandas", "scipy", "networkx", "igraph"} & set(sys.modules))
    """)
    assert loaded == "\n"


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="threads are counted in /proc")
def test_leaves_no_threads_and_no_variables() -> None:
    before, after = run_python("""
        import os, numpy
        def state(): print(len(os.listdir("/proc/self/task")), os.environ)
        state()
        import modscope
        modscope.cluster(numpy.random.rand(300, 20), graph="correlation", threads=1)
        state()
    """).splitlines()
    assert before == after


def test_import_leaves_numpy_its_threads() -> None:
    report = "import threadpoolctl as t; print(*(sorted(i.items()) for i in t.threadpool_info()), sep='\\n')"
    alone = run_python(f"import numpy; {report}").splitlines()
    assert set(alone) <= set(run_python(f"import modscope; {report}").splitlines())


def test_work_leaves_blas_its_threads() -> None:
    with threadpoolctl.threadpool_limits(3):
        before = threadpoolctl.threadpool_info()
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(use_blas, range(8)))
        assert threadpoolctl.threadpool_info() == before
    assert together == [use_blas(seed) for seed in range(8)]


def test_interruption_keeps_the_best_so_far() -> None:
    with pytest.raises(KeyboardInterrupt) as caught, signalled(signal.SIGINT):
        modscope.cluster(example="karate", time=FOREVER)
    summary = vars(caught.value)["result"].summary
    assert summary["interrupted"] and summary["modularity"] > 0.4


@pytest.mark.parametrize("threads", [1, 4])
def test_interruption_reaches_every_thread(threads: int) -> None:
    with pytest.raises(KeyboardInterrupt), signalled(signal.SIGINT):
        modscope.consensus(example="karate", method="evolve", time=FOREVER, threads=threads)


def test_other_handlers_run_and_may_raise() -> None:
    heard = []

    def handle(number: int, frame: object) -> None:
        heard.append(modscope.info(example="karate").summary["nodes"])
        if len(heard) == 2:
            raise TimeoutError
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGUSR1)).start()

    signal.signal(signal.SIGUSR1, handle)
    with pytest.raises(TimeoutError), signalled(signal.SIGUSR1):
        modscope.cluster(example="lesmis", time=FOREVER)
    assert heard == [34, 34]


def test_fork_while_other_threads_work() -> None:
    printed = run_python("""
        import os, signal, threading, warnings, numpy, modscope
        warnings.simplefilter("ignore")
        points = numpy.random.default_rng(0).normal(size=(300, 2000))
        def work(): return modscope.info(points, graph="correlation").summary["total_weight"]
        expected, busy = work(), True
        def keep_busy():
            while busy: work()
        threads = [threading.Thread(target=keep_busy) for _ in range(3)]
        for thread in threads: thread.start()
        for _ in range(10):
            if os.fork() == 0:
                signal.alarm(30)
                os._exit(work() != expected)
            print(os.wait()[1], end="", flush=True)
        busy = False
    """)
    assert printed == "0" * 10


def test_exit_while_a_daemon_works() -> None:
    printed = run_python("""
        import threading, time, modscope
        options = {"example": "lesmis", "time": 1e6}
        threading.Thread(target=modscope.cluster, kwargs=options, daemon=True).start()
        time.sleep(0.3)
        print("leaving")
    """)
    assert printed == "leaving\n"
