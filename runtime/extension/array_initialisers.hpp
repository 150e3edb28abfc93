// g++ takes `int a[n] = {1, 2}`, and Clang does not. So the initialiser becomes one more
// declarator, on the same line, which fills the array in.
#pragma once

#include "runtime/nvrtc/clang_report.hpp"
#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// Gives those of the job's headers that change. The errors' offsets must be as Clang gave them.
std::map<std::string, std::string> rewrite_initialisers(const Job& job,
                                                        const std::vector<ClangError>& errors);

}  // namespace cubinet::detail
