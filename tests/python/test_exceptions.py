"""Exceptions that cross torch or Python. tests/sources/host/exceptions.cpp has plain ones."""

import sys
import threading

import pytest
import torch
from extensions import inline

pytestmark = pytest.mark.linux

SOURCE = """
int open_files;
struct File { File() { ++open_files; } ~File() { --open_files; } };
struct Owner { std::vector<File> files{1}; };
[[noreturn]] void give_up() { throw std::runtime_error("no"); }
void direct() { File file; throw 1; }
void member() { Owner owner; give_up(); }
void shared() { auto file = std::make_shared<File>(); TORCH_CHECK(false); }

int skipping(int how) {
  try {
    if (how == 0) direct();
    if (how == 1) member();
    if (how == 2) shared();
  } catch (...) {}
  return open_files;
}
int in_the_body() {
  try { File file; give_up(); } catch (...) {}
  return open_files;
}
bool holding(at::Tensor x) {
  try {
    const at::NoGradGuard off;
    const at::Tensor copy = x;
    x.view({99});
  } catch (const c10::Error&) {}
  return (x + 1).requires_grad();
}
void passing_on(py::object called) { try { called(); } catch (int) {} }
void spin(at::Tensor flag) {
  const py::gil_scoped_release unlocked;
  for (volatile bool* is_set = flag.data_ptr<bool>(); !*is_set;) {}
}
"""
NAMES = ["skipping", "in_the_body", "holding", "passing_on", "spin"]


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUBINET_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        return inline(SOURCE, functions=NAMES)


def test_every_destructor_runs_on_the_way_to_a_handler(module):
    assert [module.skipping(how) for how in range(3)] == [0, 0, 0]
    assert module.in_the_body() == 0


def test_a_catch_restores_guards_and_lets_go_of_tensors(module):
    x = torch.ones(2, requires_grad=True)
    references = sys.getrefcount(x)
    assert module.holding(x)
    assert sys.getrefcount(x) == references


@pytest.mark.parametrize("error", [KeyError("k"), KeyboardInterrupt()])
def test_an_exception_of_pythons_passes_through_as_itself(module, error):
    def fail():
        raise error

    with pytest.raises(type(error)) as caught:
        module.passing_on(fail)
    assert caught.value is error


def test_releasing_the_gil_lets_another_thread_run(module):
    flag = torch.zeros((), dtype=torch.bool)
    threading.Timer(0.01, flag.fill_, [True]).start()
    module.spin(flag)
    assert flag


def test_two_macros_may_make_a_try():
    source = """#define BEGIN try {
    #define END } catch (...) { return 1; } return 0;
    int f() { BEGIN throw 1; END }"""
    assert inline(source).f() == 1
