#include "runtime/compiler/target.hpp"

#include <cubinet/errors.hpp>

#include "runtime/source/text.hpp"

namespace cubinet::detail {

Target Target::parse(std::string_view name) {
  std::string digits(trim(name));
  for (const char* decoration : {"sm_", "compute_", "sm", "+PTX", "."}) {
    digits = replace_all(digits, decoration, "");
  }
  if (digits.ends_with('a') || digits.ends_with('f')) digits.pop_back();
  const int capability = leading_number(digits).value_or(0);
  if (capability < 30 || capability > 999 || concat(capability) != digits) {
    throw ArgumentError(
        concat("'", name, "' is not a GPU architecture.\nName one, such as sm_86."));
  }
  return {capability};
}

std::string Target::name() const { return concat("sm_", capability); }

std::string Target::option(std::string_view prefix) const {
  return concat("--gpu-architecture=", prefix, '_', capability, capability >= 90 ? "a" : "");
}

}  // namespace cubinet::detail
