// The ELF file that a cubin is.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/platform/elf_format.hpp"

namespace cubinet::detail::cubin {

struct Damaged : std::runtime_error {
  Damaged() : runtime_error("is damaged, or is not a cubin") {}
};

// These and `Elf`'s members throw `Damaged` for what lies outside the bytes.

inline std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) throw Damaged();
  return bytes.substr(offset, size);
}

template <class T>
T read_at(std::string_view bytes, std::uint64_t offset) {
  T value;
  std::memcpy(&value, slice(bytes, offset, sizeof value).data(), sizeof value);
  return value;
}

template <class T>
void write_at(std::string& bytes, std::uint64_t offset, const T& value) {
  slice(bytes, offset, sizeof value);
  std::memcpy(&bytes[offset], &value, sizeof value);
}

/// Up to the next null.
std::string_view text_at(std::string_view bytes, std::uint64_t offset);

class Elf {
 public:
  using Section = Elf64_Shdr;

  explicit Elf(std::string bytes);

  /// Such as 90.
  [[nodiscard]] int capability() const;
  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  [[nodiscard]] const Section& section(std::size_t index) const;
  [[nodiscard]] std::string_view name_of(const Section& section) const;
  [[nodiscard]] std::string_view contents_of(const Section& section) const;

  /// For a section that is not loaded on the GPU. It ends every earlier view of the bytes.
  void replace(std::size_t index, const std::string& contents);
  [[nodiscard]] std::string finish() &&;

 private:
  std::string bytes_;
  std::vector<Section> sections_;
  std::size_t names_;
  bool has_changed_ = false;
};

}  // namespace cubinet::detail::cubin
