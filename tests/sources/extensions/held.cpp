#include <torch/extension.h>

using torch::Tensor;

static std::vector<Tensor> kept;
static at::IntArrayRef borrowed;
static int deleted = 0;

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("keep", [](std::vector<Tensor> tensors) { kept = tensors; });
  m.def("count", [] { return kept.size(); });
  m.def("first", [] { return kept[0]; });
  m.def("size_twice", [](int at) { return kept[at].size(0) + kept[at].numel(); });
  m.def("describe", [](int at) {
    return std::make_tuple(kept[at].size(0), int64_t(kept[at].data_ptr()), kept[at].scalar_type());
  });
  m.def("borrow_sizes", [](Tensor x) { borrowed = x.sizes(); });
  m.def("borrowed_sizes", [] { return borrowed.vec(); });

  m.def("keep_blob_and_fail", [](int count) {
    float* numbers = new float[count + 1];
    std::fill_n(numbers, count + 1, 7);
    kept = {torch::from_blob(numbers + 1, {count}).view(-1)};
    TORCH_CHECK(false, "failed after keeping");
  });
  m.def("churn",
        [](int count) { kept.push_back(torch::tensor(std::vector<float>(count + 1, -1))); });
  m.def("fail_with_blob", [](Tensor x) {
    std::vector<Tensor> memory{x};
    const Tensor blob = torch::from_blob(memory.data(), {1});
    TORCH_CHECK(false, "failed with a blob");
  });
  m.def("deleted", [] { return deleted; });
  m.def("blob_with_deleter", [](int count) {
    int* numbers = new int[count];
    std::iota(numbers, numbers + count, 0);
    return torch::from_blob(
        numbers, {count}, [](void* memory) { delete[] static_cast<int*>(memory), ++deleted; },
        torch::kInt);
  });
}
