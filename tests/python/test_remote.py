"""`CUBINET_REMOTE`, against a Redis server on loopback. Each process has a store of its own."""

import itertools
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

import pytest
import redis
from extensions import forget
from many_kernels import LONG, cubins_for_all_kernels, load
from recording import finish, start_python

PASSWORD = "hunter2"
LOAD = """
import os, sys, warnings, cubinet
os.environ["CUBINET_CACHE_DIR"] += os.environ.get("RANK", "")
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    for name in sys.argv[1:] or ["k"]:
        binary = cubinet.compile_kernel("#define H <cuda_fp16.h>\\n#include H\\n__global__ void %s(half) {}" % name, name, arch="sm_90")
        assert binary.kernels == {name: name + "(__half)"}
sys.stdout.write(" ".join(["hit" if binary.from_cache else "compiled", *(str(each.message) for each in caught)]) + "\\n")
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition):
    for _ in range(3000):
        with suppress(redis.ConnectionError):
            if condition():
                return
        time.sleep(0.01)
    raise TimeoutError


@pytest.fixture
def server(monkeypatch, tmp_path):
    port = free_port()
    words = ["--bind", "127.0.0.1", "--port", str(port), "--requirepass", PASSWORD, "--save", ""]
    with subprocess.Popen(
        ["redis-server", *words], cwd=tmp_path, stdout=subprocess.DEVNULL
    ) as process:
        try:
            monkeypatch.setenv("CUBINET_REMOTE", f"redis://:{PASSWORD}@127.0.0.1:{port}")
            monkeypatch.setenv("CUBINET_REMOTE_KEY", "secret")
            with redis.Redis("127.0.0.1", port, password=PASSWORD) as client:
                wait_until(client.ping)
                client.process = process
                yield client
        finally:
            process.kill()


@pytest.fixture
def node(tmp_path):
    numbers = itertools.count()

    def start(*names, **variables):
        return start_python(
            LOAD, *names, **{"CUBINET_CACHE_DIR": f"{tmp_path}/{next(numbers)}", **variables}
        )

    return start


def test_of_many_cold_nodes_one_compiles_and_each_keeps_a_copy(server, node, tmp_path):
    assert sorted(map(finish, [node() for _ in range(8)])) == ["compiled"] + ["hit"] * 7
    assert not server.keys("*:lease")
    assert len(list(tmp_path.rglob("*.entry"))) == 8
    assert finish(node(CUBINET_COMPILE="never")) == "hit"


def test_a_node_with_few_cores_takes_the_groups_of_one_with_many(
    server, driver, monkeypatch, cache
):
    for jobs in "4", "1":
        monkeypatch.setenv("MAX_JOBS", jobs)
        monkeypatch.setenv("CUBINET_CACHE_DIR", str(cache / jobs))
        forget("shared")
        assert cubins_for_all_kernels(load(more=LONG, count=3, name="shared"), driver, 3) == 3
        monkeypatch.setenv("CUBINET_COMPILE", "never")


@pytest.mark.slow
def test_ranks_under_torchrun_compile_once(server, tmp_path):
    (tmp_path / "rank.py").write_text(LOAD)
    words = ["--nproc-per-node=3", "--master-addr=127.0.0.1", f"--master-port={free_port()}"]
    command = [sys.executable, "-m", "torch.distributed.run", *words, tmp_path / "rank.py"]
    assert sorted(subprocess.check_output(command, text=True).split()) == ["compiled", "hit", "hit"]


@pytest.mark.slow
def test_the_lease_of_a_dead_node_expires(server, node):
    victim = node()
    wait_until(lambda: server.keys("*:lease"))
    victim.kill()
    victim.communicate()
    assert 0 < server.ttl(*server.keys("*:lease")) <= 10
    assert [finish(node()), finish(node())] == ["compiled", "hit"]


@pytest.mark.parametrize("forgery", ["another key", "a flipped bit", "another kernel's"])
def test_an_entry_that_does_not_verify_is_never_loaded(server, node, forgery):
    finish(node(CUBINET_REMOTE_KEY="other" if forgery == "another key" else "secret"))
    (name,) = server.keys()
    ((field, value),) = server.hgetall(name).items()
    if forgery == "a flipped bit":
        server.hset(name, field, bytes([value[0] ^ 1]) + value[1:])
    if forgery == "another kernel's":
        finish(node("other"))
        server.hset(name, field, *server.hvals(*set(server.keys()) - {name}))
    answer = finish(node())
    assert answer.startswith("compiled") and answer.count("does not verify") == 1
    assert finish(node()) == "hit"


def assert_one_warning_and_no_password(process, cause):
    output, errors = process.communicate(timeout=120)
    assert output.startswith("compiled") and output.count("the shared cache") == 1, errors
    assert cause in output
    assert "hunter" not in output + errors


@pytest.mark.parametrize(
    ("how", "cause"), [(signal.SIGKILL, "ConnectionError"), (signal.SIGSTOP, "TimeoutError")]
)
def test_a_dead_or_frozen_server_costs_one_warning(server, node, how, cause):
    server.process.send_signal(how)
    assert_one_warning_and_no_password(node("a", "b", "c", CUBINET_LOG="1"), cause)


@pytest.mark.parametrize(
    "refusal", [("CONFIG", "SET", "maxmemory", 1), ("ACL", "SETUSER", "default", "-@write")]
)
def test_a_server_that_refuses_writes_still_serves(server, node, refusal):
    finish(node("kept"))
    server.execute_command(*refusal)
    answer = finish(node("other", "kept"))
    assert answer.startswith("hit") and answer.count("took no write") == 1


def test_a_server_that_answers_drop_by_drop_costs_one_warning(node):
    def drip():
        with suppress(OSError), listener.accept()[0] as peer:
            while peer.send(b"+"):
                time.sleep(0.5)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        url = f"redis://127.0.0.1:{listener.getsockname()[1]}"
        assert_one_warning_and_no_password(
            node(CUBINET_REMOTE=url, CUBINET_REMOTE_KEY="k"), "TimeoutError"
        )


def test_wrong_settings_cost_one_warning(server, node):
    url = os.environ["CUBINET_REMOTE"]
    assert_one_warning_and_no_password(node(CUBINET_REMOTE_KEY=""), "Set CUBINET_REMOTE_KEY")
    assert_one_warning_and_no_password(
        node(CUBINET_REMOTE=url.replace("r2", "r3")), "AuthenticationError"
    )
    assert_one_warning_and_no_password(node(CUBINET_REMOTE=url.replace("r2", "r/2")), "ValueError")
    assert not server.keys()
