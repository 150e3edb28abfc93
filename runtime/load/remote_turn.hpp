#pragma once

#include <chrono>

#include "runtime/load/build_context.hpp"

namespace cubinet::detail {

/// One build's dealings with the remote, if there is one. None of them can fail the build.
class RemoteTurn {
 public:
  RemoteTurn(const BuildContext& context, std::string slot)
      : context_(context), remote_(context.remote.get()), slot_(std::move(slot)) {}
  RemoteTurn(const RemoteTurn&) = delete;
  RemoteTurn& operator=(const RemoteTurn&) = delete;
  ~RemoteTurn();

  /// Waits until the remote has an entry that `fits`, or until it is this machine's turn to
  /// compile.
  std::optional<Entry> wait(const std::function<bool(const Entry&)>& fits,
                            const std::function<void()>& poll);

  /// Call it often while compiling.
  void renew();
  void publish(const Entry& entry);

 private:
  /// After a failure, it does nothing.
  void attempt(const std::function<void()>& call);

  const BuildContext& context_;
  Remote* remote_;
  std::string slot_;
  bool leased_ = false;
  std::chrono::steady_clock::time_point renewed_ = std::chrono::steady_clock::now();
};

}  // namespace cubinet::detail
