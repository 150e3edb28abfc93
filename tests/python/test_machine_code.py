"""Host code as a shared library: what it needs of the machine, and how it lives among threads."""

import ctypes
import importlib.metadata
import os
import platform
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from extensions import forget, inline
from recording import command, run_python

import cubinet
from cubinet.cpp_extension import load

SOURCE = """#include <torch/extension.h>
#include <cuda_fp16.h>
#include <filesystem>
#include <regex>
__global__ void k(__half* x) { *x = __float2half(sqrtf(threadIdx.x)); }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("launch", [] { k<<<1, 1>>>(nullptr); });
  m.def("f", [] {
    return std::regex_replace(std::filesystem::path("a/b.c").stem().string(), std::regex("b"), "yes");
  });
}
"""
LOAD = "import sys, cubinet.cpp_extension as e; print(e.load('e', sys.argv[1]).f())"


def in_a_namespace(set_up, *arguments):
    """What `LOAD` prints after these shell commands, whose mounts only it sees."""
    unshare = ["unshare", "--mount", "--map-root-user"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], check=False).returncode:
        pytest.skip("this machine gives no mount namespace")
    program = [sys.executable, "-c", LOAD, *arguments]
    variables = os.environ | {"CUBINET_ARCH": "sm_90"}
    words = [*unshare, "sh", "-ec", f'{set_up}\nexec "$@"', "sh", *program]
    return subprocess.check_output(words, env=variables, text=True).strip()


@pytest.mark.linux
def test_it_needs_no_header_toolkit_or_compiler_of_the_machines(tree):
    hide = """for each in /usr/include /usr/local/include /usr/local/cuda* /usr/lib/gcc /usr/lib/llvm-* /usr/bin
    do [ ! -d $each ] || mount -t tmpfs none $each; done"""
    assert in_a_namespace(hide, tree({"e.cu": SOURCE}) / "e.cu") == "yes"


@pytest.mark.linux
def test_a_bundle_serves_from_a_read_only_noexec_disk(tree, tmp_path):
    manifest = '{"version": 1, "loads": [{"extension": "e", "sources": ["e.cu"], "torch": "%s"}]}'
    root = tree({"e.cu": SOURCE, "m.json": manifest % torch.__version__})
    command("prewarm", root / "m.json", "--arch=sm_90", "--bundle", root / "b.bundle")
    set_up = f"""mount --bind {tmp_path} {tmp_path}; mount -o remount,bind,ro,noexec {tmp_path}
    export CUBINET_BUNDLES={root}/b.bundle CUBINET_COMPILE=never CUBINET_CACHE_DIR={tmp_path}/none"""
    assert in_a_namespace(set_up, root / "e.cu") == "yes"


def test_equal_inputs_give_equal_bytes_wherever_they_lie(tree, tmp_path, monkeypatch):
    root = tree({"here/e.cu": SOURCE, "far/away/e.cu": SOURCE})
    stores = []
    for folder in ("here", "far/away"):
        stores.append(store := tmp_path / f"cache{len(stores)}")
        monkeypatch.setenv("CUBINET_CACHE_DIR", str(store))
        forget("e")
        load("e", root / folder / "e.cu")
    first, second = ({each.name: each.read_bytes() for each in s.rglob("*.entry")} for s in stores)
    assert len(first) == 3 and first == second


@pytest.mark.linux
def test_a_warm_load_starts_no_compiler(tree):
    source = tree({"e.cu": SOURCE}) / "e.cu"
    children = (
        "\nimport glob; print(*(open(f).read() for f in glob.glob('/proc/self/task/*/children')))"
    )
    cold, warm = (run_python(LOAD + children, source, CUBINET_ARCH="sm_90") for _ in range(2))
    assert (len(cold.split()) > 1, warm) == (True, "yes")


@pytest.mark.skipif(
    platform.machine() not in ("x86_64", "AMD64"), reason="it asks for x86's features"
)
def test_march_native_gives_this_processors_features():
    source = "bool f() {\n#ifdef __AVX2__\nreturn true;\n#endif\nreturn false; }"
    has_it = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    assert inline(source, extra_cflags=["-march=native"]).f() == has_it
    assert not inline(source).f()


def test_cxx20_has_its_library():
    source = """#include <ranges>
    #include <span>
    int f() {
      int items[] = {1, 2, 3, 4}, total = 0;
      for (int each : std::span(items) | std::views::reverse | std::views::take(2)) total += each;
      return (total <=> 7) == 0 ? total : -1;
    }"""
    assert inline(source, extra_cflags=["-std=c++20"]).f() == 7


def test_parallel_for_uses_as_many_threads_as_torch_and_they_may_use_tensors():
    source = """void f(at::Tensor out) {
      at::parallel_for(0, out.size(0), 1, [&](int64_t first, int64_t last) {
        for (int64_t at = first; at < last; ++at) out[at].fill_(at::get_thread_num());
      });
    }"""
    f, out, usual = (
        inline(source, extra_cflags=["-fopenmp"]).f,
        torch.empty(6),
        torch.get_num_threads(),
    )
    try:
        for threads, expected in [(3, [0, 0, 1, 1, 2, 2]), (2, [0, 0, 0, 1, 1, 1])]:
            torch.set_num_threads(threads)
            f(out)
            assert out.tolist() == expected
    finally:
        torch.set_num_threads(usual)


def test_a_released_gil_is_really_released():
    source = """bool f(int64_t check, bool releases) {
      std::optional<py::gil_scoped_release> released;
      if (releases) released.emplace();
      return reinterpret_cast<int (*)()>(check)();
    }"""
    check = ctypes.cast(ctypes.pythonapi.PyGILState_Check, ctypes.c_void_p).value
    f = inline(source).f
    assert (f(check, False), f(check, True)) == (True, False)


@pytest.mark.parametrize(
    "body",
    [
        "static const at::Tensor made = wait(); return made;",
        "static std::once_flag once; static at::Tensor made; std::call_once(once, [&] { made = wait(); }); return made;",
        "static std::shared_mutex mutex; const std::unique_lock lock(mutex); return wait();",
    ],
    ids=["static", "call_once", "shared_mutex"],
)
def test_a_thread_does_not_wait_with_the_gil_for_a_lock(body):
    wait = (
        'auto wait = [&] { py::module_::import("time").attr("sleep")(0.05); return at::ones(1); };'
    )
    f = inline(f"at::Tensor f() {{ {wait} {body} }}").f
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: f().item(), range(3))) == [1, 1, 1]


@pytest.mark.linux
def test_failed_calls_leak_nothing_while_a_thread_runs():
    source = """#include <malloc.h>
    std::atomic<bool> goes_on;
    std::thread worker;
    void start() { goes_on = true; worker = std::thread([] { while (goes_on) usleep(1000); }); }
    void stop() { goes_on = false; worker.join(); }
    size_t in_use() { return unsigned(mallinfo().uordblks); }
    void fail(at::Tensor x) {
      const std::vector<at::Tensor> held(10, x);
      TORCH_CHECK(held.empty(), std::string(200, '.'));
    }"""
    module, x = inline(source, functions=["start", "stop", "in_use", "fail"]), torch.ones(1)

    def after_failing(times):
        for _ in range(times):
            try:
                module.fail(x)
            except RuntimeError:
                times -= 1
        assert times == 0
        return sys.getrefcount(x), module.in_use()

    module.start()
    before, after = after_failing(1000), after_failing(100_000)
    module.stop()
    assert after[0] == before[0] and after[1] - before[1] < 100_000


def test_variables_are_initialised_in_gccs_order():
    source = """std::string seen = "a";
    template <class T> struct Registered { static inline int mark = (seen += "d").size(); };
    inline int second = (seen += "b").size();
    int third = (seen += "c").size();
    std::string f() { return seen + std::to_string(Registered<int>::mark); }"""
    assert inline(source).f() == "abcd4"


def test_a_name_may_be_used_without_its_header():
    source = """#include <vector>
    #include <pybind11/pybind11.h>
    int f() { const dim3 block(4); return block.x + cudaErrorInvalidValue; }
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("f", f); }"""
    assert inline(source, functions=None, no_implicit_headers=True).f() == 5


def test_device_properties_have_the_real_layout_and_the_fields_that_cuda_13_removed():
    source = """#include <cuda_runtime.h>
    auto f() {
      cudaDeviceProp all;
      memset(&all, 1, sizeof all);
      cudaGetDeviceProperties(&all, 0);
      return std::tuple(all.major, all.maxGridSize[1], all.sharedMemPerBlockOptin, all.uuid.bytes[3] + 0, all.clockRate);
    }"""
    assert inline(source).f() == (9, 65535, 232448, 1, 0)


def test_a_member_beside_a_host_function_stays_in_the_kernels_struct(driver):
    cuda = """#define FIELD(name) int name;
    struct Shape {
      void print() const { std::cout << first; }
      int first;
      FIELD(second)
      std::string name() const { return "shape"; }
      FIELD(third) void other();
    };
    __global__ void k(Shape* shape) { static_assert(sizeof *shape == 12); }
    void f() { k<<<1, 3>>>(nullptr); }"""
    inline("void f();", cuda).f()
    assert driver.launch()["block"] == [3, 1, 1]


def test_overloaded_private_and_local_kernels_launch(driver):
    cuda = """namespace { __global__ void k(int) {} __global__ void k(float, char) {} }
    template <class F> __global__ void apply(F f) { f(); }
    class Owner { struct Hidden { __device__ void operator()() {} }; public: void run() { apply<<<1, 3>>>(Hidden()); } };
    void f() {
      k<<<1, 1>>>(1), k<<<1, 2>>>(1.f, 'a'), Owner().run();
      apply<<<1, 4>>>([scale = 2.0] __device__ { printf("%f", sin(scale)); });
    }"""
    inline("void f();", cuda).f()
    launches = [(each["block"][0], len(each["arguments"])) for each in driver.take("launch")]
    assert launches == [(1, 1), (2, 2), (3, 1), (4, 1)]


def test_a_struct_of_another_size_on_the_gpu_is_refused():
    cuda = """struct Two { int a;
    #ifndef __CUDA_ARCH__
      int b;
    #endif
    };
    __global__ void k(Two) {}
    void f() { k<<<1, 1>>>({}); }"""
    with pytest.raises(cubinet.CompileError, match="other sizes on the GPU"):
        inline("void f();", cuda)


@pytest.mark.linux
def test_the_headers_that_torchs_wheels_bring_are_enough(tree, tmp_path):
    for package in ("nvidia-cuda-nvrtc", "nvidia-cuda-runtime"):
        for file in importlib.metadata.files(package):
            (copy := tmp_path / "site" / file).parent.mkdir(parents=True, exist_ok=True)
            copy.exists() or shutil.copy(file.locate(), copy)
    nvrtc = next((tmp_path / "site").rglob("libnvrtc.so.*"))
    hide = f"""for each in {Path(file.locate()).parent.parent}/nvidia/cu13/include /usr/local/cuda*
    do [ ! -d $each ] || mount -t tmpfs none $each; done; export CUBINET_NVRTC={nvrtc}"""
    assert in_a_namespace(hide, tree({"e.cu": SOURCE}) / "e.cu") == "yes"


THROWING = "struct Checked { ~Checked() noexcept(false) {} int size() const { return 2; } };\n"


@pytest.mark.parametrize(
    "lost",
    [
        'std::string f() { Checked check;\nreturn "x"; }',
        "std::string f() {\nreturn std::string(Checked().size(), 'x'); }",
        "void f() {\nconst std::string text(Checked().size(), 'x'); }",
        "struct S { std::string text; S() :\ntext(Checked().size(), 'x') {} }; void f() { S(); }",
        "template <class T> T g() { const auto& check = Checked();\nreturn T(); } void f() { g<std::string>(); }",
    ],
)
def test_an_object_that_a_throwing_destructor_would_lose_is_refused(lost):
    with pytest.raises(cubinet.UnsupportedError, match=r"<source>:3:.*never be destroyed"):
        inline(THROWING + lost)


def test_a_throwing_destructor_is_accepted_where_it_can_lose_nothing():
    source = """Checked make() { return Checked(); }
    int size() { Checked check = make(); return Checked().size(); }
    std::string f() {
      std::string text(size(), 'x');
      { Checked check; text += [] { return std::string("y"); }(); }
      return text;
    }"""
    assert inline(THROWING + source).f() == "xxy"


def test_clang_compiles_a_kernel_that_needs_more_than_our_library(driver):
    cuda = """#include <list>
    struct Plan { std::list<int> steps; static constexpr int width = 3; };
    __global__ void k(int* x) { *x = Plan::width; }
    void f() { k<<<1, Plan::width>>>(nullptr); }"""
    inline("void f();", cuda).f()
    assert driver.launch()["block"] == [3, 1, 1]
