#include <torch/extension.h>

static at::Tensor kept;

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("keep", [](at::Tensor x) { kept = x; });
  m.def("kept_size", [] { return kept.size(0); });
  m.def(
      "scaled",
      [](at::Tensor x, double factor) {
        float ones[] = {1, 1};
        auto out = torch::empty({0}, x.options());
        at::add_out(out, x.index({torch::indexing::Slice(1)}), torch::from_blob(ones, {2}), factor);
        return std::make_tuple(out.size(0), (out * torch::tensor({1, 10})).sum().item<float>());
      },
      py::arg("x"), py::arg("factor") = 2.0);
}
