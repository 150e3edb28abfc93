#include "cache/field_file.hpp"

#include <algorithm>

namespace cubinet::detail {
namespace {

constexpr std::uint64_t read_ahead = 4096;

std::optional<std::string> read_exactly(const InputFile& file, std::uint64_t offset,
                                        std::uint64_t size) {
  std::string bytes(size, '\0');
  return file.read(offset, bytes) == size ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace

std::optional<std::string> FieldFile::take(std::uint64_t size) {
  const std::uint64_t left = file_->size() - position_;
  if (!*file_ || size > left) return std::nullopt;
  if (size > ahead_.size() && size < read_ahead)
    ahead_ = read_exactly(*file_, position_, std::min(left, read_ahead)).value_or("");
  auto bytes =
      size > ahead_.size() ? read_exactly(*file_, position_, size) : ahead_.substr(0, size);
  ahead_.erase(0, size);
  position_ += size;
  return bytes;
}

std::optional<std::uint64_t> FieldFile::take_length() {
  EncodedLength encoded{};
  const auto bytes = take(encoded.size());
  if (!bytes) return std::nullopt;
  bytes->copy(encoded.data(), encoded.size());
  return decode_length(encoded);
}

std::optional<std::string> FieldFile::take_field() {
  const auto length = take_length();
  return length ? take(*length) : std::nullopt;
}

std::function<std::optional<std::string>()> FieldFile::skip_field() {
  const auto length = take_length();
  if (!length || *length > file_->size() - position_) return nullptr;
  ahead_.erase(0, *length);
  position_ += *length;
  return [file = file_, offset = position_ - *length, size = *length] {
    return read_exactly(*file, offset, size);
  };
}

}  // namespace cubinet::detail
