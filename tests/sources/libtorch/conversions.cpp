// Functions of one parameter. against_torch.py calls each with every kind of Python value.
#include <ATen/AccumulateType.h>
#include <ATen/OpMathType.h>
#include <ATen/ceil_div.h>
#include <torch/extension.h>

template <class Type>
Type same(Type value) {
  return value;
}

/// Overloads in this order, each of which says its own position.
template <class... Types>
void overloads(py::module_& m, const char* name) {
  int position = 0;
  (m.def(name, [chosen = position++](Types) { return chosen; }), ...);
}

struct Thing {};
enum Plain { one = 1 };

void define_conversions(py::module_& m) {
  py::class_<Thing>(m, "Thing", py::module_local()).def(py::init<>());
  py::enum_<Plain>(m, "Plain", py::module_local()).value("one", one);

  m.def("bool", same<bool>).def("char", same<char>).def("wide", same<char32_t>);
  m.def("int8", same<int8_t>).def("uint8", same<uint8_t>).def("int", same<int>);
  m.def("int64", same<int64_t>).def("uint64", same<uint64_t>);
  m.def("float", same<float>).def("double", same<double>);
  m.def("string", same<std::string>).def("pointer", same<const char*>);
  m.def("ints", same<std::vector<int>>).def("flags", same<std::vector<bool>>);
  m.def("texts", same<std::vector<std::string>>).def("array", same<std::array<int, 2>>);
  m.def("pair", same<std::pair<int, double>>).def("letters", same<std::tuple<char, char>>);
  m.def("optional", same<std::optional<int>>);
  m.def("format", same<at::MemoryFormat>).def("dtype", same<at::ScalarType>);

  m.def("exact_int", same<int>, py::arg("n").noconvert());
  m.def("exact_double", same<double>, py::arg("n").noconvert() = 1.0);
  m.def("exact_bool", same<bool>, py::arg().noconvert());
  m.def("exact_list", same<std::vector<double>>, py::arg("n").noconvert());
  m.def("not_none", same<const char*>, py::arg("n").none(false));
  m.def("keyword_only", [](int) { return 0; }, py::kw_only(), py::arg("n"));
  m.def("keyword_only", [](double) { return 1; });

  overloads<double, int, bool>(m, "numbers");
  overloads<bool, int, double>(m, "numbers_reversed");
  overloads<int8_t, uint64_t, float>(m, "widths");
  overloads<char, std::string, int>(m, "characters");
  overloads<const char*, Thing*, std::optional<double>>(m, "nulls");
  overloads<std::array<int, 3>, std::pair<int, int>, std::vector<double>, std::vector<int>>(
      m, "lists");
  overloads<double, at::Tensor, Plain, int>(m, "objects");
}
