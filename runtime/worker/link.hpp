// The worker's side of a link.
#pragma once

#include <memory>

#include "runtime/nvrtc/job.hpp"
#include "runtime/worker/library.hpp"

namespace cubinet::detail {

inline JobResult link_job(const WorkerLibrary& library, Job job) {
  // The early releases export only names with a version, and all of CUDA 12's have the first.
  const bool is_plain = library.has("nvJitLinkCreate");
  const auto name = [&](std::string_view action) {
    return concat(is_plain ? "" : "__", "nvJitLink", action, is_plain ? "" : "_12_0");
  };
  unsigned major = 0;
  unsigned minor = 0;
  if (library.has("nvJitLinkVersion")) library.require("nvJitLinkVersion", &major, &minor);
  // As for NVRTC, its own cache would initialise the driver.
  if (std::pair(major, minor) >= std::pair(12U, 9U)) job.options.emplace_back("-no-cache");

  void* linker = nullptr;
  const auto options = c_strings(job.options);
  // A target that it does not know is, by its release, a bad option or a bad architecture.
  if (const int status = library.call(name("Create"), &linker,
                                      static_cast<unsigned>(options.size()), options.data()))
    return {JobResult::Status::unknown_target, concat("nvJitLinkCreate returned error ", status)};
  const auto destroy = [&](void* owned) { library.call(name("Destroy"), &owned); };
  const std::unique_ptr<void, decltype(destroy)> owner(linker, destroy);
  const auto bytes = [&](std::string_view getter) {
    std::size_t size = 0;
    library.require(name(concat(getter, "Size")), linker, &size);
    std::string result(size + 1, '\0');
    if (size > 0) library.require(name(getter), linker, result.data());
    result.pop_back();
    return result;
  };

  constexpr int ptx_input = 2;
  const auto add = [&](const auto& input) {
    const auto& [file, ptx] = input;
    return library.call(name("AddData"), linker, ptx_input, ptx.c_str(), ptx.size() + 1,
                        file.c_str()) == 0;
  };
  const bool linked = std::all_of(job.headers.begin(), job.headers.end(), add) &&
                      library.call(name("Complete"), linker) == 0;
  std::string log = bytes("GetErrorLog");
  std::erase(log, '\0');
  // Some releases log an error, and report success.
  if (!linked || contains(log, "error")) return {JobResult::Status::failed, log};
  return {JobResult::Status::compiled, log, bytes("GetLinkedCubin")};
}

}  // namespace cubinet::detail
