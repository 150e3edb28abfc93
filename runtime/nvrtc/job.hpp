// What a worker is asked to compile, and its answer.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "runtime/base/fields.hpp"

namespace cubinet::detail {

struct Job {
  /// It says which library the worker was started with: NVRTC, nvJitLink or the driver.
  enum class Kind : std::uint8_t {
    compile,
    link,         ///< the PTX in `headers`, to a cubin
    find_gpu,     ///< the result's log is GPU 0's capability
    list_targets  ///< the result's log has each capability that NVRTC knows, on a line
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
};

struct JobResult {
  enum class Status : std::uint8_t { compiled, failed, bad_toolchain, unwanted, unknown_target };

  Status status = Status::failed;
  std::string log;
  std::string cubin{};
  std::string ptx{};
  Fields lowered_names{};  ///< one for each name expression
};

std::string encode(const Job& job);
std::string encode(const JobResult& result);

// These throw `std::exception` on bytes that `encode` did not make.
Job decode_job(std::string_view bytes);
JobResult decode_job_result(std::string_view bytes);

}  // namespace cubinet::detail
