#include "runtime/load/first_part.hpp"

#include "runtime/base/digest.hpp"

namespace cubinet::detail {
namespace {

constexpr const char* first_kernel_section = "first kernel";

EntryId first_part_id(const DeviceCode& code) {
  const std::string key = digest_of({first_kernel_section, code.id.key});
  return {key, key, code.id.target, code.id.builder};
}

}  // namespace

std::optional<std::size_t> FirstPart::find(const DeviceCode& code) const {
  auto entry = store_ ? store_->find(first_part_id(code)) : std::nullopt;
  if (!entry) return std::nullopt;
  return code.part_with(entry->sections[first_kernel_section]);
}

void FirstPart::record(const DeviceCode& code, const std::string& symbol) const {
  if (!store_ || find(code)) return;
  try {
    store_->put({first_part_id(code), label_, {}, {{first_kernel_section, symbol}}});
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): it only costs time
  }
}

}  // namespace cubinet::detail
