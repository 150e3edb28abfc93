"""Loading the tests' own extensions."""

import uuid

import pytest
from recording import ROOT

from cubinet import cpp_extension
from cubinet._torch import extensions


def load_sample(name, cache, *, files=None, **keywords):
    """For a fixture that outlives a test, and so cannot use the test's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUBINET_CACHE_DIR", str(cache))
        sources = files or sorted((ROOT / "tests/sources/extensions").glob(f"{name}.*"))
        return cpp_extension.load(name, sources, **keywords)


def forget(name):
    """The extension's next load is then as a new process would get it."""
    extensions._started.pop(name, None)


def inline(host, cuda=None, functions="f", name=None, **keywords):
    return cpp_extension.load_inline(
        name or f"inline_{uuid.uuid4().hex}", host, cuda, functions=functions, **keywords
    )
