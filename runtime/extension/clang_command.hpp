// What Clang is told: its options, and the text that it reads.
#pragma once

#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

/// The folder that has the C and C++ headers, our stand-ins and the libraries to link against.
/// Throws `ToolchainError` if this cubinet was built without Clang.
Path find_sysroot();

/// Those of every job, a precompiled header's too. With `gpu`, the file is read as CUDA: for the
/// host, or else for that GPU.
Fields common_options(int standard, std::optional<std::string> gpu, bool for_the_device = false);

/// `layer` is `base` or `torch`, as in sysroot/native.
std::string precompiled_header(std::string_view layer, int standard);
void use_precompiled_header(std::string_view layer, int standard, Fields& options);

/// What else than a unit's key decides its host code.
Fields host_dialect(const Flags& flags);

/// `kind` is `host_object` or `device_ptx`. `more_words` are as in clang_source.hpp.
Job clang_job(const CompileContext& context, const Unit& unit, bool is_cuda, Job::Kind kind,
              const std::string& more_words);

}  // namespace cubinet::detail
