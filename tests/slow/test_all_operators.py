"""All of torch's operator database through host code, and torch's own build beside our recording."""

import json

import against_torch
import operator_database
import pytest
import torch

GROUPS = 12


@pytest.mark.parametrize("group", range(GROUPS))
def test_every_sample_of_the_operator_database_agrees(group):
    entries = operator_database.ENTRIES[group::GROUPS]
    dtypes = [torch.float32, torch.int64, torch.complex64]
    ran, overloads, different = operator_database.compare(entries, dtypes)
    print(json.dumps({"ran": ran, "different": len(different), "overloads": sorted(overloads)}))
    assert ran > 1000
    assert sorted(set(different)) == []


def test_the_recorded_answers_are_those_of_torchs_build(tmp_path):
    assert against_torch.from_torch(tmp_path) == json.loads(against_torch.RECORDED.read_text())


@pytest.mark.parametrize("name", against_torch.SELF_DESCRIBED)
def test_so_are_those_of_the_self_described_sources(name, tmp_path):
    assert against_torch.evaluate_with_torch(name, tmp_path) == against_torch.recorded(name)
