#include "runtime/cubin/elf.hpp"

namespace cubinet::detail::cubin {
namespace {

std::uint64_t pad(std::string& bytes) {
  bytes.resize((bytes.size() + 7) / 8 * 8);
  return bytes.size();
}

}  // namespace

std::string_view text_at(std::string_view bytes, std::uint64_t offset) {
  return slice(bytes, offset, bytes.find('\0', offset) - offset);
}

Elf::Elf(std::string bytes)
    : bytes_(std::move(bytes)), names_(read_at<Elf64_Ehdr>(bytes_, 0).e_shstrndx) {
  const auto header = read_at<Elf64_Ehdr>(bytes_, 0);
  if (!bytes_.starts_with("\177ELF\2\1") || header.e_machine != EM_CUDA) throw Damaged();
  slice(bytes_, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
  const auto table = slice(bytes_, header.e_shoff, header.e_shnum * sizeof(Section));
  for (std::size_t at = 0; at < table.size(); at += sizeof(Section)) {
    const Section& each = sections_.emplace_back(read_at<Section>(table, at));
    if (each.sh_type == SHT_PROGBITS) slice(bytes_, each.sh_offset, each.sh_size);
  }
}

int Elf::capability() const {
  const auto header = read_at<Elf64_Ehdr>(bytes_, 0);
  return static_cast<int>(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8U : 0U) & 0xffU);
}

const Elf::Section& Elf::section(std::size_t index) const {
  if (index >= sections_.size()) throw Damaged();
  return sections_[index];
}

std::string_view Elf::name_of(const Section& named) const {
  return text_at(contents_of(section(names_)), named.sh_name);
}

std::string_view Elf::contents_of(const Section& wanted) const {
  return slice(bytes_, wanted.sh_offset, wanted.sh_size);
}

void Elf::replace(std::size_t index, const std::string& contents) {
  sections_.at(index).sh_offset = pad(bytes_);
  sections_.at(index).sh_size = contents.size();
  bytes_ += contents;
  has_changed_ = true;
}

/// The driver is given no size, and takes the file to end with its two tables.
std::string Elf::finish() && {
  if (!has_changed_) return std::move(bytes_);
  auto header = read_at<Elf64_Ehdr>(bytes_, 0);
  std::string programs(slice(bytes_, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr)));
  header.e_shoff = pad(bytes_);
  bytes_.append(reinterpret_cast<const char*>(sections_.data()),
                sections_.size() * sizeof(Section));
  for (std::size_t at = 0; at < programs.size(); at += sizeof(Elf64_Phdr)) {
    auto program = read_at<Elf64_Phdr>(programs, at);
    if (program.p_offset == header.e_phoff) program.p_offset = bytes_.size();
    write_at(programs, at, program);
  }
  if (!programs.empty()) header.e_phoff = bytes_.size();
  write_at(bytes_, 0, header);
  return std::move(bytes_ += programs);
}

}  // namespace cubinet::detail::cubin
