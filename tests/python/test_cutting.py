"""Seeded files in which host code lies among what kernels need. The first cut must serve."""

import random

import pytest
from extensions import inline

pytestmark = pytest.mark.linux

# `@` is a new name. Each gives a constant `@_value`, to which `VALUE` has been added.
FOR_KERNELS = [
    "constexpr int @_value = VALUE + 1;",
    "enum { @_value = VALUE + 1 };",
    "#define @_value (VALUE + 1)",
    "namespace @ { const int inner = VALUE; }\nconstexpr int @_value = @::inner + 1;",
    "constexpr int @() { return VALUE; }\nstatic const int @_value = @() + 1;",
    "template <class T> struct @ { enum { n = 0 }; }; template <> struct @<int> { enum { n = VALUE }; };\nenum { @_value = @<int>::n + 1 };",
    "struct @ { MEMBER char first[VALUE]; MEMBER FIELD(last) MEMBER };\nenum { @_value = sizeof(@) };",
    "typedef struct { char all[VALUE]; } @_t; using @ = @_t[1];\nenum { @_value = sizeof(@) + 1 };",
    "#ifdef __CUDA_ARCH__\nconstexpr int @_value = VALUE + 1;\n#else\nconstexpr int @_value = 1;\n#endif",
    'extern "C" { enum @ { @_value = VALUE + 1 }; }',
    "struct @ { int n; }; constexpr int operator+(int a, const @& b) { return a + b.n; }\nenum { @_value = 1 + @{VALUE} };",
    "template <int N> struct @ {}; template <int N> constexpr int operator+(@<N>) { return N + 1; }\nusing @_t = @<VALUE>; enum { @_value = +@_t() };",
]
# NVRTC can read none of these.
FOR_THE_HOST = [
    'std::filesystem::path @("a");',
    "[[nodiscard]] static auto @() { return std::filesystem::path(); }",
    "template <class T> void @(T) { std::filesystem::path(); }\ntemplate void @(int);",
    "struct @ : std::filesystem::path { @(); }; @::@() : path() {}",
    "HOST(@)",
    "#define @_NOTHING(...)\n@_NOTHING(suppress : 4566; {}) static std::filesystem::path @;",
    "namespace { using @ = std::filesystem::path; }",
    'auto @ = [] { return std::filesystem::path("}"); };',
    "__attribute__((noinline)) void @() try { throw std::filesystem::path(); } catch (...) {}",
    "struct @ { std::filesystem::path* own; }; constexpr bool operator!(@ x) { return !x.own; }",
    "template <class T> struct @ { std::filesystem::path* own; };\ntemplate <class T> constexpr bool operator!(const @<T>& x) { return !x.own; }",
]
MEMBERS = [
    "",
    "void @() const { std::filesystem::path(); }",
    "static std::filesystem::path @();",
    "template <class T> auto @(T) { return std::filesystem::path(); };",
    "public:",
]
HEAD = """#include <filesystem>
#define FIELD(name) char name;
#define HOST(name) void name() { std::filesystem::path(); }
constexpr int n_value = 1;
"""


@pytest.mark.parametrize("seed", range(5))
def test_a_kernel_gets_all_that_it_needs_and_no_host_code(seed, driver, monkeypatch, capfd):
    dice, lines, last, count = random.Random(seed), [HEAD], "n_value", 25
    for at in range(count):
        line = dice.choice(FOR_KERNELS).replace("@", f"n{at}").replace("VALUE", last)
        for member in range(3):
            line = line.replace("MEMBER", dice.choice(MEMBERS).replace("@", f"m{member}"), 1)
        lines += [line, dice.choice(FOR_THE_HOST).replace("@", f"h{at}")]
        last = f"n{at}_value"
    lines.append(f"__global__ void k() {{ static_assert({last} == {count + 1}); }}")
    monkeypatch.setenv("CUBINET_LOG", "1")
    inline("void f();", "\n".join(lines) + "\nvoid f() { k<<<1, 3>>>(); }").f()
    assert driver.launch()["block"] == [3, 1, 1]
    assert "runs again" not in capfd.readouterr().err


def test_nvrtc_reads_a_class_that_names_the_standard_strings(driver, monkeypatch, capfd):
    cuda = """#include <string>
    struct Text {
      template <class C, class T, class A> constexpr Text(const std::basic_string<C, T, A>&) {}
      std::wstring wide() const;
      static constexpr int most = 3;
    };
    __global__ void k(int* wide) { *wide = Text::most; }
    void f() { k<<<1, Text::most>>>(nullptr); }"""
    monkeypatch.setenv("CUBINET_LOG", "1")
    inline("void f();", cuda).f()
    assert driver.launch()["block"] == [3, 1, 1]
    assert "runs again" not in capfd.readouterr().err
