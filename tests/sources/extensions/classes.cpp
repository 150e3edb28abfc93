#include <torch/extension.h>

int alive = 0;

enum class Mode : int8_t { off = -1, on = 4 };
enum Colour { red, green };

struct Point {
  int x = 0;
  double y = 0;
};

struct Padding {
  virtual ~Padding() = default;
  long unused = 0;
};

struct Named {
  virtual ~Named() = default;
  virtual std::string greeting() const { return "hello " + name; }
  std::string name = "nobody";
};

class Counter : public Padding, public Named {
 public:
  explicit Counter(int start, Mode given = Mode::on) : mode(given), count_(start) { ++alive; }
  explicit Counter(const std::string& text) : Counter(int(text.size())) {}
  Counter(const Counter&) = delete;
  ~Counter() override { --alive; }

  std::string greeting() const override { return name + " has " + std::to_string(count_); }
  Counter& add(int step) { return count_ += step, *this; }
  Counter& add(const Point& point) { return add(point.x); }
  int count() const noexcept { return count_; }
  void set_count(int value) { count_ = value; }

  Mode mode;
  Point origin;
  at::Tensor held;

 private:
  int count_;
};

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  py::enum_<Mode>(m, "Mode").value("off", Mode::off).value("on", Mode::on);
  py::enum_<Colour>(m, "Colour").value("red", red).value("green", green).export_values();
  py::class_<Point>(m, "Point", "A place.")
      .def(py::init<int, double>())
      .def_readwrite("x", &Point::x)
      .def_readonly("y", &Point::y)
      .def("__repr__", [](const Point& point) { return "Point " + std::to_string(point.x); });
  py::class_<Named, std::shared_ptr<Named>>(m, "Named")
      .def(py::init<>())
      .def("greeting", &Named::greeting)
      .def_readwrite("name", &Named::name);
  py::class_<Counter, Named, std::shared_ptr<Counter>>(m, "Counter")
      .def(py::init<int, Mode>(), py::arg("start"), py::arg("mode") = Mode::on)
      .def(py::init([](const std::string& text) { return std::make_unique<Counter>(text); }))
      .def("add", py::overload_cast<int>(&Counter::add), py::arg("step") = 1)
      .def("add", py::overload_cast<const Point&>(&Counter::add))
      .def_property("count", &Counter::count, &Counter::set_count)
      .def_readwrite("mode", &Counter::mode)
      .def_readwrite("origin", &Counter::origin)
      .def_readwrite("held", &Counter::held)
      .def_static("alive", [] { return alive; });

  m.def("flip", [](Mode mode) { return mode == Mode::on ? Mode::off : Mode::on; });
  m.def("renamed", [](Named copy) { return copy.name += '!', copy; });
  m.def("inspect", [](py::object count, const py::object& dtype) {
    return count.is_none()
               ? -1
               : count.cast<int>() *
                     int(c10::elementSize(torch::python::detail::py_object_to_dtype(dtype)));
  });
  m.def("greet", [](const Named* named) { return named ? named->greeting() : "none"; });
  m.def("reversed", [](std::vector<Point> points) {
    std::reverse(points.begin(), points.end());
    return points;
  });
  m.def("keep", [](std::shared_ptr<Named> named) {
    static std::shared_ptr<Named> kept;
    return std::exchange(kept, named);
  });
}
