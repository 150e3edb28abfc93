"""How many compiles run at once, and that no result depends on that or on an earlier compile."""

import itertools

import pytest
from recording import STAND_INS, run_python

import cubinet

pytestmark = pytest.mark.linux

SOURCE = """struct Large { float values[300]; int count; };
__global__ void sum(Large given, float* out) {
  for (int i = 0; i < given.count; ++i) out[threadIdx.x] += given.values[i] / out[i];
  printf("%d", given.count);
}
__global__ void pick(Large given, float* out) { out[threadIdx.x] = given.values[threadIdx.x]; }"""

# Prints the most workers that lived at once while the rest of the program ran.
COUNTING = """
import atexit, glob, os, threading, time, cubinet
most = 0
def count():
    global most
    while not time.sleep(0.005):
        try:
            lists = [open(each).read() for each in glob.glob("/proc/self/task/*/children")]
        except OSError:
            continue
        # One may have ended, and another begun, while the lists were read.
        alive = [each for each in set(" ".join(lists).split()) if os.path.exists(f"/proc/{each}")]
        most = max(most, len(alive))
threading.Thread(target=count, daemon=True).start()
atexit.register(lambda: print(most))
"""
FROM_THREADS = """
from concurrent.futures import ThreadPoolExecutor
def load(i):
    options = ["-G"] * (i % 3 == 0)
    cubinet.compile_kernel(f"__global__ void k{i}() {{}}", f"k{i}", arch="sm_90", options=options)
list(ThreadPoolExecutor(6).map(load, range(6)))
"""


@pytest.fixture
def compiled(monkeypatch, tmp_path):
    """Each call has an empty cache."""
    numbers = itertools.count()

    def compile_again(*options):
        monkeypatch.setenv("CUBINET_CACHE_DIR", str(tmp_path / str(next(numbers))))
        return cubinet.compile_kernel(SOURCE, arch="sm_90", options=options).cubin

    return compile_again


def cubin_of_a_new_process(prelude=""):
    program = f"import cubinet, os\n{prelude}\n"
    program += f"print(cubinet.compile_kernel({SOURCE!r}, arch='sm_90').cubin.hex())"
    return bytes.fromhex(run_python(program))


def test_a_cubin_does_not_depend_on_what_was_compiled_before(compiled):
    expected = cubin_of_a_new_process()
    for options in (["-G"], ["-Ofc=max"], ["-Ofc=mid"], ["--use_fast_math", "-Xptxas=-O0"]):
        try:
            assert compiled(*options) != expected
        except cubinet.CompileError:
            assert "-Ofc" in options[0]  # an older NVRTC has no such option
        assert compiled() == expected, options
    assert compiled("-lineinfo") == compiled("-lineinfo")


def test_a_cubin_does_not_depend_on_the_limits_or_on_nvrtcs_own_variable(compiled):
    limited = cubin_of_a_new_process(
        "os.environ.update(MAX_JOBS='1', NVRTC_APPEND_FLAGS='--use_fast_math')"
    )
    assert limited == compiled()


@pytest.mark.parametrize(
    ("limit", "most"),
    [
        ("os.environ['MAX_JOBS'] = '1'", 1),
        ("os.environ['MAX_JOBS'] = '3'", 3),
        (
            "os.environ['MAX_JOBS'] = 'all'; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])",
            1,
        ),
    ],
)
def test_no_more_workers_live_than_the_limit(limit, most):
    assert run_python(COUNTING + limit + FROM_THREADS) == str(most)


def test_a_fork_does_not_wait_for_its_parents_turns(tmp_path):
    output = run_python(f"""
    import cubinet, os, signal, threading, time
    note = {str(tmp_path / "worker")!r}
    os.environ.update(MAX_JOBS="1", FAULT=note, CUBINET_NVRTC="{STAND_INS}/libfaulty_nvrtc.so")
    def load(name):
        return cubinet.compile_kernel(f"__global__ void {{name}}() {{{{}}}}", arch="sm_90")
    threading.Thread(target=load, args=["hangs"], daemon=True).start()
    while not os.path.exists(note):
        time.sleep(0.01)
    if os.fork() == 0:
        signal.alarm(120)
        del os.environ["CUBINET_NVRTC"]
        print(*load("forked").kernels, flush=True)
    else:
        os.wait()
    os._exit(0)
    """)
    assert output == "forked"
