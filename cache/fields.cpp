#include "cache/fields.hpp"

#include <cstdint>

namespace cubinet::detail {
namespace {
constexpr std::size_t length_size = 8;
}

std::string encode_fields(const Fields& fields) {
  std::string bytes;
  for (const auto& field : fields) {
    const std::uint64_t length = field.size();
    for (std::size_t i = 0; i < length_size; ++i) bytes += static_cast<char>(length >> (8 * i));
    bytes += field;
  }
  return bytes;
}

std::optional<Fields> decode_fields(std::string_view bytes) {
  Fields fields;
  while (!bytes.empty()) {
    if (bytes.size() < length_size) return std::nullopt;
    std::uint64_t length = 0;
    for (std::size_t i = 0; i < length_size; ++i) {
      length |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    }
    bytes.remove_prefix(length_size);
    if (length > bytes.size()) return std::nullopt;
    fields.emplace_back(bytes.substr(0, length));
    bytes.remove_prefix(length);
  }
  return fields;
}

}  // namespace cubinet::detail
