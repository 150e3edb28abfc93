"""Predefined macros, attributes, pragmas and flags mean what they do to g++, or are refused."""

import platform
import re
import subprocess
import warnings

import pytest
from extensions import inline
from recording import ROOT

import cubinet

pytestmark = pytest.mark.linux

BINDING = '\n#include <pybind11/pybind11.h>\nPYBIND11_MODULE(program, m) { m.def("run", run); }'
MAIN = "\n#include <cstdio>\nint main() { fputs(run().c_str(), stdout); }"


def loaded(source, flags=(), *, cuda=False):
    texts = ("", source + BINDING) if cuda else (source + BINDING,)
    keywords = {"extra_cuda_cflags" if cuda else "extra_cflags": list(flags)}
    return inline(*texts, functions=None, no_implicit_headers=True, **keywords)


def assert_as_under_gcc(source, flags, folder):
    command = ["g++", "-std=c++17", "-fPIC", "-w", *flags, "-xc++", "-", "-o", folder / "a"]
    subprocess.run(command, input=source + MAIN, text=True, check=True)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        module = loaded(source, flags)
    assert module.run().split("\n") == subprocess.check_output(folder / "a", text=True).split("\n")


def macros_of_the_table():
    """All but those of nvcc's passes, and GNU's keywords and functions."""
    text = (
        (ROOT / "runtime/stand_ins/predefined.txt").read_text().split("# What a source that has")[0]
    )
    heads = [line.split()[0] for line in text.splitlines() if line.startswith("_")]
    return sorted({name for head in heads for name in head.split("|") if "*" not in name})


@pytest.mark.parametrize(
    "flags", [[], ["-funsigned-char", "-fopenmp", "-msse4.2", "-mbmi2", "-O2", "-Wall"]]
)
def test_each_predefined_macro_has_gccs_type_and_value(flags, tmp_path):
    # Which release of g++ is imitated is cubinet's choice.
    versions = re.compile("__GNU[CG]__|_MINOR__|PATCHLEVEL|^__VERSION|ABI_VERSION")
    lines = []
    for name in macros_of_the_table():
        if name == "_OPENMP":
            lines.append('#ifdef _OPENMP\nshow("_OPENMP", _OPENMP >= 201511);\n#endif')
            continue
        value = "1" if versions.search(name) else f"({name})(-1)" if "TYPE__" in name else name
        lines.append(f'#ifdef {name}\nshow("{name}", {value});\n#endif')
    source = """#include <cstdio>
    #include <string>
    std::string text;
    template <class T> void show(const char* name, T value) {
      char line[99];
      snprintf(line, 99, "%s %d %d %.17g\\n", name, int(sizeof(T)), T(-1) < 0, double(value));
      text += line;
    }
    std::string run() {\n"""
    assert_as_under_gcc(source + "\n".join(lines) + "\nreturn text; }", flags, tmp_path)


def test_flags_that_change_the_meaning_are_honoured(tmp_path):
    source = """#include <string>
    enum Small { one, many = 200 }; enum Signed { low = -200 }; enum class Scoped { a }; enum Fixed : long {};
    #ifdef GONE
    #error -U inside -Wp comes after every -D
    #endif
    __attribute__((noinline)) long halved(int x) { return x + 1 > x ? 0 : long(x * 2) / 2; }
    std::string run() {
      volatile char c = 200;
      volatile int most = 2147483647;
      std::string text;
      for (long each : {long(c), long('\\377'), long(sizeof(Small)), long(sizeof(Signed)), long(sizeof(Scoped)),
                        long(sizeof(Fixed)), halved(most), long(LATE), LIST})
        text += std::to_string(each) + ' ';
      return text;
    }"""
    flags = ["-funsigned-char", "-fshort-enums", "-fwrapv", "-Wp,-DLATE=2,-UGONE", "-DGONE"]
    assert_as_under_gcc(source, [*flags, "-Dx1=5L", "-Dx2=6L", "-DLIST=x1,x2"], tmp_path)


def test_each_pass_of_a_cuda_file_sees_what_nvccs_does(driver, tree):
    folder = tree(
        {"small.h": "#ifndef __CUDACC_RTC__\n#endif\n#ifdef __CUDA_ARCH__\n#define SIDE 1\n#endif"}
    )
    source = """#include <nv/target>
    #include <small.h>
    #if !defined(__NVCC__) || !__GNUC__ || !__linux__ || defined(__CUDACC_RDC__) || defined(A) || defined(B)
    #error
    #endif
    #if defined(SIDE) != defined(__CUDA_ARCH__) || defined(SIDE) != defined(__CUDA_ARCH_FEAT_SM90_ALL)
    #error
    #endif
    #define SIZE 3
    #pragma push_macro("SIZE")
    #undef SIZE
    #pragma pop_macro("SIZE")
    struct Packed { char a[SIZE]; int b; } __attribute__((packed));
    __global__ void k(Packed) { NV_IF_TARGET(NV_IS_DEVICE, (static_assert(sizeof(Packed) == 7);), ) }
    int run() {
      k<<<1, 1>>>({{1, 2, 3}, 4});
      NV_DISPATCH_TARGET(NV_PROVIDES_SM_70, (return 1;), NV_IS_DEVICE, (return 2;), NV_IS_HOST, (return 3;))
    }"""
    flags = ["-DA,B", "-UA,B", f"-I/absent,{folder}"]
    assert loaded(source, flags, cuda=True).run() == 3
    assert driver.launch()["arguments"] == [bytes([1, 2, 3, 4, 0, 0, 0])]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it uses SSE")
def test_the_processors_intrinsics_run():
    source = """#include <immintrin.h>
    int run() { return _mm_cvtsi128_si32(_mm_add_epi32(_mm_set1_epi32(7), _mm_set1_epi32(2))); }"""
    assert loaded(source).run() == 9


def test_gnus_extensions_mean_what_they_do_to_gcc(tmp_path):
    source = """#include <cstdarg>
    #include <string>
    #include <typeinfo>
    #define PACK(x) x __attribute__((packed))
    std::string text;
    void show(long double value) { text += std::to_string(value) + '\\n'; }
    extern "C" int one() { return 1; }
    int same() __attribute__((alias("one")));
    int absent() __attribute__((weak));
    struct Start { Start(int order) { show(order); } };
    Start late(2), early __attribute__((init_priority(200))) (1);
    PACK(struct Packed { char a; int b; });
    struct Base { virtual ~Base() {} }; struct Derived : Base {};
    int sum(int count, ...) {
      va_list list; va_start(list, count);
      int all = 0;
      while (count-- > 0) all += va_arg(list, int);
      va_end(list);
      return all;
    }
    std::string run() {
      volatile int n = 3;
      int grid[2][n], first[n] = {4, 5}, lanes __attribute__((vector_size(16))) = {1, 2, 3, 4};
      Derived derived; Base* volatile base = &derived;
      for (long double each : std::initializer_list<long double>{1e18L + 1, __COUNTER__, __COUNTER__})
        show(each);
      for (long each : {long(same()), long(absent == nullptr), long(sizeof(Packed)), long(sizeof grid),
                        long(first[1]), long(first[2]), long((lanes + lanes)[2]), long(({ n + 1; })), long(n ?: 9),
                        long(sum(2, 7, 8)), long(dynamic_cast<Derived*>(base) == &derived)})
        show(each);
      return text + typeid(*base).name();
    }"""
    assert_as_under_gcc(source, [], tmp_path)


def test_a_flag_that_cannot_be_honoured_is_refused():
    with pytest.raises(cubinet.UnsupportedError, match="-fpack-struct=2"):
        loaded("int run();", ["-fpack-struct=2"])


def test_only_what_is_unknown_gets_a_warning():
    source = """#pragma GCC diagnostic ignored "-Wall"
    #pragma region
    #pragma misspelt
    #define PRAGMA(x) _Pragma(#x)
    PRAGMA(GCC ivdep) [[gnu::hot, clang::anything]] __attribute__((visibility("default"))) void f();
    __attribute__((unheard_of)) __global__ void k() {}
    __attribute__((packed)) struct Leading { char a; int b; };
    #if 0
    #pragma unseen
    #endif"""
    with pytest.warns(UserWarning, match="ignored") as caught:
        cubinet.compile_kernel(source, "k", options=["-Xcompiler=-fPIC,-fno-plt,-fnovel,-Wall"])
    assert sorted(str(each.message).removeprefix("cubinet: ") for each in caught) == [
        "<source>:3: the pragma misspelt is ignored.",
        "<source>:6: the attribute unheard_of is ignored.",
        "<source>:7: this attribute is ignored here, as by g++.",
        "the flag '-fnovel' is unknown, and was ignored. Remove it, or check its spelling.",
    ]


def test_folders_are_searched_in_gccs_order_and_are_no_part_of_a_key(tree, monkeypatch):
    names = ["flag", "cpath", "system", "cplus"]
    # Each folder has its own header, and a wrong one for those of the folders before it.
    files = {
        f"{place}/{folder}/{header}.h": "" if header == folder else "#error"
        for place in ("here", "there")
        for index, folder in enumerate(names)
        for header in names[: index + 1]
    }
    root = tree(files)
    source = "".join(f"#include <{name}.h>\n" for name in names) + "__global__ void k() {}"
    for place, is_cached in [("here", False), ("there", True)]:
        monkeypatch.setenv("CPATH", f"/absent:{root / place}/cpath")
        monkeypatch.setenv("CPLUS_INCLUDE_PATH", f"{root / place}/cplus")
        options = ["-isystem", f"{root / place}/system", f"-I{root / place}/flag"]
        assert cubinet.compile_kernel(source, "k", options=options).from_cache == is_cached


def test_a_familys_target_has_none_of_one_members_own_instructions():
    source = """#if defined(__CUDA_ARCH_SPECIFIC__) || __CUDA_ARCH_FAMILY_SPECIFIC__ != 1000
    #error one member's
    #endif
    __global__ void k() {}"""
    assert cubinet.compile_kernel(source, "k", arch="sm_100f").arch == "sm_100f"
    with pytest.raises(cubinet.CompileError, match="one member"):
        cubinet.compile_kernel(source, "k", arch="sm_100a")


def test_a_call_whose_result_only_gives_an_address_is_still_made(tmp_path):
    # NVRTC's optimiser deleted the first function's `+=`, in just these surroundings.
    body = '{ static std::string first("a"), second("b"); return first += second; }'
    source = f"""#include <string>
    inline std::string& log() {body}
    inline std::string& other() {body}
    std::string& plain() {body}
    const std::string constant(3, 'c');
    std::string one() {{ return log() + constant; }}
    std::string two() {{ std::string copy = other(); return copy; }}
    std::string three() {{ return plain() + constant; }}
    std::string run() {{ return "1" + one() + "2" + two() + "3" + three(); }}"""
    assert_as_under_gcc(source, [], tmp_path)


def test_a_macro_may_stand_for_a_pragma():
    source = """#define UNROLL #pragma unroll 2
    __global__ void k(int* x) {
      UNROLL
      for (int i = 0; i < x[0]; ++i) x[i + 1] += i;
    }"""
    direct = source.replace("      UNROLL", "#pragma unroll 2")
    plain = source.replace("unroll 2", "unroll 1")
    ours, expected, other = (cubinet.compile_kernel(each).cubin for each in (source, direct, plain))
    assert len(ours) == len(expected) != len(other)


@pytest.mark.parametrize("call", ["hidden()", "make_tma_map()"])
def test_a_library_shows_the_host_code_that_it_hides_from_nvrtc(tree, call):
    library = {f"lib/{name}.h": "" for name in "abcd"}
    library["lib/all.h"] = (
        "".join(f"#include <lib/{name}.h>\n" for name in "abcd")
        + """
    #ifndef __CUDACC_RTC__
    inline int hidden() { return 7; }
    #endif
    inline int make_tma_map() {
    #if !defined(__CUDACC_RTC__) && !defined(__CUDA_ARCH__)
      return 7;
    #endif
      return 0;
    }"""
    )
    source = f"#include <lib/all.h>\nint f() {{ return {call}; }}"
    assert inline("int f();", source, extra_include_paths=[tree(library)]).f() == 7
