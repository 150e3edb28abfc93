#include "runtime/driver/stopwatch.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

constexpr std::string_view timing = "time a kernel";

}  // namespace

Stopwatch::Stopwatch(const Driver& driver, int device, cuda::Handle stream,
                     std::vector<MemorySpan> written)
    : driver_(driver),
      context_(driver.context_for(device, stream)),
      stream_(stream),
      written_(std::move(written)) {
  context_.is_current = false;
  const ContextScope scope(driver_, context_);
  if (driver.is_capturing(stream)) {
    throw LaunchError(
        "a kernel cannot be tuned while a CUDA graph is captured.\nCall it once with such "
        "arguments before the capture.");
  }
  constexpr int least_filler = 64 << 20;
  int cache_size = 0;
  driver.api().device_attribute(&cache_size, cuda::device_attribute::l2_size,
                                driver.device(device).handle);
  filler_.size = static_cast<std::size_t>(std::max(2 * cache_size, least_filler));
  filler_.address = allocate(filler_.size);
  for (const auto& [address, size] : written_) {
    copies_.push_back(allocate(size));
    driver.check(driver.api().copy_async(copies_.back(), address, size, stream), timing);
  }
}

cuda::Address Stopwatch::allocate(std::size_t size) {
  cuda::Address address = 0;
  driver_.check(driver_.call("cuMemAlloc_v2", &address, size),
                concat("set aside the ", size, " bytes that tuning needs"));
  allocations_.emplace_back(reinterpret_cast<void*>(address), [&driver = driver_](void* owned) {
    driver.call("cuMemFree_v2", owned);
  });
  return address;
}

void Stopwatch::restore() {
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    driver_.check(
        driver_.api().copy_async(written_[i].address, copies_[i], written_[i].size, stream_),
        timing);
  }
}

void Stopwatch::record() {
  if (recorded_ == events_.size()) {
    cuda::Handle event = nullptr;
    driver_.check(driver_.call("cuEventCreate", &event, 0U), timing);
    events_.emplace_back(
        event, [&driver = driver_](void* owned) { driver.call("cuEventDestroy_v2", owned); });
  }
  driver_.check(driver_.call("cuEventRecord", events_[recorded_++].get(), stream_), timing);
}

void Stopwatch::start() {
  const ContextScope scope(driver_, context_);
  recorded_ -= recorded_ % 2;
  restore();
  driver_.check(driver_.call("cuMemsetD8Async", filler_.address, static_cast<unsigned char>(0),
                             filler_.size, stream_),
                timing);
  record();
}

void Stopwatch::stop() {
  const ContextScope scope(driver_, context_);
  record();
}

std::vector<double> Stopwatch::read() {
  const ContextScope scope(driver_, context_);
  restore();
  driver_.check(driver_.api().synchronize_stream(stream_), timing);
  std::vector<double> seconds;
  for (std::size_t i = 0; i + 1 < recorded_; i += 2) {
    float milliseconds = 0;
    driver_.check(
        driver_.call("cuEventElapsedTime", &milliseconds, events_[i].get(), events_[i + 1].get()),
        timing);
    seconds.push_back(milliseconds / 1e3);
  }
  recorded_ = 0;
  return seconds;
}

}  // namespace cubinet::detail
