#include "runtime/load/batching.hpp"

#include <algorithm>

#include "runtime/base/platform/limits.hpp"

namespace cubinet::detail {

void Batching::note_single(double seconds, std::size_t cubin_bytes) {
  // NVRTC does not say where its time went. These are rough, and an error costs only time.
  constexpr double empty_cubin_bytes = 4000;
  constexpr double seconds_for_a_kernel = 0.001;
  constexpr double seconds_for_a_byte = 10e-6;
  constexpr double most_seconds_reading = 1.5;
  const double by_size =
      seconds_for_a_kernel +
      seconds_for_a_byte * std::max(0.0, double(cubin_bytes) - empty_cubin_bytes);
  const std::lock_guard lock(mutex_);
  ++singles_;
  spent_ += seconds;
  spent_on_bodies_ += std::clamp(by_size, seconds - most_seconds_reading, seconds);
}

std::optional<double> Batching::decide_on_all() {
  constexpr double fair_part = 0.3;
  constexpr std::size_t fewest_singles = 2;  // the first may have paid for a worker's start
  const std::lock_guard lock(mutex_);
  if (has_decided_ || singles_ < fewest_singles || singles_ >= kernels_) return std::nullopt;
  const double single = spent_ / double(singles_);
  const double body = spent_on_bodies_ / double(singles_);
  const std::size_t parts = std::max<std::size_t>(groups_, 1);
  const double all = (double(parts) * (single - body) + double(kernels_) * body) /
                     double(std::min<std::size_t>(parts, compile_limit()));
  has_decided_ =
      spent_ + single > fair_part * all && double(kernels_ - singles_) * single > 1.2 * all;
  constexpr double room_for_error = 5;
  return has_decided_ ? std::optional(room_for_error * all) : std::nullopt;
}

}  // namespace cubinet::detail
