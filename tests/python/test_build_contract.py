"""What torch's build does besides its arguments, and the fallback to it."""

import pytest
import torch.utils.cpp_extension as theirs
from extensions import inline

import cubinet
from cubinet import cpp_extension as ours

REPORT = """
int f() {
  int found = 0;
#ifdef __CUDA_NO_HALF_OPERATORS__
  found += 1;
#endif
#ifdef __CUDA_NO_HALF_CONVERSIONS__
  found += 2;
#endif
#ifdef ADDED
  found += ADDED;
#endif
  return found;
}"""


def report(**keywords):
    host = "#include <torch/extension.h>\nint f();"
    return inline(host, REPORT, no_implicit_headers=True, name="report", **keywords).f()


def test_edits_of_the_common_flags_count_in_either_module(monkeypatch):
    monkeypatch.setattr(theirs, "COMMON_NVCC_FLAGS", list(theirs.COMMON_NVCC_FLAGS))
    assert report() == 3
    ours.COMMON_NVCC_FLAGS.remove("-D__CUDA_NO_HALF_OPERATORS__")
    theirs.COMMON_NVCC_FLAGS.append("-DADDED=10")
    assert report() == 12
    monkeypatch.setitem(vars(ours), "COMMON_NVCC_FLAGS", [])
    assert report() == 0


def test_nvccs_variables_come_before_and_after_the_flags(monkeypatch):
    monkeypatch.setenv("NVCC_PREPEND_FLAGS", "-DADDED=10")
    assert (report(), report(extra_cuda_cflags=["-DADDED=20"])) == (13, 23)
    monkeypatch.setenv("NVCC_APPEND_FLAGS", "-allow-unsupported-compiler -DADDED=30")
    assert report(extra_cuda_cflags=["-DADDED=20"]) == 33


def test_inline_cuda_text_has_the_drivers_header():
    cuda = "int f() { CUdeviceptr address = 0; return sizeof address + CUDA_ERROR_NOT_FOUND; }"
    module = inline("int f();", cuda, functions={"f": "one\\ntwo"})
    assert module.f() == 508
    assert "one\ntwo" in module.f.__doc__


@pytest.fixture
def handed_over(monkeypatch):
    """Makes torch's build return the sources that it was given."""
    monkeypatch.setenv("CUBINET_FALLBACK", "1")
    monkeypatch.setattr(theirs, "_jit_compile", lambda _, sources, *__, **___: sources)


@pytest.mark.parametrize(
    ("source", "variables"),
    [
        ("#include <absent.h>", {}),
        ("#include <cub/absent.cuh>", {}),
        ("int f() { return 1 }", {}),
        ("", {"CUBINET_NVRTC": "/absent"}),
        ("", {"CUBINET_COMPILE_TIMEOUT": "0.000001"}),
    ],
)
def test_the_fallback_takes_every_failure(handed_over, tree, monkeypatch, source, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    root = tree({"a.cu": "#include <cuda_fp16.h>\n" + source})
    with pytest.warns(UserWarning, match="torch's own build"):
        assert ours.load("handed", root.glob("*.cu")) == [str(root / "a.cu")]


def test_the_fallback_does_not_compile_where_that_is_forbidden(handed_over, tree, monkeypatch):
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    with pytest.raises(cubinet.CompileError, match="forbids"):
        ours.load("forbidden", tree({"a.cu": ""}) / "a.cu")
