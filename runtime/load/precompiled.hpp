// torch's own headers, precompiled. They are an entry of the store, and of no other tier.
#pragma once

#include <mutex>

#include "runtime/load/plan.hpp"

namespace cubinet::detail {

/// Holds those that the files of one load have needed. Any thread may use it.
class PrecompiledHeaders {
 public:
  /// Finds or builds the one for this file. Empty if it can use none.
  Path obtain(const LoadContext& context, const Plan::File& file);

 private:
  std::mutex mutex_;
  std::map<Fields, std::shared_ptr<const Path>> held_;
};

}  // namespace cubinet::detail
