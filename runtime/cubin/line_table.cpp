#include "runtime/cubin/line_table.hpp"

#include <map>

#include "runtime/base/text.hpp"
#include "runtime/cubin/elf.hpp"

namespace cubinet::detail::cubin {
namespace {

using Rename = std::function<std::string(std::string_view)>;

// DWARF's numbers have seven bits in a byte, with the lowest first.

std::uint64_t take_number(std::string_view bytes, std::size_t& at) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const auto byte = read_at<unsigned char>(bytes, at++);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
  throw Damaged();
}

std::string as_number(std::uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  return bytes + static_cast<char>(number);
}

std::string_view take_text(std::string_view bytes, std::size_t& at) {
  const auto text = text_at(bytes, at);
  at += text.size() + 1;
  return text;
}

/// A unit has its length, a version and its header's length. The header ends with a list of folders
/// and a list of files, and may have more after them.
std::string rename_in_unit(std::string_view unit, const Rename& rename) {
  const auto version = read_at<std::uint16_t>(unit, 4);
  if (version < 2 || version > 4) throw Damaged();
  std::size_t at = version == 4 ? 15 : 14;
  at += read_at<unsigned char>(unit, at);
  std::string renamed(slice(unit, 0, at));
  std::vector<std::string> folders;
  while (!folders.emplace_back(take_text(unit, at)).empty()) {
  }
  folders.pop_back();
  std::string files;
  for (std::string name; !(name = take_text(unit, at)).empty();) {
    std::uint64_t folder = take_number(unit, at);
    const std::uint64_t time = take_number(unit, at);
    const std::uint64_t size = take_number(unit, at);
    if (folder > folders.size()) throw Damaged();
    const std::string path = rename(folder == 0 ? name : concat(folders[folder - 1], '/', name));
    if (const auto slash = path.rfind('/'); slash != std::string::npos) {
      folders.push_back(path.substr(0, std::max<std::size_t>(slash, 1)));
      folder = folders.size();
      name = path.substr(slash + 1);
    }
    files += concat(name, '\0', as_number(folder), as_number(time), as_number(size));
  }
  for (const std::string& folder : folders) renamed += folder + '\0';
  renamed += concat('\0', files, '\0', unit.substr(at));
  const auto growth = static_cast<std::uint32_t>(renamed.size() - unit.size());
  for (const std::size_t length : {0, 6})
    write_at(renamed, length, read_at<std::uint32_t>(unit, length) + growth);
  return renamed;
}

void rename_in_section(Elf& elf, std::size_t index, const Rename& rename) {
  const std::string_view table = elf.contents_of(elf.section(index));
  std::string renamed;
  std::map<std::uint64_t, std::uint64_t> growth_up_to;  // each unit's end
  for (std::uint64_t at = 0; at < table.size();) {
    const auto unit = slice(table, at, std::uint64_t{read_at<std::uint32_t>(table, at)} + 4);
    renamed += rename_in_unit(unit, rename);
    at += unit.size();
    growth_up_to[at] = renamed.size() - at;
  }
  elf.replace(index, renamed);
  for (std::size_t i = 0; i < elf.sections().size(); ++i) {
    const Elf::Section& other = elf.section(i);
    const auto name = elf.name_of(other);
    // Full debugging information says where each unit starts, and only the first stays put.
    if (name == ".debug_info" && growth_up_to.size() > 1) throw Damaged();
    if (other.sh_info != index || !contains(name, ".rel")) continue;
    std::string relocations(elf.contents_of(other));
    const std::size_t step = contains(name, ".rela") ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
    for (std::size_t at = 0; at < relocations.size(); at += step) {
      const auto offset = read_at<std::uint64_t>(relocations, at);
      const auto unit = growth_up_to.upper_bound(offset);
      if (unit == growth_up_to.end()) throw Damaged();
      write_at(relocations, at, offset + unit->second);
    }
    elf.replace(i, relocations);
  }
}

}  // namespace

void rename_files(std::string& cubin, const Rename& rename) try {
  if (!contains(cubin, ".debug_line")) return;
  Elf elf(cubin);
  for (std::size_t i = 0; i < elf.sections().size(); ++i) {
    if (is_one_of(elf.name_of(elf.section(i)), {".debug_line", ".nv.merc.debug_line"}))
      rename_in_section(elf, i, rename);
  }
  cubin = std::move(elf).finish();
} catch (const Damaged&) {  // NOLINT(bugprone-empty-catch): the names that it has will do
}

}  // namespace cubinet::detail::cubin
