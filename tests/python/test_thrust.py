"""Thrust's algorithms on the host. tests/gpu runs them on a GPU."""

import pytest
from extensions import load_sample
from thrust_reference import LENGTHS, expected, inputs


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return load_sample("thrust", tmp_path_factory.mktemp("cache"))


def test_the_algorithms_agree_with_numpy(module):
    for length in LENGTHS:
        assert module.on_host(*inputs(length)) == expected(*inputs(length))
