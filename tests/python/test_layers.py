"""The rules that keep the project's parts apart, and its build's own errors."""

import ast
import graphlib
import importlib.util
import shutil
import subprocess

import pytest
from recording import ROOT

PACKAGE = ROOT / "python_bindings"


def imports_of_each_module():
    """Those within functions too."""
    files = {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path
        for path in PACKAGE.glob("cubinet/**/*.py")
    }
    for name, path in files.items():
        imported = set()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                relative = "." * node.level + (node.module or "")
                base = importlib.util.resolve_name(relative, name.rpartition(".")[0])
                imported |= {base, *(f"{base}.{each.name}" for each in node.names)}
        yield name, imported & files.keys()


def test_the_python_package_has_no_cycle_and_each_part_uses_only_earlier_ones():
    graph = dict(imports_of_each_module())
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("cubinet._torch.jit") < order.index("cubinet._torch.patching")

    def rank(module):
        return {"_core": 0, "_torch": 1, "_jax": 1, "_paddle": 1, "_install": 2}.get(
            module.split(".")[1], 3
        )

    assert [(a, b) for a, used in graph.items() for b in used if rank(b) > rank(a)] == []


def cmake(*arguments):
    result = subprocess.run(["cmake", *arguments], capture_output=True, text=True)
    return result.returncode, " ".join(result.stderr.split())


@pytest.mark.linux
def test_the_build_refuses_an_include_of_a_later_layer(tmp_path):
    shutil.copytree(ROOT / "cmake", tmp_path / "cmake")
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.25)
        project(layers CXX)
        add_library(cubinet_build_settings INTERFACE)
        include_directories(.)
        include(cmake/layers.cmake)
        add_layer(low low)
        add_layer(high high USES low)
    """)
    for layer, other in (("low", "low"), ("high", "low")):
        (tmp_path / layer).mkdir()
        (tmp_path / layer / "a.hpp").touch()
        (tmp_path / layer / "a.cpp").write_text(f'#include "{other}/a.hpp"\n')
    assert cmake("-S", tmp_path, "-B", tmp_path / "build")[0] == 0
    assert cmake("--build", tmp_path / "build")[0] == 0
    (tmp_path / "low/b.hpp").write_text('#include "high/a.hpp"\n')
    status, errors = cmake("--build", tmp_path / "build")
    assert status != 0
    assert 'low/b.hpp may not have #include "high/a.hpp": its layer uses only low' in errors


@pytest.mark.linux
def test_a_build_that_can_neither_find_nor_fetch_its_libraries_names_their_packages(tmp_path):
    # The releases are to come from a folder that does not exist.
    text = (ROOT / "cmake/dependencies.cmake").read_text()
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(bare C)\n"
        + text.replace("https://", f"file://{tmp_path}/")
    )
    hidden = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"]
    status, errors = cmake("-S", tmp_path, "-B", tmp_path / "build", *hidden)
    assert status != 0
    assert "apt-get install libxxhash-dev nlohmann-json3-dev libcli11-dev libsqlite3-dev" in errors
    assert len(errors) < 600
