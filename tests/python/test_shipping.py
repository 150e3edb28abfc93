"""The bundle of a library."""

import json

import pytest
from recording import command, run_python

SOURCE = """
template <class T, int N> __global__ void k(T* x) { *x = N; }
__global__ void a(int* x) { *x = 1; }
__global__ void b(float* x) { for (int i = 0; i < 99; ++i) x[i] = sinf(x[i + 9]); }
__global__ void c(int* x) { *x = 3; }
"""
INSTANCES = {"source": "k.cu", "name": "k", "template_args": [["float", "int"], [1, 2]]}


@pytest.fixture
def bundle(tree):
    def make(archs, loads=(INSTANCES,), name="k.bundle", **variables):
        root = tree({"k.cu": SOURCE, "m.json": json.dumps({"version": 1, "loads": list(loads)})})
        variables["CUBINET_CACHE_DIR"] = str(root / f"{name}.cache")
        command("prewarm", root / "m.json", "--arch", archs, "--bundle", root / name, **variables)
        return root / name

    return make


def listed(path):
    return json.loads(command("bundle", "list", path, "--json"))


def test_lists_of_template_arguments_give_every_combination(bundle):
    labels = [each["label"] for each in listed(bundle("sm_80"))]
    assert labels == [f"k.cu kernels k<{kind}, {n}>" for kind in ("float", "int") for n in (1, 2)]


def test_all_means_every_target_of_nvrtc(bundle):
    targets = {each["target"] for each in listed(bundle("all", [{"source": "k.cu", "name": "a"}]))}
    assert {"sm_75", "sm_80", "sm_86", "sm_89", "sm_90"} <= targets


def test_equal_inputs_give_equal_bytes(bundle):
    loads = [INSTANCES, {"source": "k.cu"}, {"extension": "e", "sources": ["k.cu"]}]
    first = bundle("sm_80,sm_90", loads, MAX_JOBS="1").read_bytes()
    assert first == bundle("sm_90,sm_80", loads[::-1], "again.bundle", MAX_JOBS="4").read_bytes()


def test_an_added_bundle_serves_later_gpus_with_its_nearest_target(bundle):
    path = bundle("sm_80,sm_86")
    program = """
    import sys, cubinet
    cubinet.add_bundle(sys.argv[1])
    for arch in ("sm_80", "sm_86", "sm_89", "sm_87", "sm_90"):
        binary = cubinet.compile_kernel(sys.argv[2], "k", template_args=["int", 2], arch=arch)
        print(binary.arch, binary.from_cache)
    """
    said = run_python(program, path, path.with_name("k.cu")).splitlines()
    assert said == ["sm_80 True", "sm_86 True", "sm_86 True", "sm_87 False", "sm_90 False"]


def test_a_file_that_is_no_bundle_is_not_listed(tree):
    assert "is not one that cubinet wrote" in command(
        "bundle", "list", tree({"x": "x"}) / "x", status=1
    )
