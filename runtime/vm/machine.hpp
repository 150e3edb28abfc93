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
    cleanups_.push_back({&function, object, ++cleanups_added_});
  }
  void remove_cleanup(std::uint64_t object);

  /// Where a `try` began.
  struct TryPoint {
    Activation* activation;
    const Instruction* at;
    std::byte* top;
    std::uint64_t cleanups_added;
    std::size_t note;  ///< the caller's own
  };
  /// For a native function. Until `leave_try`, what is thrown may make its call return again.
  void enter_try(std::size_t note) {
    tries_.push_back({stack_.innermost, stack_.innermost->at, stack_.top, cleanups_added_, note});
  }
  void leave_try() { tries_.pop_back(); }

  /// Memory on the stack. It lasts until it is popped, or until the calling function returns.
  std::byte* push(std::size_t size, std::size_t alignment);
  void pop_to(std::byte* top) { stack_.top = top; }
  [[nodiscard]] std::byte* top() const { return stack_.top; }

  [[nodiscard]] const Program& program() const { return program_; }

  /// Called now and then by code that runs for long. What it throws stops that code.
  virtual void poll() {}

 protected:
  /// Called while an exception is handled. Returns what the call at `point` then gives, or else
  /// throws that exception or another.
  virtual std::uint64_t catch_at(const TryPoint& /*point*/, const Activation* /*innermost*/) {
    throw;
  }
  /// A function of another library whose address host code was given.
  [[nodiscard]] virtual const Function* lent_function(std::uint64_t /*address*/) const {
    return nullptr;
  }

 private:
  struct Stack {
    std::byte* top = nullptr;
    std::byte* end = nullptr;
    Activation* innermost = nullptr;
  };
  struct Cleanup {
    const Function* function;
    std::uint64_t object;
    std::uint64_t number;
  };

  static constexpr int steps_between_polls = 1 << 14;

  static Stack& thread_stack();
  static void report_bad_access();

  /// Goes on in the innermost call, until `first` returns.
  void run(const Activation* first, Slot result, Frame caller);
  void run_catching(const Function& function, const CallSite& site, Frame caller);
  Activation& enter(const Function& callee, const CallSite& site, const std::byte* caller);
  [[nodiscard]] const Function& callee_of(const CallSite& site, std::uint64_t pointer) const;
  void count_steps(int steps);
  void abandon_calls_within(Activation* outer, std::uint64_t cleanups_kept = 0) noexcept;

  static thread_local const Stack* stack_in_use_;

  const Program& program_;
  Stack no_stack_;
  Stack& stack_;
  std::byte* entered_top_;
  int steps_to_poll_ = steps_between_polls;
  std::vector<Cleanup> cleanups_;
  std::uint64_t cleanups_added_ = 0;
  std::vector<TryPoint> tries_;
};

}  // namespace cubinet::detail::vm
