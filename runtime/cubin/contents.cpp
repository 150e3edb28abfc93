#include "runtime/cubin/contents.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "runtime/base/text.hpp"

namespace cubinet::detail::cubin {
namespace {

/// Each attribute is a format, a number, and either a 16-bit value or a length and its bytes.
template <class Use>
void for_each_attribute(std::string_view bytes, Use use) {
  constexpr char sized = 4;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t size = bytes[at] == sized ? read_at<std::uint16_t>(bytes, at + 2) : 0;
    use(read_at<unsigned char>(bytes, at + 1), slice(bytes, at + 4, size));
    at += 4 + size;
  }
}

void read_attribute(Kernel& kernel, unsigned number, std::string_view value) {
  enum : std::uint8_t { most_threads = 0x05, threads = 0x10, parameter = 0x17, of_many = 0x45 };
  if (number == most_threads || number == threads) {
    const auto [x, y, z] = read_at<std::array<std::uint32_t, 3>>(value, 0);
    kernel.max_threads = static_cast<int>(std::min(x * y * z, 1024U));
  } else if (number == parameter || number == of_many) {
    const std::size_t index = read_at<std::uint16_t>(value, 4);
    const auto word = read_at<std::uint32_t>(value, 8);
    auto& sizes = kernel.parameter_sizes;
    sizes.resize(std::max(sizes.size(), index + 1));
    sizes[index] = number == parameter ? word >> 18U : word & 0xffffU;
  }
}

}  // namespace

Contents read_contents(const Elf& elf) {
  constexpr unsigned entry = 0x10;  // in a symbol's `st_other`
  constexpr unsigned registers = 0x2f;
  Contents contents;
  std::map<std::string_view, const Elf::Section*> by_name;
  std::map<std::size_t, int> register_counts;
  for (const Elf::Section& section : elf.sections()) by_name[elf.name_of(section)] = &section;
  const auto bytes_of = [&](const std::string& name) {
    return by_name.contains(name) ? elf.contents_of(*by_name.at(name)) : std::string_view();
  };
  for_each_attribute(bytes_of(".nv.info"), [&](unsigned number, std::string_view value) {
    if (number == registers)
      register_counts[read_at<std::uint32_t>(value, 0)] = read_at<unsigned char>(value, 4);
  });
  const auto table = std::ranges::find(elf.sections(), SHT_SYMTAB, &Elf::Section::sh_type);
  if (table == elf.sections().end()) throw Damaged();
  for (std::size_t i = 0; i < table->sh_size / sizeof(Elf64_Sym); ++i) {
    const auto symbol = read_at<Elf64_Sym>(elf.contents_of(*table), i * sizeof(Elf64_Sym));
    if (symbol.st_shndx == 0 || symbol.st_shndx >= elf.sections().size()) continue;
    std::string name(text_at(elf.contents_of(elf.section(table->sh_link)), symbol.st_name));
    const auto home = elf.name_of(elf.section(symbol.st_shndx));
    if ((symbol.st_info & 15U) == STT_OBJECT &&
        (home.starts_with(".nv.global") || home == ".nv.constant3"))
      contents.variables.push_back({name, symbol.st_size});
    if ((symbol.st_info & 15U) != STT_FUNC || (symbol.st_other & entry) == 0) continue;
    Kernel& kernel = contents.kernels.emplace_back(Kernel{name, {}, register_counts[i]});
    for_each_attribute(bytes_of(".nv.info." + name),
                       std::bind_front(read_attribute, std::ref(kernel)));
    if (std::ranges::count(kernel.parameter_sizes, 0) != 0) throw Damaged();
    if (const auto shared = by_name.find(".nv.shared." + name); shared != by_name.end()) {
      const int reserved = elf.capability() >= 90 ? 1024 : 0;
      kernel.shared_mem =
          std::max(static_cast<int>(shared->second->sh_size & 0xffffffU) - reserved, 0);
    }
  }
  return contents;
}

}  // namespace cubinet::detail::cubin
