"""`load`, `load_inline`, operators, refusals and the patch."""

import inspect
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution

import pytest
import torch
import torch.utils.cpp_extension as theirs
from extensions import forget, inline
from pretending import make_zeros
from recording import run_python

import cubinet
from cubinet import cpp_extension as ours


@pytest.mark.parametrize("name", ["load", "load_inline"])
def test_the_signatures_are_torchs(name):
    def outline(function):
        return [
            (each.name, each.kind, each.default)
            for each in inspect.signature(function).parameters.values()
        ]

    wanted = outline(getattr(theirs, name))
    assert [each for each in outline(getattr(ours, name)) if each in wanted] == wanted


def test_the_patch_reads_arguments_as_the_installed_torch_would(monkeypatch):
    def load_inline(name, cpp_sources, cuda_sources=None, functions=None, of_the_future=None): ...

    monkeypatch.setattr(theirs, "load_inline", load_inline)
    with cubinet.patch_torch(), pytest.warns(UserWarning, match="of_the_future is newer"):
        assert theirs.load_inline("older", "int f();", "int f() { return 3; }", "f", 1).f() == 3


def test_each_kind_of_file_gets_its_own_flags_and_torchs_macros(tree):
    root = tree(
        {
            "include/answer.h": "#define ANSWER 40",
            "a.cpp": """
            #include <torch/extension.h>
            #include <answer.h>
            #if defined(DEVICE) || defined(__CUDA_NO_HALF_OPERATORS__) || !defined(TORCH_API_INCLUDE_EXTENSION_H)
            #error
            #endif
            int device();
            PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
              m.attr("facts") = std::make_tuple(ANSWER + HOST, device(), C10_STRINGIZE(TORCH_EXTENSION_NAME), TORCH_VERSION_MINOR);
            }""",
            "b.cu": "#if defined(__CUDA_NO_HALF_OPERATORS__) && !defined(HOST)\nint device() { return DEVICE; }\n#endif",
        }
    )
    module = ours.load(
        "flagged",
        [root / "a.cpp", root / "b.cu"],
        ["-fopenmp", "-DHOST=2"],
        ["-DDEVICE=3"],
        extra_ldflags=[""],
        extra_include_paths=[root / "include", *theirs.include_paths()],
    )
    assert module.facts == (42, 3, "flagged", int(torch.__version__.split(".")[1]))
    assert __import__("flagged") is module


OPERATORS = """
void bump(at::Tensor& x, int64_t by) { x.data_ptr<float>()[0] += by * STEP; }
std::tuple<at::Tensor, double> blend(const at::Tensor& x, const std::optional<at::Tensor>& y, at::IntArrayRef shape, double scale) {
  return {(y ? x + *y : x).view(shape) * scale, scale};
}
TORCH_LIBRARY(SPACE, m) {
  m.def("bump", bump);
  m.def("blend(Tensor x, Tensor? y=None, int[] shape=[-1], *, float scale=2.) -> (Tensor, float)");
}
namespace { TORCH_LIBRARY_IMPL(SPACE, CPU, m) { m.impl("blend", TORCH_FN(blend)); } }
TORCH_LIBRARY_FRAGMENT(SPACE, m) {
  m.def("where_am_i(Tensor x) -> str");
  m.impl("where_am_i", torch::kCPU, [](at::Tensor) { return std::string("cpu"); });
  m.impl("where_am_i", torch::dispatch(c10::DispatchKey::Meta, [](at::Tensor) { return "meta"; }));
}
"""


def load_operators(space, step=1):
    source = OPERATORS.replace("STEP", str(step))
    return ours.load_inline(
        space, source, extra_cflags=[f"-DSPACE={space}"], is_python_module=False
    )


def test_operators_take_given_and_inferred_schemas():
    assert os.path.isfile(load_operators("schemas"))
    ops, x = torch.ops.schemas, torch.ones(2, 1)
    assert str(ops.bump.default._schema) == "schemas::bump(Tensor _0, int _1) -> ()"
    torch.testing.assert_close(ops.blend(x), (torch.full([2], 2.0), 2.0))
    torch.testing.assert_close(ops.blend(x, x, [1, 2], scale=3), (torch.full([1, 2], 6.0), 3.0))
    assert (ops.where_am_i(x), ops.where_am_i(x.to("meta"))) == ("cpu", "meta")


def test_torchscript_and_autograd_really_run_an_in_place_operator():
    load_operators("scripted")
    count = torch.zeros(1)
    bump = torch.jit.CompilationUnit("def f(x):\n  torch.ops.scripted.bump(x, 1)\n").f
    for _ in range(5):
        bump(count)
    with ThreadPoolExecutor() as pool:
        pool.submit(bump, count).result()
    x = torch.ones(1, requires_grad=True)
    x.register_hook(lambda _: bump(count))
    x.backward()
    assert count.item() == 7


def test_a_repeated_load_registers_nothing_twice_and_a_changed_one_replaces():
    before, x = cubinet.stats(), torch.zeros(1)
    for step in (1, 1, 10):
        load_operators("repeated", step)
        torch.ops.repeated.bump(x, 1)
    assert x.item() == 12
    assert cubinet.stats() == (before.compiles + 2, before.hits + 1)
    first = ours.load_inline("twice", "int f() { return 1; }", functions={"f": 'a "doc"'})
    assert ours.load_inline("twice", ["int f() { return 1; }"], functions={"f": 'a "doc"'}) is first


def test_a_module_needs_its_entry_point():
    with pytest.raises(ImportError, match="is_python_module=False"):
        inline("int f();", functions=None)


def test_the_cache_holds_no_kernel_ptx(cache):
    inline(
        "void f();",
        "__global__ void k(float* x) { *x = threadIdx.x; }\nvoid f() { k<<<1, 1>>>(nullptr); }",
    )
    entries = [entry.read_bytes() for entry in cache.rglob("*.entry")]
    assert any(b"_Z1kPf" in each for each in entries)
    assert not any(b"%tid" in each for each in entries)


@pytest.mark.parametrize(
    ("body", "construct"),
    [
        ("return at::ones(n).weak_use_count();", "weak_use_count"),
        ("return at::native::relu(at::ones(n)).numel();", "native"),
        ("py::memoryview* view; return n;", "memoryview"),
    ],
)
def test_what_cannot_run_is_refused_at_load_with_its_place(tree, body, construct):
    source = f'#include <torch/extension.h>\nint f(int n) {{\n{body}\n}}\nPYBIND11_MODULE(x, m) {{ m.def("f", f); }}'
    path = tree({"x.cu": source}) / "x.cu"
    with pytest.raises(cubinet.UnsupportedError, match=construct) as caught:
        ours.load("refused", path)
    assert str(caught.value).startswith(f"{path.as_posix()}:3")
    assert caught.value.diagnostics[0][:2] == (path.as_posix(), 3)
    assert "refused" not in sys.modules


def test_what_no_binding_can_reach_is_not_refused():
    assert (
        inline("int missing(); int unused() { return missing(); }\nint f() { return 1; }").f() == 1
    )


@pytest.fixture
def torchs_build(monkeypatch):
    """Stands in for the step in which torch would run its compilers."""
    monkeypatch.setattr(theirs, "_jit_compile", lambda name, *_, **__: f"torch built {name}")


def test_the_fallback_hands_an_unsupported_extension_to_torch(torchs_build, monkeypatch, tmp_path):
    monkeypatch.setenv("CUBINET_FALLBACK", "1")
    with cubinet.patch_torch():
        with pytest.warns(UserWarning, match="torch's own build, because of .*memoryview"):
            built = theirs.load_inline(
                "handed", "", "py::memoryview* f();", build_directory=tmp_path
            )
        with pytest.warns(UserWarning, match="torch's own build, because of .*nonsense"):
            wrong = theirs.load_inline(
                "wrong", "", "int f() { return nonsense; }", build_directory=tmp_path
            )
    assert (built, wrong) == ("torch built handed", "torch built wrong")


def test_the_patch_takes_cuda_extensions_and_needs_no_tools(torchs_build, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(theirs, "CUDA_HOME", None)
    original = theirs.load
    with cubinet.patch_torch():
        assert theirs.is_ninja_available()
        assert os.path.isdir(theirs.CUDA_HOME)
        assert (
            theirs.load_inline("patched", "int f();", "int f() { return 4; }", functions="f").f()
            == 4
        )
    assert (theirs.load, theirs.CUDA_HOME, os.environ["PATH"]) == (original, None, "")


def test_an_extension_for_the_cpu_is_left_to_torch_only_for_a_gap(torchs_build, monkeypatch, tree):
    module = '#include <torch/extension.h>\nPYBIND11_MODULE(cpu, m) { m.attr("n") = 3; }'
    root = tree({"a.cpp": module, "gap.cpp": module + "py::memoryview* f();", "typo.cpp": "in x;"})

    def load(name):
        return theirs.load(f"cpu_{name}", [str(root / f"{name}.cpp")], build_directory=root)

    with cubinet.patch_torch():
        assert load("a").n == 3
        before = cubinet.stats().compiles
        with pytest.warns(UserWarning, match="is left to torch"):
            assert load("gap") == "torch built cpu_gap"
        assert cubinet.stats().compiles == before + 1
        with pytest.raises(cubinet.CompileError, match="unknown type name"):
            load("typo")
        monkeypatch.setenv("CUBINET_COMPILE", "never")
        with pytest.raises(cubinet.CompileError, match="CUBINET_RECORD"):
            load("gap")


def test_an_extension_for_the_cpu_is_recorded_and_then_served_where_none_may_compile(
    monkeypatch, tree
):
    root = tree(
        {"a.cpp": '#include <torch/extension.h>\nPYBIND11_MODULE(cpu, m) { m.attr("n") = 3; }'}
    )
    arguments = {"name": "cpu_only", "sources": [str(root / "a.cpp")]}
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    with cubinet.patch_torch():
        with pytest.raises(cubinet.CompileError, match="forbids"):
            theirs.load(**arguments)
        with monkeypatch.context() as recording:
            recording.delenv("CUBINET_COMPILE")
            recording.setenv("CUBINET_RECORD", str(root / "m.json"))
            theirs.load(**arguments)
        assert "cpu_only" in (root / "m.json").read_text()
        forget("cpu_only")
        assert theirs.load(**arguments).n == 3


def test_the_patch_shows_an_nvcc_of_torchs_version_where_there_is_none(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("CUDA_PATH", str(tmp_path))
    monkeypatch.delenv("CUDA_HOME", raising=False)
    monkeypatch.setattr(theirs, "CUDA_HOME", None)
    with cubinet.patch_torch():
        for home in (theirs.CUDA_HOME, os.environ["CUDA_HOME"]):
            answer = subprocess.check_output([os.path.join(home, "bin", "nvcc"), "-V"], text=True)
            assert f"release {torch.version.cuda or '13.0'}," in answer
        assert subprocess.check_output(["nvcc", "-V"], text=True) == answer


def test_the_patch_takes_a_call_of_torchs_private_step(tree):
    source = '#include <torch/extension.h>\nPYBIND11_MODULE(direct, m) { m.attr("n") = N; }'
    root = tree({"a.cu": source})
    given = {"name": "direct", "sources": [str(root / "a.cu")], "extra_cuda_cflags": ["-DN=3"]}
    given |= {"is_python_module": True, "is_standalone": False, "keep_intermediates": True}
    names = inspect.signature(theirs._jit_compile).parameters
    with cubinet.patch_torch():
        assert theirs._jit_compile(*map(given.get, names)).n == 3


@pytest.mark.parametrize(
    ("name", "args", "kwargs"),
    [
        ("_jit_compile", ("a", ["a.cu"], [], [], [], ["include"], "build", False), {}),
        ("load", (), {"sources": ["a.cu"]}),
        ("load", ("a", ["a.cu"]), {"name": "b"}),
        ("load_inline", ("a",), {"cuda_sources": "int n;"}),
        ("load_inline", ("a", "", "int n;"), {"absent": 1}),
    ],
)
def test_a_call_that_does_not_fit_gets_torchs_own_error(name, args, kwargs):
    with pytest.raises(TypeError) as expected:
        getattr(theirs, name)(*args, **kwargs)
    with cubinet.patch_torch(), pytest.raises(TypeError) as found:
        getattr(theirs, name)(*args, **kwargs)
    assert str(found.value) == str(expected.value)


SCRIPT = """
import os, subprocess, sys
print("torch" in sys.modules, sys.argv[1:], os.environ.get("SITE"), flush=True)
if sys.argv[1] == "parent":
    subprocess.check_output(["ninja", "--version"])
    sys.exit(subprocess.call([sys.executable, __file__, "child"]))
from torch.utils.cpp_extension import load_inline
print(load_inline("child", "int f();", "int f() { return 5; }", functions="f").f())
sys.exit(7)
"""


@pytest.mark.parametrize("target", [["script.py"], ["-m", "script"]])
@pytest.mark.slow
def test_run_patches_a_program_and_its_children_with_an_empty_path(tree, target):
    root = tree(
        {"script.py": SCRIPT, "site/sitecustomize.py": "import os; os.environ['SITE'] = 'ran'"}
    )
    variables = {
        **os.environ,
        "PATH": "",
        "CUBINET_ARCH": "sm_86",
        "PYTHONPATH": os.pathsep.join([str(root / "site"), *sys.path]),
    }
    result = subprocess.run(
        [sys.executable, "-m", "cubinet", "run", *target, "parent", "--help"],
        env=variables,
        cwd=root,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.stdout.splitlines() == [
        "False ['parent', '--help'] ran",
        "False ['child'] ran",
        "5",
    ], result.stderr
    assert result.returncode == 7


def test_with_no_gpu_host_functions_work_and_a_launch_raises():
    output = run_python(
        """
    import cubinet
    from cubinet.cpp_extension import load_inline
    cuda = '__global__ void k() {} int f(bool go) { if (go) k<<<1, 1>>>(); printf("%d ", 6); fflush(stdout); return 7; }'
    module = load_inline("no_gpu", "int f(bool);", cuda, functions="f")
    print(module.f(False), flush=True)
    try:
        module.f(True)
    except cubinet.NoDeviceError:
        print("refused")
    """,
        CUBINET_ARCH="sm_86",
    )
    assert output.split() == ["6", "7", "refused"]


@pytest.mark.linux
def test_published_extensions_load_unedited(driver, monkeypatch):
    zeros = make_zeros(monkeypatch.setattr)
    rwkv = distribution("rwkv").locate_file("rwkv/cuda")
    files = [rwkv / name for name in ("wrapper.cpp", "operators.cu", "gemm_fp16_cublas.cpp")]
    ours.load("wkv_cuda", files).wkv_forward(1, 2, 64, *(zeros(2, 64) for _ in range(8)))
    launch = driver.launch()
    assert "kernel_wkv_forward" in launch["kernel"] and launch["grid"] == [2, 1, 1]
    deta = distribution("transformers").locate_file("transformers/kernels/deta")
    files = [deta / "vision.cpp", *deta.glob("cpu/*.cpp"), *deta.glob("cuda/*.cu")]
    attention = ours.load("deta", files, ["-DWITH_CUDA=1"], extra_include_paths=[deta])
    with pytest.raises(RuntimeError, match="Not implemented on the CPU"):
        attention.ms_deform_attn_forward(*[torch.ones(1)] * 5, 1)


@pytest.mark.linux
def test_a_cpp_file_has_cublas_and_both_small_floats_from_torchs_header():
    source = """#include <ATen/cuda/CUDAContext.h>
    #include <cuda_fp16.h>
    float f() { return CUBLAS_OP_T + __half2float(half(0.5f)) + float(__nv_bfloat16(2.f)); }"""
    other = source.replace(" + float(__nv_bfloat16(2.f))", "")
    assert [ours.load_inline("small", each, functions="f").f() for each in (source, other)] == [
        3.5,
        1.5,
    ]


@pytest.mark.slow
def test_a_warm_load_means_the_same_and_writes_nothing(cache, monkeypatch):
    monkeypatch.setenv("CUBINET_ARCH", "sm_90")
    source = """
    int calls = 40;
    const char* names[] = {"zero", "one"};
    int twice(int n) { return 2 * n; }
    int (*volatile pointer)(int) = twice;
    __noinline__ int factorial(int n) { return ++calls, n > 1 ? n * factorial(n - 1) : 1; }
    std::string f(int n) { return std::to_string(pointer(factorial(n))) + names[n % 2]; }
    int count() { return calls; }
    """
    program = f"""
    from cubinet.cpp_extension import load_inline
    module = load_inline("twice", {source!r}, functions=["f", "count"])
    print(module.f(5), module.count(), module.f(2), module.count())
    """
    for _ in range(2):
        assert run_python(program).split() == ["240one", "45", "4zero", "47"]
        assert len(list(cache.rglob("*.entry"))) == 2


def test_code_that_does_not_link_is_refused_at_every_load():
    for _ in range(2):
        with pytest.raises(cubinet.CompileError, match="absent"):
            ours.load_inline(
                "unlinked", "int absent(); int f() { return absent(); }", functions="f"
            )


def test_the_patch_reaches_functions_that_were_imported_before_it(tree, torchs_build):
    load, load_inline, signature = theirs.load, theirs.load_inline, inspect.signature(theirs.load)
    root = tree(
        {"a.cu": '#include <torch/extension.h>\nPYBIND11_MODULE(early, m) { m.attr("n") = 3; }'}
    )
    with cubinet.patch_torch(), cubinet.patch_torch():
        assert load("early", [root / "a.cu"]).n == 3
        assert load_inline("sooner", "int f();", "int f() { return 4; }", functions="f").f() == 4
        assert inspect.signature(load) == signature
    assert load("early", [str(root / "a.cu")], build_directory=root) == "torch built early"


@pytest.mark.parametrize(
    ("version", "flags", "standard"),
    [("2.11.0", [], 201703), ("2.12.0+cu130", [], 202002), ("3.0.0", ["-std=c++17"], 201703)],
)
def test_the_standard_is_that_of_torchs_build(monkeypatch, version, flags, standard):
    monkeypatch.setattr(torch, "__version__", version)
    host, cuda = "int g(); int f() { return g() + __cplusplus; }", "int g() { return __cplusplus; }"
    assert inline(host, cuda, extra_cflags=flags, extra_cuda_cflags=flags).f() == 2 * standard
