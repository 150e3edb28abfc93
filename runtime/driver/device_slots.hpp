#pragma once

#include <array>
#include <atomic>
#include <cstddef>

namespace cubinet::detail {

/// Remembers one pointer for each GPU, with no lock. It forgets those of improbable ordinals.
template <class T>
class DeviceSlots {
 public:
  [[nodiscard]] const T* find(int device) const {
    return fits(device) ? slots_[device].load(std::memory_order_acquire) : nullptr;
  }
  void remember(int device, const T* value) {
    if (fits(device)) slots_[device].store(value, std::memory_order_release);
  }

 private:
  [[nodiscard]] bool fits(int device) const {
    return static_cast<std::size_t>(device) < slots_.size();
  }

  std::array<std::atomic<const T*>, 32> slots_{};
};

}  // namespace cubinet::detail
