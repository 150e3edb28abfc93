#include "runtime/cubin/elf.hpp"

#include <array>

namespace cubinet::detail::cubin {
namespace {

struct Header {
  std::array<char, 16> identity;
  std::uint16_t type, machine;
  std::uint32_t version;
  std::uint64_t entry, programs, sections;
  std::uint32_t flags;
  std::uint16_t size, program_size, program_count, section_size, section_count, section_names;
};

struct Program {
  std::uint32_t type, flags;
  std::uint64_t offset;
  std::array<std::uint64_t, 5> rest;
};

std::uint64_t pad(std::string& bytes) {
  bytes.resize((bytes.size() + 7) / 8 * 8);
  return bytes.size();
}

}  // namespace

std::string_view text_at(std::string_view bytes, std::uint64_t offset) {
  return slice(bytes, offset, bytes.find('\0', offset) - offset);
}

Elf::Elf(std::string bytes)
    : bytes_(std::move(bytes)), names_(read_at<Header>(bytes_, 0).section_names) {
  constexpr int cuda_machine = 190;
  constexpr unsigned program_bits = 1;
  const auto header = read_at<Header>(bytes_, 0);
  if (!bytes_.starts_with("\177ELF\2\1") || header.machine != cuda_machine) throw Damaged();
  slice(bytes_, header.programs, header.program_count * sizeof(Program));
  const auto table = slice(bytes_, header.sections, header.section_count * sizeof(Section));
  for (std::size_t at = 0; at < table.size(); at += sizeof(Section)) {
    const Section& each = sections_.emplace_back(read_at<Section>(table, at));
    if (each.type == program_bits) slice(bytes_, each.offset, each.size);
  }
}

int Elf::capability() const {
  constexpr std::size_t abi_version = 8;
  const auto header = read_at<Header>(bytes_, 0);
  return static_cast<int>(header.flags >> (header.identity[abi_version] >= 8 ? 8U : 0U) & 0xffU);
}

const Elf::Section& Elf::section(std::size_t index) const {
  if (index >= sections_.size()) throw Damaged();
  return sections_[index];
}

std::string_view Elf::name_of(const Section& named) const {
  return text_at(contents_of(section(names_)), named.name);
}

std::string_view Elf::contents_of(const Section& wanted) const {
  return slice(bytes_, wanted.offset, wanted.size);
}

void Elf::replace(std::size_t index, const std::string& contents) {
  sections_.at(index).offset = pad(bytes_);
  sections_.at(index).size = contents.size();
  bytes_ += contents;
  has_changed_ = true;
}

/// The driver is given no size, and takes the file to end with its two tables.
std::string Elf::finish() && {
  if (!has_changed_) return std::move(bytes_);
  auto header = read_at<Header>(bytes_, 0);
  std::string programs(slice(bytes_, header.programs, header.program_count * sizeof(Program)));
  header.sections = pad(bytes_);
  bytes_.append(reinterpret_cast<const char*>(sections_.data()),
                sections_.size() * sizeof(Section));
  for (std::size_t at = 0; at < programs.size(); at += sizeof(Program)) {
    auto program = read_at<Program>(programs, at);
    if (program.offset == header.programs) program.offset = bytes_.size();
    write_at(programs, at, program);
  }
  if (!programs.empty()) header.programs = bytes_.size();
  write_at(bytes_, 0, header);
  return std::move(bytes_ += programs);
}

}  // namespace cubinet::detail::cubin
