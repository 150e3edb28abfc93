#include "runtime/vm/machine.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "runtime/base/platform/per_thread.hpp"
#include "runtime/base/text.hpp"
#include "runtime/vm/program.hpp"

namespace cubinet::detail::glue {
namespace {

void copy_slot(Frame to, Slot to_slot, const std::byte* from, Slot from_slot) {
  // Slots are padded to 8 bytes, so the common case is one move.
  const std::size_t size = std::min(to_slot.size, from_slot.size);
  if (size > 8) {
    std::memcpy(to + to_slot.offset, from + from_slot.offset, size);
  } else if (size > 0) {
    write(to, to_slot.offset, read<std::uint64_t>(from, from_slot.offset));
  }
}

[[noreturn]] void overflow(const std::string& what) {
  throw Raised(concat("an extension's host code needs more than ", what,
                      ".\nLook for endless recursion, or put large arrays in a std::vector."),
               "RecursionError");
}

}  // namespace

Machine::Machine(const Program& program)
    : program_(program), stack_(thread_stack()), entered_(stack_) {}

Machine::~Machine() { stack_ = entered_; }

Machine::Stack& Machine::thread_stack() {
  struct Owned {
    // Left uninitialised, so that only the pages in use take memory.
    std::unique_ptr<std::byte[]> memory = std::make_unique_for_overwrite<std::byte[]>(stack_size);
    Stack stack{memory.get(), memory.get() + stack_size};
  };
  return per_thread<Owned>().stack;
}

std::byte* Machine::push(std::size_t size, std::size_t alignment) {
  const std::size_t padding = (0 - reinterpret_cast<std::uintptr_t>(stack_.top)) & (alignment - 1);
  if (size + padding > static_cast<std::size_t>(stack_.end - stack_.top))
    overflow(concat(stack_size >> 20U, " MiB of stack"));
  std::byte* start = stack_.top + padding;
  stack_.top = start + size;
  return start;
}

// NOLINTBEGIN(misc-no-recursion): `max_depth` bounds it
void Machine::invoke(const Function& callee, const CallSite& site, Frame caller) {
  if (callee.native.run != nullptr) return callee.native.run(*this, callee, site, caller);
  if (callee.code.empty()) [[unlikely]]
    program_.decode(callee);
  if (++stack_.depth > max_depth) overflow(concat(max_depth, " nested calls"));
  std::byte* const top = stack_.top;
  const std::size_t constants = callee.constants.size() * sizeof(std::uint64_t);
  push(constants, 8);
  Frame frame = push(callee.frame_size, callee.frame_alignment);
  if (constants > 0) std::memcpy(frame - constants, callee.constants.data(), constants);
  write(frame, 0, FrameHeader{this, &callee});
  for (std::size_t i = 0; i < site.arguments.size(); ++i)
    copy_slot(frame, callee.parameters[i], caller, site.arguments[i]);

  for (const Instruction* next = callee.code.data(); next != nullptr;)
    next = next->run(next, frame);

  copy_slot(caller, site.result, frame, callee.result);
  stack_.top = top;
  --stack_.depth;
}

const Instruction* Machine::call_handler(const Instruction* self, Frame frame) {
  const auto [machine, function] = read<FrameHeader>(frame);
  const CallSite& site = function->calls[self->a];
  const Function* callee = site.target;
  if (callee == nullptr) {
    callee = &machine->program_.function_at(read<std::uint64_t>(frame, self->b));
    if (callee->parameters.size() != site.arguments.size()) {
      throw Raised("host code called " + callee->name + " through a pointer of another type");
    }
  }
  machine->invoke(*callee, site, frame);
  return self + 1;
}

std::uint64_t Machine::call(const Function& function, std::span<const std::uint64_t> arguments) {
  constexpr std::size_t most = 4;
  static const auto& sites = *new auto([] {
    std::array<CallSite, most + 1> all;
    for (std::size_t count = 0; count <= most; ++count) {
      all[count].result = {0, 8};
      for (std::size_t i = 1; i <= count; ++i)
        all[count].arguments.push_back({static_cast<Offset>(8 * i), 8});
    }
    return all;
  }());
  if (arguments.size() != function.parameters.size() || arguments.size() > most) {
    throw Raised(concat(function.name, " does not take ", arguments.size(), " arguments"));
  }
  std::array<std::uint64_t, most + 1> values{};
  std::copy(arguments.begin(), arguments.end(), values.begin() + 1);
  try {
    invoke(function, sites[arguments.size()], reinterpret_cast<Frame>(values.data()));
  } catch (...) {
    run_cleanups();
    throw;
  }
  return values[0];
}

void Machine::run_cleanups() noexcept {
  // The abandoned frames are still on the stack, so the guards in them are intact.
  stack_.depth = entered_.depth;
  auto pending = std::exchange(cleanups_, {});
  for (; !pending.empty(); pending.pop_back()) {
    try {
      call(*pending.back().function, {&pending.back().object, 1});
    } catch (...) {  // NOLINT(bugprone-empty-catch): the first error is the one to report
    }
  }
}
// NOLINTEND(misc-no-recursion)

void Machine::remove_cleanup(std::uint64_t object) {
  std::erase_if(cleanups_, [&](const Cleanup& cleanup) { return cleanup.object == object; });
}

}  // namespace cubinet::detail::glue
