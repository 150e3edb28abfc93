#include "runtime/base/platform/limits.hpp"

#include <algorithm>
#include <bit>

#include "runtime/base/platform/windows/system.hpp"

namespace cubinet::detail {

unsigned installed_cores() {
  return std::max<unsigned>(1, ::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

Allowance allowance() {
  Allowance allowed{.cores = installed_cores()};
  DWORD_PTR own_mask = 0;
  DWORD_PTR whole_mask = 0;
  if (::GetProcessAffinityMask(::GetCurrentProcess(), &own_mask, &whole_mask) != 0 &&
      own_mask != 0 && own_mask != whole_mask) {
    allowed.cores = static_cast<unsigned>(std::popcount(own_mask));
  }
  MEMORYSTATUSEX memory{};
  memory.dwLength = sizeof memory;
  if (::GlobalMemoryStatusEx(&memory) != 0) allowed.free_memory = memory.ullAvailPhys;
  return allowed;
}

// A new thread takes its process's mask, not that of the thread which starts it.
std::shared_ptr<void> stay_on_this_core() {
  DWORD_PTR before = 0;
  DWORD_PTR whole_mask = 0;
  if (::GetProcessAffinityMask(::GetCurrentProcess(), &before, &whole_mask) == 0) return nullptr;
  ::SetProcessAffinityMask(::GetCurrentProcess(), DWORD_PTR{1} << ::GetCurrentProcessorNumber());
  return {nullptr, [before](void*) { ::SetProcessAffinityMask(::GetCurrentProcess(), before); }};
}

}  // namespace cubinet::detail
