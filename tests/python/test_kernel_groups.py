"""A file with many kernels is compiled in groups, and behaves as if it were whole."""

import re
import shutil
import uuid

import pytest
from extensions import forget, inline
from many_kernels import COUNT, LONG, cubins_for_all_kernels, load
from recording import command

import cubinet


@pytest.fixture(autouse=True)
def all_kernels(monkeypatch):
    monkeypatch.setenv("CUBINET_KERNELS", "all")


@pytest.mark.slow
def test_each_kernel_comes_from_the_group_that_has_its_body(driver, tree, monkeypatch):
    folders = [tree({"named.h": "std::vector<int> repaired(3);"})]
    before = "#define HEADER <named.h>\n#include HEADER\n"
    for _ in range(2):
        module = load(before, extra_include_paths=folders)
        module.f(5)
        assert len(driver.take("load")) == 1
        assert cubins_for_all_kernels(module, driver) == 4
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    tree({"named.h": "// changed"})
    with pytest.raises(cubinet.CompileError, match="is not cached"):
        load(before, extra_include_paths=folders)


@pytest.fixture
def load_afresh():
    name = f"groups_{uuid.uuid4().hex}"

    def load_it():
        forget(name)
        return load(name=name)

    return load_it


def groups_in(cache):
    entries = cache.rglob("*.entry")
    return [path for path in entries if re.search(rb"<source> group \d of 5", path.read_bytes())]


def test_groups_outlive_the_store_that_they_are_read_from(driver, cache, load_afresh):
    load_afresh()
    before = cubinet.stats().compiles
    module = load_afresh()
    shutil.rmtree(cache)
    assert cubins_for_all_kernels(module, driver) == 5
    assert cubinet.stats().compiles == before


def test_a_damaged_group_alone_is_compiled_again_if_anything_may_be(
    driver, cache, load_afresh, monkeypatch, capfd
):
    load_afresh()
    entry = groups_in(cache)[0]
    whole = entry.read_bytes()
    entry.write_bytes(whole.replace(b"\x7fELF", b"\x7fELK"))
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    with pytest.raises(cubinet.CompileError, match=r"group \d of 5 for sm_90 is not cached"):
        load_afresh()
    monkeypatch.delenv("CUBINET_COMPILE")
    monkeypatch.setenv("CUBINET_LOG", "1")
    assert cubins_for_all_kernels(load_afresh(), driver) == 5
    assert capfd.readouterr().err.count(": run ") == 1
    assert entry.read_bytes() == whole


@pytest.mark.slow
def test_the_entries_do_not_depend_on_which_pass_ends_first(tmp_path, monkeypatch):
    def entries(jobs, count):
        monkeypatch.setenv("MAX_JOBS", jobs)
        monkeypatch.setenv("CUBINET_CACHE_DIR", str(cache := tmp_path / f"{jobs}-{count}"))
        load("std::vector<int> repaired(3);", count=count, name="ordered")
        return {path.name: path.read_bytes() for path in cache.rglob("*.entry")}

    for count, expected in ((3, 4), (COUNT, 8)):
        in_turn = entries("1", count)
        assert len(in_turn) == expected
        assert entries("4", count) == in_turn


def test_a_bundle_made_from_the_store_has_every_group(driver, load_afresh, tmp_path, monkeypatch):
    manifest, bundle = tmp_path / "manifest.json", tmp_path / "kernels.bundle"
    monkeypatch.setenv("CUBINET_RECORD", str(manifest))
    load_afresh()
    monkeypatch.delenv("CUBINET_RECORD")
    command("prewarm", manifest, "--arch", "sm_80,sm_90", "--bundle", bundle)
    monkeypatch.setenv("CUBINET_CACHE_DIR", str(tmp_path / "empty"))
    monkeypatch.setenv("CUBINET_BUNDLES", str(bundle))
    monkeypatch.setenv("CUBINET_COMPILE", "never")
    assert cubins_for_all_kernels(load_afresh(), driver) == 5
    assert not (tmp_path / "empty").exists()


def test_a_group_holds_no_kernel_of_another_however_long_its_name(driver, cache):
    long = "n" * 4000
    assert cubins_for_all_kernels(load(f"#define numbered {long}\n"), driver) == 5
    cubins = [entry.read_bytes() for entry in groups_in(cache)]
    kernels = [set(re.findall(rb"\.text\._Z4000n+ILi(\d+)E", cubin)) for cubin in cubins]
    assert sorted(int(number) for group in kernels for number in group) == list(range(COUNT))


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
@pytest.mark.slow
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
    assert cubins_for_all_kernels(load(before, more), driver) == 5


def test_a_kernel_whose_name_is_too_long_to_hash_still_loads(driver):
    source = f"""
    struct {"n" * 4000} {{}};
    template <class...> struct Many {{}};
    template <class T> using Eight = Many<T, T, T, T, T, T, T, T>;
    template <class T> __global__ void k(int n) {{ assert(n); }}
    void f() {{ k<Eight<Eight<Eight<{"n" * 4000}>>>><<<1, 2>>>(1); }}
    """
    inline("void f();", source).f()
    assert driver.launch()["block"] == [2, 1, 1]


@pytest.mark.parametrize(("jobs", "later_jobs", "cubins"), [("4", "1", 3), ("1", "4", 1)])
def test_a_small_file_is_split_only_for_idle_cores_and_either_form_serves(
    driver, monkeypatch, jobs, later_jobs, cubins
):
    monkeypatch.delenv("CUBINET_KERNELS")
    for settings in {"MAX_JOBS": jobs}, {"MAX_JOBS": later_jobs, "CUBINET_COMPILE": "never"}:
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        forget("small")
        assert cubins_for_all_kernels(load(more=LONG, count=3, name="small"), driver, 3) == cubins


def test_a_small_files_kernels_stay_together_if_they_share_a_variable(driver, monkeypatch):
    monkeypatch.delenv("CUBINET_KERNELS")
    monkeypatch.setenv("MAX_JOBS", "4")
    shared = "__device__ inline int& calls() { static int count; return count; }"
    assert cubins_for_all_kernels(load(shared, LONG + "++calls();", 3), driver, 3) == 1
