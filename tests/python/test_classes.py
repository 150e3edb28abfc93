"""pybind11's `class_` and `enum_`."""

import copy
import weakref

import pytest
import torch
from extensions import inline, load_sample


@pytest.fixture(scope="module")
def m(tmp_path_factory):
    return load_sample("classes", tmp_path_factory.mktemp("cache"))


def test_constructors_methods_and_properties(m):
    counter = m.Counter(start=2)
    assert counter.add().add(step=3).add(m.Point(10, 0.5)) is counter
    assert (counter.count, m.Counter("four").count) == (16, 4)
    counter.count, counter.name = 7, "it"
    assert counter.greeting() == m.greet(counter) == "it has 7"
    assert isinstance(counter, m.Named)
    assert (m.greet(None), m.Point.__doc__, repr(m.Point(1, 2))) == ("none", "A place.", "Point 1")
    with pytest.raises(AttributeError):
        m.Point(1, 2).y = 3


def test_an_argument_by_value_is_a_copy(m):
    named = m.Named()
    assert (m.renamed(named).name, named.name) == ("nobody!", "nobody")
    assert [each.x for each in m.reversed([m.Point(1, 0), m.Point(2, 0)])] == [2, 1]


def test_an_object_lives_while_python_a_member_or_host_code_holds_it(m):
    counter, tensor = m.Counter(1), torch.ones(2)
    counter.held, watched = tensor, weakref.ref(tensor)
    counter.origin.x = 5
    origin = counter.origin
    m.keep(counter)
    assert m.keep(counter) is counter
    del counter, tensor
    assert m.keep(None).greeting() == "nobody has 1"
    assert (origin.x, m.Counter.alive(), watched() is None) == (5, 1, False)
    del origin
    assert (m.Counter.alive(), watched()) == (0, None)


def test_any_object_can_be_a_parameter(m):
    assert (m.inspect(3, torch.float16), m.inspect(None, "unread")) == (6, -1)
    with pytest.raises(RuntimeError, match="a str where host code expected int"):
        m.inspect("3", torch.float16)


def test_enums(m):
    assert m.flip(m.Mode.on) is m.Mode.off
    assert m.Counter(0, m.Mode(-1)).mode == m.Mode.off != -1
    assert (repr(m.Mode.off), int(m.Mode.on), m.Mode.on.name) == ("<Mode.off: -1>", 4, "on")
    assert m.green == m.Colour.green == 1
    assert list(m.Mode.__members__) == ["off", "on"]


def test_a_wrong_object_is_refused(m):
    class Lazy(m.Named):
        def __init__(self):
            pass

    with pytest.raises(TypeError, match=r"argument 1 \(Mode\) is an int"):
        m.flip(4)
    with pytest.raises(TypeError, match=r"argument 1 \(Named\?\) is a classes.Point"):
        m.greet(m.Point(1, 2))
    with pytest.raises(TypeError, match="not initialised"):
        m.greet(Lazy())
    with pytest.raises(TypeError, match="cannot pickle or copy"):
        copy.copy(m.Named())


def test_a_method_takes_objects_whose_kinds_are_spelled_with_an_o():
    source = """struct Options { int n = 2; };
    struct Job { int run(py::function f, py::bool_ b, py::float_, py::none, Options o) { return f(o.n).cast<int>(); } };
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
      py::class_<Options>(m, "Options").def(py::init<>());
      py::class_<Job>(m, "Job").def(py::init<>()).def("run", &Job::run);
    }"""
    module = inline(source, functions=None)
    assert module.Job().run(lambda n: 3 * n, True, 0.5, None, module.Options()) == 6
