#include "runtime/nvrtc/target.hpp"

#include <cubinet/errors.hpp>

#include "runtime/base/text.hpp"

namespace cubinet::detail {

Target Target::parse(std::string_view name) {
  std::string digits(trim(name));
  for (const char* decoration : {"sm_", "compute_", "sm", "+PTX", "."}) {
    digits = replace_all(digits, decoration, "");
  }
  const bool has_f = digits.ends_with('f');
  if (digits.ends_with('a') || has_f) digits.pop_back();
  const int capability = leading_number(digits).value_or(0);
  if (capability < 30 || capability > 999 || concat(capability) != digits) {
    throw ArgumentError(
        concat("'", name, "' is not a GPU architecture.\nName one, such as sm_86."));
  }
  return {capability, has_f && capability >= 100};
}

std::string Target::name() const { return concat("sm_", capability, is_family ? "f" : ""); }

bool Target::is_served_by(std::string_view built) const {
  const int first = leading_number(between(built, "sm_", "f").value_or("")).value_or(0);
  return built.ends_with('f') ? follows(first) : first == capability;
}

bool Target::follows(int first) const {
  constexpr int thor = 101;  // a family of its own, which CUDA 13 calls 110
  return first == capability || (first / 10 == capability / 10 && first < capability &&
                                 first != thor && capability != thor);
}

std::vector<Target> Target::forerunners() const {
  if (const int first = capability / 10 * 10; first >= 100 && follows(first))
    return {{first, true}};
  // From Hopper on, a cubin has its own GPU's instructions. A Tegra neither gives nor takes one.
  constexpr std::array lineage{89, 86, 80, 75, 70, 61, 60, 52, 50};
  std::vector<Target> found;
  if (std::ranges::count(lineage, capability) == 0) return found;
  for (const int each : lineage) {
    if (each < capability && each / 10 == capability / 10) found.push_back({each});
  }
  return found;
}

std::string Target::number() const {
  return concat(capability, is_family ? "f" : capability >= 90 ? "a" : "");
}

std::string Target::option(std::string_view prefix) const {
  return concat("--gpu-architecture=", prefix, '_', number());
}

}  // namespace cubinet::detail
