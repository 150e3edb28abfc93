"""What a failed load says."""

import pickle

import pytest

import cubinet


def failure(source, *arguments, kind=cubinet.CompileError, **keywords):
    with pytest.raises(kind) as caught:
        cubinet.load_kernel(source, *arguments, **keywords)
    return caught.value


def test_an_error_leads_with_the_users_file_line_and_text(tree):
    root = tree(
        {
            "k.cu": '#include "sub/a.h"\n__global__ void k() { also_wrong(); }',
            "sub/a.h": "void unused() { int x; }\nvoid f() {\n\tint y = nope;\n}",
        }
    )
    error = failure(root / "k.cu")
    assert str(error).splitlines()[:3] == [
        f'{root.as_posix()}/sub/a.h:3:10: error: identifier "nope" is undefined',
        "  \tint y = nope;",
        "  \t        ^",
    ]
    assert [each[:3] for each in error.diagnostics] == [
        (f"{root.as_posix()}/sub/a.h", 3, 10),
        (f"{root.as_posix()}/k.cu", 2, 23),
    ]
    assert "also_wrong" in error.log
    assert pickle.loads(pickle.dumps(error)).diagnostics == error.diagnostics


def test_a_column_is_right_on_a_rewritten_line():
    (diagnostic,) = failure("__device__ int f() { throw nope; }").diagnostics
    assert (diagnostic.line, diagnostic.column) == (1, 28)


def test_an_error_inside_our_headers_is_shown_at_the_users_line():
    error = failure(
        "#include <algorithm>\nstruct S {};\n__global__ void f(S* s) {\n  std::sort(s, s + 2);\n}"
    )
    assert str(error).startswith("<source>:4: error: no operator")
    assert "std::sort(s, s + 2);" in str(error)
    assert "cubinet/" not in str(error)


def test_a_missing_header_lists_the_folders_searched(tree):
    root = tree({"k.cu": '\n#include "absent.h"', "include/other.h": ""})
    text = str(
        failure(root / "k.cu", include_dirs=[root / "include"], options=[f"-I{root.as_posix()}/no"])
    )
    assert text.startswith(f"{root.as_posix()}/k.cu:2")
    assert (
        f"\n  {root.as_posix()}\n  {root.as_posix()}/include\n  {root.as_posix()}/no (does not exist)\n"
        in text
    )


def test_a_missing_macro_include_is_shown_at_its_line():
    text = str(failure('#define NAME "absent.h"\n\n#include NAME'))
    assert text.startswith('<source>:3: error: cannot open source file "absent.h"')


def test_an_empty_submodule_is_recognised(tree):
    root = tree(
        {"src/k.cu": "#include <lib/lib.h>", ".gitmodules": '[submodule "x"]\n\tpath = third/lib\n'}
    )
    (root / "third/lib").mkdir(parents=True)
    text = str(failure(root / "src/k.cu", include_dirs=[root / "third/lib/include"]))
    assert f"{root.as_posix()}/third/lib is an empty git submodule" in text
    assert "git submodule update" in text


def test_a_missing_cuda_header_names_the_extra():
    assert 'pip install "cubinet[cu1' in str(
        failure("#include <cub/absent.cuh>", kind=cubinet.ToolchainError)
    )


def test_the_current_folder_is_never_searched(tree, monkeypatch):
    monkeypatch.chdir(tree({"here.h": ""}))
    assert "cannot open" in str(failure('#include "here.h"'))


@pytest.mark.parametrize(
    ("source", "construct"),
    [
        ("#include <filesystem>\n__device__ std::filesystem::path f();", "filesystem"),
        ("#include <random>\n__device__ std::knuth_b f();", "knuth_b"),
    ],
)
def test_what_nvcc_would_accept_is_unsupported_not_wrong(source, construct):
    assert construct in str(failure(source, kind=cubinet.UnsupportedError))


TWO = "__global__ void one() {}\ntemplate <class T> __global__ void two(T) {}\nint helper();"


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("three", "declares: one, two"),
        ("two", "template_args"),
        ("one<int>", "not a template"),
        ("helper", "declares: one, two"),
    ],
)
def test_a_wrong_name_says_what_there_is(name, advice):
    assert advice in str(failure(TWO, name))


@pytest.mark.parametrize(
    ("source", "keywords", "advice"),
    [
        ("__global__ void a() {}\n__global__ void b() {}", {}, "Name one of: a, b"),
        ("template <int> __global__ void a() {}", {}, "give template_args"),
        (TWO, {"template_args": [1]}, "Name one of: one, two"),
        (TWO, {"template_args": [1.5]}, "no C\\+\\+ spelling"),
        (TWO, {"defines": {"a b": 1}}, "cannot define the macro 'a b'"),
        (TWO, {"defines": ["A"]}, "Pass a dict"),
        (TWO, {"options": ["--maxrregcount"]}, "has no value"),
        (3, {}, "Pass a path or CUDA text"),
    ],
)
def test_a_bad_request_is_refused(source, keywords, advice):
    with pytest.raises(cubinet.ArgumentError, match=advice):
        cubinet.load_kernel(source, **keywords)


def test_an_unreadable_source_is_named(tree):
    assert "absent.cu: No such file" in str(failure("absent.cu"))
    assert "Save it as UTF-8" in str(failure(tree({"k.cu": b"int a;\0int b;"}) / "k.cu"))


def test_an_undefined_function_is_named_as_cpp():
    assert "elsewhere(int)" in str(
        failure("__device__ void elsewhere(int);\n__global__ void k() { elsewhere(1); }")
    )
