// Times launches on one stream, and undoes what they write.
#pragma once

#include <memory>
#include <vector>

#include "runtime/driver/driver.hpp"

namespace cubinet::detail {

struct MemorySpan {
  cuda::Address address;
  std::size_t size;
};

class Stopwatch {
 public:
  /// Keeps a copy of each span. Throws `LaunchError`, as do the others.
  Stopwatch(const Driver& driver, int device, cuda::Handle stream, std::vector<MemorySpan> written);
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

  /// Puts the spans back and empties the L2 cache. That also keeps the GPU busy while the launch is
  /// made, so that the host's time is not counted.
  void start();
  void stop();
  /// Puts the spans back, waits, and gives the seconds between each start and its stop since the
  /// last call. A start with no stop is dropped.
  std::vector<double> read();

 private:
  cuda::Address allocate(std::size_t size);
  void restore();
  void record();

  const Driver& driver_;
  Context context_;
  cuda::Handle stream_;
  std::vector<MemorySpan> written_;
  std::vector<cuda::Address> copies_;
  MemorySpan filler_{};
  std::vector<std::shared_ptr<void>> allocations_;
  std::vector<std::shared_ptr<void>> events_;
  std::size_t recorded_ = 0;
};

}  // namespace cubinet::detail
