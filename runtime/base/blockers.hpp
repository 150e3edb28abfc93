// The reasons why a load fails, and the one error that tells them all.
#pragma once

#include <cstdint>
#include <cubinet/errors.hpp>
#include <string>
#include <vector>

namespace cubinet::detail {

enum class Fault : std::uint8_t {
  cubinet,    ///< the code is valid, and cubinet cannot run it
  user,       ///< nvcc or torch's build would refuse it too
  toolchain,  ///< one of CUDA's headers is not installed
};

struct Blocker {
  Diagnostic diagnostic;  ///< at the user's line, if one is known
  Fault fault = Fault::cubinet;
  std::string advice{};     ///< whole sentences, which name no file of this project
  std::string excerpt{};    ///< the source line, and a caret under it
  bool is_certain = false;  ///< other headers, or another compiler, would change nothing
};

/// Throws one error that lists the blockers, each once. It is a `CompileError` if any is the user's
/// fault, else a `ToolchainError` if any is the toolchain's, and else an `UnsupportedError`.
[[noreturn]] void report_blockers(const std::vector<Blocker>& blockers, std::string log = {});

/// A second base of what `report_blockers` throws, so that several files' errors can become one.
struct Blocked {
  std::vector<Blocker> blockers;
  std::string whole_log;
};

}  // namespace cubinet::detail
