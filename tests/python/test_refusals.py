"""Whose fault a failed load is, and that it tells all of its blockers.

tests/slow/test_refusals_against_gcc.py checks the two sample files against torch's real headers.
"""

import re
from pathlib import Path

import pytest
from recording import ROOT

import cubinet
from cubinet.cpp_extension import load

SAMPLES = ROOT / "tests/sources/refusals"
TORCH = "#include <torch/extension.h>\n"


def failure(*sources, **keywords):
    with pytest.raises(cubinet.CompileError) as caught:
        load("refused", sources, is_python_module=False, **keywords)
    return caught.value


def marked_lines(path):
    lines = path.read_text().splitlines()
    return {number for number, line in enumerate(lines, 1) if line.endswith("// here")}


def places(error):
    return [(Path(each.file).name, each.line) for each in error.diagnostics]


def test_valid_code_is_unsupported_at_each_of_its_lines():
    error = failure(SAMPLES / "gaps.cpp")
    assert type(error) is cubinet.UnsupportedError, str(error)
    assert {each.line for each in error.diagnostics} == marked_lines(SAMPLES / "gaps.cpp")
    assert "gaps in cubinet" in str(error)
    assert "CUBINET_FALLBACK=1" in str(error)
    assert not re.search(r"docs/|cubinet/\w+/\w+\.h", str(error))


def test_mistakes_are_never_called_gaps():
    error = failure(SAMPLES / "mistakes.cpp")
    assert type(error) is cubinet.CompileError
    assert {each.line for each in error.diagnostics} == marked_lines(SAMPLES / "mistakes.cpp")
    assert "gap in cubinet" not in str(error)
    assert "CUBINET_FALLBACK" not in str(error)


def test_a_typo_after_a_gap_is_told_but_not_what_the_gap_caused(tree):
    source = """void gap(c10::OperatorName name) { torch::nn::Linear layer{1, 2}; }
    void typo(at::Tensor x) { x.sizez(); }
    int other_typo() { return nowhere_declared; }"""
    error = failure(tree({"a.cpp": TORCH + source}) / "a.cpp")
    assert type(error) is cubinet.CompileError
    names = [re.search(r"'(\w+)'", each.message)[1] for each in error.diagnostics]
    assert names == ["OperatorName", "nn", "sizez", "nowhere_declared"]
    assert str(error).count("This is a gap in cubinet.") == 2


def test_a_typo_in_a_bound_lambda_is_not_blamed_on_the_bindings(tree):
    source = 'PYBIND11_MODULE(x, m) { m.def("f", [](int n) { return nowhere_declared(n); }); }'
    error = failure(tree({"a.cpp": TORCH + source}) / "a.cpp")
    assert type(error) is cubinet.CompileError
    assert [each.message for each in error.diagnostics] == [
        "use of undeclared identifier 'nowhere_declared'"
    ]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("__device__ void f() { getloadavg(0, 0); }", cubinet.UnsupportedError),
        ("void f() { cudaGraphicsUnregisterResourse(0); }", cubinet.CompileError),
        ("__global__ void k() { __syncthread(); }", cubinet.CompileError),
        ("__global__ void k(int* x) { x[index] = 1; }", cubinet.CompileError),
        ("#include <vectr>", cubinet.CompileError),
        ("#include <fmt/format.h>", cubinet.UnsupportedError),
        ("__device__ ncclComm_t group;", cubinet.UnsupportedError),
    ],
)
def test_a_kernels_source_is_judged_too_but_has_no_fallback(source, kind):
    with pytest.raises(cubinet.CompileError) as caught:
        cubinet.load_kernel(source)
    assert type(caught.value) is kind
    assert places(caught.value) == [("<source>", 1)]
    assert "CUBINET_FALLBACK" not in str(caught.value)


def test_every_missing_header_and_every_file_is_told_at_once(tree, monkeypatch):
    monkeypatch.setenv("MAX_JOBS", "1")
    root = tree(
        {
            "a.cpp": "#include <kineto/Config.h>\n#if 0\n#include <unused.h>\n#endif\n"
            "#include <kineto/libkineto.h>\nauto& f() { return libkineto::api(); }",
            "b.cu": TORCH + "void g() { at::set_num_interop_threads(2); }",
            "c.cu": "template <class T> __global__ void k(T) { T::nothing; }\n"
            "template __global__ void k(dim3);",
        }
    )
    error = failure(root / "a.cpp", root / "b.cu")
    assert type(error) is cubinet.UnsupportedError
    assert places(error) == [("a.cpp", 1), ("a.cpp", 5), ("b.cu", 2)]
    error = failure(root / "c.cu", root / "b.cu")
    assert type(error) is cubinet.CompileError
    assert places(error) == [("c.cu", 1), ("b.cu", 2)]


def test_the_message_names_a_file_with_the_whole_log(tree, cache):
    source = "".join(f"int f{i}() {{ return absent_{i}; }}\n" for i in range(40))
    error = failure(tree({"a.cpp": source}) / "a.cpp")
    assert "There are 10 more." in str(error)
    log = Path(str(error).rpartition("The full log is in ")[2])
    assert cache in log.parents
    assert error.log in log.read_text()
    assert "absent_39" in error.log


def test_a_log_that_cannot_be_written_leaves_the_error_as_it_is(tree, cache):
    cache.mkdir()
    (cache / "logs").touch()
    error = failure(tree({"a.cpp": "int f() { return absent; }"}) / "a.cpp")
    assert str(error).endswith("^")
