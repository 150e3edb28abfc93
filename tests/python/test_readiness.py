"""`cubinet bundle check`, `doctor` on a bundle, the counters, and a tuned kernel's default."""

import json

import pytest
import torch
from recording import command, run_python

import cubinet

FILES = {
    "k.cu": "__global__ void k(int* x) { *x = N; }",
    "e.cu": "__global__ void e() {}\nvoid f() { e<<<1, 1>>>(); }",
}
LOADS = [{"source": "k.cu", "defines": {"N": 1}}, {"extension": "e", "sources": ["e.cu"]}]


@pytest.fixture
def root(tree):
    root = tree(FILES | {"m.json": json.dumps({"version": 1, "loads": LOADS})})
    command("prewarm", root / "m.json", "--arch", "sm_80", "--bundle", root / "b")
    return root


def test_a_bundle_passes_only_if_it_serves_every_load_by_itself(root):
    check = "bundle", "check", root / "b", root / "m.json", "--arch"
    assert command(*check, "sm_80,sm_86").endswith("serves all 2 loads on sm_80, sm_86")
    assert "does not serve 2 of 4 loads" in command(*check, "sm_80,sm_90", status=1)
    (root / "e.cu").write_text(FILES["e.cu"] + "\n")
    command("prewarm", root / "m.json", "--arch", "sm_80")  # the store does not count
    said = command(*check, "sm_80", status=1)
    assert "1 of 2 loads" in said
    assert "e.cu has changed" in said


def test_doctor_fails_a_bundle_for_another_gpu(root):
    assert "ok   bundle" in command("doctor", CUBINET_BUNDLES=root / "b", CUBINET_ARCH="sm_86")
    said = command("doctor", status=1, CUBINET_BUNDLES=root / "b", CUBINET_ARCH="sm_90")
    assert "it has code for sm_80, and none for sm_90" in said


def test_the_counters_have_each_tier_and_the_time(root):
    program = """
    import sys, cubinet
    for n in 1, 2, 2, 2:
        cubinet.compile_kernel(sys.argv[1], defines={"N": n}, arch="sm_80")
        compiles, hits = now = cubinet.stats()
        print(compiles, hits, now.bundle_hits, now.store_hits, now.compile_seconds > 0)
    """
    lines = run_python(program, root / "k.cu", CUBINET_BUNDLES=root / "b").splitlines()
    assert (lines[0], lines[-1]) == ("0 1 1 0 False", "1 3 1 2 True")


TUNED = """
tuned = cubinet.autotune(source, configs={"N": [1, 2]}, default={"N": 3}, key=lambda x, n: n,
                         grid=1, block=lambda config, *_: config["N"])
"""


@pytest.mark.parametrize(
    "head", ["__global__ void k(float* x", "template <class T> __global__ void k(T* x"]
)
def test_a_default_is_recorded_with_no_gpu_and_serves_any_key(tree, monkeypatch, driver, head):
    root = tree({"k.cu": head + ", int n) { x[n] = N; }"})
    program = f"import sys, torch, cubinet; source = sys.argv[1]\n{TUNED}"
    program += "print(tuned.config_for(torch.ones(1), 0))"
    said = run_python(program, root / "k.cu", CUBINET_ARCH="sm_80", CUBINET_RECORD=root / "m.json")
    assert said == "{'N': 3}"
    command("prewarm", root / "m.json", "--arch", "sm_90", "--bundle", root / "b")
    monkeypatch.setenv("CUBINET_BUNDLES", str(root / "b"))
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    names = {"cubinet": cubinet, "source": root / "k.cu"}
    exec(TUNED, names)
    names["tuned"](driver.array(torch.ones(8).numpy()), 7)
    assert driver.launch()["block"] == [3, 1, 1]
