"""Manifests, `cubinet prewarm` and bundles."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from recording import ROOT, command, finish, run_python, start_python

import cubinet

KERNEL = '#include "type.h"\ntemplate <class T> __global__ void k(T, Type (*)[N]) {}'
PROJECT = {
    "k.cu": KERNEL,
    "inc/type.h": "using Type = int;",
    "e.cpp": '#include <torch/extension.h>\nint f();\nPYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("f", f); m.attr("v") = TORCH_VERSION_MAJOR; }',
    "e.cu": "#define NAME <type.h>\n#include NAME\n__global__ void e() {}\nType f() { e<<<1, 1>>>(); return 7; }",
}
SERVER = """
import os, sys, warnings, cubinet
from cubinet.cpp_extension import load, load_inline
warnings.simplefilter("error")
os.chdir(sys.argv[1])
cubinet.load_kernel("k.cu", template_args=["float"], defines={"N": 2}, options=["-Iinc --use_fast_math"])
cubinet.load_module("__global__ void inline_kernel() {}")
print(load("e", ["e.cpp", "e.cu"], extra_include_paths=["inc"]).f(), end=" ")
print(load_inline("i", "int g();", "int g() { return 8; }", functions="g").g(), *cubinet.stats())
"""


def manifest(tree, *loads):
    return tree({**PROJECT, "m.json": json.dumps({"version": 1, "loads": loads})}) / "m.json"


def kernel(root, n=2, **keywords):
    arguments = {"template_args": ["float"], "defines": {"N": n}, "include_dirs": [root / "inc"]}
    return cubinet.compile_kernel(root / "k.cu", **arguments, **keywords)


def test_a_recorded_run_is_served_from_a_bundle_with_no_nvrtc_and_no_disk(tree, tmp_path):
    root = tree(PROJECT)
    assert run_python(SERVER, root, driver=True, CUBINET_RECORD=str(root / "m.json")) == "7 8 4 0"
    assert str(tmp_path) not in (root / "m.json").read_text()
    root = shutil.move(root, tmp_path / "image")
    command(
        "prewarm",
        root / "m.json",
        "--arch",
        "sm_80,9.0",
        "--bundle",
        root / "all.bundle",
        CUBINET_CACHE_DIR=str(tmp_path / "new"),
        CUBINET_COMPILE="never",
    )
    root = shutil.move(root, tmp_path / "server")
    bare = {
        "CUBINET_NVRTC": "/missing",
        "CUBINET_CACHE_DIR": "/proc/none",
        "CUBINET_COMPILE": "never",
    }
    assert (
        run_python(SERVER, root, driver=True, CUBINET_BUNDLES=str(root / "all.bundle"), **bare)
        == "7 8 0 4"
    )


def test_many_processes_record_each_load_once(tmp_path):
    program = "import cubinet, sys\nfor n in 0, sys.argv[1]: cubinet.compile_kernel('__global__ void k() {}', 'k', defines={'N': n}, arch='sm_90')"
    path = tmp_path / "new/m.json"
    for process in [start_python(program, n, CUBINET_RECORD=str(path)) for n in range(12)]:
        finish(process)
    assert sorted(
        int(each["defines"]["N"]) for each in json.loads(path.read_text())["loads"]
    ) == list(range(12))
    assert os.listdir(path.parent) == ["m.json"]


def test_recording_never_overwrites_another_file(tree, monkeypatch):
    root = tree(PROJECT)
    monkeypatch.setenv("CUBINET_RECORD", str(root / "k.cu"))
    with pytest.warns(UserWarning, match="not being recorded"):
        kernel(root)
    assert (root / "k.cu").read_text() == KERNEL


WRITTEN = {
    "source": "k.cu",
    "template_args": ["float"],
    "defines": {"N": [1, 2]},
    "include_dirs": ["inc"],
}


def test_lists_of_defines_expand(tree):
    path = manifest(tree, {**WRITTEN, "defines": {"N": [1, 2, "3"], "ON": [True, False]}})
    assert command("prewarm", path, "--arch", "sm_86") == "6 passes compiled, 0 already cached"
    keywords = {"template_args": ["float"], "include_dirs": [path.parent / "inc"], "arch": "sm_86"}
    assert cubinet.compile_kernel(
        path.parent / "k.cu", defines={"N": 3, "ON": False}, **keywords
    ).from_cache


def test_prewarm_goes_on_past_failures_and_lists_them(tree, tmp_path):
    path = manifest(tree, {"source": "gone.cu"}, {**WRITTEN, "defines": {"N": ["oops", 2]}})
    errors = command("prewarm", path, "--arch=sm_90", "--bundle", tmp_path / "b", status=1)
    heading, first, second = errors.split("\n\n")
    assert heading == "cubinet: 2 of 3 loads failed, so the bundle was not written."
    assert first.startswith("gone.cu for sm_90: cannot read")
    assert second.startswith("k.cu<float> N=oops for sm_90") and '"oops" is undefined' in second
    assert kernel(path.parent).from_cache and not (tmp_path / "b").exists()


@pytest.mark.linux
def test_prewarm_shows_progress_on_a_terminal(tree):
    ours, theirs = os.openpty()
    words = ["-m", "cubinet", "prewarm", manifest(tree, WRITTEN), "--arch=sm_90"]
    subprocess.run([sys.executable, *words], stderr=theirs, check=True)
    assert b"\r2 of 2 loads" in os.read(ours, 4096)
    os.close(ours), os.close(theirs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 1,\n "loads": [,]}', "line 2, column 12"),
        ('{"loads": []}', "version is missing"),
        ('{"version": 5, "other": 1}', "from a newer cubinet"),
        ('[{"text": ""}, {"sourc": "k.cu"}]', "loads[1].sourc is not a known key"),
        ('[{"name": "k"}]', "loads[0] does not say what to load"),
        (
            '[{"text": "", "options": "-O3"}]',
            "loads[0].options is of type string.\nIt must be a list",
        ),
        (
            '[{"text": "", "options": ["-I"]}]',
            "loads[0].options is wrong: the flag -I has no value",
        ),
        ('[{"text": "", "defines": {"N": [1, [2]]}}]', "loads[0].defines.N[1] is of type array"),
        ('[{"extension": "e"}]', "loads[0].sources has no files"),
        (
            json.dumps(
                [
                    {
                        "text": "",
                        "defines": {name: list(range(9)) for name in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
                    }
                ]
            ),
            "loads[0].defines.E expands the manifest past 10000",
        ),
    ],
)
def test_a_mistake_is_named_with_its_place(tree, text, message):
    whole = f'{{"version": 1, "loads": {text}}}' if text.startswith("[") else text
    assert message in command("prewarm", tree({"m.json": whole}) / "m.json", status=1)


@pytest.fixture
def bundle(tree, tmp_path, monkeypatch):
    path = tmp_path / "k.bundle"
    command(
        "prewarm",
        manifest(tree, WRITTEN),
        "--arch=sm_90",
        "--bundle",
        path,
        CUBINET_CACHE_DIR=str(tmp_path / "other"),
    )
    monkeypatch.setenv("CUBINET_BUNDLES", str(path))
    return path


def test_a_forbidden_miss_says_what_differed(bundle, tree, monkeypatch):
    def miss(**keywords):
        with pytest.raises(cubinet.CompileError, match="CUBINET_COMPILE=never") as caught:
            kernel(root, **keywords)
        return str(caught.value).partition("is not cached: ")[2].partition(".\n")[0]

    root = tree({})
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    assert kernel(root).from_cache
    assert miss(arch="sm_80") == "the target is sm_80, but was sm_90"
    assert miss(options=["--fmad=false"]) == "the flag --fmad is false, but was absent"
    assert miss(n=3) in ("the macro N is 3, but was 1", "the macro N is 3, but was 2")
    tree({"inc/type.h": "using Type = char;"})
    assert miss() == "the file type.h has changed"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda whole: whole[:3000], "damaged or incomplete"),
        (lambda whole: whole.replace(b"bundle 1", b"bundle 2"), "from a newer cubinet"),
        (lambda whole: b"{}", "not one that cubinet wrote"),
    ],
)
def test_an_unusable_bundle_costs_one_warning(bundle, tree, change, message):
    bundle.write_bytes(change(bundle.read_bytes()))
    with pytest.warns(UserWarning, match=message) as caught:
        assert [kernel(tree({}), n).from_cache for n in (1, 2)] == [False, False]
    assert len(caught) == 1


def test_prewarm_refuses_what_a_load_could_not_link(tree):
    loads = [{"extension": "e", "sources": ["e.cpp"], "torch": "2.11.0"}]
    root = tree({"m.json": json.dumps({"version": 1, "loads": loads}), "e.cpp": PROJECT["e.cpp"]})
    errors = command("prewarm", root / "m.json", "--arch=sm_90", "--bundle", root / "b", status=1)
    assert "e.cpp:3: error: f() is declared, but none of the sources defines it" in errors
    assert not (root / "b").exists()


@pytest.mark.linux
@pytest.mark.slow
def test_the_example_serves_from_its_bundle(tmp_path):
    variables = {**os.environ, "PYTHON": sys.executable, "CUDA_VISIBLE_DEVICES": ""}
    output = subprocess.check_output(
        [ROOT / "examples/deploy/run", tmp_path / "out"], env=variables, text=True
    )
    assert "0 compiles, 2 hits" in output
    assert "the macro WIDTH is 96, but was" in output
