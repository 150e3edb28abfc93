// How an extension's shared library describes itself, and how errors cross its edge.
// clang/file_record.cpp writes a record into each object.
#pragma once

#include <cstdint>
#include <exception>

namespace cubinet_abi {

/// A function that the runtime supplies. It fills in all but the name.
struct Import {
  const char* name;
  /// For one of cubinet's, it takes this record and then the call's arguments. For one of NVIDIA's,
  /// it is a `BeginCall`.
  void* function;
  void (*end_call)(void* state, int status);  ///< after one of NVIDIA's
  const void* context;
};

/// Returns the real function. `stream` is the call's stream, if it has one, and may be changed.
/// `first` is the first argument, if that is a pointer.
using BeginCall = void*(const Import*, void** stream, void* first, void** state);

/// What host code holds of a kernel or a device variable.
struct DeviceSymbol {
  const char* name;
  void* address;
  std::int64_t size;  ///< of a variable
};

/// A function that runs at the load. The lower priorities come first.
struct Start {
  void (*run)();
  std::int64_t priority;
};
inline constexpr std::int64_t priority_of_bindings = 1 << 16;

template <class Item>
struct Items {
  [[nodiscard]] Item* begin() const { return first; }
  [[nodiscard]] Item* end() const { return first + count; }

  Item* first;
  std::int64_t count;
};

struct FileRecord {
  Items<Import> imports;
  Items<const DeviceSymbol> kernels;
  Items<const DeviceSymbol> variables;
  Items<const Start> starts;
};

/// A second base of torch's and pybind11's exceptions.
struct Raisable {
  virtual ~Raisable() = default;
  /// The name of a Python exception, and then those of the C++ classes that catch it.
  // NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
  [[nodiscard]] virtual const char* __classes() const = 0;

  // NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
  std::exception_ptr __original{};  ///< the runtime's error that it stands for, if any
};

/// A library exports only this, as `cubinet_library`.
struct Library {
  const FileRecord* first_file;  ///< in the order of the sources, and then one for support.cpp
  const FileRecord* end_of_files;
  /// Throws the class that torch or pybind11 would.
  void (*raise)(const char* classes, const char* message, const std::exception_ptr& original);
};

}  // namespace cubinet_abi
