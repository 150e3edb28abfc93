"""Programs that are built with nvcc and with cubinet, and must print the same."""

import difflib
import json
import shutil
import subprocess
import sys

import pytest
from recording import ROOT

SOURCES = ROOT / "tests/sources/runtime"
LINKED = ["linked_first.cu", "linked_second.cu"]
BUILDS = {
    "plain": (["rules.cu"], []),
    "per thread": (["rules.cu"], ["--default-stream", "per-thread"]),
    "relocatable": (["rules.cu"], ["-rdc=true"]),
    "apart": (LINKED, []),
    "linked": (LINKED, ["-rdc=true", "-DLINKED"]),
    "linked with flags": (LINKED, ["-rdc=true", "-DLINKED", "-lineinfo", "-maxrregcount=40"]),
    "linked to debug": (LINKED, ["-rdc=true", "-DLINKED", "-G"]),
}
ERRORS = "memory_errors symbol_errors launch_errors other_errors"
LOOKS = "look_from_first look_from_second"

pytestmark = pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nvcc")

    def build(name):
        files, flags = BUILDS[name]
        sources = [str(SOURCES / file) for file in files]
        library = folder / f"{name.replace(' ', '_')}.so"
        if not library.exists():
            command = ["nvcc", "-std=c++17", "-arch=native", "-shared", "-Xcompiler=-fPIC", "-w"]
            subprocess.run([*command, *flags, *sources, "-o", library], check=True)
        sources.append(str(SOURCES / "binding.cpp"))
        return library, json.dumps({"name": "ours", "sources": sources, "extra_cuda_cflags": flags})

    return build


def observed(build, steps):
    command = [sys.executable, ROOT / "tests/support/observer.py", build, *steps.split()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize(
    ("build", "steps"),
    [
        ("plain", "waiting ordering"),
        ("plain", "ordering@side waiting@side"),
        ("plain", "start_work@side finish_work@side start_work finish_work@side"),
        ("plain", f"{ERRORS} properties"),
        ("plain", "leave_an_error take_the_error@thread take_the_error take_the_error"),
        ("plain", "handle_a_failure take_the_error fault"),
        ("plain", "context@green context context@own context@own context@green context@thread"),
        ("per thread", "waiting ordering ordering@side"),
        ("relocatable", f"{ERRORS} context context@own"),
        *[
            (name, f"{LOOKS} change_from_second {LOOKS}")
            for name in ("apart", "linked", "linked with flags", "linked to debug")
        ],
    ],
)
def test_it_prints_what_nvccs_build_prints(built, build, steps):
    theirs, ours = (observed(each, steps) for each in built(build))
    assert len(theirs) > len(steps.split())
    assert ours == theirs, "\n".join(difflib.unified_diff(theirs, ours, "nvcc", "cubinet", n=1))
