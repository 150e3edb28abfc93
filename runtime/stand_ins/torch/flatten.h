// `torch::utils` has two of the operators under their own names.
#pragma once

namespace torch::utils {
using at::flatten_dense_tensors;
using at::unflatten_dense_tensors;
}  // namespace torch::utils
