// A counted reference to any Python object. It has a record, as a tensor has.
#pragma once

#include <cubinet/torch/handle.h>

extern "C" {
void cubinet_hold_again(cubinet_abi::TensorRecord*);
/// While there are any, host code lets Python's other threads run.
}

namespace __cubinet {

using Record = cubinet_abi::TensorRecord;

inline Record* retained(Record* record) {
  // A handle may have none, while something else keeps its object alive.
  if (record != nullptr)
    record->references > 0 ? add_reference(record->references) : cubinet_hold_again(record);
  return record;
}
inline void let_go(Record* record) {
  if (record != nullptr && drop_reference(record->references)) cubinet_release_tensor(record);
}
inline Value held_value(Record* record) {
  return record != nullptr ? pointing(Kind::held, record) : make_value(Kind::none);
}

struct Held {
  constexpr Held() {}
  Held(const Held& other) : record(retained(other.record)) {}
  Held(Held&& other) noexcept : record(std::exchange(other.record, nullptr)) {}
  Held& operator=(Held other) noexcept {
    std::swap(record, other.record);
    return *this;
  }
  ~Held() { let_go(std::exchange(record, nullptr)); }

  Record* record = nullptr;
};

template <>
struct Convert<Held> {
  using Letters = Code<'H', ';'>;
  static Held from(Value& given) {
    Held held;
    held.record = retained(given.tensor);
    return held;
  }
  static Value value(const Held& given) { return held_value(given.record); }
};

/// A request that may be made while another's arguments are being pushed.
template <class Result = void, class Call, class... Arguments>
Result ask(Call, const Arguments&... arguments) {
  (__cubinet::push(arguments), ...);
  Value* result = cubinet_request_of(Call::template checked<Result, Arguments...>(),
                                     Convert<Result>::Letters::text, sizeof...(arguments));
  if constexpr (!std::is_void_v<Result>) return std::move(Convert<Result>::from(*result));
}

/// Within one of Python's context managers, which a request makes.
class Context {
 public:
  template <class Call, class... Arguments>
  explicit Context(Call call, const Arguments&... arguments)
      : entered_(ask<Held>(call, arguments...)) {}
  Context(const Context&) = delete;
  ~Context() { __cubinet::end_guard(this); }
  void undo() { ask(__cubinet::calls::leave_context(), entered_); }

 private:
  Held entered_;
};

}  // namespace __cubinet
