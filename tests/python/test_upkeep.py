"""The size limit, and `cubinet cache`."""

import json
import os

import pytest
from recording import command

import cubinet


def load(name):
    return cubinet.compile_kernel(f"__global__ void {name}() {{}}", name).from_cache


def report(*words, status=0):
    return json.loads(command("cache", *words, "--json", status=status))


@pytest.fixture
def files(cache):
    """The entries of a, b and c, which were last used long ago and in that order."""
    found = []
    for moment, name in enumerate("abc", 1):
        load(name)
        found += set(cache.rglob("*.entry")) - set(found)
        os.utime(found[-1], (moment, moment))
    return found


@pytest.mark.linux  # MinGW reads file times to the second
def test_the_least_recently_used_entry_goes_first(files, monkeypatch):
    monkeypatch.setenv("CUBINET_CACHE_SIZE", str(files[0].stat().st_size * 3.7))
    assert [load("a"), load("d")] == [True, False]
    assert [each["label"][-1] for each in report("list")] == ["c", "a", "d"]


def test_an_entry_larger_than_the_limit_still_loads(cache, monkeypatch):
    monkeypatch.setenv("CUBINET_CACHE_SIZE", "1k")
    assert [load("a"), load("a"), list(cache.rglob("*.entry"))] == [False, False, []]


@pytest.mark.parametrize("variable", ["CUBINET_CACHE_SIZE", "CUBINET_COMPILE"])
def test_a_bad_value_is_named(monkeypatch, variable):
    monkeypatch.setenv(variable, "2 gallons")
    with pytest.raises(cubinet.ArgumentError, match=f"{variable} is '2 gallons'"):
        load("a")


def test_stats_and_prune(files, cache, monkeypatch):
    size = files[0].stat().st_size
    monkeypatch.setenv("CUBINET_CACHE_SIZE", "1.5 GiB")
    assert report("stats") == {
        "folder": cache.as_posix(),
        "entries": 3,
        "bytes": 3 * size,
        "limit": 3 << 29,
    }
    assert report("prune")["removed"] == 0
    assert report("prune", "--size", str(size + 9)) == {"removed": 2, "bytes": 2 * size}
    assert command("cache", "list").endswith("days idle\t<source> kernels c")


def test_verify_reports_and_removes_damage(files):
    files[1].write_bytes(files[0].read_bytes())
    assert report("verify", status=1) == {"sound": 2, "damaged": [files[1].as_posix()]}
    assert command("cache", "verify") == "2 entries are sound"


def test_clear_removes_only_what_is_ours(files, cache, tmp_path):
    shard, outside = files[0].parent, tmp_path / "outside"
    outside.mkdir()
    (
        cache
        / "v1/entries"
        / next(
            each for each in ("00", "01", "02", "03") if not (cache / "v1/entries" / each).exists()
        )
    ).symlink_to(outside)
    theirs = [cache / "notes", shard / "my.entry", cache / "v1/locks/mine", outside / files[0].name]
    leftovers = [shard / ".cubinet-tmp-1", cache / "v1/locks" / ("0" * 32)]
    for path in theirs + leftovers:
        path.touch()
        os.utime(path, (1, 1))
    assert report("clear")["removed"] == 3
    assert [path for path in theirs + leftovers + files if path.exists()] == theirs
