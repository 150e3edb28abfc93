#include "runtime/base/platform/per_thread.hpp"

#include <vector>

#include "runtime/base/platform/windows/system.hpp"

namespace cubinet::detail {

void keep_until_thread_ends(std::shared_ptr<void> object) {
  using Kept = std::vector<std::shared_ptr<void>>;
  static const DWORD slot = ::FlsAlloc([](void* kept) { delete static_cast<Kept*>(kept); });
  auto* kept = static_cast<Kept*>(::FlsGetValue(slot));
  if (kept == nullptr) ::FlsSetValue(slot, kept = new Kept());
  kept->push_back(std::move(object));
}

}  // namespace cubinet::detail
