"""When a load hits, and when it must not."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from recording import run_python

import cubinet

KERNEL = "__global__ void k(Type x) {}\n"
INCLUDES = {
    "written": '#include "type.h"\n',
    "angled": "#include <type.h>\n",
    "macro": '#define NAME "type.h"\n#include NAME\n',
    "angled macro": "#define NAME(x) <x.h>\n#include NAME(type)\n",
}


def load(root, **keywords):
    """Whether it hit, and the type that the kernel saw."""
    folders = [root / "first", root / "second"]
    binary = cubinet.compile_kernel(root / "k.cu", "k", include_dirs=folders, **keywords)
    return binary.from_cache, binary.kernels["k"][2:-3]


@pytest.fixture(params=INCLUDES)
def root(request, tree):
    folder = tree(
        {
            "k.cu": INCLUDES[request.param] + KERNEL,
            "second/type.h": '#include "deep/inner.h"',
            "second/deep/inner.h": "using Type = long;",
        }
    )
    assert load(folder) == (False, "long")
    return folder


def test_an_edit_of_equal_size_and_time_misses(root):
    header = root / "second/deep/inner.h"
    before = header.stat()
    header.write_text("using Type = char;")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert load(root) == (False, "char")
    header.write_text("using Type = long;")
    assert load(root) == (True, "long")


def test_a_new_header_that_shadows_an_old_one_misses(root, tree):
    tree({"first/type.h": "using Type = short;"})
    assert load(root) == (False, "short")


def test_moving_or_touching_the_tree_hits(root):
    moved = shutil.move(root, root.with_name("else where"))
    for path in moved.rglob("*"):
        os.utime(path, (1, 1))
    assert load(moved) == (True, "long")


@pytest.mark.parametrize("damage", [None, b"", b"not a database" * 100])
def test_a_lost_or_damaged_index_still_hits(root, cache, damage):
    index = cache / "v1/index.sqlite"
    index.unlink() if damage is None else index.write_bytes(damage)
    assert load(root) == (True, "long")


def test_a_locked_index_still_hits(root, cache):
    with closing(sqlite3.connect(cache / "v1/index.sqlite")) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        assert load(root) == (True, "long")


def test_shadowing_one_of_our_headers_misses(tree):
    root = tree({"k.cu": "#include <stdint.h>\n#ifndef Type\n#define Type int\n#endif\n" + KERNEL})
    assert load(root) == (False, "int")
    tree({"first/stdint.h": "#define Type char"})
    assert load(root) == (False, "char")


@pytest.mark.parametrize("test", ['__has_include("maybe.h")', "HAS(<maybe.h>)"])
def test_has_include_sees_a_header_appear(tree, test):
    choice = f"#define HAS(x) __has_include(x)\n#if {test}\n"
    choice += "#define Type char\n#else\n#define Type int\n#endif\n"
    root = tree({"k.cu": choice + KERNEL})
    assert load(root) == (False, "int")
    tree({"first/maybe.h": ""})
    assert load(root) == (False, "char")


@pytest.mark.parametrize("include", ['#include "own.h"', '#define OWN "own.h"\n#include OWN'])
def test_one_spelling_means_a_different_file_in_each_folder(tree, include):
    root = tree(
        {
            "k.cu": '#include "a/x.h"\n#include "b/x.h"\n#include "b/../a/x.h"\n' + KERNEL,
            "a/x.h": f"#pragma once\n{include}",
            "b/x.h": include,
            "a/own.h": "struct A { using Inner = short; };",
            "b/own.h": "using Type = A::Inner;",
        }
    )
    assert load(root) == (False, "short")
    assert load(root) == (True, "short")


def test_a_macro_include_of_an_absolute_path_is_hashed(tree):
    root = tree({"k.cu": "#include NAME\n" + KERNEL, "far/t.h": "using Type = long;"})
    defines = {"NAME": f'"{root}/far/t.h"'}
    assert load(root, defines=defines) == (False, "long")
    tree({"far/t.h": "using Type = char;"})
    assert load(root, defines=defines) == (False, "char")


def test_forced_includes_and_include_next_are_followed(tree):
    root = tree(
        {"k.cu": KERNEL, "first/t.h": "#include_next <t.h>", "second/t.h": "using Type = long;"}
    )
    assert load(root, options=["-include t.h"]) == (False, "long")
    tree({"second/t.h": "using Type = char;"})
    assert load(root, options=["-include t.h"]) == (False, "char")


def test_only_what_changes_the_code_is_in_the_key(tree):
    root = tree({"k.cu": "using Type = int;" + KERNEL})
    assert not load(root, options=["--fmad=false", "-DA=1"])[0]
    assert load(root, options=["-O3", "-fmad false", "-t 4", "-D A=1"], arch="sm_90a")[0]
    assert not load(root, options=["--fmad=true", "-DA=1"])[0]
    assert not load(root, options=["--fmad=false", "-DA=2"])[0]
    assert not load(root, options=["--fmad=false", "-DA=1"], arch="sm_80")[0]


def test_the_index_lists_each_entry(tree, cache):
    load(tree({"k.cu": "using Type = int;" + KERNEL}))
    (entry,) = cache.rglob("*.entry")
    with closing(sqlite3.connect(cache / "v1/index.sqlite")) as index:
        rows = index.execute("SELECT name, label, size FROM entries").fetchall()
    assert rows == [(entry.name, "k.cu kernels k", entry.stat().st_size)]


def test_an_unwritable_cache_costs_one_warning(cache):
    cache.write_text("a file in the way")
    with pytest.warns(UserWarning, match="not being cached") as caught:
        for name in "ab":
            assert cubinet.load_kernel(f"__global__ void {name}() {{}}").signature == f"{name}()"
    assert len(caught) == 1


@pytest.mark.linux
def test_the_default_store_is_private_and_a_shared_one_is_not_trusted(monkeypatch, tmp_path):
    monkeypatch.delenv("CUBINET_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    source = "__global__ void k() {}"
    cubinet.compile_kernel(source)
    assert (tmp_path / "cubinet").stat().st_mode & 0o777 == 0o700
    (tmp_path / "cubinet").chmod(0o777)
    with pytest.warns(UserWarning, match="other users can write"):
        assert not cubinet.compile_kernel(source).from_cache
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(tmp_path / "cubinet"))
    assert cubinet.compile_kernel(source).from_cache


@pytest.mark.linux
def test_a_hit_starts_no_worker_and_never_opens_nvrtc():
    program = """
    import cubinet, glob
    cubinet.compile_kernel("__global__ void k() {}", arch="sm_90")
    children = "".join(open(name).read() for name in glob.glob("/proc/self/task/*/children"))
    print(*cubinet.stats(), len(children.split()), "nvrtc" in open("/proc/self/maps").read())
    """
    assert run_python(program) == "1 0 1 False"
    assert run_python(program) == "0 1 0 False"


def test_many_uses_of_one_include_macro_are_all_followed(tree):
    includes = "".join(f"#include NAME({name})\n" for name in "abc")
    files = {f"first/{name}.h": "" for name in "ab"} | {"first/c.h": "using Type = long;"}
    root = tree({"k.cu": "#define NAME(x) <x.h>\n" + includes + KERNEL, **files})
    assert [load(root), load(root)] == [(False, "long"), (True, "long")]
    tree({"first/c.h": "using Type = char;"})
    assert load(root) == (False, "char")


def test_a_macro_that_names_cudas_headers_costs_no_run(tree, monkeypatch, capfd):
    monkeypatch.setenv("CUBINET_LOG", "1")
    source = """#if 0
    #define STANDARD(name) <absent/name>
    #else
    #define STANDARD(name) <cuda/std/name>
    #endif
    #include STANDARD(type_traits)
    using Type = cuda::std::make_signed_t<unsigned short>;
    """
    root = tree({"k.cu": source + KERNEL})
    assert [load(root), load(root)] == [(False, "short"), (True, "short")]
    assert "a macro includes" not in capfd.readouterr().err


def test_a_users_header_that_appears_later_comes_before_cudas(tree):
    source = """#define STANDARD(name) <cuda/std/name>
    #include STANDARD(climits)
    #ifndef Type
    #define Type short
    #endif
    """
    root = tree({"k.cu": source + KERNEL})
    assert load(root) == (False, "short")
    tree({"first/cuda/std/climits": "#define Type long"})
    assert load(root) == (False, "long")


def test_sources_past_a_limit_are_refused(tree):
    root = tree(
        {f"{i}.h": f'#include "{i + 1}.h"' for i in range(300)} | {"k.cu": '#include "0.h"'}
    )
    with pytest.raises(
        cubinet.CompileError, match=r"199.h: includes are nested more than 200 deep"
    ):
        load(root)
    os.truncate(root / "k.cu", 65 * 2**20)
    with pytest.raises(cubinet.CompileError, match=r"k.cu is larger than 64 MiB"):
        load(root)


def test_the_log_says_where_a_load_came_from_and_why_it_missed(root, tree, monkeypatch, capfd):
    monkeypatch.setenv("CUBINET_LOG", "1")
    load(root)
    tree({"second/deep/inner.h": "using Type = char;"})
    load(root)
    lines = capfd.readouterr().err.splitlines()
    assert [line for line in lines if "sm_90: " not in line] == [
        "cubinet: k.cu kernels k for sm_90 loaded from the store",
        "cubinet: k.cu kernels k for sm_90 missed: the file deep/inner.h has changed",
        "cubinet: k.cu kernels k for sm_90 compiled",
    ]


@pytest.mark.linux
def test_a_link_is_the_same_header_and_a_copy_is_another(tree):
    header = "#pragma once\n+1\n"
    names = "a.h", "copy.h", "link.h", "to_copy.h", "sub/../a.h"
    includes = "".join(f'#include "{name}"\n' for name in names)
    source = f"static_assert(0\n{includes}== 2);\n__global__ void k() {{}}"
    root = tree({"a.h": header, "copy.h": header, "sub/empty.h": "", "k.cu": source})
    (root / "link.h").symlink_to("a.h")
    (root / "to_copy.h").symlink_to("copy.h")
    assert list(cubinet.compile_kernel(root / "k.cu", arch="sm_90").kernels) == ["k"]


@pytest.mark.linux
@pytest.mark.parametrize(
    ("is_named", "umask", "mode"),
    [(True, 0o022, 0o755), (True, 0o077, 0o700), (False, 0o022, 0o700)],
)
def test_a_named_store_follows_the_umask_and_the_default_one_is_private(
    tmp_path, is_named, umask, mode
):
    program = f"""
    import contextlib, os, cubinet
    os.umask({umask})
    cubinet.compile_kernel("__global__ void k() {{}}", arch="sm_90")
    with contextlib.suppress(cubinet.CompileError):
        cubinet.compile_kernel("wrong", arch="sm_90")
    """
    store = tmp_path / "cubinet"
    run_python(program, XDG_CACHE_HOME=str(tmp_path), CUBINET_CACHE_DIR=str(store) * is_named)
    folders = [store, *(each for each in store.rglob("*") if each.is_dir())]
    assert {each.stat().st_mode & 0o777 for each in folders} == {mode} and len(folders) == 6
    assert {each.stat().st_mode & 0o777 for each in store.rglob("*.entry")} == {0o644 & ~umask}
