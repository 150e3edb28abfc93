// An extension's host code, linked.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/driver/device_slots.hpp"
#include "runtime/ir/ptx_outline.hpp"
#include "runtime/vm/blocks.hpp"

namespace cubinet::detail {
class DeviceFunction;
}

namespace cubinet::detail::glue {

/// One translation unit's PTX.
struct ObjectFile {
  std::string ptx;
  /// The full name of a file that the PTX mentions, for messages.
  std::function<std::string(std::string_view)> full_name{};
};

/// What host code holds when it takes a kernel's address.
struct Kernel {
  std::string symbol;
  std::size_t file = 0;
  std::vector<Slot> parameters;  ///< in a launch's buffer
  std::size_t buffer_size = 0;
  mutable DeviceSlots<DeviceFunction> loaded;
};

/// The host's copy of a variable. If a kernel uses it too, the cubin of `file` has the device's.
struct Variable {
  std::string symbol;
  std::size_t file = 0;
  std::span<std::byte> bytes;
  std::unique_ptr<std::byte[]> storage;
};

/// Gives the native function for a symbol that no file defines. It may throw `ptx::Unreadable`.
using FindNative = std::function<std::optional<Native>(const ptx::Function&)>;

class Linker;

class Program {
 public:
  enum class Decoding : std::uint8_t {
    at_once,
    /// At each function's first call, so calls must not overlap. For code that is known to link.
    on_demand,
    /// The same, and a large function block by block. For code that is known to allow it.
    in_blocks
  };
  static constexpr std::size_t large_function = 32U << 10U;  ///< in characters

  /// Every function whose name starts with this is an entry point.
  static constexpr std::string_view entry_prefix = "cubinet_entry_";
  /// Of a constructor or destructor function that names none.
  static constexpr int usual_priority = 65535;

  /// Decodes all that the entry points can reach, and nothing else. Throws one `CompileError` or
  /// `UnsupportedError` for all that cannot be linked or run, each at the user's file and line.
  Program(std::vector<ObjectFile> files, FindNative find_native,
          Decoding decoding = Decoding::at_once, bool try_blocks = true);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// For a function that has no code yet.
  void decode(const Function& function) const;
  void decode(const Function& function, Block& block) const;

  /// What another program of the same files may use, if this one was decoded at once. It can be
  /// `in_blocks` only with `try_blocks`, which decodes each large function a second time.
  [[nodiscard]] Decoding quickest_decoding() const { return quickest_decoding_; }

  /// In the order of the files and of their definitions, but with constructor functions and the
  /// initialisers of globals first.
  [[nodiscard]] const std::vector<const Function*>& entries() const { return entries_; }
  /// To be called in this order when the process ends.
  [[nodiscard]] const std::vector<const Function*>& destructors() const { return destructors_; }
  [[nodiscard]] const std::deque<Variable>& variables() const { return variables_; }

  /// Throws `Raised` if there is no function at `address`.
  [[nodiscard]] const Function& function_at(std::uint64_t address) const;
  // These give null if there is none.
  [[nodiscard]] const Kernel* kernel_at(const void* address) const;
  [[nodiscard]] const Variable* variable_at(const void* address) const;

 private:
  friend class Linker;

  std::unordered_map<const void*, std::unique_ptr<Function>> functions_;
  std::unordered_map<const void*, std::unique_ptr<Kernel>> kernels_;
  std::deque<Variable> variables_;
  std::vector<const Function*> entries_;
  std::vector<const Function*> destructors_;
  Decoding quickest_decoding_;
  std::unique_ptr<Linker> linker_;
};

}  // namespace cubinet::detail::glue
