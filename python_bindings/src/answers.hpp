// The Python functions that answer the requests of runtime/stand_ins/requests.h.
#pragma once

#include <array>

#include "python_bindings/src/gil.hpp"
#include "runtime/stand_ins/requests.h"

namespace cubinet::python {

using cubinet_abi::Request;

struct RequestRow {
  const char* name;
  const char* owner;
  cubinet_abi::Effect effect;
};

#define CUBINET_REQUEST_ROW(name, owner, effect, ...) {#name, #owner, cubinet_abi::Effect::effect},
inline constexpr auto request_rows =
    std::to_array<RequestRow>({CUBINET_REQUESTS(CUBINET_REQUEST_ROW)});
#undef CUBINET_REQUEST_ROW

inline const RequestRow& row_of(Request request) {
  return request_rows.at(static_cast<std::size_t>(request));
}

class Answers {
 public:
  /// `find(owner, name)` gives a request's function, and is asked when that is first needed.
  explicit Answers(nb::object find) : find_(std::move(find)) {}

  nb::object operator()(Request request, const nb::tuple& arguments) const {
    nb::object& function = functions_.at(static_cast<std::size_t>(request));
    if (!function.is_valid()) function = find_(row_of(request).owner, row_of(request).name);
    return Callback(function)(*arguments);
  }

 private:
  Callback find_;
  mutable std::array<nb::object, request_rows.size()> functions_;
};

}  // namespace cubinet::python
