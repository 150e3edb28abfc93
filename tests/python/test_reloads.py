"""Files that change after a load, loads that share a name, and handles that outlive one."""

import os
import pickle
import time
import uuid

import many_kernels
import numpy as np
import pytest
import torch
from extensions import forget

import cubinet
from cubinet.cpp_extension import load

NAMED = "#define NAME(x) #x\n#include NAME(k.h)\n"
OPERATOR = """#include <torch/extension.h>
at::Tensor f(at::Tensor x) { return x * SIZE + 0; }
struct Sized : torch::CustomClassHolder { int64_t size() { return SIZE; } };
#define LIBRARY(space) TORCH_LIBRARY(space, m)
LIBRARY(SPACE) {
#ifdef CLASS
  m.class_<Sized>("Sized").def(torch::init<>()).def("size", &Sized::size);
#else
  m.def("f(Tensor x) -> Tensor");
  m.impl("f", c10::kCPU, f);
#endif
}"""
ONE = torch.ones(())


@pytest.fixture
def name():
    return f"reloaded_{uuid.uuid4().hex}"


def edit(path, text):
    time.sleep(0.02)  # a file's time is coarser than the clock
    path.write_text(text)


def large(root, name, before):
    """Its kernels' shared memory has 4 bytes for each unit of K."""
    source = many_kernels.source_of().replace("4 * N + 4", "4 * N + K")
    (root / "k.cu").write_text(
        f'#include <torch/extension.h>\n{before}{source}PYBIND11_MODULE({name}, m) {{ m.def("f", f); }}'
    )
    return load(name, root / "k.cu")


def test_a_first_launch_sees_the_header_that_the_load_saw(tree, name):
    root = tree({"k.h": "#define K 4"})
    first = large(root, name, NAMED)
    edit(root / "k.h", "#define K 8")
    assert (first.f(0), large(root, name, NAMED).f(0), first.f(1)) == (16, 32, 32)


@pytest.mark.skipif(torch.version.cuda == "12.1", reason="its NVRTC compiles every kernel at load")
def test_a_header_that_only_kernels_include_is_never_stale(tree, name):
    root = tree({"k.h": "#define K 4"})
    before = f"#ifdef __CUDA_ARCH__\n{NAMED}#else\n#define K 1\n#endif\n"
    first = large(root, name, before)
    edit(root / "k.h", "#define K 8")
    with pytest.raises(cubinet.CompileError, match=r"k\.h was changed after the load"):
        first.f(0)
    assert large(root, name, before) is first and first.f(0) == 32
    edit(root / "k.h", "#define K 12")
    assert (large(root, name, before).f(0), first.f(1)) == (48, 48)


def test_another_gpu_gets_the_text_of_the_load(tree, driver):
    root = tree({"k.cu": NAMED + "__global__ void k(Type x) {}", "k.h": "using Type = int;"})
    kernel = cubinet.load_kernel(root / "k.cu")
    edit(root / "k.h", "#error")
    driver.current = 2
    kernel(7, grid=1, block=1)
    assert driver.launch()["device"] == 2


def test_later_instances_and_tunings_have_the_text_of_the_load(tree, driver):
    path = tree({"k.cu": "template <class T> __global__ void k(T* x) {}"}) / "k.cu"
    kernel = cubinet.load_kernel(path)
    tuned = cubinet.autotune(path, configs={"N": [1, 2]}, key=lambda x: 0, grid=1, block=1)
    edit(path, "#error")
    kernel(driver.array(np.zeros(1)), grid=1, block=1)
    tuned(driver.array(np.zeros(1, np.float32)))
    kernels = [each["kernel"] for each in driver.take("launch")]
    assert (kernels[0], kernels[-1]) == ("_Z1kIdEvPT_", "_Z1kIfEvPT_")


def operators(path, name, size=4, *more, space=None):
    flags = [f"-DSPACE={space or name}", f"-DSIZE={size}", *more]
    load(name, path, extra_cflags=flags, is_python_module=False)
    return getattr(torch.ops, space or name)


def test_a_second_size_never_takes_the_first_ones_operator(tree, name):
    root = tree({"a.cpp": OPERATOR, "other/a.cpp": OPERATOR.replace("+ 0", "+ 1")})
    space = operators(root / "a.cpp", name)
    for path, *flags in (("a.cpp", 8), ("a.cpp", 4, "-DMORE"), ("other/a.cpp", 4)):
        with pytest.raises(cubinet.Error, match=f"both loads define .*{name}"):
            operators(root / path, name, *flags)
    assert operators(root / "a.cpp", name, 8, space=f"{name}_8").f(ONE) == 8
    assert space.f(ONE) == operators(root / "a.cpp", name, 4, "-fwrapv").f(ONE) == 4


def test_nor_its_class(tree, name):
    path = tree({"a.cpp": OPERATOR}) / "a.cpp"
    operators(path, name, 4, "-DCLASS")
    with pytest.raises(cubinet.Error, match="Sized"):
        operators(path, name, 8, "-DCLASS")
    assert getattr(torch.classes, name).Sized().size() == 4


def test_an_edit_replaces_the_operator_and_its_kept_handles_raise(tree, name):
    path = tree({"a.cpp": OPERATOR}) / "a.cpp"
    packet = operators(path, name).f
    kept = packet, packet.default
    edit(path, OPERATOR.replace("+ 0", "+ 1"))
    assert operators(path, name).f(ONE) == 5
    for handle in kept:
        with pytest.raises(cubinet.Error, match="from before its extension was loaded again"):
            handle(ONE)


def test_a_mode_runs_the_new_code_of_an_operator_that_python_adds_to(tree, name):
    from torch.utils._python_dispatch import TorchDispatchMode

    class Passing(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            return function(*args)

    path = tree({"a.cpp": OPERATOR}) / "a.cpp"
    space, library = operators(path, name), torch.library.Library(name, "IMPL")
    library.impl("f", torch.empty_like, "CUDA")
    for more in (0, 1):
        edit(path, OPERATOR.replace("+ 0", f"+ {more}"))
        operators(path, name)
        with Passing():
            result = space.f(ONE)
        assert result == 4 + more


def test_functions_of_two_sizes_stay_apart_through_a_pickle(tree, name):
    source = '#include <torch/extension.h>\nPYBIND11_MODULE(m, m) { m.def("f", [] { return N; }); }'
    path = tree({"a.cpp": source}) / "a.cpp"
    pickled = pickle.dumps([load(name, path, [f"-DN={n}"]).f for n in (4, 8)])
    assert [f() for f in pickle.loads(pickled)] == [4, 8]
    forget(name)
    assert [f() for f in pickle.loads(pickled)] == [4, 8]


def test_a_pickled_module_keeps_its_variables():
    module = cubinet.load_module(
        "__constant__ float weights[2]; struct P { int a; }; __device__ P p; __device__ int n = 3;"
        "__global__ void k(float* x) { *x = weights[n] + p.a; }"
    )
    module.weights.write(values := np.float32([1, 2]))
    module.p.write(word := os.urandom(4))
    copy = pickle.loads(pickle.dumps(module))
    assert (copy.weights.read(), copy.p.read(), copy.n.read()[0]) == (values.tobytes(), word, 3)
