// A counted reference to a tensor's record, which host code reads with no call into the runtime.
#pragma once

#include <cubinet/torch/request.h>

extern "C" void cubinet_release_tensor(cubinet_abi::TensorRecord*);
extern "C" void cubinet_read_tensor(cubinet_abi::TensorRecord*);

namespace at {
class Tensor;
}

namespace __cubinet {
inline cubinet_abi::TensorRecord no_tensor = cubinet_abi::undefined_tensor;

inline const cubinet_abi::TensorRecord& fresh(cubinet_abi::TensorRecord* record) {
  if (record->is_stale) cubinet_read_tensor(record);
  return *record;
}

struct TensorHandle {
  constexpr TensorHandle() {}
  TensorHandle(const TensorHandle& other) : __record(other.__record) {
    add_reference(__record->references);
  }
  TensorHandle(TensorHandle&& other) noexcept : __record(other.__record) {
    other.__record = &no_tensor;
  }
  TensorHandle& operator=(TensorHandle other) noexcept {
    std::swap(__record, other.__record);
    return *this;
  }
  ~TensorHandle() {
    // The handle is cleared, so that no stale copy is counted after a call has raised.
    cubinet_abi::TensorRecord* record = std::exchange(__record, nullptr);
    if (drop_reference(record->references)) cubinet_release_tensor(record);
  }

  const cubinet_abi::TensorRecord& __facts() const { return fresh(__record); }

  cubinet_abi::TensorRecord* __record = &no_tensor;
};

/// A value's slot is itself a handle, which a parameter may refer to or move from. This comes
/// before the class, whose inline functions NVRTC 12.1 instantiates at once.
template <class Tensor>
struct ConvertHandle {
  using Letters = Code<'T'>;
  static Tensor& from(Value& given) { return reinterpret_cast<Tensor&>(given.tensor); }
  static Value value(const Tensor& given) {
    return pointing(Kind::tensor, reinterpret_cast<const TensorHandle&>(given).__record);
  }
};
template <>
struct Convert<at::Tensor> : ConvertHandle<at::Tensor> {};
}  // namespace __cubinet
