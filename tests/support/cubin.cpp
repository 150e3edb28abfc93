#include "tests/support/cubin.hpp"

#include <elf.h>

#include <cstring>
#include <span>
#include <string_view>

namespace {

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
  const auto header = load<Elf64_Ehdr>(image);
  capability =
      static_cast<int>(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8U : 0U) & 0xffU);
  const auto section = [&](std::size_t index) {
    return load<Elf64_Shdr>(image + header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  for (std::size_t i = 0; i < header.e_shnum; ++i) {
    const Elf64_Shdr each = section(i);
    const std::string name = image + section(header.e_shstrndx).sh_offset + each.sh_name;
    if (name.starts_with(".nv.info."))
      read_attributes({image + each.sh_offset, each.sh_size}, kernels[name.substr(9)]);
    if (name.starts_with(".nv.shared.") && each.sh_size > 0) {
      const int reserved = capability >= 90 ? 1024 : 0;
      kernels[name.substr(11)].shared_mem = static_cast<int>(each.sh_size) - reserved;
    }
    if (each.sh_type != SHT_SYMTAB) continue;
    for (std::size_t at = 0; at < each.sh_size; at += sizeof(Elf64_Sym)) {
      const auto symbol = load<Elf64_Sym>(image + each.sh_offset + at);
      if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_shndx == SHN_UNDEF) continue;
      const Elf64_Shdr home = section(symbol.st_shndx);
      variables[image + section(each.sh_link).sh_offset + symbol.st_name] =
          home.sh_type == SHT_NOBITS
              ? std::string(symbol.st_size, '\0')
              : std::string(image + home.sh_offset + symbol.st_value, symbol.st_size);
    }
  }
}
