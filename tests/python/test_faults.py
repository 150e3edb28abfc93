"""Whatever happens to the store, a load ends with the right kernel and at most one warning."""

import os
import shutil
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from recording import STAND_INS, finish, run_python, start_python

import cubinet

# The macro include makes a load depend on the index.
SOURCE = "#define NAME <stdint.h>\n#include NAME\n__global__ void k(int8_t x) {}"
LOAD = f"""
import cubinet, sys, warnings
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    for extra in sys.argv[1:] or [""]:
        binary = cubinet.compile_kernel({SOURCE!r} + extra, "k", arch="sm_90")
        assert binary.kernels == {{"k": "k(signed char x)"}}
print("hit" if binary.from_cache else "compiled", len(caught))
"""


def faulty(fault):
    return {"LD_PRELOAD": str(STAND_INS / "libfaulty_files.so"), "FAULT": fault}


@pytest.mark.slow
def test_32_cold_processes_compile_once(cache):
    answers = [finish(process) for process in [start_python(LOAD) for _ in range(32)]]
    assert sorted(answers) == ["compiled 0"] + ["hit 0"] * 31
    assert not list((cache / "v1/locks").iterdir())


@pytest.mark.slow
def test_32_cold_processes_each_get_the_real_error():
    for process in [start_python(LOAD, "int broken = nonsense;") for _ in range(32)]:
        assert '"nonsense" is undefined' in process.communicate(timeout=300)[1]


def test_many_threads_load_at_once():
    def load(number):
        return cubinet.load_kernel(
            SOURCE, f"::k{' ' * number}", defines={"N": number % 4}
        ).signature

    before = cubinet.stats()
    with ThreadPoolExecutor(16) as pool:
        assert set(pool.map(load, range(64))) == {"k(signed char x)"}
    assert cubinet.stats() == (before.compiles + 4, before.hits + 60)


@pytest.mark.slow
def test_a_process_killed_at_any_call_on_the_store_leaves_it_usable(cache):
    for call in range(1, 200):
        shutil.rmtree(cache, ignore_errors=True)
        victim = start_python(LOAD, **faulty(f"KILL:{call}"))
        victim.communicate(timeout=300)
        if victim.returncode != -signal.SIGKILL:
            break
        first, second = (cubinet.compile_kernel(SOURCE, "k") for _ in range(2))
        assert (first.kernels, second.from_cache) == ({"k": "k(signed char x)"}, True)
    assert (victim.returncode, call > 10) == (0, True)


@pytest.mark.slow
def test_a_stopped_process_is_waited_for_only_so_long(cache):
    victim = start_python(LOAD, **faulty("STOP:2"))  # its first call took the lock
    try:
        os.waitid(os.P_PID, victim.pid, os.WSTOPPED)
        assert len(list((cache / "v1/locks").iterdir())) == 1
        assert run_python(LOAD) == "compiled 0"
    finally:
        victim.send_signal(signal.SIGCONT)
    assert (finish(victim), run_python(LOAD)) == ("hit 0", "hit 0")


def rewrite(path, change):
    path.write_bytes(change(path.read_bytes()))


def execute(path, statement):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(statement).fetchall()


@pytest.mark.parametrize(
    "damage",
    [
        lambda index: index.unlink(),
        lambda index: rewrite(index, lambda whole: whole[:5000]),
        lambda index: rewrite(index, lambda whole: whole[:4096] + b"\xff" * (len(whole) - 4096)),
        lambda index: execute(index, "DROP TABLE entries"),
    ],
    ids=["deleted", "truncated", "corrupted", "emptied"],
)
def test_a_damaged_index_heals(cache, damage):
    run_python(LOAD)
    damage(cache / "v1/index.sqlite")
    assert run_python(LOAD) == "hit 0"
    assert ("<source> kernels k",) in execute(
        cache / "v1/index.sqlite", "SELECT label FROM entries"
    )


def test_a_newer_index_is_left_alone(cache):
    run_python(LOAD)
    execute(index := cache / "v1/index.sqlite", "PRAGMA user_version = 99")
    before = index.read_bytes()
    assert run_python(LOAD, "//", "", "//") == "hit 0"
    assert index.read_bytes() == before


def test_a_locked_index_is_bypassed(cache):
    run_python(LOAD)
    with closing(sqlite3.connect(cache / "v1/index.sqlite")) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        assert run_python(LOAD, "//") == "compiled 0"
    assert run_python(LOAD, "//") == "hit 0"


@pytest.mark.parametrize(
    "change",
    [lambda whole: whole[:-1], lambda whole: whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]],
    ids=["truncated", "flipped"],
)
def test_a_damaged_entry_heals(cache, change):
    run_python(LOAD)
    rewrite(next(cache.rglob("*.entry")), change)
    assert [run_python(LOAD), run_python(LOAD)] == ["compiled 0", "hit 0"]


def test_a_full_disk_costs_one_warning_and_leaves_no_part_of_a_file(cache):
    assert run_python(LOAD, "", "//", **faulty("ENOSPC")) == "compiled 1"
    assert not [path for path in (cache / "v1/entries").rglob("*") if path.is_file()]
    assert run_python(LOAD, "", "") == "hit 0"


@pytest.mark.parametrize("fault", ["ENOSYS", "ENOLCK"])
def test_the_store_works_without_locks(fault):
    answers = [
        finish(each) for each in [start_python(LOAD, "", "", **faulty(fault)) for _ in range(3)]
    ]
    assert answers == ["hit 0"] * 3


# Not even root can make a folder in /proc.
@pytest.mark.parametrize("home", ["/proc", "/proc/missing", ""])
def test_an_unusable_home_costs_one_warning(home):
    unset = dict.fromkeys(["CUBINET_CACHE_DIR", "XDG_CACHE_HOME"], "")
    assert run_python(LOAD, "", "//", HOME=home, **unset) == "compiled 1"


def test_the_folder_may_be_removed_at_any_time(cache):
    process = start_python(LOAD, *(f"//{number}" for number in range(12)))
    while process.poll() is None:
        shutil.rmtree(cache, ignore_errors=True)
    assert finish(process) in ("compiled 0", "compiled 1")
    assert run_python(LOAD, "", "") == "hit 0"


def test_a_fork_after_a_load_hits_and_compiles():
    program = f"""
    import cubinet, os
    load = lambda extra: cubinet.compile_kernel({SOURCE!r} + extra, "k", arch="sm_90").from_cache
    load("")
    if os.fork() == 0:
        print(load(""), load("//"), flush=True)
        os._exit(0)
    os.wait()
    print(load("//"), load("///"))
    """
    assert run_python(program).split() == ["True", "False", "True", "False"]
