"""Host code against libtorch and pybind11, whose answers are recorded, and against ATen itself."""

import json
import random

import against_torch
import pytest
import torch
from extensions import inline

from cubinet.cpp_extension import load

EXPECTED = json.loads(against_torch.RECORDED.read_text())
only_on_the_tables_torch = pytest.mark.skipif(
    not torch.__version__.startswith("2.11."), reason="it compares with torch 2.11"
)


@only_on_the_tables_torch
def test_expressions_and_conversions_give_what_torchs_build_gave():
    assert against_torch.answers(inline(against_torch.source(), functions=None)) == EXPECTED


@only_on_the_tables_torch
@pytest.mark.parametrize("name", against_torch.SELF_DESCRIBED)
@pytest.mark.slow
def test_objects_and_torchs_larger_parts_give_what_torchs_build_gave(name):
    assert against_torch.evaluate(name, load) == against_torch.recorded(name)


@only_on_the_tables_torch
@pytest.mark.slow
def test_a_slice_of_the_operator_database_agrees():
    import operator_database

    entries = random.Random(0).sample(operator_database.ENTRIES, 40)
    ran, _, different = operator_database.compare(entries, [torch.float32])
    assert ran > 1000
    assert different == []
