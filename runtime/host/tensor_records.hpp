// The records behind an extension's `at::Tensor` handles.
#pragma once

#include <atomic>
#include <unordered_map>
#include <vector>

#include "runtime/host/framework.hpp"

namespace cubinet::detail::host {

using cubinet_abi::TensorRecord;

/// In libtorch, `sizes()` points into the tensor, and is valid while anyone keeps that alive. So a
/// record belongs to the address of the framework's object, which lasts as long as its tensor, and
/// outlives its handles. It is used again only for a later tensor at the same address.
class TensorRecords {
 public:
  /// Host code may read a record, and count its references, on several threads.
  explicit TensorRecords(Framework& framework) : framework_(framework) {}
  TensorRecords(const TensorRecords&) = delete;
  TensorRecords& operator=(const TensorRecords&) = delete;
  ~TensorRecords();

  /// The tensor's record, up to date and with one more reference. Null is an undefined tensor.
  TensorRecord* hold(Framework::Tensor tensor);
  /// The same for any object, of which the record then says nothing.
  TensorRecord* hold_unread(Framework::Tensor object);
  void drop(TensorRecord* record) {
    if (--std::atomic_ref(record->references) == 0) release(record);
  }
  /// For a record that had no references left. Another thread may have changed that since.
  void release(TensorRecord* record);
  /// Null for an undefined tensor.
  static Framework::Tensor object_of(const TensorRecord* record) {
    return record->defined != 0 ? static_cast<const Held*>(record)->object : nullptr;
  }

  /// Has host code ask for `read` before it next looks at any tensor, since its shape or its memory
  /// may have changed. It visits only those that were read since the last time.
  void mark_stale();
  void read(TensorRecord* record);

 private:
  struct Held : TensorDescription {
    Held() : TensorDescription{} { is_stale = 1; }

    Framework::Tensor object = nullptr;
    std::optional<std::size_t> position;  ///< in `held_`
  };

  TensorRecord* add_reference(Held& record);
  /// All of `release`, but for letting go of the tensor, which it returns.
  Framework::Tensor take_out(Held& record);

  Framework& framework_;
  std::unordered_map<Framework::Tensor, Held> by_address_;
  std::vector<Held*> held_;
  std::vector<Held*> fresh_;
};

}  // namespace cubinet::detail::host
