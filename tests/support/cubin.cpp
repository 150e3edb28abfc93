#include "tests/support/cubin.hpp"

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace {

// ELF64's records. Windows has no header for them.
struct Header {
  std::array<unsigned char, 16> identity;
  std::uint16_t type, machine;
  std::uint32_t version;
  std::uint64_t entry, programs, sections;
  std::uint32_t flags;
  std::uint16_t size, program_size, program_count, section_size, section_count, section_names;
};

struct Section {
  std::uint32_t name, type;
  std::uint64_t flags, address, offset, size;
  std::uint32_t link, info;
  std::uint64_t alignment, entry_size;
};

struct Symbol {
  std::uint32_t name;
  unsigned char info, other;
  std::uint16_t section;
  std::uint64_t value, size;
};

constexpr std::size_t abi_version = 8;
constexpr unsigned symbol_table = 2;
constexpr unsigned no_bits = 8;
constexpr unsigned object = 1;

template <class T>
T load(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

/// Each attribute is a format, a number, and either a 16-bit value or a length and its bytes.
void read_attributes(std::string_view bytes, Cubin::Kernel& kernel) {
  constexpr char sized = 4;
  constexpr char max_threads = 0x05;
  constexpr char parameter = 0x17;
  while (bytes.size() >= 4) {
    const char* value = bytes.data() + 4;
    if (bytes[1] == max_threads) kernel.max_threads = load<int>(value);
    if (bytes[1] == parameter) {
      const std::size_t ordinal = load<std::uint16_t>(value + 4);
      if (ordinal >= kernel.parameter_sizes.size()) kernel.parameter_sizes.resize(ordinal + 1);
      kernel.parameter_sizes[ordinal] = load<std::uint32_t>(value + 8) >> 18U;
    }
    bytes.remove_prefix(4 + (bytes[0] == sized ? load<std::uint16_t>(value - 2) : 0));
  }
}

}  // namespace

Cubin::Cubin(const char* image) {
  const auto header = load<Header>(image);
  capability =
      static_cast<int>(header.flags >> (header.identity[abi_version] >= 8 ? 8U : 0U) & 0xffU);
  virtual_capability = static_cast<int>(header.flags >> 16U & 0xffU);  // or else in a note
  const auto section = [&](std::size_t index) {
    return load<Section>(image + header.sections + index * sizeof(Section));
  };
  for (std::size_t i = 0; i < header.section_count; ++i) {
    const Section each = section(i);
    const std::string name = image + section(header.section_names).offset + each.name;
    if (name == ".note.nv.cuinfo")
      virtual_capability = load<std::uint16_t>(image + each.offset + 26);
    if (name.starts_with(".nv.info."))
      read_attributes({image + each.offset, each.size}, kernels[name.substr(9)]);
    if (name.starts_with(".nv.shared.") && each.size > 0) {
      const int reserved = capability >= 90 ? 1024 : 0;
      kernels[name.substr(11)].shared_mem = static_cast<int>(each.size) - reserved;
    }
    if (each.type != symbol_table) continue;
    for (std::size_t at = 0; at < each.size; at += sizeof(Symbol)) {
      const auto symbol = load<Symbol>(image + each.offset + at);
      if ((symbol.info & 15U) != object || symbol.section == 0) continue;
      const Section home = section(symbol.section);
      variables[image + section(each.link).offset + symbol.name] =
          home.type == no_bits ? std::string(symbol.size, '\0')
                               : std::string(image + home.offset + symbol.value, symbol.size);
    }
  }
}
