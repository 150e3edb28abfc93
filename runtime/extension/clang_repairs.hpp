// Rewrites what g++ and nvcc take and Clang does not, where Clang has complained. Lines stay.
#pragma once

#include "runtime/nvrtc/clang_report.hpp"
#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// Gives those of the job's headers that change. The errors' offsets must be as Clang gave them.
std::map<std::string, std::string> repaired_headers(const Job& job,
                                                    const std::vector<ClangError>& errors);

}  // namespace cubinet::detail
