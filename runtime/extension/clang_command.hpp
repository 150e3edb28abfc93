// What Clang is told: its options, and the text that it reads.
#pragma once

#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

/// The folder that has the C and C++ headers, our stand-ins and the libraries to link against.
/// Throws `ToolchainError` if this cubinet was built without Clang.
Path find_sysroot();

/// What `common_options` takes for the language C.
inline constexpr int standard_of_c = 0;

/// Those of every job, a precompiled header's too. With `gpu`, the file is read as CUDA: for the
/// host, or else for that GPU.
Fields common_options(int standard, std::optional<std::string> gpu, bool for_the_device = false);

/// `layer` is `base` or `torch`, as in sysroot/native.
std::string precompiled_header(std::string_view layer, int standard);
void use_precompiled_header(std::string_view layer, int standard, Fields& options);

/// What else than a unit's key decides its host code.
Fields host_dialect(const Flags& flags);

Job::Host host_of(const Flags& flags);
/// Of the file in sysroot/native that every such library is linked with.
std::string support_name(Job::Host host);

/// How one run reads a unit.
struct ClangRun {
  Job::Kind kind;  ///< `host_object`, `device_ptx` or `precompile`
  bool is_cuda;
  bool is_c = false;
  Path precompiled{};        ///< what `installed_header_text` has become, or is to become
  std::string more_words{};  ///< as in clang_source.hpp
  bool may_be_lean = kind == Job::Kind::host_object;
  bool shares_its_head = false;  ///< see shared_head.hpp
};

Job clang_job(const CompileContext& context, const Unit& unit, const ClangRun& run);

/// The source of the precompiled header that a unit with torch's own headers can use, if any.
std::optional<std::string> installed_header_text(const CompileContext& context, const Unit& unit,
                                                 bool is_cuda);

/// It comes with a toolkit, with NVIDIA's NVVM package, and with Triton, which torch brings.
/// Empty if there is none.
std::string find_libdevice(const Toolchain& toolchain);

}  // namespace cubinet::detail
