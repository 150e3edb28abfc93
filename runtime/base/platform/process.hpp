// A child process, and the two ends of the message channel between it and its parent.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

#include "runtime/base/platform/files.hpp"

namespace cubinet::detail {

/// It tells a fork from its parent.
std::uint64_t own_process_id();

/// Removes a variable from this process's environment. No other thread may be running.
void unset_variable(const char* name);

/// Whether this process has them, as `ChildProcess` can ask. Windows and Docker's default profile
/// do not allow it.
bool has_fixed_addresses();

enum class Received : std::uint8_t { message, nothing_yet, closed };

/// The parent's end. The terminal's Ctrl-C does not reach the child; destruction kills it.
class ChildProcess {
 public:
  /// `fixes_addresses` asks for the same addresses at each start. Throws `std::system_error`.
  ChildProcess(const Path& program, const std::string& argument, bool fixes_addresses = false);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// False if the child has gone.
  bool send(std::string_view message);
  Received receive(std::string& message, std::chrono::milliseconds patience);

  /// Waits for a child whose channel has closed, and says how it ended.
  std::string describe_end();
  /// True in a fork of the parent, which must neither use the child nor kill it.
  [[nodiscard]] bool inherited() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Sends the parent a message before the answer.
using Tell = std::function<void(std::string_view news)>;
using Answer = std::function<std::string(std::string_view request, const Tell&)>;

/// The child's end: acknowledges each request with an empty message, and then sends what `answer`
/// returns. `answer` runs on a stack of `stack_size` bytes. The process exits when its parent has
/// gone, even in the middle of an answer, or after `idle_limit` with no request.
[[noreturn]] void serve_parent(const Answer& answer, std::size_t stack_size,
                               std::chrono::milliseconds idle_limit);

/// Called within `answer`. A copy of this process goes on from here, and ends once it has answered.
/// So does another for each later request, which is then the result. It is empty for the present
/// one. Windows cannot copy a process, so there this only returns.
std::string serve_from_here(std::chrono::milliseconds idle_limit);

}  // namespace cubinet::detail
