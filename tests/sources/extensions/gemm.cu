#include <ATen/cuda/CUDAContext.h>
#include <cutlass/gemm/device/gemm.h>
#include <torch/extension.h>

template <class Gemm>
at::Tensor multiply(const at::Tensor& a, const at::Tensor& b_transposed) {
  using Element = typename Gemm::ElementA;
  const int rows = a.size(0), columns = b_transposed.size(0), depth = a.size(1);
  at::Tensor c = at::empty({rows, columns}, a.options().dtype(at::kFloat));
  const cutlass::Status status = Gemm()({{rows, columns, depth},
                                         {(Element*)a.data_ptr(), depth},
                                         {(Element*)b_transposed.data_ptr(), depth},
                                         {c.data_ptr<float>(), columns},
                                         {c.data_ptr<float>(), columns},
                                         {1.0f, 0.0f}},
                                        nullptr, at::cuda::getCurrentCUDAStream());
  TORCH_CHECK(status == cutlass::Status::kSuccess, cutlassGetStatusString(status));
  return c;
}

using Rows = cutlass::layout::RowMajor;
using Columns = cutlass::layout::ColumnMajor;
using Plain = cutlass::gemm::device::Gemm<float, Rows, float, Columns, float, Rows>;
using TensorCores =
    cutlass::gemm::device::Gemm<cutlass::half_t, Rows, cutlass::half_t, Columns, float, Rows, float,
                                cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80>;

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("float32", multiply<Plain>);
  m.def("float16", multiply<TensorCores>);
}
