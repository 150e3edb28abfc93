// One of an extension's files, whose host code becomes an object.
#pragma once

#include "runtime/extension/clang_command.hpp"
#include "runtime/nvrtc/clang_report.hpp"

namespace cubinet::detail {

/// `hear_early` may get all but the object, while that is still being made.
Sections compile_host_object(Compilation& compilation, const ClangRun& how,
                             const std::function<void(const Sections&)>& hear_early);
Lessons lessons_in(const Sections& object);
ClangReport report_in(const Sections& object);

/// The files to cut for NVRTC: all but those of a large library that is written for it.
std::vector<std::size_t> files_to_cut(const SourceTree& tree);

}  // namespace cubinet::detail
