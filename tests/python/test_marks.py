"""nvcc's rules for `__host__` and `__device__`. nvcc 13.0 accepts the sources of both lists."""

import pytest
from extensions import inline

import cubinet

BOTH = "__host__ __device__"
# Each defines `seven(x)`, which gives 7 * x.
FOR_BOTH_SIDES = [
    f"{BOTH} int seven(int); int seven(int x) {{ return 7 * x; }}",
    f"{BOTH} int seven(int); __device__ int seven(int x) {{ return 7 * x; }}",
    f"int seven(int); {BOTH} int seven(int x) {{ return 7 * x; }}",
    f"""struct seven {{ int x; {BOTH} seven(int); {BOTH} ~seven(); {BOTH} operator int() const; }};
    seven::seven(int given) : x(given) {{}}
    seven::~seven() {{}}
    seven::operator int() const {{ return 7 * x; }}""",
    f"""template <int N> struct Times {{ template <class T> static {BOTH} T of(T); }};
    template <int N> template <class T> T Times<N>::of(T x) {{ return N * x; }}
    #define seven Times<7>::of""",
    f"""class Own {{ static constexpr int n = 7; friend int seven(int); }};
    {BOTH} int seven(int x) {{ return Own::n * x; }}""",
    f"""struct Factor {{ int n = 7; __device__ Factor() = default; __host__ ~Factor() = default; }};
    {BOTH} int seven(int x) {{ Factor factor; return factor.n * x; }}""",
    f"""template <class T> {BOTH} T seven(T) {{ return 0; }}
    template <> __device__ int seven(int x) {{ return 7 * x; }}""",
]
FOR_THE_DEVICE = [
    "__device__ int seven(int); int seven(int x) { __syncthreads(); return 7 * x; }",
    """template <class T> struct Times { static __device__ T of(T); };
    template <class T> T Times<T>::of(T x) { __syncthreads(); return 7 * x; }
    #define seven Times<int>::of""",
    """template <class T> T seven(T);
    template <> __device__ float seven(float) { __syncthreads(); return 0; }
    template <> __device__ int seven(int x) { __syncthreads(); return 7 * x; }""",
]


def load(definitions, on_the_host):
    """NVRTC compiles one of its kernels, and Clang the other."""
    return inline(
        "int f(int);",
        f"""{definitions}
        template <class Any> __global__ void k(Any, int* out) {{ *out = seven(1001); }}
        void launch() {{ k<<<1, 1>>>(0, nullptr); k<<<1, 1>>>([] __device__() {{}}, nullptr); }}
        int f(int x) {{ return {on_the_host}; }}""",
    )


def stores_the_product(module):
    return [" 7007;" in each.ptx for each in cubinet.kernels_of(module).values()]


@pytest.mark.parametrize("definitions", FOR_BOTH_SIDES)
def test_a_function_has_the_marks_of_all_its_declarations(definitions):
    module = load(definitions, "seven(x)")
    assert module.f(3) == 21
    assert stores_the_product(module) == [True, True]


@pytest.mark.parametrize("definitions", FOR_THE_DEVICE)
def test_one_that_is_only_the_devices_may_use_what_the_host_lacks(definitions):
    assert stores_the_product(load(definitions, "x")) == [True, True]


def test_a_templates_other_instances_stay_the_hosts():
    definitions = """template <class T> T seven(T x) { return std::stoi("7") * x; }
    template <> __device__ int seven(int x) { __syncthreads(); return 7 * x; }"""
    module = load("#include <string>\n" + definitions, "seven<long>(x)")
    assert module.f(3) == 21
    assert stores_the_product(module) == [True, True]


def test_host_code_cannot_call_a_specialisation_for_the_device():
    definitions = """template <class T> T seven(T) { return 0; }
    template <> __device__ int seven(int x) { return 7 * x; }"""
    with pytest.raises(cubinet.CompileError, match="seven"):
        load(definitions, "seven(x)")


def test_a_branch_for_clang_may_have_one_function_for_each_side():
    definitions = """#if defined(__clang__) && defined(__CUDA__)
    __host__ int seven(int); __device__ int seven(int);
    __host__ int seven(int x) { return -x; }
    #endif
    __device__ int seven(int x) { return 7 * x; }"""
    assert load(definitions, "seven(x)").f(3) == -3
