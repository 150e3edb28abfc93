"""Host code that a GPU could not run, in files that have kernels too."""

import struct
import threading

import pytest
from extensions import inline

import cubinet

COUNTED = """
struct Counted {
  Counted(int given) : value(given) {}
  Counted(const Counted& other) : value(other.value + 100) {}
  ~Counted() { value = 0; }
  int value;
};
__global__ void plain(Counted, double) {}
template <class T> __global__ void deduced(Counted, T) {}
#define LAUNCH(x) plain<<<3, 1>>>(x, 1)
#define RUN(...) __VA_ARGS__()
"""


@pytest.mark.parametrize(
    ("launch", "grid", "second"),
    [
        ("plain<<<dim3(2, 2), 32, 0, 0>>>(c, 1);", [2, 2, 1], struct.pack("d", 1)),
        ("deduced<<<8 >> 1, 1>>>(c, 7);", [4, 1, 1], struct.pack("i", 7)),
        ("RUN([&] { deduced<short><<<5, 1>>>(c, 7); });", [5, 1, 1], struct.pack("h", 7)),
        ("LAUNCH(c);", [3, 1, 1], struct.pack("d", 1)),
    ],
)
def test_a_kernel_takes_an_argument_that_has_a_copy_constructor(driver, launch, grid, second):
    inline("void f();", f"{COUNTED}void f() {{ Counted c(1); {launch} }}").f()
    recorded = driver.launch()
    assert (recorded["grid"], recorded["arguments"]) == (grid, [struct.pack("i", 101), second])


def test_a_global_is_one_object_for_all_files_and_may_hold_host_functions():
    shared = "#include <string>\nint bump();\ninline int once = bump(); extern std::string text;"
    host = "int bumps; int bump() { return ++bumps; } int use(int); auto f() { return std::pair(text + std::to_string(use(1)), bumps); }"
    cuda = """
    std::string text("abc");
    struct Shape { virtual int sides() { return bump(); } } shape;
    int twice(int x) { return 2 * x + once * text.size(); }
    static int (*const table[])(int) = {nullptr, twice};
    __device__ int on_device(int x) { return x; }
    __device__ int (*device_table[])(int) = {on_device};
    __global__ void k(int* x) { *x = device_table[*x](1); }
    int use(int i) { return table[i](5) + shape.sides(); }"""
    assert inline(shared + host, shared + cuda).f() == ("abc15", 2)


def test_globals_and_statics_that_macros_declare_start_in_their_order():
    source = """
    #include <string>
    static std::string& seen() { static std::string text; return text; }
    #define JOIN(a, b) a##b
    #define NAME(line) JOIN(hook_, line)
    #define HOOK(name) struct name##_t { name##_t() { seen() += #name; } }; static name##_t name##_it;
    #define ONCE inline
    #define COUNTED(result) static int count = seen().size(); result += std::to_string(count)
    HOOK(a) HOOK(b)
    static int plain = (seen() += "c").size();
    static int NAME(__LINE__) = (seen() += "d").size();
    namespace inner { HOOK(
      e) }
    ONCE int last = (seen() += "f").size();
    std::string f() { COUNTED(seen()); return seen() + std::to_string(plain + last); }
    """
    assert inline(source).f() == "abcdef69"
    assert inline("std::string f();", source + "__global__ void k() {}").f() == "abcdef69"


def test_a_constant_may_point_at_a_function_of_another_file(driver):
    cuda = """
    int twice(int);
    template <class T> struct Table { static constexpr int (*entry)(int) = &twice; };
    __global__ void k(int n) { register int kept = n; }
    int f(int n) { k<<<1, 1>>>(Table<int>::entry(n)); return n; }"""
    inline("int f(int); int twice(int n) { return 2 * n; }", cuda).f(4)
    assert driver.launch()["arguments"] == [struct.pack("i", 8)]


def test_a_thread_local_is_each_threads_own():
    count = inline("int f() { thread_local std::string text; return (text += '.').size(); }").f
    seen = [count(), count()]
    thread = threading.Thread(target=lambda: seen.append(count()))
    thread.start()
    thread.join()
    assert [*seen, count()] == [1, 2, 1, 3]


def test_a_static_whose_initialiser_raised_is_initialised_again():
    f = inline('int f(int n) { static int kept = n > 0 ? n : throw "no"; return kept; }').f
    with pytest.raises(RuntimeError, match="no"):
        f(0)
    assert (f(5), f(6)) == (5, 5)


@pytest.mark.parametrize(
    "source",
    [
        "int g();\nint scale = g();\n__global__ void k(int* x) { *x = scale; }",
        "int g();\nstatic int scale = g();\n__global__ void k(int* x) { *x = scale; }",
        "\n__device__ int g(int n) { static int scale = n; return scale; }\n__global__ void k(int* x) { *x = g(*x); }",
        "__global__ void k(int* x) {\nint scale[*x];\n*x = scale[x[1]]; }",
    ],
)
def test_a_kernel_cannot_use_what_only_host_code_can_make(source):
    with pytest.raises(
        cubinet.CompileError, match=r"<source>:2:.*(dynamic initialization|a constant value)"
    ):
        cubinet.compile_kernel(source, "k")


def test_a_choice_among_the_c_librarys_versions_is_harmless():
    source = '__asm__(".symver powf,powf@GLIBC_2.2.5");\nfloat f(float x) { return powf(x, 3); }'
    assert inline("float f(float);", source).f(2) == 8


@pytest.mark.parametrize("made", ["{.count = 3, .scale = 0.5f}", "SHAPE(3)"])
def test_designated_initialisers_work_in_cxx17(driver, made):
    cuda = f"""
    struct Shape {{ int skipped, count; float scale; }};
    #define SHAPE(n) (Shape){{ .count = n, .scale = 0.5f }}
    __global__ void k(Shape shape, Shape* out) {{ *out = {made}; }}
    long f() {{ k<<<1, 1>>>({made}, nullptr); return __cplusplus; }}"""
    assert inline("long f();", cuda).f() == 201703
    assert driver.launch()["arguments"][0] == struct.pack("iif", 0, 3, 0.5)
    assert cubinet.load_kernel(cuda.rpartition("long f")[0]).signature.startswith("k(Shape")


@pytest.mark.filterwarnings("error")
def test_a_chain_in_a_template_is_no_more_dependent_than_it_was_written():
    source = """
    template <int skipped> float after(at::Tensor x, int count) {
      auto part = x.narrow(0, skipped, count).narrow(0, count - 1, 1);
      return *part.data_ptr<float>();
    }
    float f() { return after<2>(torch::arange(9.0), 3); }"""
    assert inline(source).f() == 4


def test_a_mistake_in_a_chain_of_calls_is_shown_as_it_was_written():
    line = "int f(std::string text, int at) { return text.substr(at).fnd(text, at); }"
    with pytest.raises(cubinet.CompileError, match="fnd") as caught:
        inline(line)
    assert "__cubinet" not in caught.value.log and line in str(caught.value)


def test_an_instantiation_or_a_specialisation_need_not_repeat_its_templates_marks(driver):
    cuda = """
    template <class T> __host__ __device__ int size(T) { return 1; }
    template <> int size(char) { return 2; }
    template <class T> __global__ void k(T) { static_assert(sizeof(size(T())) == 4); }
    #define INSTANTIATE(name, T) template void name(T);
    INSTANTIATE(k, int) INSTANTIATE(k, char)
    void f() { k<<<size('a'), size(1)>>>(1); }"""
    inline("void f();", cuda).f()
    assert driver.launch()["grid"] == [2, 1, 1]


def test_a_launch_may_have_spaces_in_its_brackets(driver):
    cuda = """template <class T> __global__ void k(T) {}
    template <class T> struct S { static const int n = 2; };
    #define RUN(n) k<char> << <n, 1 >> > (0)
    void f() { k << <S<S<int>>::n, 8 >> 1 >> > (1); RUN(3); k< < < 4, 1 > > >(1); }"""
    inline("void f();", cuda).f()
    assert [each["grid"][0] for each in driver.take("launch")] == [2, 3, 4]


def test_a_cpp_file_may_declare_a_kernel_as_a_plain_function(driver):
    host = """#include <cuda_runtime.h>
    void plain(int);
    template <class T> void made(T);
    void f() {
      int n = 1;
      void* arguments[] = {&n};
      for (void* each : {(void*)plain, (void*)made<int>}) cudaLaunchKernel(each, 1, 1, arguments, 0, 0);
    }"""
    cuda = """__global__ void plain(int) {}
    template <class T> __global__ void made(T) {}
    template __global__ void made(int);"""
    inline(host, cuda).f()
    assert [each["kernel"] for each in driver.take("launch")] == ["_Z5plaini", "_Z4madeIiEvT_"]
