// Keeps the assembler's threads within the process's limits, and the cubin independent of them.
#pragma once

#include "runtime/base/platform/limits.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {

/// Lives in the worker, for one compile.
class AssemblerThreads {
 public:
  AssemblerThreads() {
    const auto cores = cores_per_compile();
    // With one thread, the assembler orders its symbols in another way. So two share a core.
    if (cores) count_ = std::clamp(*cores, 2U, 9U);
    if (jobs_setting() == 1U) one_core_ = stay_on_this_core();
  }

  [[nodiscard]] std::string option() const {
    return concat("--ptxas-options=--split-compile=", count_);
  }

  /// A note in the cubin repeats the assembler's options. The count has one digit, so that it can
  /// be overwritten there.
  void erase_count(std::string& cubin) const {
    const std::string note = concat(" -split-compile ", count_, ' ');
    if (const auto at = cubin.find(note); at != std::string::npos)
      cubin[at + note.size() - 2] = '0';
  }

 private:
  unsigned count_ = 0;  ///< 0 is one for each core of the machine
  std::shared_ptr<void> one_core_;
};

}  // namespace cubinet::detail
