"""Our `std` and C library beside libstdc++ and glibc."""

import pytest
from against_gcc import LIBRARY, from_cubinet, from_gcc

import cubinet
from cubinet.cpp_extension import load_inline

pytestmark = pytest.mark.linux


@pytest.mark.parametrize("name", sorted(LIBRARY))
def test_seeded_operations_give_what_libstdcxx_gives(name, tmp_path):
    expected = from_gcc(LIBRARY[name], tmp_path, range(4))
    assert all(text.endswith("alive 0, misuses 0\n") for text in expected)
    assert from_cubinet(LIBRARY[name], seeds=range(4)) == expected


def test_a_failure_raises_the_class_that_pybind11_gives_its_exception():
    failures = {
        "std::vector<int>(3).at(n)": IndexError,
        "std::deque<int>().at(n)": IndexError,
        "std::map<int, int>().at(n)": IndexError,
        'std::string("ab").substr(n).size()': IndexError,
        "std::vector<int>(-n).size()": ValueError,
        "std::string(-n, 'a').size()": ValueError,
        "int64_t(std::vector<char>(n << 58).data())": MemoryError,
        "int64_t(new char[n << 58])": MemoryError,
        'std::string(getenv("NO SUCH NAME")).size()': RuntimeError,
        "std::optional<int>().value()": RuntimeError,
        "std::function<int()>()()": RuntimeError,
    }
    headers = ["deque", "functional", "map", "optional", "pybind11/pybind11.h"]
    cases = "".join(f"case {at}: return {code};" for at, code in enumerate(failures))
    source = "".join(f"#include <{header}>\n" for header in headers)
    source += f"int64_t fail(int at, int64_t n) {{ switch (at) {{ {cases} }} return 0; }}"
    module = load_inline("failures", source, functions=["fail"], no_implicit_headers=True)
    for at, kind in enumerate(failures.values()):
        with pytest.raises(kind):
            module.fail(at, 5)


def test_a_source_may_define_the_functions_that_host_code_is_given(tmp_path):
    program = """
        #include <string>
        inline float max(float a, float b) { return a * b; }
        inline int pow(int a, int b) { return a - b; }
        std::string run(int seed) { return std::to_string(max(seed + 0.f, 3.f) + pow(seed, 2)); }
    """
    assert from_cubinet(program) == from_gcc(program, tmp_path)


def test_max_in_a_cuda_file_is_cudas():
    """nvcc's host code has `::max(float, float)` too, which is `fmaxf`."""
    program = """
        #include <string>
        using namespace std;
        string run(int seed) { return to_string(max(NAN, seed + 0.f)); }
    """
    assert from_cubinet(program, ["-O2"], range(2)) == ["0.000000", "1.000000"]


def test_a_kernel_folds_the_library_into_a_constant():
    source = """
        #include <algorithm>
        #include <array>
        #include <optional>
        #include <tuple>
        __global__ void k(int* out) {
          std::array<int, 3> items{4000, 300, 20};
          std::optional<int> maybe(std::in_place, 1);
          std::pair<int, int> both(std::piecewise_construct, std::tuple(50000), std::tuple());
          std::tie(both.second, std::ignore) = std::make_tuple(*std::min_element(
              items.begin(), items.end()), std::isnan(1.f));
          *out = both.first + both.second + maybe.value_or(0) + std::numeric_limits<short>::max();
        }
    """
    cubin = cubinet.compile_kernel(source).cubin
    assert (50000 + 20 + 1 + 32767).to_bytes(4, "little") in cubin
