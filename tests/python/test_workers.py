"""A compiler that crashes or hangs, and the life of a worker."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from recording import STAND_INS, finish, run_python, start_python
from watching import has_ended, wait_for

import cubinet

EMPTY = "__global__ void k() {}"
LOAD = f"cubinet.compile_kernel({EMPTY!r}, arch='sm_90')"


@pytest.fixture
def hung_worker(monkeypatch, tmp_path):
    """Makes compiles hang. Calling it waits for that, and gives the worker's id."""
    note = tmp_path / "worker"
    monkeypatch.setenv("CUBINET_NVRTC", str(STAND_INS / "libfaulty_nvrtc.so"))
    monkeypatch.setenv("FAULT", str(note))
    return lambda: int(wait_for(lambda: note.exists() and note.read_text()))


def test_a_crash_is_a_compile_error_and_the_next_load_works(hung_worker, monkeypatch):
    monkeypatch.setenv("FAULT", "crash")
    with pytest.raises(cubinet.CompileError, match=r"crashed \(signal 11"):
        cubinet.load_kernel(EMPTY)
    monkeypatch.delenv("CUBINET_NVRTC")
    assert cubinet.load_kernel(EMPTY).signature == "k()"


def test_the_time_limit_stops_the_worker_and_the_next_load_works(hung_worker, monkeypatch):
    monkeypatch.setenv("CUBINET_COMPILE_TIMEOUT", "1.5")
    with pytest.raises(cubinet.CompileError, match=r"(?s)limit of 1\.5 s.*CUBINET_COMPILE_TIMEOUT"):
        cubinet.load_kernel(EMPTY)
    assert has_ended(hung_worker())
    monkeypatch.delenv("CUBINET_NVRTC")
    monkeypatch.delenv("CUBINET_COMPILE_TIMEOUT")
    assert cubinet.load_kernel(EMPTY).signature == "k()"


def test_a_bad_time_limit_is_named(monkeypatch):
    monkeypatch.setenv("CUBINET_COMPILE_TIMEOUT", "soon")
    with pytest.raises(cubinet.ArgumentError, match="CUBINET_COMPILE_TIMEOUT is 'soon'"):
        cubinet.load_kernel(EMPTY)


def test_python_runs_during_a_compile(hung_worker):
    with ThreadPoolExecutor(1) as pool:
        load = pool.submit(cubinet.load_kernel, EMPTY)
        os.kill(first := hung_worker(), signal.SIGKILL)
        wait_for(lambda: hung_worker() != first)
        os.kill(hung_worker(), signal.SIGKILL)
        with pytest.raises(cubinet.CompileError, match="signal 9"):
            load.result()


def test_a_compile_outlives_one_killed_worker():
    output = run_python("""
    import cubinet, os, threading, time
    def kill():
        while not (children := open(f"/proc/self/task/{os.getpid()}/children").read()):
            time.sleep(0.001)
        time.sleep(0.05)
        os.kill(int(children), 9)
        print("killed", flush=True)
    threading.Thread(target=kill).start()
    print(*cubinet.compile_kernel("#include <cuda/std/tuple>\\n__global__ void k() {}", "k", arch="sm_90").kernels)
    """)
    assert output.split() == ["killed", "k"]


def test_ctrl_c_stops_a_compile(hung_worker):
    process = start_python(f"""
    import cubinet, os, signal
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        {LOAD}
    except KeyboardInterrupt:
        del os.environ["CUBINET_NVRTC"]
        print(*{LOAD}.kernels)
    """)
    worker = hung_worker()
    process.send_signal(signal.SIGINT)
    assert finish(process) == "k"
    assert has_ended(worker)


def test_a_busy_worker_ends_with_its_parent(hung_worker):
    with start_python(f"import cubinet; {LOAD}") as process:
        worker = hung_worker()
        process.kill()
    assert wait_for(lambda: has_ended(worker))


def test_a_worker_is_reused_and_one_that_has_gone_is_replaced():
    output = run_python("""
    import cubinet, os
    def load(name):
        cubinet.compile_kernel(f"__global__ void {name}() {{}}", name, arch="sm_90")
        return open(f"/proc/self/task/{os.getpid()}/children").read()
    first, second = load("a"), load("b")
    os.kill(int(first), 9)
    print(first == second, load("c") != first)
    """)
    assert output == "True True"


def test_a_fork_gets_its_own_worker():
    output = run_python("""
    import cubinet, os
    def load(name):
        binary = cubinet.compile_kernel(f"__global__ void {name}() {{}}", arch="sm_90")
        print(*binary.kernels, flush=True)
    load("a")
    if os.fork() == 0:
        load("b")
    else:
        os.wait()
        load("c")
    """)
    assert output.split() == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("content", "message"), [(None, "not a file"), ("text", "cannot compile with")]
)
def test_a_named_nvrtc_that_is_unusable_is_an_error(monkeypatch, tmp_path, content, message):
    if content:
        (tmp_path / "libnvrtc.so.13").write_text(content)
    monkeypatch.setenv("CUBINET_NVRTC", str(tmp_path / "libnvrtc.so.13"))
    with pytest.raises(cubinet.ToolchainError, match=message):
        cubinet.load_kernel(EMPTY)
