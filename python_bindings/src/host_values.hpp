// Converts Python objects to the values that host code receives.
#pragma once

#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

#include "python_bindings/src/answers.hpp"
#include "python_bindings/src/framework.hpp"
#include "runtime/host/tensor_records.hpp"

namespace cubinet::python {

using cubinet_abi::TensorRecord;
using detail::host::TensorRecords;

/// A C++ type, in the letters of host_abi.h.
struct HostType {
  /// Consumes one type from the front of `letters`.
  static HostType parse(std::string_view& letters);

  /// As an operator's schema writes it, such as `Tensor[]`.
  [[nodiscard]] std::string name() const;

  char letter = 'n';
  unsigned size = 0;  ///< of a number in bytes, or of an array in elements
  std::vector<HostType> parts;
  std::string bound_name{};
};

/// Owns what its values point to, and the references of their tensors.
class HostValues {
 public:
  /// What pybind11 tries first among overloads; what it tries next; and, for a request's result,
  /// the same but with `None` as an undefined tensor, and a number as a dtype.
  enum class Rules : std::uint8_t { exact, converting, result };

  /// `answer` is the extension's, and knows its classes.
  HostValues(Framework& framework, TensorRecords& records, const Answers& answer)
      : framework_(framework), records_(records), answer_(answer) {}
  HostValues(const HostValues&) = delete;
  HostValues& operator=(const HostValues&) = delete;
  ~HostValues() { clear(); }

  /// Returns false if `object` does not fit `type`. `value` must outlive this, or its `clear`.
  bool convert(nb::handle object, const HostType& type, Rules rules, Value& value);
  void clear();

 private:
  bool convert_items(nb::handle object, const HostType& type, Rules rules, Value& value);
  bool convert_held(nb::handle object, const HostType& type, Rules rules, Value& value);
  bool convert_choice(nb::handle object, const HostType& choices, Rules rules, Value& value);
  bool convert_text(nb::handle object, Value& value);
  bool convert_character(nb::handle object, const HostType& type, Rules rules, Value& value);
  bool convert_instance(nb::handle object, const HostType& type, Value& value);

  Framework& framework_;
  TensorRecords& records_;
  const Answers& answer_;
  Value* last_tensor_ = nullptr;  ///< the tensor values are chained through their `count`
  std::forward_list<std::vector<Value>> arrays_;
  std::vector<nb::object> owners_;
};

}  // namespace cubinet::python
