"""A file with many kernels is compiled in parts, and behaves as if it were whole."""

import pytest
from extensions import inline

import cubinet

COUNT = 72
# A kernel's shared memory shows whether the code that was loaded has its body.
SOURCE = """
template <int N> __global__ void numbered(int* out) {
  __shared__ int all[4 * N + 4];
  all[*out] = 1;
  __syncthreads();
  assert(out[1]);
  *out = all[out[2]];
  MORE
}
template <int N> int launch(int which) {
  if constexpr (N > 0) {
    if (which < N) return launch<N - 1>(which);
  }
  numbered<N><<<1, 1>>>(nullptr);
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, numbered<N>);
  return attributes.sharedSizeBytes;
}
int f(int which) { return launch<COUNT - 1>(which); }
"""


def load(before="", more="", count=COUNT, **keywords):
    source = before + SOURCE.replace("MORE", more).replace("COUNT", str(count))
    return inline("int f(int);", source, **keywords)


def cubins_for_all_kernels(module, driver, count=COUNT):
    sizes = [module.f(which) for which in range(count)]
    assert [size - sizes[0] for size in sizes] == [16 * which for which in range(count)]
    return len(driver.take("load"))


def test_each_kernel_comes_from_the_part_that_has_its_body(driver, tree, monkeypatch):
    folders = [tree({"named.h": "std::vector<int> repaired(3);"})]
    before = "#define HEADER <named.h>\n#include HEADER\n"
    for _ in range(2):
        module = load(before, extra_include_paths=folders)
        module.f(5)
        assert len(driver.take("load")) == 1
        assert cubins_for_all_kernels(module, driver) == 3
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    tree({"named.h": "// changed"})
    with pytest.raises(cubinet.CompileError, match="is not cached"):
        load(before, extra_include_paths=folders)


def test_fewer_kernels_stay_whole(driver):
    assert cubins_for_all_kernels(load(count=63), driver, 63) == 1


@pytest.mark.parametrize(
    ("before", "more"),
    [
        ("__device__ int total;", "if (N == 9) total += 1;"),
        ("__constant__ int step;", "*out += step;"),
        ("__device__ int next() { static int last; return ++last; }", "*out += next();"),
    ],
)
def test_kernels_that_share_a_variable_stay_together(driver, before, more):
    assert cubins_for_all_kernels(load(before, more), driver) == 1


def test_an_error_in_one_body_is_reported():
    with pytest.raises(cubinet.CompileError, match=r"<source>:8.*not forty"):
        load(more='static_assert(N != 40, "not forty");')


@pytest.mark.parametrize(
    ("before", "more"),
    [
        ("#define EACH(i) for (int i = 0; i < 2; ++i) {\n", "int k = 1; EACH(i) } *out += k;"),
        ("", "int k = 1; {\n#if 1\n}\n#else\n}\n#endif\n*out += k;"),
    ],
)
def test_the_preprocessor_may_hide_where_a_body_ends(driver, before, more):
    assert cubins_for_all_kernels(load(before, more), driver) == 4
