"""Sources as people really save them give the same kernels as a clean file."""

import json
import shutil
import subprocess

import pytest
from recording import command, run_python

import cubinet
from cubinet.cpp_extension import load

KERNEL = "__global__ void k(Type* x) { *x = 1.5; }"
FILES = {
    "k.cu": '#include "t.h" // NOTE\n' + KERNEL,
    "t.h": "/* NOTE*/ // NOTE\nusing Type = double;",
}


def compiled(root, **keywords):
    binary = cubinet.compile_kernel(root / "k.cu", "k", **keywords)
    assert "warning" not in binary.log
    return binary.kernels, binary.cubin


@pytest.fixture
def clean(tree):
    root = tree(FILES)
    expected = compiled(root)
    shutil.rmtree(root)
    return expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("encoding", "note"),
    [
        *((each, "注释") for each in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk")),
        ("latin-1", "café"),
        # These end in the byte of a backslash.
        ("gbk", "中文乗"),
        ("big5", "成功"),
        ("shift_jis", "ｱ表"),
    ],
)
def test_encodings_and_line_ends(clean, tree, encoding, note, newline):
    saved = {
        name: text.replace("NOTE", note).replace("\n", newline).encode(encoding)
        for name, text in FILES.items()
    }
    assert compiled(tree(saved)) == clean


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_real_backslash_still_continues_a_comment(clean, tree, encoding):
    header = "// 中文\\\n#error continued\nusing Type = double;"
    assert compiled(tree({**FILES, "t.h": header.encode(encoding)})) == clean


@pytest.mark.parametrize(
    ("written", "encoding", "real"),
    [
        ("类型/头.h", "gbk", "类型/头.h"),
        ("功\\能.h", "big5", "功/能.h"),
        ("表示.h", "shift_jis", "表示.h"),
        ("größe.h", "latin-1", "größe.h"),
        ("my types\\T.H", "utf-8", "My Types/t.h"),
        ("..\\TREE\\t.h", "utf-8", "t.h"),
    ],
)
def test_an_include_finds_the_one_file_that_fits(clean, tree, written, encoding, real):
    source = f'#include "{written}"\n{KERNEL}'.encode(encoding)
    root = tree({"k.cu": source, real: FILES["t.h"]})
    assert compiled(root) == clean
    tree({real: "using Type = float;"})
    assert compiled(root)[0] == {"k": "k(float* x)"}


@pytest.mark.linux
def test_an_include_that_two_files_fit_is_refused(tree):
    with pytest.raises(cubinet.CompileError, match=r'cannot open source file "ab\.h"'):
        compiled(tree({"k.cu": '#include "ab.h"', "Ab.h": "", "aB.h": ""}))


@pytest.mark.linux
def test_a_standard_header_beats_a_users_in_another_case_and_may_itself_be_misspelled(tree):
    includes = '#include "math.h"\n#include "cuda_fp16.h"\n#include <aten\\aten.h>\n#include <Cuda_FP8.h>\n'
    source = includes + "__global__ void k(at::Half, __nv_fp8_e4m3*) {}"
    root = tree({"k.cu": source, "Math.h": "#error", "CUDA_fp16.h": "#error"})
    assert compiled(root)[0] == {"k": "k(c10::Half, __nv_fp8_e4m3*)"}


def test_spaces_and_other_letters_in_every_path(clean, tree, tmp_path, monkeypatch):
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(tmp_path / "张 三/caché"))
    root = tree({"源 码/k.cu": FILES["k.cu"], "头 文件/t.h": FILES["t.h"]})
    assert compiled(root / "源 码", options=[f"-I{root}/头 文件\r\n"]) == clean
    assert cubinet.compile_kernel(
        root / "源 码/k.cu", "k", include_dirs=[root / "头 文件"]
    ).from_cache


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_as_windows_saves_it(tree, encoding):
    text = json.dumps(
        {"version": 1, "loads": [{"source": "源\\k.cu"}]}, indent=1, ensure_ascii=False
    )
    root = tree(
        {"m.json": text.replace("\n", "\r\n").encode(encoding), "源/k.cu": "__global__ void k() {}"}
    )
    assert command("prewarm", root / "m.json", "--arch=sm_90").startswith("1 passes compiled")


@pytest.mark.parametrize("name", ["C", "de_DE.UTF-8"])
@pytest.mark.linux
def test_the_locale_changes_nothing_and_is_not_changed(clean, tree, tmp_path, name):
    if name != "C":
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / name], check=True)
    program = """
    import cubinet, locale, sys
    before = locale.setlocale(locale.LC_ALL, "")
    binary = cubinet.compile_kernel(sys.argv[1], "k", arch="sm_90", defines={"UNUSED": 0.5})
    print(locale.setlocale(locale.LC_ALL) == before, locale.str(0.5), binary.from_cache, binary.cubin.hex())
    """
    variables = {"LOCPATH": str(tmp_path), "LC_ALL": name, "CUBINET_COMPILE_TIMEOUT": "99.5"}
    output = run_python(program, tree(FILES) / "k.cu", **variables)
    assert output.split() == ["True", "0.5" if name == "C" else "0,5", "False", clean[1].hex()]


def test_a_files_name_in_any_script_is_kept_in_errors(tree):
    source = """#include <torch/extension.h>
        int missing();
        int f(int n) { int sized[n]; sized[n - 1] = 4; return BODY; }
        PYBIND11_MODULE(named, m) { m.def("f", f); }"""
    path = tree({"源 é.cu": source}) / "源 é.cu"
    assert load("named", path, extra_cuda_cflags=["-lineinfo -DBODY=sized[2]"]).f(3) == 4
    for body in ("undeclared", "missing()"):
        with pytest.raises(cubinet.CompileError) as caught:
            load("named", path, extra_cuda_cflags=[f"-DBODY={body}"])
        assert caught.value.diagnostics[0][:2] == (path.as_posix(), 3)
