#include "runtime/nvrtc/clang_report.hpp"

#include <nlohmann/json.hpp>

namespace cubinet::detail {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outlined, kind, file, first, last, body, names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClangRepair, kind, file, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClangError, message, file, offset, header_place, missing_header,
                                   name, scope, is_unknown_name, repair, arguments,
                                   is_of_a_stand_in, calls_the_other_side, is_stricter_than_nvcc,
                                   function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceEntity, symbol, identifier, expression, is_kernel,
                                   parameter_sizes, alignment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClangReport, errors, warnings, entities, outline,
                                   has_mutable_device_variables, imports, exports, starts_threads,
                                   uses_openmp)

// CBOR, since a message need not be valid UTF-8.
std::string encode(const ClangReport& report) {
  std::string bytes;
  nlohmann::json::to_cbor(report, bytes);
  return bytes;
}

ClangReport decode_clang_report(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<ClangReport>();
}

}  // namespace cubinet::detail
