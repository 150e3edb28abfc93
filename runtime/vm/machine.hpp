// The interpreter.
#pragma once

#include "runtime/vm/backtrace.hpp"
#include "runtime/vm/program.hpp"

namespace cubinet::detail::vm {

/// Runs a program's functions on the calling thread, with real host addresses. All that changes
/// during a call is here or on a stack of the thread's, so machines may nest and run side by side.
/// That stack is our own: host code that recurses takes none of the native one.
class Machine {
 public:
  static constexpr std::size_t stack_size = 16U << 20U;

  explicit Machine(const Program& program);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine();

  /// Calls a function whose parameters and result are integers or pointers. Throws `Raised`, or
  /// whatever a native function throws, after running the cleanups that are still registered.
  std::uint64_t call(const Function& function, std::span<const std::uint64_t> arguments);

  /// No destructor runs when host code raises, so guards register what must be undone.
  void add_cleanup(const Function& function, std::uint64_t object) {
    cleanups_.push_back({&function, object});
  }
  void remove_cleanup(std::uint64_t object);

  /// Memory on the stack. It lasts until it is popped, or until the calling function returns.
  std::byte* push(std::size_t size, std::size_t alignment);
  void pop_to(std::byte* top) { stack_.top = top; }
  [[nodiscard]] std::byte* top() const { return stack_.top; }

  [[nodiscard]] const Program& program() const { return program_; }

  /// Called now and then by code that runs for long. What it throws stops that code.
  virtual void poll() {}

 private:
  struct Stack {
    std::byte* top = nullptr;
    std::byte* end = nullptr;
    Activation* innermost = nullptr;
  };
  struct Cleanup {
    const Function* function;
    std::uint64_t object;
  };

  static constexpr int steps_between_polls = 1 << 14;

  static Stack& thread_stack();
  static void report_bad_access();

  void run(const Function& function, const CallSite& site, Frame caller);
  Activation& enter(const Function& callee, const CallSite& site, const std::byte* caller);
  [[nodiscard]] const Function& callee_of(const CallSite& site, std::uint64_t pointer) const;
  void count_steps(int steps);
  void abandon_calls_within(Activation* outer) noexcept;

  static thread_local const Stack* stack_in_use_;

  const Program& program_;
  Stack& stack_;
  std::byte* entered_top_;
  int steps_to_poll_ = steps_between_polls;
  std::vector<Cleanup> cleanups_;
};

}  // namespace cubinet::detail::vm
