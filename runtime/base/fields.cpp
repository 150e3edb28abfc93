#include "runtime/base/fields.hpp"

namespace cubinet::detail {

EncodedLength encode_length(std::uint64_t length) {
  EncodedLength bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(length >> (8 * i));
  return bytes;
}

std::uint64_t decode_length(const EncodedLength& bytes) {
  std::uint64_t length = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    length |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  return length;
}

std::string encode_fields(const Fields& fields) {
  std::string bytes;
  for (const auto& field : fields) {
    const EncodedLength length = encode_length(field.size());
    bytes.append(length.data(), length.size()).append(field);
  }
  return bytes;
}

std::optional<std::vector<std::string_view>> view_fields(std::string_view bytes) {
  std::vector<std::string_view> fields;
  while (!bytes.empty()) {
    EncodedLength encoded{};
    if (bytes.copy(encoded.data(), encoded.size()) != encoded.size()) return std::nullopt;
    const std::uint64_t length = decode_length(encoded);
    bytes.remove_prefix(encoded.size());
    if (length > bytes.size()) return std::nullopt;
    fields.push_back(bytes.substr(0, length));
    bytes.remove_prefix(length);
  }
  return fields;
}

std::optional<Fields> decode_fields(std::string_view bytes) {
  const auto views = view_fields(bytes);
  if (!views) return std::nullopt;
  return Fields(views->begin(), views->end());
}

}  // namespace cubinet::detail
