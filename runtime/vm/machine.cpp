#include "runtime/vm/machine.hpp"

#include <algorithm>
#include <utility>

#include "runtime/base/platform/bad_access.hpp"
#include "runtime/base/platform/per_thread.hpp"
#include "runtime/base/platform/terminal.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail::vm {
namespace {

/// A native function may take as long as a great many instructions.
constexpr int steps_of_a_native = 256;

void copy_slot(Frame to, Slot to_slot, const std::byte* from, Slot from_slot) {
  // Slots are padded to 8 bytes, so the common case is one move.
  const std::size_t size = std::min(to_slot.size, from_slot.size);
  if (size > 8) {
    std::memcpy(to + to_slot.offset, from + from_slot.offset, size);
  } else if (size > 0) {
    write(to, to_slot.offset, read<std::uint64_t>(from, from_slot.offset));
  }
}

[[noreturn]] void overflow() {
  throw Crash(concat("an extension's host code needs more than ", Machine::stack_size >> 20U,
                     " MiB of stack.\nLook for endless recursion, or put large arrays in a "
                     "std::vector."),
              "RecursionError");
}

}  // namespace

thread_local const Machine::Stack* Machine::stack_in_use_ = nullptr;

Machine::Machine(const Program& program)
    : program_(program),
      stack_(program.is_machine_code ? no_stack_ : thread_stack()),
      entered_top_(stack_.top) {}

Machine::~Machine() { stack_.top = entered_top_; }

Machine::Stack& Machine::thread_stack() {
  struct Owned {
    Owned() {
      stack_in_use_ = &stack;
      call_before_a_bad_access_ends_the_process(report_bad_access);
    }
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    ~Owned() { stack_in_use_ = nullptr; }

    // Left uninitialised, so that only the pages in use take memory.
    std::unique_ptr<std::byte[]> memory = std::make_unique_for_overwrite<std::byte[]>(stack_size);
    Stack stack{memory.get(), memory.get() + stack_size};
  };
  return per_thread<Owned>().stack;
}

void Machine::report_bad_access() {
  if (stack_in_use_ == nullptr || stack_in_use_->innermost == nullptr) return;
  print_error(
      "cubinet: an extension's host code, or a function that it called, used an address that is "
      "not valid on the host.\nLook for an index that is out of range, or a pointer to GPU "
      "memory.");
  write_backtrace(stack_in_use_->innermost, print_error);
  print_error("\n");
}

std::byte* Machine::push(std::size_t size, std::size_t alignment) {
  const std::size_t padding = (0 - reinterpret_cast<std::uintptr_t>(stack_.top)) & (alignment - 1);
  if (size + padding > static_cast<std::size_t>(stack_.end - stack_.top)) overflow();
  std::byte* start = stack_.top + padding;
  stack_.top = start + size;
  return start;
}

inline Activation& Machine::enter(const Function& callee, const CallSite& site,
                                  const std::byte* caller) {
  const std::size_t constants = callee.constants.size() * sizeof(std::uint64_t);
  std::byte* start = push(sizeof(Activation) + constants, alignof(Activation));
  // An operand may start at the frame's last byte.
  Frame frame = push(callee.frame_size + 8, callee.frame_alignment);
  if (constants > 0) std::memcpy(frame - constants, callee.constants.data(), constants);
  for (std::size_t i = 0; i < site.arguments.size(); ++i)
    copy_slot(frame, callee.parameters[i], caller, site.arguments[i]);
  stack_.innermost = new (start) Activation{&callee, frame, callee.code.data(), stack_.innermost};
  return *stack_.innermost;
}

const Function& Machine::callee_of(const CallSite& site, std::uint64_t pointer) const {
  if (const Function* lent = lent_function(pointer)) return *lent;
  const Function& callee = program_.function_at(pointer);
  if (callee.parameters.size() != site.arguments.size())
    throw Crash("host code called " + callee.name + " through a pointer of another type");
  return callee;
}

inline void Machine::count_steps(int steps) {
  steps_to_poll_ -= steps;
  if (steps_to_poll_ > 0) [[likely]]
    return;
  steps_to_poll_ = steps_between_polls;
  poll();
}

void Machine::run(const Activation* first, Slot outer_result, Frame outer_frame) {
  using ir::Op;
  Activation* now = stack_.innermost;
  for (const Instruction* next = now->at;;) {
    Frame frame = now->frame;
    for (;; next = next->run(next, frame)) {
      now->at = next;
      if (next->run == nullptr) break;
    }
    if (next->op <= Op::jump_unless) {
      const bool is_taken =
          next->op == Op::jump || read<bool>(frame, next->a) == (next->op == Op::jump_if);
      count_steps(1);
      next += is_taken ? next->out : 1;
    } else if (next->op == Op::leave) {
      const Slot result = now->function->result;
      stack_.top = reinterpret_cast<std::byte*>(now);
      stack_.innermost = now->caller;
      if (now == first) return copy_slot(outer_frame, outer_result, frame, result);
      now = now->caller;
      next = now->at;
      copy_slot(now->frame, now->function->calls[next->a].result, frame, result);
      ++next;
    } else {
      const CallSite& site = now->function->calls[next->a];
      const Function& callee = site.target != nullptr
                                   ? *site.target
                                   : callee_of(site, read<std::uint64_t>(frame, next->b));
      const bool is_native = callee.native.run != nullptr;
      count_steps(is_native ? steps_of_a_native : 1);
      if (is_native) {
        callee.native.run(*this, callee, site, frame);
        ++next;
      } else {
        now = &enter(callee, site, frame);
        next = callee.code.data();
      }
    }
  }
}

// NOLINTBEGIN(misc-no-recursion): each round has fewer cleanups
void Machine::run_catching(const Function& function, const CallSite& site, Frame caller) {
  if (function.native.run != nullptr) return function.native.run(*this, function, site, caller);
  const Activation* const first = &enter(function, site, caller);
  for (const std::size_t outer_tries = tries_.size();;) {
    try {
      return run(first, site.result, caller);
    } catch (...) {
      if (tries_.size() == outer_tries) throw;
      const TryPoint point = tries_.back();
      tries_.resize(tries_.size() - 1);
      std::uint64_t caught = 0;
      try {
        caught = catch_at(point, stack_.innermost);
      } catch (...) {
        tries_.resize(outer_tries);
        throw;
      }
      abandon_calls_within(point.activation, point.cleanups_added);
      stack_.top = point.top;
      Activation& catcher = *point.activation;
      write(catcher.frame, catcher.function->calls[point.at->a].result.offset, caught);
      catcher.at = point.at + 1;
    }
  }
}

std::uint64_t Machine::call(const Function& function, std::span<const std::uint64_t> arguments) {
  static constexpr std::array<Slot, 4> slots{{{8, 8}, {16, 8}, {24, 8}, {32, 8}}};
  if (arguments.size() != function.parameters.size() || arguments.size() > slots.size())
    throw Raised(concat(function.name, " does not take ", arguments.size(), " arguments"));
  std::array<std::uint64_t, slots.size() + 1> values{};
  std::ranges::copy(arguments, values.begin() + 1);
  Activation* const outer = stack_.innermost;
  try {
    run_catching(function, {&function, std::span(slots).first(arguments.size()), {0, 8}},
                 reinterpret_cast<Frame>(values.data()));
  } catch (const Crash& crash) {
    std::string message = crash.what();
    write_backtrace(stack_.innermost, [&](std::string_view text) { message += text; });
    abandon_calls_within(outer);
    throw Raised(message, crash.type);
  } catch (...) {
    abandon_calls_within(outer);
    throw;
  }
  return values[0];
}

void Machine::abandon_calls_within(Activation* outer, std::uint64_t cleanups_kept) noexcept {
  // The frames that hold a guard stay intact. Those beyond are given up, so that the cleanups have
  // room after an overflow.
  for (Activation* each = std::exchange(stack_.innermost, outer); each != outer;
       each = each->caller) {
    const auto start = reinterpret_cast<std::uintptr_t>(each);
    const auto end = reinterpret_cast<std::uintptr_t>(stack_.top);
    const auto lies_there = [&](const Cleanup& cleanup) {
      return cleanup.object >= start && cleanup.object < end;
    };
    if (std::ranges::any_of(cleanups_, lies_there)) break;
    stack_.top = reinterpret_cast<std::byte*>(each);
  }
  auto pending = std::exchange(cleanups_, {});
  for (; !pending.empty() && pending.back().number > cleanups_kept; pending.pop_back()) {
    try {
      call(*pending.back().function, {&pending.back().object, 1});
    } catch (...) {  // NOLINT(bugprone-empty-catch): the first error is the one to report
    }
  }
  cleanups_ = std::move(pending);
}
// NOLINTEND(misc-no-recursion)

void Machine::remove_cleanup(std::uint64_t object) {
  std::erase_if(cleanups_, [&](const Cleanup& cleanup) { return cleanup.object == object; });
}

}  // namespace cubinet::detail::vm
