"""Host code as a DLL: MinGW's C++ under sources and kernels that are written for MSVC."""

import os
import time

import pytest
import torch
from extensions import forget, inline
from recording import command, run_python

import cubinet

pytestmark = pytest.mark.windows


def test_a_source_takes_its_branch_for_msvc():
    source = """#if defined(_WIN32) && _MSC_VER >= 1900 && !defined(__GNUC__)
    #include <Windows.h>
    #include <intrin.h>
    struct __declspec(align(32)) Wide { __int64 value; };
    __forceinline unsigned long highest(unsigned long bits) {
      unsigned long at = 0;
      _BitScanReverse(&at, bits);
      return at;
    }
    __declspec(dllexport) auto f() {
      return std::tuple(alignof(Wide), highest(40), GetCurrentProcessId(), sizeof(long), int(M_PI));
    }
    #else
    #error
    #endif"""
    assert inline(source).f() == (32, 5, os.getpid(), 4, 3)


def test_a_source_that_was_written_on_linux_loads():
    source = """#include <sys/mman.h>
    #include <sys/time.h>
    uint f() {
      void* blocks[2] = {aligned_alloc(4096, 4096)};
      const int status = posix_memalign(&blocks[1], 256, 8);
      const uint rest = uintptr_t(blocks[0]) % 4096 + uintptr_t(blocks[1]) % 256 + status;
      free(blocks[0]);
      strcpy((char*)blocks[1], "1234567");
      const std::unique_ptr<char, void (*)(void*)> moved((char*)realloc(blocks[1], 99), free);
      return rest + atoi(moved.get());
    }"""
    assert inline(source).f() == 1234567


def test_exceptions_unwind_across_the_runtime_and_threads():
    source = """#include <future>
    std::string seen;
    struct Note { char letter; ~Note() { seen += letter, seen += '0' + std::uncaught_exceptions(); } };
    std::string f(at::Tensor x) {
      try { Note note{'a'}; x.view({7}); } catch (const c10::Error&) { seen += 'b'; }
      try { std::async(std::launch::async, [] { Note note{'c'}; throw std::range_error("d"); }).get(); }
      catch (const std::runtime_error& error) { seen += error.what(); }
      std::once_flag once;
      try { std::call_once(once, [] { throw 1; }); } catch (int) {}
      std::call_once(once, [] { Note note{'e'}; });
      return seen;
    }"""
    assert inline(source).f(torch.ones(2)) == "a1bc1de0"


def test_a_thread_local_is_whole_when_its_destructor_runs():
    source = """#include <thread>
    std::atomic<int> total;
    struct Counts { std::vector<int> items{1, 2}; at::Tensor ones = at::ones(4);
                    ~Counts() { total += items.at(0) + items.at(1) + items.at(2) + ones.numel(); } };
    int f() {
      for (int round = 0; round < 20; ++round)
        std::thread([] { thread_local Counts counts; counts.items.push_back(3); }).join();
      return total;
    }"""
    assert inline(source).f() == 200


def test_msvcs_flags_give_openmp_and_vectors():
    source = """#include <immintrin.h>
    auto f() {
      int total = 0, threads = 0;
    #pragma omp parallel for reduction(+ : total) schedule(dynamic) num_threads(3)
      for (int at = 0; at < 100; ++at) total += at, threads = omp_get_num_threads();
      return std::tuple(total, threads, _mm256_extract_epi32(_mm256_abs_epi32(_mm256_set1_epi32(-total)), 7));
    }"""
    assert inline(source, extra_cflags=["/O2", "/openmp", "/arch:AVX2"]).f() == (4950, 3, 4950)


LAYOUTS = {
    "plain": "struct S { char a; long b; double c; char last; };",
    "bit-fields": "struct S { char a : 3; int b : 5; short c : 2; long long d : 9; char last; };",
    "an empty base": "struct E {}; struct S : E { int a; char last; };",
    "empty bases": "struct E {}; struct F {}; struct S : E, F { char last; int a; };",
    "a member like its base": "struct E {}; struct S : E { E e; char last; int a; };",
    "padding of a base": "struct B { B() = default; int a = 0; char b; }; struct alignas(16) S : B { char last; };",
    "an aligned base": "struct alignas(16) B { int a; }; struct S : B { char last; };",
}


@pytest.mark.parametrize("through", ["S* s", "void* s"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_a_kernel_and_host_code_agree_on_a_struct(name, through, tmp_path, monkeypatch):
    """The kernel writes at an offset that its PTX shows."""
    monkeypatch.setenv("CUBINET_DUMP", str(tmp_path / "dump"))
    cuda = f"""{LAYOUTS[name]}
    __global__ void k({through}, int* out) {{ *out = 7000000 + 1000 * sizeof(S) + (&((S*)s)->last - (char*)s); }}
    int f() {{ S s; k<<<1, 1>>>(&s, nullptr); return 7000000 + 1000 * sizeof(S) + (&s.last - (char*)&s); }}"""
    on_the_host = inline("int f();", cuda).f()
    (entry,) = (each for each in (tmp_path / "dump").glob("*-cubin-*/*.ptx") if each.stem == "1")
    assert str(on_the_host) in entry.read_text()


def test_a_dll_in_use_stops_neither_eviction_nor_a_reload(cache):
    source = "int f() { static int calls; return ++calls * %d; }"
    first = inline(source % 1, name="reloaded")
    assert first.f() == 1
    command("cache", "clear")
    assert not list(cache.rglob("*.entry"))
    edited = inline(source % 10, name="reloaded")
    forget("reloaded")
    again = inline(source % 1, name="reloaded")
    assert (first.f(), edited.f(), again.f()) == (2, 10, 1)


def test_old_dlls_are_removed_and_a_changed_one_is_never_loaded(tmp_path):
    load = "import cubinet.cpp_extension as e; print(e.load_inline('e', 'int f() { return 7; }', functions='f').f())"
    variables = {"TMP": str(tmp_path), "TEMP": str(tmp_path), "CUBINET_ARCH": "sm_90"}
    assert run_python(load, **variables) == "7"
    (own,) = (folder := tmp_path / "cubinet-host-code").iterdir()
    own.write_bytes(b"damaged")
    (folder / "old.dll").write_bytes(b"")
    os.utime(folder / "old.dll", (time.time() - 2 * 86400,) * 2)
    assert run_python(load, **variables) == "7"
    assert list(folder.iterdir()) == [own]


@pytest.mark.parametrize(
    ("flags", "kind", "advice"),
    [
        (["-lcuda", "-L/x"], cubinet.CompileError, ""),
        (["-L/x -lmine"], cubinet.UnsupportedError, "mine.*links no library but NVIDIA's"),
    ],
)
def test_an_undefined_function_is_a_gap_if_it_may_be_in_a_library(flags, kind, advice):
    with pytest.raises(cubinet.CompileError, match=rf"(?s)elsewhere\(int\).*{advice}") as caught:
        inline("int elsewhere(int); int f() { return elsewhere(1); }", extra_ldflags=flags)
    assert type(caught.value) is kind
