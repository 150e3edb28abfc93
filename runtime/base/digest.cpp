#include "runtime/base/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace cubinet::detail {
namespace {

std::string in_digits(XXH128_hash_t hash) {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, hash);
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const unsigned byte : canonical.digest) {
    text += digits[byte >> 4U];
    text += digits[byte & 15U];
  }
  return text;
}

}  // namespace

std::string digest(std::string_view bytes) {
  return in_digits(XXH3_128bits(bytes.data(), bytes.size()));
}

std::optional<std::string> digest_of_file(const Path& path) {
  const InputFile file(path);
  if (!file) return std::nullopt;
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  std::string piece(std::min<std::uint64_t>(file.size(), 256U << 10U), '\0');
  for (std::uint64_t offset = 0; offset < file.size(); offset += piece.size()) {
    const auto filled = file.read(offset, piece);
    if (!filled) return std::nullopt;
    XXH3_128bits_update(&state, piece.data(), *filled);
  }
  return in_digits(XXH3_128bits_digest(&state));
}

std::string digest_of(const Fields& fields) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  for (const auto& field : fields) {
    const EncodedLength length = encode_length(field.size());
    XXH3_128bits_update(&state, length.data(), length.size());
    XXH3_128bits_update(&state, field.data(), field.size());
  }
  return in_digits(XXH3_128bits_digest(&state));
}

}  // namespace cubinet::detail
