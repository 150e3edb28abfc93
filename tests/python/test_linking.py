"""Several files become one program as they do under g++."""

import os
import re
import subprocess
import sys
import uuid

import pytest

import cubinet
from cubinet.cpp_extension import load

pytestmark = pytest.mark.linux

SHARED = """
#include <algorithm>
#include <functional>
#include <string>
#include <vector>
int next();
template <class F> __attribute__((noinline)) int call(F f) { static int calls; return f() + calls++; }
template <class T> struct Box { virtual int size() { return sizeof(T); } static inline int made; };
template <class T> int size_of() { Box<T>* volatile box = new Box<T>; return box->size() + Box<T>::made++; }
inline int counter() { static int count; return ++count; }
inline std::string& log() { static std::string first("a"), second("b"); return first += second; }
inline int per_thread() { thread_local std::string text; return (text += '.').size(); }
inline int MY_INTERNAL_count = 0;
"""
# Each file has the same names, with its own meaning.
PART = """
#include "../shared.h"
BEFORE
namespace { struct Hidden { char bytes[N]; int operator()() { return N; } }; }
static auto lambda = [] { return 2 * N; };
static struct { char bytes[N]; } unnamed;
const std::string constant(N, 'c');
struct Members_N { static std::string text; };
std::string Members_N::text(N, 'm');
static std::vector<int> local() {
  struct Local { char bytes[3 * N]; };
  std::vector<int> v{5, 3, 9, 1, 7, 2, 8, 6, 4, 0};
  std::sort(v.begin(), v.end(), [](int a, int b) { return a % N * 10 + a < b % N * 10 + b; });
  std::function<int()> erased = [] { return 4 * N; };
  return {v[1], erased(), call([] { return 5 * N; }), size_of<Local>()};
}
std::string part_N() {
  std::string text = log() + constant + Members_N::text;
  for (int each : local()) text += std::to_string(each) + ' ';
  for (int each : {call(Hidden{}), call(lambda), size_of<Hidden>(), size_of<decltype(unnamed)>(),
                   size_of<int>(), counter(), per_thread(), ++MY_INTERNAL_count})
    text += std::to_string(each) + ' ';
  return text;
}
"""
BOTH = """
#include <string>
std::string part_3(), part_7();
int next() { return 1; }
std::string run() { std::string first = part_3(); return first + part_7(); }
"""
ENDING = """
#ifdef NATIVE
#include <cstdio>
int main() { fputs(run().c_str(), stdout); }
#else
#include <pybind11/pybind11.h>
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", run); }
#endif
"""


def linked(tree, files):
    """The module, and the paths of its sources."""
    folder = tree(files)
    sources = [folder / name for name in files if not name.endswith(".h")]
    return load(f"linked_{uuid.uuid4().hex}", sources), sources


def assert_runs_as_under_gcc(tree, files):
    module, sources = linked(tree, files)
    program = sources[0].with_suffix(".out")
    subprocess.run(["g++", "-std=c++17", "-w", "-DNATIVE", *sources, "-o", program], check=True)
    assert module.run() == subprocess.check_output(program, text=True)


def test_what_is_local_to_a_file_stays_its_own_and_what_is_inline_is_shared(tree):
    def part(number, before):
        return re.sub(r"N\b", number, PART.replace("BEFORE", before))

    early = "int next(); static int early = next();\n"
    assert_runs_as_under_gcc(
        tree,
        {
            "shared.h": SHARED,
            "main.cpp": BOTH + ENDING,
            "a/part.cpp": part("3", ""),
            "b/part.cpp": early + part("7", "static int late = next();"),
        },
    )


def blockers_of(tree, source, kind):
    with pytest.raises(cubinet.CompileError) as caught:
        linked(tree, {"main.cu": source + ENDING})
    assert type(caught.value) is kind
    return [(each.line, each.message) for each in caught.value.diagnostics]


def test_what_only_a_gpu_can_run_is_refused_in_host_code_at_its_line(tree):
    source = """extern "C" int getppid();
    int other(int n) { return __ballot_sync(1, n); }
    int run(int n) {
      n += threadIdx.x * blockIdx.y;
      n += getppid();
      return __shfl_sync(1, other(n), 0);
    }"""
    assert {line for line, _ in blockers_of(tree, source, cubinet.CompileError)} == {2, 4, 6}


def test_what_the_user_declared_and_never_defined_is_their_error(tree):
    source = """int absent(int); extern int missing;
    int run(int n) { n = absent(n);
      return absent(n) + missing; }"""
    found = blockers_of(tree, source, cubinet.CompileError)
    assert [(line, message.split()[0]) for line, message in found] == [
        (2, "absent(int)"),
        (3, "missing"),
    ]


def test_weak_symbols_give_way_and_constructors_run_by_priority(tree):
    main = """#include <string>
    int order;
    int note(int digit) { return order = order * 10 + digit; }
    int global = note(3);
    __attribute__((constructor)) static void start() { note(2); }
    #define WEAK __attribute__((weak))
    int replaced();
    WEAK int replaced() { return 1; }
    WEAK int kept() { return 2; }
    WEAK int variable = 3;
    #pragma weak by_pragma
    extern "C" int by_pragma() { return 4; }
    std::string run() {
      std::string text;
      for (int each : {order, replaced(), kept(), variable, by_pragma()})
        text += std::to_string(each) + ' ';
      return text;
    }"""
    other = """int note(int), variable = 30;
    int replaced() { return 10; }
    extern "C" int by_pragma() { return 40; }
    __attribute__((constructor)) static void start() { note(4); }
    __attribute__((constructor(200))) static void early() { note(1); }"""
    assert_runs_as_under_gcc(tree, {"main.cpp": main + ENDING, "other.cpp": other})


def test_destructor_functions_run_at_exit_with_the_lowest_priority_last(tree):
    source = """#include <cstdio>
    __attribute__((destructor(200))) static void last() { printf("3"); }
    __attribute__((destructor)) static void earlier() { printf("2"); }
    __attribute__((destructor)) static void later() { printf("1"); }
    #include <string>
    std::string run() { return ""; }"""
    folder = tree({"main.cpp": source + ENDING})
    subprocess.run(["g++", "-DNATIVE", "main.cpp"], cwd=folder, check=True)
    script = "from cubinet.cpp_extension import load; load('ending', ['main.cpp'])"
    variables = os.environ | {"CUBINET_ARCH": "sm_90"}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=folder, env=variables)
    assert printed == subprocess.check_output(folder / "a.out") == b"123"


def test_a_template_instance_that_another_file_only_uses_is_there_to_call(tree):
    header = """template <class T> struct Runner { T scale; T run(T x); };
    template <class T> Runner(T) -> Runner<T>;
    struct Adder { template <class T> auto add(T x) const -> T; };
    template <class T> T negate(T x);"""
    defining = """#include "runner.h"
    template <class T> T Runner<T>::run(T x) { return x * scale; }
    template <class T> T negate(T x) { return -x; }
    template <class T> auto Adder::add(T x) const -> T { return x + 1; }
    int first(int x) { return negate(Runner{2}.run(Adder().add(x))); }"""
    main = """#include <string>
    #include "runner.h"
    std::string run() { return std::to_string(negate(Runner{3}.run(Adder().add(4)))); }"""
    folder = tree({"runner.h": header, "runner.cu": defining, "main.cpp": main + ENDING})
    assert load("implicit", [folder / "runner.cu", folder / "main.cpp"]).run() == "-15"
