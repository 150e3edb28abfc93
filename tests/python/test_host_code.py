"""The same host programs through g++ and through cubinet give the same text."""

import pytest
from against_gcc import WRITTEN, from_cubinet, from_gcc
from host_programs import generate

PROGRAMS = WRITTEN | {f"generated-{seed}": generate(seed) for seed in range(6)}


@pytest.mark.parametrize("name", sorted(PROGRAMS))
def test_a_program_gives_what_gcc_gives(name, tmp_path_factory):
    expected = from_gcc(PROGRAMS[name], tmp_path_factory.getbasetemp())
    assert from_cubinet(PROGRAMS[name]) == expected


def test_device_flags_do_not_touch_host_arithmetic(tmp_path_factory):
    expected = from_gcc(PROGRAMS["generated-0"], tmp_path_factory.getbasetemp())
    assert from_cubinet(PROGRAMS["generated-0"], ["--use_fast_math"]) == expected
