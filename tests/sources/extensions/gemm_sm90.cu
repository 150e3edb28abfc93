#include <ATen/cuda/CUDAContext.h>
#include <cutlass/cutlass.h>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <torch/extension.h>

#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

using Rows = cutlass::layout::RowMajor;
using Columns = cutlass::layout::ColumnMajor;
using Tile = cute::Shape<cute::_128, cute::_128, cute::_64>;
using Cluster = cute::Shape<cute::_2, cute::_1, cute::_1>;
using Epilogue = cutlass::epilogue::collective::CollectiveBuilder<
    cutlass::arch::Sm90, cutlass::arch::OpClassTensorOp, Tile, Cluster,
    cutlass::epilogue::collective::EpilogueTileAuto, float, float, float, Rows, 4, float, Rows, 4,
    cutlass::epilogue::collective::EpilogueScheduleAuto>::CollectiveOp;
using Mainloop = cutlass::gemm::collective::CollectiveBuilder<
    cutlass::arch::Sm90, cutlass::arch::OpClassTensorOp, cutlass::half_t, Rows, 8, cutlass::half_t,
    Columns, 8, float, Tile, Cluster,
    cutlass::gemm::collective::StageCountAutoCarveout<sizeof(Epilogue::SharedStorage)>,
    cutlass::gemm::collective::KernelScheduleAuto>::CollectiveOp;
using Gemm = cutlass::gemm::device::GemmUniversalAdapter<
    cutlass::gemm::kernel::GemmUniversal<cute::Shape<int, int, int>, Mainloop, Epilogue>>;

at::Tensor multiply(const at::Tensor& a, const at::Tensor& b_transposed) {
  const int rows = a.size(0), columns = b_transposed.size(0), depth = a.size(1);
  at::Tensor c = at::empty({rows, columns}, a.options().dtype(at::kFloat));
  const auto stride = [](int64_t row) { return cute::make_stride(row, cute::_1{}, int64_t{0}); };
  const Gemm::Arguments arguments{
      cutlass::gemm::GemmUniversalMode::kGemm,
      {rows, columns, depth},
      {(cutlass::half_t*)a.data_ptr(), stride(depth), (cutlass::half_t*)b_transposed.data_ptr(),
       stride(depth)},
      {{1.0f, 0.0f}, c.data_ptr<float>(), stride(columns), c.data_ptr<float>(), stride(columns)}};
  const at::Tensor workspace =
      at::empty(Gemm::get_workspace_size(arguments), a.options().dtype(at::kByte));
  const cutlass::Status status =
      Gemm().run(arguments, workspace.data_ptr(), at::cuda::getCurrentCUDAStream());
  TORCH_CHECK(status == cutlass::Status::kSuccess, cutlassGetStatusString(status));
  return c;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("multiply", multiply); }
