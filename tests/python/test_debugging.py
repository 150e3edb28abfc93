"""`CUBINET_LOG`, `CUBINET_DUMP`, and crashes in host code."""

import re
import shutil
import signal
import subprocess
import sys

import pytest
from extensions import load_sample
from recording import ON_WINDOWS, ROOT, start_python

import cubinet
from cubinet.cpp_extension import load

FAULTS = ROOT / "tests/sources/extensions/faults.cpp"
LOAD_FAULTS = f"import cubinet.cpp_extension as e; faults = e.load('faults', {str(FAULTS)!r})\n"
ENDINGS = (
    {"read": 0xC0000005, "divide": 0xC0000094, "stop": 0xC000001D}
    if ON_WINDOWS
    else {"read": signal.SIGSEGV, "divide": signal.SIGFPE, "stop": signal.SIGILL}
)
LAUNCHING = """#include <torch/extension.h>
std::vector<int> sizes(3);
__global__ void k(int* x) { *x = 7; }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("f", [] { k<<<1, sizes.size()>>>(nullptr); }); }
"""


def line_of(mark):
    lines = FAULTS.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))


@pytest.fixture(scope="module")
def variables(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    load_sample("faults", cache)
    return {"CUBINET_CACHE_DIR": str(cache), "CUBINET_ARCH": "sm_90"}


def crash(call, variables):
    """The signal or the exception that ended the process, and the backtrace's functions and lines."""
    process = start_python(LOAD_FAULTS + call, **variables)
    errors = process.communicate(timeout=120)[1]
    found = re.findall(r"^  in ([\w:]+).* at .*faults\.cpp:(\d+)$", errors, re.MULTILINE)
    return abs(process.returncode), [(name, int(line)) for name, line in found]


@pytest.mark.parametrize(("function", "ending"), ENDINGS.items())
def test_a_crash_prints_the_users_functions_and_lines(variables, function, ending):
    assert crash(f"faults.outer({function!r}, 0)", variables) == (
        ending,
        [
            (f"faulty::{function}", line_of(function)),
            ("middle", line_of(f"to {function}")),
            ("outer", line_of("to middle")),
        ],
    )


@pytest.mark.linux
def test_a_stack_overflow_has_a_backtrace_too(variables):
    ending, frames = crash("faults.descend(10**9)", variables)
    assert (ending, frames[1]) == (signal.SIGSEGV, ("descend", line_of("descend")))


@pytest.mark.slow
@pytest.mark.linux
@pytest.mark.skipif(not shutil.which("gdb"), reason="there is no gdb")
def test_gdb_sees_the_users_functions_and_lines(variables, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    program = [sys.executable, "-c", LOAD_FAULTS + "faults.outer('read', 0)"]
    gdb = ["gdb", "-batch", "-ex", "run", "-ex", "backtrace 3", "--args", *program]
    shown = subprocess.run(gdb, capture_output=True, text=True, check=False).stdout
    assert re.search(rf"#[01] +middle.*faults\.cpp:{line_of('to read')}", shown)


@pytest.mark.slow
@pytest.mark.linux
@pytest.mark.skipif(not shutil.which("perf"), reason="there is no perf")
def test_perf_sees_the_users_functions_and_lines(tmp_path, monkeypatch):
    monkeypatch.setenv("CUBINET_ARCH", "sm_90")
    source = """[[gnu::noinline]] double spin(int n) {
      double x = 1; while (n--) x = x * 0.5 + 1; return x; }"""
    load_it = (
        f"import cubinet.cpp_extension as e; m = e.load_inline('p', {source!r}, functions='spin')"
    )
    perf = ["perf", "--buildid-dir", tmp_path / "kept"]
    record = ["record", "-e", "cpu-clock:u", sys.executable, "-c", load_it + "; m.spin(10**8)"]
    subprocess.run([*perf, *record], cwd=tmp_path, check=True)
    annotate = [*perf, "annotate", "--stdio", "--print-line", "spin"]
    assert re.search(r"\d <source>:2\b", subprocess.check_output(annotate, cwd=tmp_path, text=True))


def test_the_log_shows_each_run(tree, monkeypatch, capfd):
    monkeypatch.setenv("CUBINET_LOG", "1")
    load("logged", tree({"k.cu": LAUNCHING}) / "k.cu")
    runs = re.findall(
        r"k.cu (.*) for sm_90: run (\d) succeeded after \d+ ms", capfd.readouterr().err
    )
    assert sorted(runs) == [("cubin", "1"), ("host cuda", "1"), ("library", "1")]


def test_a_dump_shows_that_nvrtc_gets_no_host_code(tree, tmp_path, monkeypatch):
    monkeypatch.setenv("CUBINET_DUMP", str(tmp_path / "dump"))
    load("dumped", tree({"k.cu": LAUNCHING}) / "k.cu")
    (kernels,) = (tmp_path / "dump").glob("k.cu-cubin-for-sm_90-*")
    (host,) = (tmp_path / "dump").glob("k.cu-host-cuda-for-sm_90-*")
    assert ".entry _Z1kPi" in (kernels / "1.ptx").read_text()
    assert "*x = 7" in (kernels / "1.cu").read_text()
    assert "sizes" not in (kernels / "1.cu").read_text()
    assert "std::vector<int> sizes(3)" in (host / "1.cu").read_text()
    assert "--cuda-host-only" in (host / "1.flags").read_text().split()


def test_a_dump_that_cannot_be_written_costs_one_warning(tree, monkeypatch):
    monkeypatch.setenv("CUBINET_DUMP", str(tree({"file": ""}) / "file"))
    with pytest.warns(UserWarning, match="Set CUBINET_DUMP to a writable folder") as caught:
        assert cubinet.load_kernel("__global__ void k(int x) {}").signature == "k(int x)"
    assert len(caught) == 1
