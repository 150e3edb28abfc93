#include "runtime/compile/lessons.hpp"

#include <nlohmann/json.hpp>

namespace cubinet::detail {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Repair, kind, file, token)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lessons, repairs, includes, operators, withdrawn, empty_headers,
                                   needs_driver_header, has_designators, hides_nvrtc)

// CBOR, since a header's name need not be valid UTF-8.
std::string encode(const Lessons& lessons) {
  std::string bytes;
  nlohmann::json::to_cbor(lessons, bytes);
  return bytes;
}

Lessons decode_lessons(std::string_view text) {
  return nlohmann::json::from_cbor(text).get<Lessons>();
}

}  // namespace cubinet::detail
