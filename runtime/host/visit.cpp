#include "runtime/host/visit.hpp"

#include "runtime/base/platform/crash_report.hpp"
#include "runtime/base/platform/per_thread.hpp"
#include "runtime/host/invocation.hpp"

namespace cubinet::detail::host {
namespace {

/// The innermost on this thread.
thread_local Invocation* current_invocation = nullptr;

Extension& extension_of(const cubinet_abi::Import* import) {
  return static_cast<const BoundImport*>(import->context)->extension;
}

/// Those of a thread that the embedder did not send into host code.
class GuestInvocations {
 public:
  GuestInvocations() = default;
  GuestInvocations(const GuestInvocations&) = delete;
  GuestInvocations& operator=(const GuestInvocations&) = delete;
  ~GuestInvocations() {
    for (auto& [extension, call] : calls_) {
      Embedder& embedder = extension->embedder;
      if (embedder.has_ended()) continue;
      const int taken = embedder.take_lock();
      delete call;
      embedder.give_lock_back(taken);
    }
  }

  static bool exist() { return per_thread_if_made<GuestInvocations>() != nullptr; }

  static Invocation& of(Extension& extension) {
    Invocation*& call = per_thread<GuestInvocations>().calls_[&extension];
    if (call != nullptr) return *call;
    const int taken = extension.embedder.take_lock();
    call = extension.embedder.make_invocation().release();
    call->locks.has_embedders = false;
    extension.embedder.give_lock_back(taken);
    return *call;
  }

 private:
  std::map<Extension*, Invocation*> calls_;
};

Invocation* invocation_for(Extension& extension) {
  Invocation* call = current_invocation;
  if (call != nullptr && &call->extension == &extension) [[likely]]
    return call;
  return extension.embedder.has_ended() ? nullptr : &GuestInvocations::of(extension);
}

void take_turn_if_wanted(Invocation& call) {
  if (call.locks.wants_turn && !std::exchange(call.locks.has_turn, true))
    call.extension.turn.lock();
}

/// Spans a call of machine code.
class Entering {
 public:
  explicit Entering(Invocation& call)
      : call_(call), outer_(std::exchange(current_invocation, &call)) {
    reserve_a_stack_for_crashes();
    if (!call.extension.library.starts_threads && !call.locks.is_released) [[likely]]
      return;
    released_ = call.extension.embedder.release_lock();
    call.locks.has_embedders = false;
    call.locks.wants_turn = !call.locks.is_released;
    take_turn_if_wanted(call);
  }
  Entering(const Entering&) = delete;
  Entering& operator=(const Entering&) = delete;
  ~Entering() {
    current_invocation = outer_;
    if (released_ == nullptr) [[likely]]
      return;
    call_.give_up_turn();
    call_.extension.embedder.retake_lock(released_);
    call_.locks = {};
  }

 private:
  Invocation& call_;
  Invocation* outer_;
  void* released_ = nullptr;
};

template <class... Errors>
bool is_any_of(const std::exception& error) {
  return ((dynamic_cast<const Errors*>(&error) != nullptr) || ...);
}

/// As pybind11 has it.
std::string python_class_of(const std::exception& error) {
  if (const auto* named = dynamic_cast<const cubinet_abi::Raisable*>(&error)) {
    const std::string_view classes = named->__classes();
    return std::string(classes.substr(0, classes.find(' ')));
  }
  if (is_any_of<std::bad_alloc>(error)) return "MemoryError";
  if (is_any_of<std::out_of_range>(error)) return "IndexError";
  if (is_any_of<std::overflow_error>(error)) return "OverflowError";
  return is_any_of<std::domain_error, std::invalid_argument, std::length_error, std::range_error>(
             error)
             ? "ValueError"
             : "RuntimeError";
}

[[noreturn]] void throw_for_the_embedder() {
  try {
    throw;
  } catch (const std::exception& error) {
    const auto* named = dynamic_cast<const cubinet_abi::Raisable*>(&error);
    if (named != nullptr && named->__original) std::rethrow_exception(named->__original);

    throw Raised(error.what(), python_class_of(error));
  } catch (const char* text) {
    throw Raised(text);
  } catch (...) {
    if (!std::current_exception()) throw;  // the thread is being ended
    throw Raised("Caught an unknown exception!");
  }
}

struct LockChange {
  Invocation* call;
  Invocation::Locks before;
  void* released = nullptr;
  std::optional<int> taken{};
};

}  // namespace

void run_machine_code(Invocation& call, const void* function,
                      std::span<const std::uint64_t> arguments) {
  try {
    const Entering entering(call);
    void* code = const_cast<void*>(function);
    if (arguments.empty()) {
      reinterpret_cast<void (*)()>(code)();
    } else {
      reinterpret_cast<void (*)(void*, cubinet_abi::Value*)>(code)(
          reinterpret_cast<void*>(arguments[0]),
          reinterpret_cast<cubinet_abi::Value*>(arguments[1]));
    }
    if (call.deferred_error) std::rethrow_exception(call.deferred_error);
  } catch (const Uncatchable& passing) {
    std::rethrow_exception(passing.original);
  } catch (...) {
    throw_for_the_embedder();
  }
}

Visit::Visit(const cubinet_abi::Import* import) : call_(invocation_for(extension_of(import))) {
  if (call_ == nullptr) return;
  if (!call_->locks.has_embedders) [[unlikely]] {
    taken_ = call_->extension.embedder.take_lock();
    call_->locks.has_embedders = true;
  }
  call_->calling_file = static_cast<const BoundImport*>(import->context)->file;
}

void Visit::leave() {
  call_->locks.has_embedders = false;
  call_->extension.embedder.give_lock_back(taken_.value());
  take_turn_if_wanted(*call_);
}

void Visit::throw_for_host_code() const {
  const std::exception_ptr original = std::current_exception();
  if (!original) throw;  // the thread is being ended
  call_->forget_pushed_values();
  std::optional<Thrown> described;
  try {
    throw;
  } catch (const Thrown& thrown) {
    described = thrown;
  } catch (...) {
    try {
      described = call_->describe_embedders_error();
    } catch (...) {
      // A `catch (...)` may still take it, and it is then raised when the call ends.
      if (!call_->deferred_error)
        call_->deferred_error = std::make_exception_ptr(Uncatchable{original});
      // NOLINTNEXTLINE(bugprone-std-exception-baseclass): few handlers take it
      throw Uncatchable{original};
    }
  }
  call_->extension.library.raise(described->classes.c_str(), described->what(), original);
}

void* change_lock(const cubinet_abi::Import* import, bool is_held) {
  if (!is_held && current_invocation == nullptr && !GuestInvocations::exist()) return nullptr;
  Invocation* call = invocation_for(extension_of(import));
  if (call == nullptr) return nullptr;
  auto* change = new LockChange{call, call->locks};
  Embedder& embedder = call->extension.embedder;
  if (!is_held) call->give_up_turn();
  if (is_held && !call->locks.has_embedders) change->taken = embedder.take_lock();
  if (!is_held && call->locks.has_embedders) change->released = embedder.release_lock();
  call->locks.has_embedders = is_held;
  call->locks.is_released = !is_held;
  call->locks.wants_turn &= is_held;
  return change;
}

void restore_lock(const cubinet_abi::Import*, void* made) {
  const std::unique_ptr<LockChange> change(static_cast<LockChange*>(made));
  if (!change) return;
  Invocation& call = *change->call;
  if (change->taken) call.extension.embedder.give_lock_back(*change->taken);
  if (change->released != nullptr) call.extension.embedder.retake_lock(change->released);
  change->before.has_turn = call.locks.has_turn;
  call.locks = change->before;
  if (!call.locks.has_embedders) take_turn_if_wanted(call);
}

}  // namespace cubinet::detail::host
