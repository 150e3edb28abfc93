"""The programs of tests/python/test_standard_library.py, with more seeds."""

import pytest
from against_gcc import LIBRARY, from_cubinet, from_gcc

SEEDS = range(100)


@pytest.mark.parametrize("name", sorted(LIBRARY))
def test_many_seeds_give_what_libstdcxx_gives(name, tmp_path_factory):
    expected = from_gcc(LIBRARY[name], tmp_path_factory.getbasetemp(), SEEDS)
    assert from_cubinet(LIBRARY[name], seeds=SEEDS) == expected
