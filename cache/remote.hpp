#pragma once

#include <stdexcept>
#include <string>

#include "runtime/base/fields.hpp"

namespace cubinet::detail {

/// A warning for the user. The load goes on without the remote.
struct RemoteError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// A cache that many machines share. Entries are grouped by `EntryId::slot`. Any thread may call
/// it. Each call returns within a few seconds, or throws `RemoteError`. After that it spares the
/// server by itself.
class Remote {
 public:
  virtual ~Remote() = default;

  /// Only entries that a trusted machine published.
  virtual Fields fetch(const std::string& slot) = 0;
  virtual void publish(const std::string& slot, const std::string& key,
                       const std::string& entry) = 0;

  /// Takes or renews the right to compile, which lasts some seconds. False if another has it.
  virtual bool lease(const std::string& slot) = 0;
  virtual void release(const std::string& slot) = 0;
};

}  // namespace cubinet::detail
