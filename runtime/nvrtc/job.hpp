// What a worker is asked to compile, and its answer.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "runtime/base/fields.hpp"

namespace cubinet::detail {

/// A worker exits after this long with no job.
inline constexpr std::chrono::seconds workers_idle_limit(10);

struct Job {
  /// It says what the worker was started with: NVRTC, nvJitLink, the driver or Clang's sysroot.
  enum class Kind : std::uint8_t {
    compile,
    link,          ///< the PTX in `headers`, to a cubin
    find_gpu,      ///< the result's log is GPU 0's capability
    list_targets,  ///< the result's log has each capability that NVRTC knows, on a line
    // The rest are Clang's. What each makes is the result's `cubin`.
    host_object,   ///< `name_expressions` are the indices of the files to outline
    device_ptx,    ///< they are the symbols to keep, or none for all. `builtins` is libdevice
    precompile,    ///< the last option, into the file that `folder` names
    link_library,  ///< the objects in `headers`
  };
  [[nodiscard]] bool is_clangs() const { return kind >= Kind::host_object; }

  /// What host code is compiled for.
  enum class Host : std::uint8_t {
    stand_ins,
    libtorch,  ///< with torch's own headers. CUDA is still reached through cubinet
    nothing,   ///< an ordinary library, which any program may open
  };

  std::string builtins;  ///< the library to load before NVRTC
  std::string folder;    ///< if given, the worker's current one
  int capability = 0;
  std::string source;
  Fields options;
  Fields name_expressions;
  std::map<std::string, std::string> headers;
  Kind kind = Kind::compile;
  std::string virtual_target{};  ///< see listed_targets.hpp
  Fields folders{};              ///< see clang_files.hpp
  Host host = Host::stand_ins;
  /// For NVRTC, how the path of its precompiled head starts, if it may have one. For Clang, a
  /// digest of all but `root_file`, if other jobs may differ only in that.
  std::string head{};
  Fields skipped_bodies{};  ///< as `ClangError::function` names them
};

struct JobResult {
  enum class Status : std::uint8_t {
    compiled,
    failed,
    bad_toolchain,
    unwanted,
    unknown_target,
    under_way
  };

  Status status = Status::failed;
  std::string log;
  std::string cubin{};
  std::string ptx{};
  Fields lowered_names{};  ///< one for each name expression
  std::string report{};    ///< see clang_report.hpp
};

std::string encode(const Job& job);
std::string encode(const JobResult& result);

// These throw `std::exception` on bytes that `encode` did not make.
Job decode_job(std::string_view bytes);
JobResult decode_job_result(std::string_view bytes);

}  // namespace cubinet::detail
