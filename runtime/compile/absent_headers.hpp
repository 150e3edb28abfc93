// NVRTC stops at the first header that it cannot open, and knows of none that torch adds unasked.
#pragma once

#include <functional>

#include "runtime/nvrtc/job.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// Calls `run`, and again with an empty header for each that is missing, so that the log of the
/// failure names them all. Inline CUDA text that needs `<cuda.h>` gets it, as from `load_inline`.
JobResult run_past_absent_headers(Job job, const SourceTree& tree,
                                  const std::function<JobResult(const Job&)>& run);

}  // namespace cubinet::detail
