// An extension's host code as machine code: an object for each file, and one library of them all.
#pragma once

#include "runtime/compile/compilation.hpp"
#include "runtime/nvrtc/clang_report.hpp"

namespace cubinet::detail {

/// `hear_early` may get all but the object, while that is still being made.
Sections compile_host_object(Compilation& compilation, bool is_cuda,
                             const std::function<void(const Sections&)>& hear_early);
Lessons lessons_in(const Sections& object);
ClangReport report_in(const Sections& object);

struct HostObject {
  const SourceTree* tree;
  const Sections* sections;
};

/// Throws one error for all that is undefined, or defined twice.
Sections link_host_library(const CompileContext& context, const std::vector<HostObject>& objects);

/// The files to cut for NVRTC: all but those of a large library that is written for it.
std::vector<std::size_t> files_to_cut(const SourceTree& tree);

}  // namespace cubinet::detail
