#pragma once

#include <array>
#include <atomic>
#include <cstddef>

#include "runtime/driver/context.hpp"

namespace cubinet::detail {

/// Remembers, with no lock, one pointer for each GPU's primary context and one for the latest of
/// any other. A `T` knows its `home()`.
template <class T>
class DeviceSlots {
 public:
  [[nodiscard]] const T* find(Home home) const {
    const T* found = slots_[index_of(home)].load(std::memory_order_acquire);
    return found != nullptr && found->home() == home ? found : nullptr;
  }
  void remember(const T* value) {
    slots_[index_of(value->home())].store(value, std::memory_order_release);
  }

 private:
  static constexpr std::size_t devices = 32;

  static std::size_t index_of(Home home) {
    return home.number == 0 ? static_cast<std::size_t>(home.device) % devices : devices;
  }

  std::array<std::atomic<const T*>, devices + 1> slots_{};
};

}  // namespace cubinet::detail
