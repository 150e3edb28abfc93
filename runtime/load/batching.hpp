// When to stop compiling a file's kernels one at a time.
#pragma once

#include <cstddef>
#include <mutex>

namespace cubinet::detail {

/// Each compile reads the file again, so a program that launches most of its kernels is better off
/// with one compile of them all. That is started once the single ones have cost a fair part of it,
/// which bounds the waste both ways. Any thread may use it.
class Batching {
 public:
  Batching(std::size_t kernels, std::size_t groups) : kernels_(kernels), groups_(groups) {}

  void note_single(double seconds, std::size_t cubin_bytes);
  /// It is true at most once.
  bool decide_on_all();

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
