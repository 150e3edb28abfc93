"""A file with many kernels is compiled in parts, and behaves as if it were whole."""

import re
import uuid

import pytest
from extensions import forget, inline
from recording import command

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


@pytest.fixture
def load_afresh():
    name = f"parts_{uuid.uuid4().hex}"

    def load_it():
        forget(name)
        return load(name=name)

    return load_it


def entry_with_parts(cache):
    (entry,) = (path for path in cache.rglob("*.entry") if b"part 0" in path.read_bytes())
    return entry


def test_the_part_that_was_launched_first_is_loaded_early_from_then_on(driver, load_afresh):
    driver.current = 0
    module = load_afresh()
    assert driver.take("load") == []
    first = module.f(40)
    assert cubins_for_all_kernels(module, driver) == 4
    for _ in range(2):
        module = load_afresh()
        assert len(driver.take("load")) == 1
        assert (module.f(40), driver.take("load")) == (first, [])
        assert cubins_for_all_kernels(module, driver) == 3


def test_a_damaged_part_is_not_loaded_early(driver, cache, load_afresh):
    driver.current = 0
    first = load_afresh().f(40)
    entry = entry_with_parts(cache)
    entry.write_bytes(entry.read_bytes().replace(b"\x7fELF", b"\x7fELK"))
    driver.take()
    before = cubinet.stats().compiles
    module = load_afresh()
    assert (driver.take("load"), cubinet.stats().compiles) == ([], before)
    assert (module.f(40), cubinet.stats().compiles) == (first, before + 1)


def test_parts_outlive_the_store_that_they_are_read_from(driver, cache, load_afresh):
    load_afresh()
    before = cubinet.stats().compiles
    module = load_afresh()
    entry_with_parts(cache).unlink()
    assert cubins_for_all_kernels(module, driver) == 4
    assert cubinet.stats().compiles == before


def test_a_damaged_part_is_refused_at_the_load_if_nothing_may_compile(
    cache, load_afresh, monkeypatch
):
    load_afresh()
    entry = entry_with_parts(cache)
    entry.write_bytes(entry.read_bytes().replace(b"\x7fELF", b"\x7fELK"))
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    with pytest.raises(cubinet.CompileError, match="is not cached"):
        load_afresh()


@pytest.mark.parametrize("when", ["before the load", "after it"])
def test_a_damaged_part_is_compiled_again_at_its_first_launch(driver, cache, load_afresh, when):
    load_afresh()
    entry = entry_with_parts(cache)
    whole = entry.read_bytes()
    module = load_afresh() if when == "after it" else None
    entry.write_bytes(whole.replace(b"\x7fELF", b"\x7fELK"))
    before = cubinet.stats().compiles
    module = module or load_afresh()
    assert cubinet.stats().compiles == before
    assert cubins_for_all_kernels(module, driver) == 4
    assert cubinet.stats().compiles == before + 1
    assert b"\x7fELK" not in entry.read_bytes()


def test_a_bundle_made_from_the_store_has_every_part(driver, load_afresh, tmp_path, monkeypatch):
    manifest, bundle = tmp_path / "manifest.json", tmp_path / "kernels.bundle"
    monkeypatch.setenv("CUBINET_RECORD", str(manifest))
    load_afresh()
    monkeypatch.delenv("CUBINET_RECORD")
    command("prewarm", manifest, "--arch", "sm_80,sm_90", "--bundle", bundle)
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(tmp_path / "empty"))
    monkeypatch.setenv("CUBINET_BUNDLES", str(bundle))
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    assert cubins_for_all_kernels(load_afresh(), driver) == 4
    assert not (tmp_path / "empty").exists()


def test_a_part_holds_no_kernel_of_another_however_long_its_name(driver, cache):
    long = "n" * 4000
    assert cubins_for_all_kernels(load(f"#define numbered {long}\n"), driver) == 4
    cubins = entry_with_parts(cache).read_bytes().split(b"\x7fELF")[1:]
    kernels = [set(re.findall(rb"\.text\._Z4000n+ILi(\d+)E", cubin)) for cubin in cubins]
    assert sorted(int(number) for part in kernels for number in part) == list(range(COUNT))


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
