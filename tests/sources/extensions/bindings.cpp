#include <torch/extension.h>

using namespace pybind11::literals;
using torch::Tensor;

template <class T>
T same(T value) {
  return value;
}

int64_t pick(int64_t x) { return x + 1; }
std::string pick(const std::string& x) { return x + "!"; }

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.doc() = "All the kinds of binding";
  m.attr("limit") = 64;
  m.def("int8", same<int8_t>).def("uint64", &same<uint64_t>).def("boolean", same<bool>);
  m.def("single", same<float>, "Rounds to float");
  m.def("text", same<std::string>);
  m.def("tensor", same<Tensor>);
  m.def("nested", same<std::vector<std::tuple<int, std::optional<std::vector<Tensor>>>>>);
  m.def("pair", same<std::pair<double, std::array<int, 2>>>);
  m.def("dtype", same<at::ScalarType>)
      .def("device", same<at::Device>)
      .def("scalar", same<at::Scalar>);
  m.def("sizes", [](at::IntArrayRef sizes) { return sizes.vec(); });
  m.def("undefined", [] { return Tensor(); });
  m.def("counter", [count = 0]() mutable { return ++count; });
  m.def("assign", [](Tensor& x, std::vector<Tensor>& all) { return x = all.back(); });
  m.def(
      "keywords",
      [](int a, double b, const char* c, c10::optional<Tensor> d, std::vector<int> e) {
        return c10::str(a, ' ', b, ' ', c, ' ', d.has_value(), ' ', e.size());
      },
      py::arg("a"), py::arg("b") = 0.5, "c"_a = "see", py::arg("d") = py::none(),
      py::arg("e") = std::vector<int>{1, 2}, py::call_guard<py::gil_scoped_release>());
  m.def("pick", [](double x) { return -x; });
  m.def("pick", py::overload_cast<int64_t>(pick));
  m.def("pick", py::overload_cast<const std::string&>(&pick));
  m.def_submodule("inner").def("answer", [] { return 42; });
}
