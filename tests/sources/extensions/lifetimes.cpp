#include <torch/extension.h>

using torch::Tensor;

namespace {
std::vector<Tensor>* kept;
std::mutex guard;

int64_t descend(int64_t depth) { return depth == 0 ? 0 : descend(depth - 1) / 2 + descend(0) + 1; }
}  // namespace

Tensor work(Tensor x, bool fail) {
  const std::vector<Tensor> copies(3, x);
  const std::string padding(2000, 'x');
  Tensor view = x.view({-1});
  TORCH_CHECK(!fail, "failed with ", copies.size(), " copies of ", x.sizes());
  return view;
}

void keep(Tensor x, bool fail) {
  const std::lock_guard<std::mutex> lock(guard);
  const torch::NoGradGuard no_grad;
  const Tensor extra = x;
  if (kept == nullptr) kept = new std::vector<Tensor>;
  kept->push_back(x);
  if (fail) throw std::invalid_argument("kept and failed");
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("work", work).def("keep", keep).def("descend", descend);
  m.def("kept_size", [] { return kept->back().size(0); });
  m.def("forget", [] { kept->clear(); });
  m.def("make_handle", [] { return reinterpret_cast<int64_t>(new Tensor(torch::ones(3))); });
  m.def("use_handle", [](int64_t handle) { return *reinterpret_cast<Tensor*>(handle); });
  m.def("add_locked", [](Tensor total, Tensor step) {
    const std::lock_guard<std::mutex> lock(guard);
    total.copy_(total + step);
  });
  m.def("fault", [](int kind) {
    assert(kind != 0 && "zero");
    if (kind == 1) exit(3);
    if (kind == 2) return std::vector<int>(2).at(kind);
    if (kind == 3) throw 3;
    if (kind == 4) return Tensor().data_ptr<int>()[0];
    return 100 / (kind - 5);
  });
}
