// The records behind an extension's `at::Tensor` handles. The GIL guards them.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "python_bindings/src/interpreter_state.hpp"
#include "runtime/stand_ins/host_abi.h"

namespace cubinet::python {

using cubinet_abi::TensorRecord;

/// In libtorch, `sizes()` points into the tensor, and is valid while anyone keeps that alive. So a
/// record belongs to the address of a Python object, which torch keeps as long as its tensor, and
/// outlives its handles. It is used again only for a later tensor at the same address.
class TensorRecords {
 public:
  TensorRecords() = default;
  TensorRecords(const TensorRecords&) = delete;
  TensorRecords& operator=(const TensorRecords&) = delete;
  ~TensorRecords();

  /// The tensor's record, up to date and with one more reference. `None` is an undefined tensor.
  TensorRecord* hold(nb::handle tensor);
  void drop(TensorRecord* record) {
    if (--record->references == 0) release(record);
  }
  /// For a record that has no references left.
  void release(TensorRecord* record);
  static nb::handle object_of(const TensorRecord* record);

  /// Has host code ask for `read` before it next looks at any tensor, since its shape or its memory
  /// may have changed. It visits only those that were read since the last time.
  void mark_stale();
  void read(TensorRecord* record);
  /// For host code that does not look for that mark.
  void read_all();

  /// Sets each count to the number of handles that `scan` shows to its visitor.
  void recount(const std::function<void(const std::function<void(const void*)>&)>& scan);

 private:
  struct Held : TensorRecord {
    Held() : TensorRecord{} { is_stale = 1; }
    /// Makes room for the sizes, and then for as many strides. Up to a usual rank, neither moves.
    std::pair<cubinet_abi::Int*, cubinet_abi::Int*> set_rank(std::size_t rank);
    bool read_quickly();
    void read_through_python();

    PyObject* object = nullptr;
    std::size_t position = 0;  ///< in `held_`
    std::vector<cubinet_abi::Int> extents;
  };

  std::unordered_map<PyObject*, Held> by_address_;
  std::vector<Held*> held_;
  std::vector<Held*> fresh_;
};

}  // namespace cubinet::python
