#pragma once

#include <clang/Frontend/CompilerInstance.h>

#include "runtime/base/platform/process.hpp"
#include "runtime/nvrtc/clang_report.hpp"
#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// Makes an object of a file's host code, or PTX of its kernels, in `result.cubin`.
std::unique_ptr<clang::ASTConsumer> make_consumer(clang::CompilerInstance& compiler, const Job& job,
                                                  JobResult& result, ClangReport& report,
                                                  const Tell& tell);

}  // namespace cubinet::detail
