// The records behind an extension's `at::Tensor` handles. The GIL guards them.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "python_bindings/src/interpreter_state.hpp"
#include "runtime/headers/host_abi.h"

namespace cubinet::python {

using cubinet_abi::TensorRecord;

class TensorRecords {
 public:
  TensorRecords() = default;
  TensorRecords(const TensorRecords&) = delete;
  TensorRecords& operator=(const TensorRecords&) = delete;
  ~TensorRecords();

  /// A record with one reference. For `None`, it is that of an undefined tensor.
  TensorRecord* hold(nb::handle tensor);
  void drop(TensorRecord* record) {
    if (--record->references == 0) release(record);
  }
  /// For a record that has no references left.
  void release(TensorRecord* record);
  static nb::handle object_of(const TensorRecord* record);

  /// Reads every held tensor again, since its shape or its memory may have changed.
  void refresh();

  /// Sets each count to the number of handles that `scan` shows to its visitor.
  void recount(const std::function<void(const std::function<void(const void*)>&)>& scan);

 private:
  struct Held : TensorRecord {
    PyObject* object = nullptr;
    std::size_t position = 0;  ///< in `held_`
    std::vector<cubinet_abi::Int> extents;
  };

  static void read(Held& record);

  std::deque<Held> storage_;
  std::vector<Held*> held_;
  std::vector<Held*> spare_;
};

}  // namespace cubinet::python
