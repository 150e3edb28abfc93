"""A large extension compiles each kernel when it is first launched."""

import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from extensions import forget, inline
from many_kernels import has_its_body, load, numbers_compiled_in
from recording import ROOT, finish, run_python, start_python

import cubinet


def compiled(cache):
    """The numbers of the kernels in each cubin of the store."""
    entries = [path.read_bytes() for path in cache.rglob("*.entry")]
    found = [numbers_compiled_in(entry) for entry in entries]
    return sorted(sorted(numbers) for numbers in found if numbers)


def test_only_what_is_launched_is_compiled_and_only_once(driver, cache):
    name = f"once_{uuid.uuid4().hex}"
    module = load(name=name)
    assert compiled(cache) == []
    before = cubinet.stats().compiles
    assert all(has_its_body(module, which) for which in (40, 3, 40))
    assert compiled(cache) == [[3], [40]]
    assert len(driver.take("load")) == 2

    forget(name)
    assert has_its_body(load(name=name), 3)
    assert cubinet.stats().compiles == before + 2


def test_kernels_with_no_name_make_an_extension_large_too(driver):
    launches = "k<<<1, 2>>>([] __device__ {});\n" * 64
    cuda = f"template <class F> __global__ void k(F f) {{ f(); }}\nvoid f() {{ {launches} }}"
    module = inline("void f();", cuda)
    before = cubinet.stats().compiles
    module.f()
    assert len({each["kernel"] for each in driver.take("launch")}) == 64
    assert cubinet.stats().compiles == before + 1


def test_a_small_extension_is_compiled_at_its_load(cache):
    load(count=63)
    assert compiled(cache) == [list(range(63))]


@pytest.mark.slow
def test_the_kernels_of_all_files_count_and_no_gpu_is_needed(tree, cache):
    source = """
    template <int N> __global__ void numbered(int* out) { *out = N; }
    template <int... N> void launch(std::integer_sequence<int, N...>) {
      (numbered<FIRST + N><<<1, 1>>>(nullptr), ...);
    }
    void launchFIRST() { launch(std::make_integer_sequence<int, 32>()); }
    """
    folder = tree(
        {f"{n}.cu": "#include <utility>\n" + source.replace("FIRST", str(n)) for n in (0, 32)}
    )
    program = """
    import sys, cubinet.cpp_extension as extension
    extension.load("two", sys.argv[1:], is_python_module=False)
    """
    run_python(program, folder / "0.cu", folder / "32.cu", CUBINET_ARCH="sm_90")
    assert compiled(cache) == []
    run_python(program, folder / "32.cu", CUBINET_ARCH="sm_90")
    assert compiled(cache) == [list(range(32, 64))]


def test_what_was_compiled_ahead_serves_first_launches(driver, cache, monkeypatch):
    name = f"ahead_{uuid.uuid4().hex}"
    monkeypatch.setenv("CUBINET_KERNELS", "all")
    load(name=name)
    ahead = compiled(cache)
    forget(name)
    monkeypatch.delenv("CUBINET_KERNELS")
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    module = load(name=name)
    assert all(has_its_body(module, which) for which in range(72))
    assert len(driver.take("load")) == len(ahead) == 5


def test_an_unknown_setting_is_named(monkeypatch):
    monkeypatch.setenv("CUBINET_KERNELS", "some")
    with pytest.raises(cubinet.ArgumentError, match="CUBINET_KERNELS is 'some'"):
        load()


@pytest.mark.parametrize(
    "head",
    [
        "KERNEL numbered(int* out)",
        "DECLARE(numbered, int* out)",
        "BOUNDED(128) numbered(int* out)",
        "void __global__ __launch_bounds__(128) numbered(int* out = {})",
        "__global__ void\n#if 1\n__launch_bounds__(64)\n#endif\nnumbered(int* out)",
    ],
)
@pytest.mark.slow
def test_a_body_is_left_out_however_its_kernel_is_declared(cache, head):
    macros = """
    #define KERNEL __global__ void
    #define DECLARE(name, ...) KERNEL name(__VA_ARGS__)
    #define BOUNDED(threads) KERNEL __launch_bounds__(threads)
    """
    module = load(macros, 'static_assert(N != 9, "nine");', head=head)
    assert has_its_body(module, 8)
    assert compiled(cache) == [[8]]
    with pytest.raises(cubinet.CompileError, match="nine"):
        module.f(9)


def test_a_kernel_that_only_the_preprocessor_can_tell_still_runs():
    head = "\n#if 1\n__global__\n#else\n__device__\n#endif\nvoid numbered(int* out)"
    assert has_its_body(load(head=head), 8)


def test_a_macro_that_only_might_make_a_kernel_leaves_a_function_alone():
    source = """
    #ifdef ON_GPU
    #define ENTRY __global__
    #else
    #define ENTRY
    #endif
    ENTRY void set(int* out) { *out = 7; }
    int f() { int value = 0; set(&value); return value; }
    """
    assert inline("int f();", source).f() == 7


def test_kernels_that_use_a_variable_share_one_copy_with_host_code(driver, cache):
    before = """
    __device__ int total;
    int exchange(int value) {
      int old = 0;
      cudaMemcpyFromSymbol(&old, total, sizeof old);
      cudaMemcpyToSymbol(total, &value, sizeof value);
      return old;
    }
    """
    module = load(before, "if (N == 9 || N == 20) total += 1;", declared="int exchange(int);")
    assert has_its_body(module, 1)
    assert compiled(cache) == [[1]]
    driver.take()
    assert has_its_body(module, 9)
    assert module.exchange(5) == 0
    assert has_its_body(module, 20)
    assert module.exchange(6) == 5
    assert len(driver.take("load")) == 1
    assert compiled(cache) == [list(range(72)), [1]]


def test_kernels_that_pass_a_device_function_stay_together(driver):
    before = "__device__ int twice(int x) { return 2 * x; }\nusing F = int (*)(int);"
    more = "if (N == 9) *(F*)out = twice; if (N == 20) *out = (*(F*)out)(2);"
    module = load(before, more)
    assert has_its_body(module, 9)
    assert has_its_body(module, 20)
    assert len(driver.take("load")) == 1


def test_an_error_is_at_the_users_line_and_no_handler_hides_it(driver):
    before = "int f(int);\nint guarded(int n) { try { return f(n); } catch (...) { return -1; } }"
    module = load(before, 'static_assert(N != 40, "not forty");', declared="int guarded(int);")
    for call in (module.f, module.guarded):
        with pytest.raises(cubinet.CompileError, match=r"<source>:9.*not forty") as caught:
            call(40)
        assert caught.value.diagnostics[0].line == 9
    assert driver.take("launch") == []
    assert has_its_body(module, 41)


def test_a_fallback_needs_every_error_at_the_load(monkeypatch, tmp_path):
    monkeypatch.setenv("CUBINET_FALLBACK", "1")
    monkeypatch.setattr("torch.utils.cpp_extension._jit_compile", lambda *_, **__: "torch's")
    with pytest.warns(match="not forty"):
        built = load(more='static_assert(N != 40, "not forty");', build_directory=tmp_path)
    assert built == "torch's"


def test_a_kernel_that_may_not_be_compiled_is_named(monkeypatch):
    name = f"never_{uuid.uuid4().hex}"
    load(name=name).f(3)
    forget(name)
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    module = load(name=name)
    assert has_its_body(module, 3)
    with pytest.raises(
        cubinet.CompileError, match=r"(?s)kernel numbered<4> .*sm_90.*COMPILE=never"
    ):
        module.f(4)


def test_a_kernel_is_of_the_source_as_it_was_loaded(tree, cache):
    folder = tree({"extra.h": "#define EXTRA 1"})
    module = load('#include "extra.h"', "static_assert(EXTRA == 1);", extra_include_paths=[folder])
    tree({"extra.h": "#define EXTRA 2"})
    shutil.rmtree(cache)
    assert has_its_body(module, 2)


def test_each_kind_of_gpu_gets_its_own_code_in_a_way_that_a_capture_allows(driver):
    module = load()
    for device in (0, 1, 2):
        driver.current = device
        assert has_its_body(module, 5)
    relaxed = 2
    loads = [(each["arch"], each["capture_mode"]) for each in driver.take("load")]
    assert loads == [(90, relaxed), (90, relaxed), (80, relaxed)]


def test_threads_share_each_compile(driver):
    module = load()
    before = cubinet.stats().compiles
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda which: has_its_body(module, which % 2), range(16)))
    assert cubinet.stats().compiles == before + 2
    assert len(driver.take("load")) == 2


# Kernel 70 takes minutes to compile.
ENDLESS = {
    "before": """template <int D> __device__ __forceinline__ void deep(int* out) {
      if constexpr (D == 0) out[out[1]] = out[2] / out[out[3]];
      else deep<D - 1>(out), deep<D - 1>(out);
    }""",
    "more": "if constexpr (N == 70) deep<14>(out);",
}


def start(more):
    program = f"""
import os, signal, sys, threading, time
from pathlib import Path
sys.path.append({str(ROOT / "tests/support")!r})
import cubinet, many_kernels
module = many_kernels.load(name="shared", **{ENDLESS!r})
locks = Path(os.environ["CUBINET_CACHE_DIR"], "v1/locks")
"""
    return start_python(program + more, driver=True, MAX_JOBS="2")


@pytest.mark.slow
def test_processes_share_each_compile():
    load(name="shared", **ENDLESS)
    processes = [start("print(module.f(1), cubinet.stats().compiles)") for _ in range(2)]
    assert sorted(map(finish, processes)) == ["32 0", "32 1"]


@pytest.mark.linux
@pytest.mark.slow
def test_a_compile_holds_up_neither_python_nor_other_kernels_and_ctrl_c_stops_it():
    process = start("""
def meanwhile():
    while not any(locks.iterdir()):
        time.sleep(0.01)
    print(module.f(0), module.f(1))
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
module.f(0)
threading.Thread(target=meanwhile).start()
try:
    module.f(70)
except KeyboardInterrupt:
    print(module.f(2), list(locks.iterdir()))
""")
    assert finish(process).splitlines() == ["16 32", "48 []"]


@pytest.mark.linux
@pytest.mark.slow
def test_ctrl_c_stops_a_compile_on_autograds_thread_and_is_raised_once():
    process = start("""
import torch

class Nested(torch.autograd.Function):
    # With no GPU, autograd leaves the caller's thread only when it is nested over 60 deep.
    forward = staticmethod(lambda context, x: x.clone())

    @staticmethod
    def backward(context, slope):
        return descend() if threading.current_thread() is threading.main_thread() else module.f(70)

@torch.enable_grad()
def descend():
    Nested.apply(torch.ones((), requires_grad=True)).backward()

def meanwhile():
    while not any(locks.iterdir()):
        time.sleep(0.01)
    time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=meanwhile).start()
try:
    descend()
except KeyboardInterrupt:
    print(module.f(2), list(locks.iterdir()))
try:
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(10)
except KeyboardInterrupt:
    print("Python has it back")
""")
    assert finish(process).splitlines() == ["48 []", "Python has it back"]


def test_linked_device_code_is_never_left_for_later():
    with pytest.raises(cubinet.CompileError, match="not forty"):
        load(more='static_assert(N != 40, "not forty");', extra_cuda_cflags=["-rdc=true"])
