#include "cache/bundle.hpp"

#include <charconv>

#include "runtime/base/digest.hpp"

namespace cubinet::detail {
namespace {

constexpr std::string_view family = "cubinet bundle ";
constexpr std::string_view magic = "cubinet bundle 1\n";
constexpr std::size_t number_size = 16;

std::string encode_number(std::uint64_t number) {
  const std::string digits = std::to_string(number);
  return std::string(number_size - digits.size(), '0') + digits;
}

[[noreturn]] void damaged() { throw BundleError("is damaged or incomplete"); }

std::uint64_t decode_number(std::string_view digits) {
  std::uint64_t number = 0;
  const char* end = digits.data() + digits.size();
  if (digits.size() != number_size || std::from_chars(digits.data(), end, number).ptr != end)
    damaged();
  return number;
}

}  // namespace

std::string encode_bundle(const std::vector<Entry>& entries) {
  std::map<std::string, std::string> by_outline;
  for (const Entry& entry : entries)
    by_outline[encode_entry({entry.id, entry.label, entry.includes, {}})] = encode_entry(entry);
  Fields contents;
  std::string body;
  for (const auto& [outline, bytes] : by_outline) {
    contents.insert(contents.end(), {outline, encode_number(bytes.size())});
    body += bytes;
  }
  const std::string table = encode_fields(contents);
  return std::string(magic) + encode_number(table.size()) + digest(table) + table + body;
}

Bundle::Bundle(const Path& file)
    : Bundle([file](std::uint64_t offset, std::uint64_t size) {
        if (auto bytes = read_file(file, offset, size)) return std::move(*bytes);
        throw BundleError("cannot be read");
      }) {}

Bundle::Bundle(Read read) : read_(std::move(read)) {
  constexpr std::size_t head_size = magic.size() + number_size + digest_size;
  const std::string head = read_(0, head_size);
  if (!head.starts_with(family)) throw BundleError("is not one that cubinet wrote");
  if (head.size() < head_size) damaged();
  if (!head.starts_with(magic)) throw BundleError("is from a newer cubinet");
  const std::string table = read_(head_size, decode_number(head.substr(magic.size(), number_size)));
  const auto contents = decode_fields(table);
  if (!head.ends_with(digest(table)) || !contents || contents->size() % 2 != 0) damaged();

  std::uint64_t offset = head_size + table.size();
  for (std::size_t i = 0; i < contents->size(); i += 2) {
    auto outline = decode_entry((*contents)[i]);
    if (!outline) damaged();
    items_.push_back({std::move(*outline), offset, decode_number((*contents)[i + 1])});
    offset += items_.back().size;
  }
}

Entry Bundle::read(const Item& item) const {
  auto entry = decode_entry(read_(item.offset, item.size));
  if (!entry || entry->id != item.outline.id) damaged();
  return std::move(*entry);
}

}  // namespace cubinet::detail
