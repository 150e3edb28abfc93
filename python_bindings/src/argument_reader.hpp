// Reads a launch's arguments from Python's objects, and finds the stream that they belong to.
#pragma once

#include <forward_list>

#include "python_bindings/src/tensors.hpp"
#include "runtime/driver/arguments.hpp"
#include "runtime/driver/stopwatch.hpp"
#include "runtime/driver/tensor_map.hpp"

namespace cubinet::python {

/// `cubinet.Pointer`: an address or a tensor, to be passed unchecked.
struct UncheckedPointer {
  nb::object target;
};

/// `cubinet.Strided`: a tensor that need not be contiguous.
struct StridedTensor {
  nb::object target;
};

/// What `cubinet.tensor_map` gives.
struct MappedTensor {
  detail::TensorMap map;
  nb::object target;
};

/// A Python number for a NumPy scalar or the like, or None. A tensor is never one: reading it would
/// wait for the GPU, and would hide arguments given in the wrong order.
nb::object plain_number(nb::handle object);

/// The tensor that the object is, wraps or lists first. Invalid if there is none.
nb::object tensor_in(nb::handle object);

inline std::vector<PyObject*> items_of(const nb::tuple& arguments) {
  std::vector<PyObject*> items;
  for (const nb::handle each : arguments) items.push_back(each.ptr());
  return items;
}

class ArgumentReader {
 public:
  /// `written`, unless it is null, receives the memory that the kernel may write to.
  ArgumentReader(const Signature& signature, std::span<PyObject* const> objects,
                 std::optional<void*> stream, std::vector<detail::MemorySpan>* written = nullptr);

  [[nodiscard]] std::span<const Argument> arguments() { return arguments_.span(); }
  /// That of the tensors, or else torch's current one, if there is either.
  [[nodiscard]] std::optional<int> device() const { return device_; }
  [[nodiscard]] void* stream() const { return stream_.value_or(nullptr); }
  /// The launch must then end before its arguments are dropped.
  [[nodiscard]] bool has_lent_memory() const { return has_lent_memory_; }

 private:
  using Place = detail::ArgumentPlace;

  Argument read(const Place& place, nb::handle object);
  Argument read_pointer(const Place& place, nb::handle object);
  Argument read_structure(const Place& place, nb::handle object);
  Argument read_members(const Place& place, nb::handle object);
  Argument read_shaped(const Place& place, nb::handle object, bool is_written);
  /// Reads a tensor, and lets the first one on a GPU choose the stream.
  TensorView read_placed(const Place& place, nb::handle object, const TensorType& type,
                         bool is_written, TensorShape* shape = nullptr);
  void follow(const Place& place, const TensorView& view, const TensorType& type);

  const Signature& signature_;
  detail::ParameterArray<Argument> arguments_;
  std::vector<detail::MemorySpan>* written_;
  std::optional<void*> named_stream_;
  std::optional<void*> stream_;
  std::optional<int> device_;
  const TensorType* leader_ = nullptr;
  bool has_seen_torch_ = false;
  bool has_lent_memory_ = false;
  // What the arguments refer to.
  std::vector<nb::object> owners_;
  std::forward_list<std::pair<TensorShape, ShapedArray>> shapes_;
  detail::LaunchMemory memory_;
};

}  // namespace cubinet::python
