// When to stop compiling a file's kernels one at a time.
#pragma once

#include <cstddef>
#include <mutex>
#include <optional>

namespace cubinet::detail {

/// Each compile reads the file again, so a program that launches most of its kernels is better off
/// with one compile of them all. That is started once the single ones have cost a fair part of it,
/// which bounds the waste both ways. Any thread may use it.
class Batching {
 public:
  Batching(std::size_t kernels, std::size_t groups) : kernels_(kernels), groups_(groups) {}

  void note_single(double seconds, std::size_t cubin_bytes);
  /// If it is time, the seconds after which to give up, since some kernel must be far larger than
  /// those seen. It is time at most once.
  std::optional<double> decide_on_all();

 private:
  std::mutex mutex_;
  std::size_t kernels_;
  std::size_t groups_;
  std::size_t singles_ = 0;
  double spent_ = 0;
  double spent_on_bodies_ = 0;  ///< an estimate: the rest went on reading
  bool has_decided_ = false;
};

}  // namespace cubinet::detail
