#include "runtime/base/platform/limits.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace cubinet::detail {
namespace {

using CoreMask = std::array<cpu_set_t, 8>;  // one set holds only 1,024

std::optional<CoreMask> own_cores() {
  CoreMask mask{};
  return ::sched_getaffinity(0, sizeof mask, mask.data()) == 0 ? std::optional(mask) : std::nullopt;
}

}  // namespace

unsigned installed_cores() {
  return static_cast<unsigned>(std::max(1L, ::sysconf(_SC_NPROCESSORS_CONF)));
}

Allowance allowance() {
  Allowance allowed = read_linux_limits("/");
  const auto mask = own_cores();
  allowed.cores = std::min<unsigned>(
      allowed.cores, mask ? CPU_COUNT_S(sizeof *mask, mask->data()) : installed_cores());
  return allowed;
}

std::shared_ptr<void> stay_on_this_core() {
  const auto before = own_cores();
  const int core = ::sched_getcpu();
  if (!before || core < 0) return nullptr;
  CoreMask one{};
  CPU_SET_S(core, sizeof one, one.data());
  ::sched_setaffinity(0, sizeof one, one.data());
  return {nullptr, [mask = *before](void*) { ::sched_setaffinity(0, sizeof mask, mask.data()); }};
}

}  // namespace cubinet::detail
