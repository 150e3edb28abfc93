// pybind11's Python objects. The lines that start with `//>` are what against_torch.py evaluates.
#include <pybind11/functional.h>
#include <pybind11/numpy.h>
#include <pybind11/operators.h>
#include <torch/extension.h>

#include <variant>

using namespace py::literals;

struct Point {
  int x;
  Point operator+(const Point& other) const { return {x + other.x}; }
  Point operator*(int factor) const { return {x * factor}; }
  bool operator==(const Point& other) const { return x == other.x; }
};

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  //> m.LIMIT, m.table
  m.attr("LIMIT") = py::float_(2.5);
  m.attr("table") = py::dict("a"_a = 1, "b"_a = py::make_tuple("x", py::none(), true));
  //> m.invert({"a": 1, 2: (3,)})
  //> m.invert([])
  //> m.invert({1: []})
  m.def("invert", [](const py::dict& given) {
    py::dict result;
    for (const auto& item : given) result[item.second] = item.first;
    return result;
  });
  //> m.describe(n for n in (1, 2.5, "é", b"b", None, [1], True))
  //> m.describe(3)
  m.def("describe", [](const py::iterable& items) {
    py::list seen;
    for (const py::handle item : items) {
      seen.append(py::make_tuple(py::isinstance<py::int_>(item), py::isinstance<py::str>(item),
                                 py::isinstance<py::sequence>(item), item.is_none(), py::str(item),
                                 py::repr(item)));
    }
    return seen;
  });
  //> m.fill(3)
  m.def("fill", [](int count) {
    py::tuple made(count);
    py::list listed(count);
    for (int i = 0; i < count; ++i) made[i] = i * i, listed[i] = made[i];
    return py::make_tuple(made, listed, py::len(made), py::list(made).contains(4));
  });
  //> m.call(lambda *a, **k: (a, k))
  //> m.call(lambda: 0)
  m.def("call", [](const py::function& called) {
    return called(1, "two", *py::make_tuple(3, 4), "key"_a = std::vector<int>{5},
                  **py::dict("more"_a = 6.5));
  });
  //> m.root(16), m.root(2.25)
  //> m.root(-1)
  m.def("root", [](const py::object& number) {
    return py::module_::import("math").attr("sqrt")(number).cast<double>();
  });
  //> m.guarded({"k": 1}), m.guarded({}), m.guarded({"k": "x"})
  //> m.guarded(None)
  m.def("guarded", [](const py::object& table) -> std::string {
    try {
      return std::to_string(table["k"].cast<int>());
    } catch (const py::error_already_set& error) {
      if (!error.matches(PyExc_KeyError)) throw;
      return "absent";
    } catch (const py::cast_error&) {
      return "no number";
    }
  });
  //> m.rest(1), m.rest(1, 2, 3, z=4), m.rest(first=5)
  m.def(
      "rest",
      [](int first, const py::args& args, const py::kwargs& kwargs) {
        return py::make_tuple(first, args, kwargs);
      },
      "first"_a);
  //> m.refuse(0)
  //> m.refuse(1)
  m.def("refuse",
        [](int how) { how == 0 ? throw py::value_error("no") : throw py::index_error("no"); });
  //> m.keep([1]), m.keep("b"), m.keep(None)
  m.def("keep", [](const py::object& given) {
    static auto* kept = new py::object(py::none());
    return std::exchange(*kept, given);
  });
  //> m.mapped({"a": [1, 2], "b": []}, {3, 1})
  //> m.mapped([], set())
  m.def("mapped", [](std::map<std::string, std::vector<int>> table, const std::set<int>& extra) {
    table["extra"].assign(extra.begin(), extra.end());
    return std::make_pair(table, extra);
  });
  //> [m.either(v) for v in (1, 1.5, "s", None)]
  //> m.either([])
  m.def("either", [](std::variant<double, int, std::string, std::monostate> given) {
    return std::make_pair(given.index(), given);
  });
  //> m.twice(lambda n: n + 3)(1)
  m.def("twice", [](std::function<int(int)> step) {
    return std::function<int(int)>([step](int n) { return step(step(n)); });
  });
  //> m.of_tensor(torch.ones(2))
  m.def("of_tensor", [](const at::Tensor& given) {
    return py::cast(given + 1).attr("sum")().cast<at::Tensor>();
  });

  //> (m.Point(1) + m.Point(2) * 3).x, m.Point(1) == m.Point(1), m.Point(1) == 1
  //> copy.deepcopy(m.Point(4)).x, m.x_of(m.Point(5))
  py::class_<Point>(m, "Point")
      .def(py::init<int>())
      .def_readonly("x", &Point::x)
      .def(py::self + py::self)
      .def(py::self * int())
      .def(py::self == py::self)
      .def(py::pickle([](const Point& own) { return py::make_tuple(own.x); },
                      [](const py::tuple& state) { return Point{state[0].cast<int>()}; }));
  m.def("x_of", [](const py::object& given) {
    return py::isinstance<Point>(given) ? given.cast<Point&>().x : -1;
  });

  //> m.total(np.arange(6).reshape(2, 3).T), m.total([[1.5]])
  //> m.total(np.zeros(3))
  m.def("total", [](const py::array_t<float>& given) {
    const auto items = given.unchecked<2>();
    double sum = 0;
    for (py::ssize_t i = 0; i < items.shape(0); ++i)
      for (py::ssize_t j = 0; j < items.shape(1); ++j) sum += items(i, j) * (i + 1);
    return sum;
  });
  //> m.bump(a := np.zeros(2, "int32")), a.tolist(), m.bump(b := np.zeros(4, "int32")[::2]), b.tolist()
  //> m.bump(np.zeros(2))
  m.def("bump",
        [](py::array_t<int32_t, py::array::c_style> given) { return ++given.mutable_at(1); });
  //> m.layout(np.zeros((2, 3), "int16").T), m.layout(b"abc")
  m.def("layout", [](const py::buffer& given) {
    const py::buffer_info info = given.request();
    return py::make_tuple(info.format, info.itemsize, info.shape, info.strides, info.readonly);
  });
  //> [(each.tolist(), each.dtype.name) for each in m.arrays()]
  m.def("arrays", [] {
    py::array_t<int64_t> made({2, 2});
    std::iota(made.mutable_data(), made.mutable_data() + 4, 0);
    const std::vector<float> copied{1, 2};
    auto* lent = new double[3]{3, 4, 5};
    const py::capsule owner(lent, [](void* memory) { delete[] static_cast<double*>(memory); });
    return py::make_tuple(made, py::array_t<float>(copied.size(), copied.data()),
                          py::array_t<double>({2}, {16}, lent, owner));
  });
  //> m.released(3), m.guarded_release(4)
  m.def("released", [](int n) {
    const py::gil_scoped_release unlocked;
    return n + 1;
  });
  m.def("guarded_release", [](int n) { return n + 1; }, py::call_guard<py::gil_scoped_release>());
}
