"""`load_kernel` on a file that has host code, of which NVRTC can read only a part."""

import pytest

import cubinet

KERNEL = "template <class T> __global__ void k(T* data) { *data = 424242; }\n"
PROGRAMS = {
    "library": """#include <fstream>
        #include <random>
        #include <thread>
        int main() {
          std::mt19937 engine(1);
          std::ifstream file("x");
          if (!file.is_open()) return 1;
          for (std::string line; std::getline(file, line);) engine();
          int* data = nullptr;
          k<<<1, 1>>>(data);
          std::thread([] {}).join();
        }""",
    "globals": """#include <string>
        int seed();
        int data = seed();
        std::string name("x");
        void elsewhere();
        void (*table[])() = {elsewhere};
        template __global__ void k(int*);""",
    "statics": """int seed();
        void launch(int* x, int n) {
          static int once = seed();
          float spare[n];
          try {
            *x = once;
          } catch (...) {
            throw;
          }
          k<<<1, 1>>>(x);
        }""",
    "classes": """#include <list>
        struct Pool {
          std::list<int> free;
          int take() { return free.front(); }
        };
        void launch(int* x) {
          Pool pool;
          k<<<1, 1>>>(x);
        }""",
    "thrust and cub": """#include <thrust/device_vector.h>
        #include <thrust/sort.h>
        #include <cub/device/device_scan.cuh>
        void launch(int* x, size_t bytes) {
          thrust::device_vector<int> items(4);
          thrust::sort(items.begin(), items.end());
          cub::DeviceScan::InclusiveSum(nullptr, bytes, x, x, 4);
          k<<<1, 1>>>(x);
        }""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_module_has_the_instances_that_it_makes(name):
    binary = cubinet.compile_kernel(KERNEL + PROGRAMS[name])
    assert list(binary.kernels) == ["k<int>"]
    assert (424242).to_bytes(4, "little") in binary.cubin


def test_an_instance_that_is_lost_with_it_is_warned_of_and_loads_by_name():
    source = f"#include <list>\n{KERNEL}void f(std::list<int> x) {{ k<<<1, 1>>>(&x.front()); }}"
    source = source.replace("void k(", "void lost(").replace("k<<<", "lost<<<")
    with pytest.warns(UserWarning, match="lacks any instance of lost"):
        assert cubinet.compile_kernel(source).kernels == {}
    assert list(cubinet.compile_kernel(source, "lost<int>").kernels) == ["lost<int>"]


@pytest.mark.parametrize(
    "needed",
    [
        "int pick(long) { return 1; }\nint pick(int) {\nstd::list<int> x;\nreturn 2; }",
        "template <class> struct Of { enum { n = 1 }; };\n"
        "template <> struct Of<int> {\nstd::list<int> x;\nenum { n = 2 }; };\n"
        "int pick(int) { return Of<int>::n; }",
    ],
)
def test_a_kernel_never_goes_on_without_what_it_needs(needed):
    source = f"#include <list>\n{needed}\n__global__ void k(int* x) {{ *x = pick(*x); }}"
    with pytest.raises(cubinet.UnsupportedError, match=r"(?s)<source>:4:.*lack std::list"):
        cubinet.compile_kernel(source, "k")


def test_a_kernel_runs_thrusts_algorithms_by_itself():
    source = """#include <thrust/execution_policy.h>
        #include <thrust/sort.h>
        __global__ void k(int* out) {
          int keys[]{3, 1, 2}, values[]{300, 70000, 5};
          thrust::sort_by_key(thrust::seq, keys, keys + 3, values);
          *out = values[0] + thrust::reduce(thrust::device, keys, keys + 3);
        }"""
    assert (70006).to_bytes(4, "little") in cubinet.compile_kernel(source).cubin
