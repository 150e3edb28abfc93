"""What only the interpreter does, which runs host code on Windows."""

import re

import pytest
from extensions import forget, inline, load_sample
from recording import ROOT, run_python, start_python

from cubinet.cpp_extension import load

pytestmark = pytest.mark.windows

FAULTS = ROOT / "tests/sources/extensions/faults.cpp"
LOAD_FAULTS = f"""
    import sys, threading, cubinet.cpp_extension
    faults = cubinet.cpp_extension.load("faults", {str(FAULTS)!r})
"""
REPAIRED = """#include <torch/extension.h>
std::vector<int> sizes(3);
__global__ void k(int* x) { *x = 7; }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("f", [] { k<<<1, sizes.size()>>>(nullptr); }); }
"""


def line_of(mark):
    lines = FAULTS.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))


def places(message):
    found = re.findall(r"^  .*faults\.cpp:(\d+) in (.+)$", str(message), re.MULTILINE)
    return [(name, int(line)) for line, name in found]


@pytest.fixture(scope="module")
def faults_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def faults(faults_cache):
    return load_sample("faults", faults_cache)


@pytest.fixture
def variables(faults, faults_cache):
    return {"CUBINET_CACHE_DIR": str(faults_cache), "CUBINET_ARCH": "sm_90"}


@pytest.mark.parametrize(
    ("function", "error", "cause"),
    [
        ("read", RuntimeError, "used a null pointer"),
        ("divide", ZeroDivisionError, "division by zero"),
        ("stop", RuntimeError, "reached a trap"),
        ("call", RuntimeError, "null or wild function pointer"),
    ],
)
def test_a_fault_raises_with_the_users_functions_and_lines(faults, function, error, cause):
    with pytest.raises(error, match=cause) as caught:
        faults.outer(function, 0)
    assert places(caught.value) == [
        (f"faulty::{function}", line_of(function)),
        ("middle", line_of(f"to {function}")),
        ("outer", line_of("to middle")),
    ]
    assert faults.outer("divide", 7) == 7


@pytest.mark.parametrize("number", [5, 2**40])
def test_a_division_of_any_width_has_its_own_line(faults, number):
    with pytest.raises(ZeroDivisionError) as caught:
        faults.rest(number, 0)
    assert places(caught.value) == [("rest", line_of("rest"))]


def test_a_wild_pointer_ends_the_process_after_a_backtrace(variables):
    process = start_python(LOAD_FAULTS + "    faults.outer('read', 2**46)", **variables)
    errors = process.communicate(timeout=120)[1]
    assert process.returncode not in (0, 1)
    assert "a pointer to GPU memory" in errors
    assert places(errors)[0] == ("faulty::read", line_of("read"))


def test_recursion_takes_none_of_a_small_threads_stack(variables):
    program = """
    def work():
        print(faults.descend(30_000))
        try:
            faults.descend(10**9)
        except RecursionError as error:
            print(error)
    threading.stack_size(64 * 1024)
    threading.Thread(target=work).start()
    """
    output = run_python(LOAD_FAULTS + program, **variables)
    assert output.startswith("1\nan extension's host code needs more than 16 MiB of stack")
    assert places(output) == [("descend", line_of("descend"))] * 24
    assert re.search(r"\.\.\. and \d{5,} more", output)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_log_shows_each_run_and_a_repair_is_learned_once(tree, monkeypatch, capfd, jobs):
    monkeypatch.setenv("CUBINET_LOG", "1")
    monkeypatch.setenv("MAX_JOBS", jobs)
    load("logged", tree({"k.cu": REPAIRED}) / "k.cu")
    log = re.sub(r"\d+ ms", "N ms", capfd.readouterr().err)
    assert re.findall("k.cu host cuda for sm_90: (.*)", log) == [
        "run 1 failed after N ms",
        "it runs again, since it needs a repair of sizes at k.cu:2",
        "run 2 succeeded after N ms",
    ]
    assert log.count("needs a repair") == 1
    assert re.search(r"k.cu cubin for sm_90: run [12] succeeded after N ms", log)


def test_a_dump_has_each_run_and_the_ir_that_cold_and_warm_loads_run(tree, tmp_path, monkeypatch):
    source = tree({"k.cu": REPAIRED}) / "k.cu"
    for kind in ("cold", "warm"):
        monkeypatch.setenv("CUBINET_DUMP", str(tmp_path / kind))
        forget("dumped")
        load("dumped", source)
    (kernels,) = (tmp_path / "cold").glob("k.cu-cubin-for-sm_90-*")
    (host,) = (tmp_path / "cold").glob("k.cu-host-cuda-for-sm_90-*")
    assert ".entry _Z1kPi" in max(kernels.glob("*.ptx")).read_text()
    assert "dynamic initialization" in (host / "1.log").read_text()
    assert "std::vector<int> sizes(3)" in (host / "1.cu").read_text()
    assert "__CUBINET_GLOBAL(0, visible, sizes)" in (host / "2.cu").read_text()
    assert "--gpu-architecture=compute_90a" in (host / "2.flags").read_text().split()
    assert ".func" in (host / "2.ptx").read_text()
    code = (host / "host.ir").read_text()
    assert "kernel _Z1kPi([0:8])" in code and "; k.cu:4 in " in code
    assert (tmp_path / "warm" / host.name / "host.ir").read_text() == code


def test_a_partly_written_local_holds_no_earlier_calls_bytes():
    f = inline(
        "int f(int n) { int x[1], ones = -1; cudaMemcpy(x, &ones, n, cudaMemcpyDefault); return x[0]; }"
    ).f
    assert (f(4), f(1)) == (-1, 255)


def test_a_chain_of_calls_may_give_a_constant_and_its_order_is_then_warned_of():
    source = """#include <string_view>
    long f() {
      constexpr int skipped = 2;
      const long at = std::string_view("abcabc").substr(skipped).find('b', skipped);
      return std::integral_constant<long, at>();
    }"""
    with pytest.warns(UserWarning, match="the arguments may run before"):
        assert inline(source).f() == 2


def test_a_chain_that_cannot_be_put_in_order_is_warned_of_at_its_line():
    source = """#include <string_view>
    long f() {
      enum { skipped = 2, at = std::string_view("abcabc").substr(skipped).find('b', skipped) };
      return at;
    }"""
    with pytest.warns(UserWarning, match="<source>:3: in a chain"):
        assert inline(source).f() == 2
