#include "runtime/load/gpu_survey.hpp"

#include <set>
#include <stdexcept>

#include "runtime/base/platform/libraries.hpp"
#include "runtime/nvrtc/worker_pool.hpp"

namespace cubinet::detail {
namespace {

/// Of all the machine's GPUs, as NVIDIA's management library sees them. Empty if it cannot tell.
std::set<int> installed_capabilities() try {
  const SharedLibrary library(to_path("libnvidia-ml.so.1"));
  const auto ask = [&](const char* symbol, auto... arguments) {
    int (*function)(decltype(arguments)...) = nullptr;
    if (!library.bind(function, symbol) || function(arguments...) != 0)
      throw std::runtime_error(symbol);
  };
  // It is not shut down, which would cost a sixth as much again.
  ask("nvmlInit_v2");
  unsigned count = 0;
  ask("nvmlDeviceGetCount_v2", &count);
  std::set<int> capabilities;
  for (unsigned index = 0; index < count; ++index) {
    void* device = nullptr;
    int major = 0;
    int minor = 0;
    ask("nvmlDeviceGetHandleByIndex_v2", index, &device);
    ask("nvmlDeviceGetCudaComputeCapability", device, &major, &minor);
    capabilities.insert(major * 10 + minor);
  }
  return capabilities;
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

std::optional<Target> target_without_cuda() {
  if (const auto all = installed_capabilities(); all.size() == 1) return Target{*all.begin()};
  // Only CUDA knows which of them it calls 0. Starting it in a worker takes ten times as long.
  Job job;
  job.kind = Job::Kind::find_gpu;
  constexpr double timeout = 600;
  const JobResult result = WorkerPool().run(to_path(cuda_layout().driver), job, timeout, [] {});
  if (result.status != JobResult::Status::compiled) return std::nullopt;
  return Target::parse(result.log);
}

}  // namespace cubinet::detail
