// Nothing in a file's code says which of its parts a program will launch, but the next run of the
// program is likely to start as the first did. So the store remembers the first part launched.
#pragma once

#include "runtime/compile/device_code.hpp"
#include "runtime/load/build_context.hpp"

namespace cubinet::detail {

class FirstPart {
 public:
  FirstPart() = default;
  FirstPart(const BuildContext& context, const std::string& extension)
      : store_(context.store_for_records()), label_("first part of " + extension) {}

  [[nodiscard]] std::optional<std::size_t> find(const DeviceCode& code) const;
  /// Does nothing if there is a record already, or if it cannot be written.
  void record(const DeviceCode& code, const std::string& symbol) const;

 private:
  std::optional<Store> store_;
  std::string label_;
};

}  // namespace cubinet::detail
