"""g++, with torch's own headers, decides which of the sample lines are valid."""

import re
import subprocess
import sysconfig

import pytest
from recording import ROOT
from torch.utils.cpp_extension import include_paths

SAMPLES = ROOT / "tests/sources/refusals"


def lines_that_gcc_refuses(path):
    folders = [f"-isystem{each}" for each in (*include_paths(), sysconfig.get_path("include"))]
    command = ["g++", "-std=c++17", "-fsyntax-only", "-w", *folders, path]
    log = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    found = re.findall(rf"^{re.escape(str(path))}:(\d+):\d+: +(?:error|required from)", log, re.M)
    return set(map(int, found))


@pytest.mark.linux
def test_the_gaps_are_valid():
    assert lines_that_gcc_refuses(SAMPLES / "gaps.cpp") == set()


@pytest.mark.linux
def test_each_mistake_is_one():
    lines = (SAMPLES / "mistakes.cpp").read_text().splitlines()
    marked = {number for number, line in enumerate(lines, 1) if line.endswith("// here")}
    assert lines_that_gcc_refuses(SAMPLES / "mistakes.cpp") == marked
