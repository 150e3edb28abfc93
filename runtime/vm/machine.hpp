// The interpreter.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/vm/code.hpp"

namespace cubinet::detail::glue {

class Program;

/// Runs a program's functions on the calling thread, with real host addresses. All that changes
/// during a call is here or on the thread's stack, so machines may nest and run side by side.
class Machine {
 public:
  static constexpr int max_depth = 4096;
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

  /// The handler of `call`: `a` is the index of its site, and `b` the register of an indirect
  /// target.
  static const Instruction* call_handler(const Instruction* self, Frame frame);

 private:
  struct Stack {
    std::byte* top = nullptr;
    std::byte* end = nullptr;
    int depth = 0;
  };
  struct Cleanup {
    const Function* function;
    std::uint64_t object;
  };

  static Stack& thread_stack();
  void invoke(const Function& callee, const CallSite& site, Frame caller);
  void run_cleanups() noexcept;

  const Program& program_;
  Stack& stack_;
  Stack entered_;
  std::vector<Cleanup> cleanups_;
};

}  // namespace cubinet::detail::glue
